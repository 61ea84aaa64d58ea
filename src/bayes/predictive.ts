import { categorical } from '../distributions/index.js'
import type { Posterior } from '../inference/posterior.js'
import { deepCopy } from '../measure/contents.js'
import type { Measure } from '../measure/measure.js'
import { map } from '../measure/monad.js'
import type { Seed } from '../numeric/random.js'
import { checkedName, type ObservationOptions } from './observations.js'
import { ask } from './questions.js'

/** A posterior of fewer draws gives several sets of data for each. */
const LEAST_SETS = 4000

/** Options of `predictive`. */
export interface PredictiveOptions extends ObservationOptions {
  /** The seed of the simulated data. It is fixed by default. */
  readonly seed?: Seed
}

/** The values that a posterior's model observed, in the order that `predictive` and `logLikelihood` have them. */
export const observed = (
  posterior: Posterior<unknown>,
  options: ObservationOptions = {}
): ReadonlyArray<unknown> => ask(posterior, { operation: 'observed', name: checkedName('observed', options) })

/**
 * The data that a fitted model expects: a fresh draw in the place of each observed value. It is a measure on 4,000 or
 * more simulated sets of data, and answers about it do not count their sampling error. `Y` is the type of a value.
 * @example
 * const { predictive } = await import('giry-ts/bayes')
 * const bias = pipe(M.uniform(0, 1), M.tap((p) => M.observeAll(M.bernoulli(p), [true, true, false])))
 * const flips = predictive(M.infer(bias, { method: 'nuts', seed: 1 }))
 * assert.equal(M.probability(flips, ([first]) => first === true).value.toFixed(1), '0.6')
 */
export const predictive = <Y = unknown>(
  posterior: Posterior<unknown>,
  options: PredictiveOptions = {}
): Measure<ReadonlyArray<Y>> => {
  const { seed = 'giry' } = options
  const repeats = Math.ceil(
    LEAST_SETS / ((posterior as Partial<Posterior<unknown>> | undefined)?.draws?.length ?? 1)
  )
  const sets = ask(posterior, {
    operation: 'predictive',
    name: checkedName('predictive', options),
    seed,
    repeats
  }).flat()
  const places = categorical(
    sets.map((_, place) => [place, posterior.weights[Math.floor(place / repeats)]] as const)
  )
  // A copy may be sorted, or changed in any other way.
  return map((place: number) => deepCopy(sets[place]) as ReadonlyArray<Y>)(places)
}
