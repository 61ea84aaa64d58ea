// What a worker checks before it runs anything.
import { existsSync, realpathSync } from 'node:fs'
import { isAbsolute, relative, resolve, sep } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { GiryError } from '../errors/giry-error.js'
import { show } from '../errors/show.js'
import type { Source } from '../parallel/job.js'
import type { Order } from './protocol.js'
import { modelVersion } from './versions.js'

/** Installed packages are left out, since any export that is named gets called. */
const isModuleUnder = (root: string, file: string): boolean => {
  const path = relative(root, file)
  const parts = path.split(sep)
  return (
    !isAbsolute(path) && parts[0] !== '..' && !parts.includes('node_modules') && /\.[cm]?[jt]s$/.test(file)
  )
}

const refusal = (problem: string): GiryError =>
  new GiryError('invalid-input', `a worker refused the run: ${problem}`)

/** Where this worker has the model of an order. `root` is a real path, and `library` its own version. */
export const admit = ({ versions, path, source }: Order, root: string, library: string): Source => {
  if (versions.library !== library)
    throw refusal(
      `it has version ${library} of giry-ts, and the run needs ${versions.library}. Install the same.`
    )
  // The client's own path serves where they share a disk.
  const file = [resolve(root, path), fileURLToPath(source.url)]
    .filter(existsSync)
    .map((found) => realpathSync(found))
    .find((found) => isModuleUnder(root, found))
  if (file === undefined)
    throw refusal(
      `it loads only modules under its --root folder, and ${show(path)} is not one. Put the model there, and set ` +
        'the option root to the same folder on this machine.'
    )
  if (modelVersion(file) !== versions.model)
    throw refusal(
      `it has another version of ${show(path)}, or of a file that this imports. Copy them to it again.`
    )
  return { ...source, url: pathToFileURL(file).href }
}
