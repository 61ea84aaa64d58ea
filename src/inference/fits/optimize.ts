import { likeliest } from '../../density/draws.js'
import { Model } from '../../density/model.js'
import type { Decided, IfHoldsReal } from '../../measure/decided.js'
import { type Measure, nodeOf } from '../../measure/measure.js'
import { createRng } from '../../numeric/random.js'
import { remarksOn, Target } from '../nuts/target.js'
import { type InferOptions, settle } from '../settings.js'
import { findMode, SEVERAL_MODES } from './mode.js'

const NOT_LEVEL =
  'The density has not levelled off here. It may grow without bound, as when the scale of some group effects goes ' +
  "to 0, or have a kink or a wall. Write such an effect as mean + scale × normal(0, 1), or use infer with 'nuts'."

/** Options of `optimize`. The seed picks the starts, and is fixed by default. */
export type OptimizeOptions = Partial<Pick<InferOptions, 'seed' | 'budget' | 'densities'>>

/** The mode of a posterior. */
export interface Optimum<A> {
  /** The program's outcome there. */
  readonly value: A
  /** The log of the joint density of the draws and the observations there, with finite draws summed out. */
  readonly logDensity: number
  /** Why it should not be trusted, and what to try. */
  readonly warnings: ReadonlyArray<string>
  /** How it could be had sooner. */
  readonly notes: ReadonlyArray<string>
}

/**
 * The mode of a posterior, by L-BFGS: where the density of the continuous draws, as the program makes them, is
 * highest. Finite draws are summed out, and then take their likeliest values.
 * @example
 * const bias = pipe(M.beta(2, 2), M.tap((p) => M.observeAll(M.bernoulli(p), [true, true, false])))
 * assert.equal(M.optimize(bias).value.toFixed(5), '0.60000')
 */
export function optimize<A>(m: Measure<A> & IfHoldsReal<A>, options?: OptimizeOptions): Optimum<Decided<A>>
/** The same, for a program whose outcome holds no `Real`. */
export function optimize<A>(m: Measure<A>, options?: OptimizeOptions): Optimum<A>
export function optimize<A>(m: Measure<A>, options: OptimizeOptions = {}): Optimum<A> {
  const { seed, budget, densities } = settle({ ...options, seed: options.seed ?? 'giry', method: 'laplace' })
  const target = new Target(new Model(nodeOf(m, 'optimize'), budget, densities, 'draws'), createRng(seed))
  const { top, isLevel, hasRivals } = findMode(target)
  const { warnings = [], notes = [] } = remarksOn(target)
  return {
    value: target.outcomeAt(top.point, likeliest) as A,
    logDensity: top.height,
    warnings: [...(isLevel ? [] : [NOT_LEVEL]), ...(hasRivals ? [SEVERAL_MODES] : []), ...warnings],
    notes
  }
}
