// What a program may import.
import modules from 'importable-modules'
import * as M from '../../../src/index.js'
import type { Progress } from './progress.js'

type Long<Options> = (model: M.Measure<unknown>, options: Options) => unknown

/** The same function, telling the page how far it is, unless the program asks to be told itself. */
const reporting =
  <Options extends Pick<M.InferOptions, 'onProgress'>>(
    long: Long<Options>,
    activity: string,
    progress: Progress
  ): Long<Options> =>
  (model, options) => {
    if (!(options instanceof Object) || options.onProgress) return long(model, options)
    try {
      return long(model, { ...options, onProgress: (fraction) => progress(activity, fraction) })
    } finally {
      progress('Running', 0)
    }
  }

/** fp-ts is known under several paths. */
const canonical = (name: string): string =>
  name.replace(/^fp-ts(?:\/(?:lib\/|es6\/)?(\w+)(?:\.js)?)?$/, (_, part = 'index') => `fp-ts/lib/${part}.js`)

export const requireFor = (progress: Progress): ((name: string) => object) => {
  const library = {
    ...M,
    sample: reporting<M.SampleOptions>(M.sample, 'Sampling', progress),
    infer: reporting<M.InferOptions>(M.infer, 'Inferring', progress),
    inferAsync: reporting<M.AsyncInferOptions>(M.inferAsync, 'Inferring', progress)
  }
  return (name) => {
    if (name === 'giry-ts') return library
    if (Object.hasOwn(modules, canonical(name))) {
      const loaded = modules[canonical(name)]()
      return { default: loaded, ...loaded }
    }
    const known = Object.keys(modules).filter((other) => !/^fp-ts|runtime$/.test(other))
    throw new M.GiryError(
      'unsupported',
      `import: the playground has no '${name}'. It has ${known.join(', ')} and fp-ts.`
    )
  }
}
