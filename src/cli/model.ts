import { createJiti } from 'jiti'
import { realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, dirname, resolve } from 'node:path'
import * as codec from '../codec/index.js'
import { GiryError } from '../errors/giry-error.js'
import { show } from '../errors/show.js'
import * as library from '../index.js'
import { isMeasure, type Measure } from '../measure/measure.js'
import * as networks from '../networks/index.js'
import * as plot from '../plot/index.js'
import * as stump from '../stump/index.js'
import { readBytes } from './files.js'

const MAX_MODEL_BYTES = 20_000_000

/** An error of the user's own code as one message, with the line of the model that it came from. */
export const modelError = (file: string, error: unknown): GiryError => {
  if (error instanceof GiryError) return error
  if (!(error instanceof Error))
    return new GiryError('invalid-input', `${file}: the model threw ${show(error)}.`)
  const line =
    /^:\d+/.exec(error.stack?.split(basename(file)).find((rest) => /^:\d/.test(rest)) ?? '')?.[0] ?? ''
  const message = error.message.split('\n')[0].trim()
  return new GiryError(
    'invalid-input',
    `${file}${line}: ${error.name === 'Error' ? '' : `${error.name}: `}${message}`
  )
}

/** Runs a file anywhere on disk against this copy of the library, and gives its default export. */
export const loadModel = async (file: string): Promise<Measure<unknown>> => {
  const source = readBytes(file, MAX_MODEL_BYTES).toString()
  if (!/\.[cm]?[jt]s$/.test(file))
    throw new GiryError('invalid-input', `run: ${show(file)} is not a model. Give a .ts or .js file.`)
  const filename = realpathSync(resolve(file))
  const require = createRequire(import.meta.url)
  const folderOf = (name: string): string => dirname(require.resolve(`${name}/package.json`))
  const jiti = createJiti(filename, {
    fsCache: false,
    virtualModules: {
      'giry-ts': library,
      'giry-ts/codec': codec,
      'giry-ts/networks': networks,
      'giry-ts/plot': plot,
      'giry-ts/stump': stump
    },
    alias: { 'fp-ts': folderOf('fp-ts'), 'io-ts': folderOf('io-ts') }
  })
  const exported = await jiti.evalModule(source, { filename, async: true, forceTranspile: true })
  const candidates = [exported, (exported as { default?: unknown } | undefined)?.default]
  const model = candidates.find(isMeasure)
  if (model) return model
  const [, found] = candidates
  const problem = !Object.hasOwn(Object(exported) as object, 'default')
    ? 'has no default export'
    : found instanceof Object && found.constructor.name.endsWith('Measure')
      ? 'exports a Measure of another copy of giry-ts. Run it with that copy: npx giry run'
      : `exports ${show(found)}, which is not a Measure`
  throw new GiryError(
    'invalid-input',
    `run: ${show(file)} ${problem}. A model ends like: export default M.normal(0, 1)`
  )
}
