/**
 * Sampling and inference on worker threads. It needs Node.
 * @module giry-ts/parallel
 */
import { pathToFileURL } from 'node:url'
import { invalid, wholeNumber } from '../errors/checks.js'
import { countParts, type InferOptions, mergeParts, type Part, type Posterior } from '../inference/index.js'
import { settle } from '../inference/settings.js'
import { checkRoom } from '../machine/limits.js'
import { createRng, splitSeed } from '../numeric/random.js'
import { checkOptions, type SampleOptions } from '../sampling/index.js'
import { packArguments } from './arguments.js'
import type { Source, Work } from './job.js'
import { type PoolOptions, runJobs } from './pool.js'
import { unpack } from './transport.js'

export type { PoolOptions } from './pool.js'

/** `sampleParallel` cuts its draws into at most this many blocks, whatever the number of workers. */
const BLOCKS = 64

/** A model that a worker can load, since functions cannot cross threads. */
export interface ModelReference {
  /** A JavaScript or TypeScript file: its URL, or its path from the working directory. */
  readonly module: string | URL
  /** The export that is the model, or a function that returns it. By default, the default export. */
  readonly export?: string
  /** The arguments of that function: plain data, which may hold a `Rational`, a `Vec` or a set of numbers. */
  readonly args?: ReadonlyArray<unknown>
}

const sourceOf = (operation: string, model: ModelReference): Source => {
  const module: unknown = (model as Partial<ModelReference> | null | undefined)?.module
  if (typeof module !== 'string' && !(module instanceof URL))
    throw invalid(
      operation,
      'the model',
      model,
      "a reference such as { module: './model.js', export: 'model' }"
    )
  const url =
    module instanceof URL || module.startsWith('file:') ? String(module) : pathToFileURL(module).href
  const args: unknown = model.args ?? []
  if (!Array.isArray(args)) throw invalid(operation, 'args', args, 'an array')
  return { url, name: model.export ?? 'default', args: packArguments(operation, args) }
}

/**
 * `n` draws made on several threads. They depend on the seed and on `n`, but not on the number of workers:
 * block i of ⌈n / 64⌉ draws is `sample` with the seed `splitSeed(seed, i)`. `A` is the type of an outcome.
 */
export const sampleParallel = async <A = unknown>(
  model: ModelReference,
  options: SampleOptions & PoolOptions
): Promise<ReadonlyArray<A>> => {
  const source = sourceOf('sampleParallel', model)
  checkOptions('sampleParallel', options, '{ n: 1000, seed: 1 }')
  const { seed, budget } = options
  const total = wholeNumber('sampleParallel', 'n', options.n)
  checkRoom('sampleParallel', total, 0, 0)
  createRng(seed)
  const size = Math.ceil(total / BLOCKS)
  const works: Work[] = []
  for (let i = 0; i * size < total; i++) {
    const n = Math.min(size, total - i * size)
    works.push({ kind: 'sample', options: { n, seed: splitSeed(seed, i), budget }, total })
  }
  return unpack((await runJobs('sampleParallel', source, works, options)).map(({ draws }) => draws))
}

/** The posterior that `infer` gives, with its chains, filters or blocks of runs on several threads. */
export const inferParallel = async <A = unknown>(
  model: ModelReference,
  options: InferOptions & PoolOptions
): Promise<Posterior<A>> => {
  const source = sourceOf('inferParallel', model)
  const work: Work = { kind: 'infer', options: settle(options) }
  const done = await runJobs(
    'inferParallel',
    source,
    new Array<Work>(countParts(options)).fill(work),
    options
  )
  const parts = done.map(({ draws, part }) => ({ ...part, draws: unpack<A>([draws]) }) as Part<A>)
  return mergeParts(parts, options)
}
