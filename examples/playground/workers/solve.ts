// The best description of a whole program, by the methods and in the order of `giry run`.
import { Refusal } from '../../../src/errors/giry-error.js'
import * as M from '../../../src/index.js'
import {
  bestOf,
  choose,
  isMuchUnexplored,
  METHODS,
  refusingOtherOutcomes
} from '../../../src/query/choose.js'
import type { Progress } from './progress.js'

const SAMPLES = 10_000
const SEED = 1

export interface Solution {
  readonly result: M.Table<unknown> | M.Law | M.Posterior<unknown> | ReadonlyArray<unknown>
  readonly notes: ReadonlyArray<string>
}

type Attempt = Pick<Solution, 'result'> & { readonly isLoose: boolean; readonly isSampled: boolean }

const attempt = (
  model: M.Measure<unknown>,
  method: (typeof METHODS)[number],
  progress: Progress
): Attempt => {
  if (method === 'enumerate' || method === 'law') {
    progress('Solving exactly', 0)
    const byLaw = refusingOtherOutcomes(() => M.law(model as M.Measure<M.Real>))
    const result = method === 'law' ? byLaw() : M.enumerate(model)
    return { result, isLoose: isMuchUnexplored(result), isSampled: false }
  }
  const onProgress = (fraction: number): void =>
    progress(method === 'sample' ? 'Sampling' : `Inferring by ${method}`, fraction)
  onProgress(0)
  if (method === 'sample')
    return {
      result: M.sample(model, { n: SAMPLES, seed: SEED, onProgress }),
      isLoose: false,
      isSampled: true
    }
  const result = M.infer(model, { method, seed: SEED, onProgress })
  const isLoose = (method === 'importance' || method === 'smc') && result.warnings.length > 0
  return { result, isLoose, isSampled: true }
}

export const solve = (model: M.Measure<unknown>, progress: Progress): Solution => {
  const choice = choose(
    METHODS.map((method) => () => attempt(model, method, progress)),
    ({ isLoose }) => isLoose
  )
  const { result, isSampled } = bestOf(choice)
  if (!isSampled) return { result, notes: [] }
  // `law` can do more than `enumerate`, so its reason says more.
  const obstacle = choice.refusals.slice(0, 2).findLast((refusal) => refusal instanceof Refusal)
  const reason =
    choice.passedOver?.isSampled === false
      ? 'Exact evaluation left more than 1% of the mass unexplored.'
      : obstacle && Refusal.noteOn(obstacle)
  const seed = `The seed is ${SEED}. For another seed or more draws, export the result of M.sample or M.infer.`
  return { result, notes: reason ? [reason, seed] : [seed] }
}
