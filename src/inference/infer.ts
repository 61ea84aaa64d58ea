import { wholeNumber } from '../errors/checks.js'
import { Model } from '../density/model.js'
import { GiryError } from '../errors/giry-error.js'
import { audit } from '../machine/audit/index.js'
import type { Decided, IfHoldsReal } from '../measure/decided.js'
import { type Measure, nodeOf } from '../measure/measure.js'
import type { Node } from '../measure/node.js'
import { createRng, type Rng, splitSeed } from '../numeric/random.js'
import { fitted } from './fits/index.js'
import { importance } from './importance.js'
import type { LocalSettings } from './keeping.js'
import { mh } from './mh/chain.js'
import { nuts } from './nuts/chain.js'
import type { Findings, Part, Task } from './part.js'
import { Pooled, type Posterior } from './posterior.js'
import { type InferOptions, isFit, type Settings, settle } from './settings.js'
import { smc } from './smc/index.js'

/** The runs in one part of importance sampling. */
const BLOCK = 16_384
/** How long `inferAsync` works before it lets other tasks run. */
const MILLISECONDS_PER_TURN = 20

/** Options of `inferAsync`. */
export interface AsyncInferOptions extends InferOptions {
  /** Stops the run, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal
}

const partsOf = ({ method, n, chains }: Settings): number =>
  method === 'importance' ? Math.ceil(n / BLOCK) : chains

/** What the parts of one run share: for `nuts` and the fits, the program as a compiled density. */
const modelOf = (node: Node, { method, budget, densities }: Settings): Model | undefined =>
  method === 'nuts' || isFit(method) ? new Model(node, budget, densities) : undefined

export const partTask = <A>(
  node: Node,
  settings: LocalSettings,
  index: number,
  model: Model | undefined = modelOf(node, settings)
): Task<Findings<A>> => {
  const { method, seed, n } = settings
  const newRng = (): Rng => createRng(splitSeed(seed, index))
  if (method === 'smc') return smc(node, settings, newRng)
  if (model !== undefined) return (isFit(method) ? fitted : nuts)<A>(model, settings, newRng())
  // An impure program is refused. One part is enough to find that out.
  if (index === 0) audit('infer', node)
  return method === 'importance'
    ? importance(node, settings, newRng, Math.min(BLOCK, n - index * BLOCK))
    : mh(node, settings, newRng())
}

function* wholeTask<A>(node: Node, settings: Settings): Task<Posterior<A>> {
  const count = partsOf(settings)
  const parts: Findings<A>[] = []
  const model = modelOf(node, settings)
  while (parts.length < count) {
    const task = partTask<A>(node, settings, parts.length, model)
    let step = task.next()
    for (; step.done !== true; step = task.next()) yield (parts.length + step.value) / count
    parts.push(step.value)
  }
  return new Pooled(settings, parts, { node })
}

/** Passes on each whole percent of progress, and 1 only at the end. */
const reporter = ({
  onProgress
}: Pick<InferOptions, 'onProgress'>): ((step: IteratorResult<number, unknown>) => void) => {
  let last = 0
  return (step) => {
    const percent = step.done === true ? 100 : Math.min(Math.floor(100 * step.value), 99)
    if (percent > last) onProgress?.((last = percent) / 100)
  }
}

/** Runs a task to its end. */
export const complete = <A>(task: Task<A>, options: Pick<InferOptions, 'onProgress'> = {}): A => {
  for (const report = reporter(options); ;) {
    const step = task.next()
    report(step)
    if (step.done === true) return step.value
  }
}

/**
 * The posterior of a program, by an approximate method. Read its `warnings` before its numbers.
 * @example
 * const bias = pipe(M.uniform(0, 1), M.tap((p) => M.observeAll(M.bernoulli(p), [true, true, false])))
 * const { mean, mcse } = M.infer(bias, { method: 'nuts', seed: 1 }).summary((p) => p)
 * assert.ok(Math.abs(mean - 3 / 5) < 4 * mcse)
 */
export function infer<A>(m: Measure<A> & IfHoldsReal<A>, options: InferOptions): Posterior<Decided<A>>
/** The posterior of a program whose outcome holds no `Real`. */
export function infer<A>(m: Measure<A>, options: InferOptions): Posterior<A>
export function infer<A>(m: Measure<A>, options: InferOptions): Posterior<A> {
  return complete(wholeTask<A>(nodeOf(m, 'infer'), settle(options)), options)
}

/** The same posterior as `infer` gives, computed in short turns so that the event loop keeps running. */
export function inferAsync<A>(
  m: Measure<A> & IfHoldsReal<A>,
  options: AsyncInferOptions
): Promise<Posterior<Decided<A>>>
/** The same, for a program whose outcome holds no `Real`. */
export function inferAsync<A>(m: Measure<A>, options: AsyncInferOptions): Promise<Posterior<A>>
export async function inferAsync<A>(m: Measure<A>, options: AsyncInferOptions): Promise<Posterior<A>> {
  const task = wholeTask<A>(nodeOf(m, 'inferAsync'), settle(options))
  const report = reporter(options)
  for (let turnEnd = 0; ;) {
    if (performance.now() >= turnEnd) {
      await new Promise((resolve) => setTimeout(resolve, 0))
      turnEnd = performance.now() + MILLISECONDS_PER_TURN
    }
    options.signal?.throwIfAborted()
    const step = task.next()
    report(step)
    if (step.done === true) return step.value
  }
}

/** How many independent parts `infer` runs: one for each chain or filter, or for 16,384 importance runs. */
export const countParts = (options: InferOptions): number => partsOf(settle(options))

/**
 * One part of `infer(m, options)`, on the stream `splitSeed(seed, index)`. Parts can run anywhere.
 * @example
 * const options = { method: 'mh', seed: 1, n: 50, warmup: 50, chains: 2 } as const
 * const parts = [1, 0].map((index) => M.inferPart(M.normal(0, 1), options, index))
 * assert.deepEqual(M.mergeParts(parts, options).draws, M.infer(M.normal(0, 1), options).draws)
 */
export const inferPart = <A>(m: Measure<A>, options: InferOptions, index: number): Part<A> => {
  const settings = settle(options)
  wholeNumber('inferPart', 'index', index, 0, partsOf(settings) - 1)
  const findings = complete(partTask<A>(nodeOf(m, 'inferPart'), settings, index), options)
  return { ...findings, index, run: JSON.stringify(settings) }
}

/** The posterior that `infer` would give, from each of its parts once, in any order. */
export function mergeParts<A>(
  parts: ReadonlyArray<Part<A>> & IfHoldsReal<A>,
  options: InferOptions
): Posterior<Decided<A>>
/** The same, for outcomes that hold no `Real`. */
export function mergeParts<A>(parts: ReadonlyArray<Part<A>>, options: InferOptions): Posterior<A>
export function mergeParts<A>(parts: ReadonlyArray<Part<A>>, options: InferOptions): Posterior<A> {
  const settings = settle(options)
  const ordered = parts.toSorted((a, b) => a.index - b.index)
  const count = partsOf(settings)
  const run = JSON.stringify(settings)
  if (ordered.length === count && ordered.every((part, index) => part.index === index && part.run === run))
    return new Pooled(settings, ordered)
  throw new GiryError(
    'invalid-input',
    `mergeParts: it needs the parts numbered 0 to ${count - 1}, once each, all run with these same options.`
  )
}
