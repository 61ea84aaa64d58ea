// Theorems about empirical risk minimisation under the 0-1 loss. Each holds for every distribution.
import { invalid, wholeNumber } from '../errors/checks.js'
import * as M from '../index.js'
import { checkedProportion } from './problem.js'
import { leastWhole } from './search.js'

/** A theorem that bounds a guarantee from below. */
export interface Bound {
  /** A short name, for a legend. */
  readonly name: string
  /** The statement, with its constants and where it is proved. */
  readonly source: string
  /** The probability of success that it promises. It is 0 where the theorem says nothing. */
  guarantee(draws: number, epsilon: M.Scalar): number
  /** The least number of draws for which it promises 1 − δ. */
  draws(epsilon: M.Scalar, delta: M.Scalar): number
}

/**
 * A bound of your own, from the natural logarithm of its probability of failure. Once that is below 0, it must not
 * rise with more draws.
 * @example
 * const { bound } = await import('giry-ts/learning')
 * const stump = bound('stump', 'choose_PAC', (draws, epsilon) => draws * Math.log1p(-epsilon))
 * assert.equal(stump.draws(0.1, 0.05), 29)
 */
export const bound = (
  name: string,
  source: string,
  logFailure: (draws: number, epsilon: number) => number
): Bound => {
  const at = (draws: number, epsilon: M.Scalar): number => {
    const result = logFailure(draws, checkedProportion(name, 'epsilon', epsilon).toNumber())
    if (typeof result === 'number' && !Number.isNaN(result)) return result
    throw invalid(name, `the log of the failure probability at ${draws} draws`, result, 'a number')
  }
  return {
    name,
    source,
    guarantee: (draws, epsilon) => Math.max(0, -Math.expm1(at(wholeNumber(name, 'draws', draws), epsilon))),
    draws: (epsilon, delta) => {
      const level = Math.log(checkedProportion(name, 'delta', delta).toNumber())
      const least = leastWhole((draws) => at(draws, epsilon) <= level, 2 ** 51)
      if (least !== undefined) return least
      throw invalid(name, 'epsilon', epsilon, 'large enough for the bound to need fewer than 2^51 draws')
    }
  }
}

const logSauer = (dimension: number, points: number): number => {
  if (dimension >= points) return points * Math.LN2
  const terms = [0]
  for (let k = 1; k <= dimension; k++) terms.push(terms[k - 1] + Math.log((points - k + 1) / k))
  return M.R.logSumExp(terms)
}

const checkedDimension = (operation: string, dimension: number): number =>
  wholeNumber(operation, 'the dimension', dimension, 0, 1_000_000)

const logSize = (operation: string, size: number): number => {
  if (typeof size === 'number' && size >= 1 && size < Infinity) return Math.log(size)
  throw invalid(operation, 'the size of the class', size, 'a finite number of at least 1')
}

/** Sauer's lemma: a class of this VC dimension labels n points in at most Σ C(n, k) ways, for k up to the dimension. */
export const sauerBound = (dimension: number, points: number): number => {
  const last = Math.min(
    checkedDimension('sauerBound', dimension),
    wholeNumber('sauerBound', 'points', points)
  )
  let [term, sum] = [1n, 1n]
  for (let k = 1; k <= last && Number(sum) < Infinity; k++) {
    term = (term * BigInt(points - k + 1)) / BigInt(k)
    sum += term
  }
  return Number(sum)
}

/** Massart's lemma: `size` labellings of n points by ±1 have a Rademacher complexity of at most √(2 ln size / n). */
export const massartBound = (size: number, points: number): number =>
  Math.sqrt((2 * logSize('massartBound', size)) / wholeNumber('massartBound', 'points', points, 1))

const SHALEV_SHWARTZ = 'Shalev-Shwartz and Ben-David, Understanding Machine Learning (2014)'
const ANTHONY = 'Anthony and Bartlett, Neural Network Learning (1999)'

/** For a finite class that holds the target: failure is at most |H| e^(−εm). */
export const finiteBound = (size: number): Bound => {
  const log = logSize('finiteBound', size)
  const source = `P(risk > ε) ≤ |H| exp(−εm). ${SHALEV_SHWARTZ}, Corollary 2.3.`
  return bound('finite class bound', source, (m, epsilon) => log - epsilon * m)
}

/** For any finite class, against its best member: failure is at most 2 |H| e^(−ε²m/2). */
export const finiteAgnosticBound = (size: number): Bound => {
  const log = logSize('finiteAgnosticBound', size)
  const source = `P(risk > best + ε) ≤ 2 |H| exp(−ε²m/2). ${SHALEV_SHWARTZ}, Corollary 4.6.`
  return bound('agnostic finite class bound', source, (m, epsilon) => Math.LN2 + log - (epsilon ** 2 * m) / 2)
}

/** For a class that holds the target: from 8/ε draws on, failure is at most 2 Π(2m) 2^(−εm/2), with Sauer's Π. */
export const vcBound = (dimension: number): Bound => {
  checkedDimension('vcBound', dimension)
  const source = `P(risk > ε) ≤ 2 Π(2m) 2^(−εm/2) for m ≥ 8/ε. ${ANTHONY}, the proof of Theorem 4.8.`
  return bound('VC bound', source, (m, epsilon) =>
    m * epsilon < 8 ? 0 : logSauer(dimension, 2 * m) + Math.LN2 * (1 - (epsilon * m) / 2)
  )
}

/** For any class, against its best member: failure is at most 4 Π(2m) e^(−ε²m/32), with Sauer's Π. */
export const vcAgnosticBound = (dimension: number): Bound => {
  checkedDimension('vcAgnosticBound', dimension)
  const source = `P(risk > best + ε) ≤ 4 Π(2m) exp(−ε²m/32). ${ANTHONY}, Theorem 4.3 at ε/2.`
  return bound(
    'agnostic VC bound',
    source,
    (m, epsilon) => Math.log(4) + logSauer(dimension, 2 * m) - (epsilon ** 2 * m) / 32
  )
}

/**
 * For any class, against its best member: failure is at most 2 e^(−(ε − R)²m/2). `complexity` gives R, the mean
 * Rademacher complexity of the class on m points, or more: for example `(m) => massartBound(size, m)`.
 */
export const rademacherBound = (complexity: (draws: number) => number): Bound => {
  if (typeof complexity !== 'function')
    throw invalid('rademacherBound', 'complexity', complexity, 'a function of the number of draws')
  const source =
    'P(risk > best + ε) ≤ 2 exp(−(ε − R)²m/2) for ε > R. Mohri, Rostamizadeh and Talwalkar, Foundations of ' +
    "Machine Learning (2018), Theorem 3.5, with Hoeffding's inequality for the best member, each at δ/2."
  return bound('Rademacher bound', source, (m, epsilon) =>
    m === 0 ? 0 : Math.LN2 - (Math.max(0, epsilon - complexity(m)) ** 2 * m) / 2
  )
}
