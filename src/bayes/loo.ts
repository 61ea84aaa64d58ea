import { inColumns } from '../errors/columns.js'
import { printingAs, show } from '../errors/show.js'
import { MAX_PARETO_K } from '../inference/diagnostics/pareto.js'
import type { Posterior } from '../inference/posterior.js'
import { checkedName, type ObservationOptions } from './observations.js'
import { ask } from './questions.js'

/** How well a model would predict each observation from the others. It prints as a table. */
export interface Loo {
  /** The expected log predictive density: the sum of `pointwise`. Higher is better. */
  readonly elpd: number
  /** Its standard error, over the observations. */
  readonly se: number
  /** The effective number of parameters. */
  readonly pLoo: number
  /** The log predictive density of each observation, given the others. */
  readonly pointwise: ReadonlyArray<number>
  /** For each observation, how heavy the tail of its weights is. Above 0.7, its part of `elpd` is unreliable. */
  readonly paretoK: ReadonlyArray<number>
  /** Why it should not be trusted, and what to try. */
  readonly warnings: ReadonlyArray<string>
  /** The table, and the warnings. */
  toString(): string
}

export const sumOf = (xs: ReadonlyArray<number>): number => xs.reduce((sum, x) => sum + x, 0)

/** The standard error of the sum of some independent terms. One term shows no spread, and so gives no bound. */
export const errorOfSum = (xs: ReadonlyArray<number>): number => {
  const mean = sumOf(xs) / xs.length
  return xs.length < 2
    ? Infinity
    : Math.sqrt((xs.length * sumOf(xs.map((x) => (x - mean) ** 2))) / (xs.length - 1))
}

const warningsOn = (paretoK: ReadonlyArray<number>, posterior: Posterior<unknown>): string[] => {
  // Fewer draws can bear less.
  const most = Math.min(Math.max(1 - 1 / Math.log10(posterior.draws.length), 0), MAX_PARETO_K)
  const heavy = paretoK.flatMap((k, place) => (k > most ? [place] : []))
  return [
    heavy.length > 0 &&
      `Pareto k is above ${most.toFixed(2)} for ${heavy.length} of ${paretoK.length} observations, at the places ` +
        `${show(heavy)}. The fit leans on each so much that elpd is unreliable. ` +
        `${most < MAX_PARETO_K ? 'Infer with a larger n, or use' : 'Use'} a likelihood with heavier tails, or fit again without them.`,
    paretoK.length === 1 &&
      'There is only one observation, so nothing is left to predict it from. Observe each value apart.',
    posterior.warnings.length > 0 && 'The posterior has warnings of its own.'
  ].filter((warning) => warning !== false)
}

const tableOf = ({ elpd, se, pLoo, paretoK, warnings }: Omit<Loo, 'toString'>): string =>
  [
    ...inColumns([
      ['elpd', 'se', 'pLoo', 'greatest k'],
      [elpd.toFixed(1), se.toFixed(1), pLoo.toFixed(1), paretoK.reduce((a, b) => Math.max(a, b)).toFixed(2)]
    ]),
    ...warnings.map((warning) => `Warning: ${warning}`)
  ].join('\n')

/** The log likelihood of each observation: a row for each of the posterior's `draws`. */
export const logLikelihood = (
  posterior: Posterior<unknown>,
  options: ObservationOptions = {}
): ReadonlyArray<ReadonlyArray<number>> =>
  ask(posterior, { operation: 'logLikelihood', name: checkedName('logLikelihood', options) })

/**
 * Leave-one-out cross-validation from one fit, by Pareto-smoothed importance sampling.
 * @example
 * const { loo } = await import('giry-ts/bayes')
 * const mean = pipe(M.normal(0, 10), M.tap((mu) => M.observeAll(M.normal(mu, 1), [-1, -1, 0, 0, 0, 0, 1, 1])))
 * assert.equal(Math.round(loo(M.infer(mean, { method: 'nuts', seed: 1 })).elpd), -10)
 */
export const loo = (posterior: Posterior<unknown>, options: ObservationOptions = {}): Loo => {
  const leftOut = ask(posterior, { operation: 'loo', name: checkedName('loo', options) })
  const pointwise = leftOut.map(({ elpd }) => elpd)
  const paretoK = leftOut.map((each) => each.paretoK)
  const pLoo = sumOf(leftOut.map(({ fitted, elpd }) => fitted - elpd))
  const warnings = warningsOn(paretoK, posterior)
  return printingAs(
    { elpd: sumOf(pointwise), se: errorOfSum(pointwise), pLoo, pointwise, paretoK, warnings },
    tableOf
  )
}
