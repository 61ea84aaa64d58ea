/**
 * Sampling and inference on worker threads. It needs Node.
 * @module giry-ts/parallel
 */
import type { InferOptions, Posterior } from '../inference/index.js'
import type { SampleOptions } from '../sampling/index.js'
import { inferInPieces, type ModelReference, sampleInPieces } from './pieces.js'
import { type PoolOptions, runJobs } from './pool.js'

export type { ModelReference } from './pieces.js'
export type { PoolOptions } from './pool.js'

/**
 * `n` draws made on several threads. They depend on the seed and on `n`, but not on the number of workers:
 * block i of ⌈n / 64⌉ draws is `sample` with the seed `splitSeed(seed, i)`. `A` is the type of an outcome.
 */
export const sampleParallel = <A = unknown>(
  model: ModelReference,
  options: SampleOptions & PoolOptions
): Promise<ReadonlyArray<A>> =>
  sampleInPieces('sampleParallel', model, options, (source, works) =>
    runJobs('sampleParallel', source, works, options)
  )

/** The posterior that `infer` gives, with its chains, filters or blocks of runs on several threads. */
export const inferParallel = <A = unknown>(
  model: ModelReference,
  options: InferOptions & PoolOptions
): Promise<Posterior<A>> =>
  inferInPieces('inferParallel', model, options, (source, works) =>
    runJobs('inferParallel', source, works, options)
  )
