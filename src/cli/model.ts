import { realpathSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import type * as codec from '../codec/index.js'
import { GiryError } from '../errors/giry-error.js'
import { show } from '../errors/show.js'
import { isMeasure, type Measure } from '../measure/measure.js'
import { install } from '../plugins/install.js'
import { Loader } from '../plugins/loader.js'
import { rowsIn } from './data.js'
import { readBytes } from './files.js'
import type { DataOptions } from './options.js'

const MAX_MODEL_BYTES = 20_000_000

/** An import or a `require` of anything but the library and its peers. */
const OTHER_IMPORT = /\b(?:from|import|require)\s*\(?\s*(?:['"`](?!giry-ts|fp-ts|io-ts|node:)|(?<=\()[\w$])/

/** A file anywhere on disk, which is run against this copy of the library. */
export class ModelFile {
  private loader: Loader | undefined = undefined

  constructor(private readonly file: string) {}

  /** Runs the file, and gives its default export; or what that gives for the rows of the data. */
  async load(options: DataOptions): Promise<Measure<unknown>> {
    const { file } = this
    const source = readBytes(file, MAX_MODEL_BYTES).toString()
    if (!/\.[cm]?[jt]s$/.test(file))
      throw new GiryError('invalid-input', `run: ${show(file)} is not a model. Give a .ts or .js file.`)
    const filename = realpathSync(resolve(file))
    // jiti leaves helpers in plain JavaScript to Node, whose hooks take time to start.
    if (OTHER_IMPORT.test(source)) install({ lendsLibrary: true })
    this.loader = new Loader(filename)
    const exported = await this.loader.jiti.evalModule(source, {
      filename,
      async: true,
      forceTranspile: true
    })
    return options.data === undefined
      ? modelIn(file, exported)
      : modelGiven(file, exported, options.data, options)
  }

  /** An error as one message, with the line of the model that it came from. */
  explain(error: unknown): GiryError {
    const { file } = this
    if (!(error instanceof Error))
      return new GiryError('invalid-input', `${file}: the model threw ${show(error)}.`)
    this.loader?.locate(error)
    const line =
      /^:\d+/.exec(error.stack?.split(basename(file)).find((rest) => /^:\d/.test(rest)) ?? '')?.[0] ?? ''
    if (error instanceof GiryError)
      return line && error.code === 'invalid-parameter'
        ? new GiryError(error.code, `${file}${line}: ${error.message}`)
        : error
    const message = error.message.split('\n')[0].trim()
    return new GiryError(
      'invalid-input',
      `${file}${line}: ${error.name === 'Error' ? '' : `${error.name}: `}${message}`
    )
  }
}

const modelIn = (file: string, exported: unknown): Measure<unknown> => {
  const candidates = [exported, (exported as { default?: unknown } | undefined)?.default]
  const model = candidates.find(isMeasure)
  if (model) return model
  const [, found] = candidates
  const problem = !Object.hasOwn(Object(exported) as object, 'default')
    ? 'has no default export'
    : found instanceof Object && found.constructor.name.endsWith('Measure')
      ? 'exports a Measure of another copy of giry-ts. Run it with that copy: npx giry run'
      : typeof found === 'function'
        ? 'exports a function. Give its rows with --data FILE.csv'
        : `exports ${show(found)}, which is not a Measure`
  throw new GiryError(
    'invalid-input',
    `run: ${show(file)} ${problem}. A model ends like: export default M.normal(0, 1)`
  )
}

const modelGiven = async (
  file: string,
  exported: unknown,
  data: string,
  options: DataOptions
): Promise<Measure<unknown>> => {
  const { default: found, columns } = Object(exported) as { default?: unknown; columns?: codec.Columns }
  const build = [found, exported].find((each) => typeof each === 'function') as
    ((rows: unknown) => unknown) | undefined
  const model = await build?.(rowsIn(data, columns, options))
  if (isMeasure(model)) return model
  throw new GiryError(
    'invalid-input',
    `run: with --data, ${show(file)} must export a function from rows to a Measure, but ` +
      `${build ? `that gives ${show(model)}` : 'it exports none'}. A model ends like: export default (rows) => M.gen(…)`
  )
}
