// Cuts a run into pieces, and puts their results together. Where the pieces are done is up to the caller.
import { pathToFileURL } from 'node:url'
import { invalid, wholeNumber } from '../errors/checks.js'
import { countParts, type InferOptions, type Part, type Posterior } from '../inference/index.js'
import { Pooled } from '../inference/posterior.js'
import { settle } from '../inference/settings.js'
import { checkRoom } from '../machine/limits.js'
import { createRng, splitSeed } from '../numeric/random.js'
import { checkOptions, type SampleOptions } from '../sampling/index.js'
import { packArguments } from './arguments.js'
import { originIn } from './aside.js'
import type { Done, Source, Work } from './job.js'
import { unpack } from './transport.js'

/** Draws are cut into at most this many blocks, whatever the number of workers. */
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

/** Does each piece once, and gives the results in order. */
export type DoPieces = (source: Source, works: ReadonlyArray<Work>) => Promise<Done[]>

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

export const sampleInPieces = async <A>(
  operation: string,
  model: ModelReference,
  options: SampleOptions,
  doPieces: DoPieces
): Promise<ReadonlyArray<A>> => {
  const source = sourceOf(operation, model)
  checkOptions(operation, options, '{ n: 1000, seed: 1 }')
  const { seed, budget } = options
  const total = wholeNumber(operation, 'n', options.n)
  checkRoom(operation, total, 0, 0)
  createRng(seed)
  const size = Math.ceil(total / BLOCKS)
  const works: Work[] = []
  for (let i = 0; i * size < total; i++) {
    const n = Math.min(size, total - i * size)
    works.push({ kind: 'sample', options: { n, seed: splitSeed(seed, i), budget }, total })
  }
  return unpack((await doPieces(source, works)).map(({ draws }) => draws))
}

export const inferInPieces = async <A>(
  operation: string,
  model: ModelReference,
  options: InferOptions,
  doPieces: DoPieces
): Promise<Posterior<A>> => {
  const source = sourceOf(operation, model)
  const settings = settle(options)
  const work: Work = { kind: 'infer', options: settings }
  const done = await doPieces(source, new Array<Work>(countParts(options)).fill(work))
  const parts = done.map(({ draws, part }) => ({ ...part, draws: unpack<A>([draws]) }) as Part<A>)
  return new Pooled(settings, parts, originIn(source))
}
