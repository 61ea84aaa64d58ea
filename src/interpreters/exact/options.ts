import { invalid } from '../../errors/checks.js'
import { FIRST_MAX_DEPTH } from './pass.js'
import { DEFAULT_BUDGET, emptyNotes, type Notes, type Settings } from './run.js'

/** Options of the exact interpreters. */
export interface ExactOptions {
  /** By default weights are fractions, and become floats only where fractions would take too long. */
  readonly weights?: 'rational' | 'float'
  /** The share of an infinite support that may stay unexplored, relative to the evidence found. 1e-12. */
  readonly tolerance?: number
  /** The work allowed, in units of about one call of a function of yours. 40 million. */
  readonly budget?: number
}

/** One call of an exact interpreter. */
export interface Request {
  readonly settings: Settings
  readonly tolerance: number
  readonly notes: Notes
}

export const requestOf = (
  operation: string,
  { weights, tolerance = 1e-12, budget = DEFAULT_BUDGET }: ExactOptions
): Request => {
  if (![undefined, 'rational', 'float'].includes(weights))
    throw invalid(operation, 'weights', weights, "'rational' or 'float'")
  if (!(tolerance > 0 && tolerance < 1)) throw invalid(operation, 'tolerance', tolerance, 'in (0, 1)')
  if (!(budget >= 1)) throw invalid(operation, 'budget', budget, 'at least 1')
  const settings: Settings = {
    operation,
    exact: weights !== 'float',
    insistsOnFractions: weights === 'rational',
    budget,
    listUpTo: 0,
    cautious: false,
    eliminatesAll: false,
    thins: false,
    sharing: undefined,
    logTail: Math.log(tolerance) - 7,
    logFloor: undefined,
    maxDepth: FIRST_MAX_DEPTH,
    point: undefined
  }
  return { settings, tolerance, notes: emptyNotes() }
}
