// Workers load the library from disk. If this code was bundled, the installed package is elsewhere, or absent.
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { GiryError } from '../errors/giry-error.js'

/** The installed package. */
export interface Installed {
  /** Loads modules as the package itself would. */
  readonly require: NodeJS.Require
  /** The path of one of its built files. */
  readonly fileAt: (path: string) => string
}

const manifestSeenFrom = (place: string | undefined): string | undefined => {
  try {
    return place && createRequire(place).resolve('giry-ts/package.json')
  } catch {
    return undefined
  }
}

/** The package that this code belongs to, or failing that the one that the URL `model` would import. */
export const installed = (operation: string, model?: string): Installed => {
  // A CommonJS bundle has no `import.meta.url`.
  const manifest = manifestSeenFrom(import.meta.url) ?? manifestSeenFrom(model)
  if (manifest !== undefined)
    return { require: createRequire(manifest), fileAt: (path) => join(dirname(manifest), 'dist', path) }
  throw new GiryError(
    'unsupported',
    `${operation}: this copy of giry-ts is part of a bundle, but workers load the library from disk. Install ` +
      'giry-ts in a node_modules folder above the bundle or the model.'
  )
}
