/**
 * Sampling and inference on many machines, through Redis. It needs Node, and the packages bullmq and ioredis.
 * `giry worker` serves it.
 * @module giry-ts/queue
 */
import type { InferOptions, Posterior } from '../inference/index.js'
import { inferInPieces, type ModelReference, sampleInPieces } from '../parallel/pieces.js'
import type { SampleOptions } from '../sampling/index.js'
import { type QueueOptions, runQueued } from './client.js'

export type { QueueOptions } from './client.js'

/** The draws that `sampleParallel` gives for the seed, made by the workers of a queue. */
export const sampleQueued = <A = unknown>(
  model: ModelReference,
  options: SampleOptions & QueueOptions
): Promise<ReadonlyArray<A>> =>
  sampleInPieces('sampleQueued', model, options, (source, works) =>
    runQueued('sampleQueued', source, works, options)
  )

/** The posterior that `infer` gives, with its chains, filters or blocks of runs made by the workers of a queue. */
export const inferQueued = <A = unknown>(
  model: ModelReference,
  options: InferOptions & QueueOptions
): Promise<Posterior<A>> =>
  inferInPieces('inferQueued', model, options, (source, works) =>
    runQueued('inferQueued', source, works, options)
  )
