import { invalid } from '../errors/checks.js'
import { checkedDensityRule, type DensityRule } from '../laws/likelihood.js'
import { Report } from './core/report.js'

/** Options of the exact interpreters. */
export interface ExactOptions {
  /** By default weights are fractions, and become floats only where fractions would take too long. */
  readonly weights?: 'rational' | 'float'
  /** The share of an infinite support that may stay unexplored, relative to the evidence found. 1e-12. */
  readonly tolerance?: number
  /** The work allowed, in units of about one call of a function of yours. 40 million. */
  readonly budget?: number
  /** With 'fewest', the default, paths that need fewer densities outrank the rest. 'multiply' weighs them all. */
  readonly densities?: 'fewest' | 'multiply'
}

/** One call of an exact interpreter: its checked options, and the report on how it went. */
export interface Request {
  /** The public function that was called, for messages. */
  readonly operation: string
  readonly weights: ExactOptions['weights']
  readonly tolerance: number
  readonly budget: number
  readonly densities: DensityRule
  readonly report: Report
}

export const requestOf = (
  operation: string,
  { weights, tolerance = 1e-12, budget = 40_000_000, densities }: ExactOptions
): Request => {
  if (![undefined, 'rational', 'float'].includes(weights))
    throw invalid(operation, 'weights', weights, "'rational' or 'float'")
  if (!(tolerance > 0 && tolerance < 1)) throw invalid(operation, 'tolerance', tolerance, 'in (0, 1)')
  if (!(budget >= 1)) throw invalid(operation, 'budget', budget, 'at least 1')
  return {
    operation,
    weights,
    tolerance,
    budget,
    densities: checkedDensityRule(operation, densities),
    report: new Report()
  }
}
