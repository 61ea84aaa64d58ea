import { invalid } from '../errors/checks.js'
import * as M from '../index.js'

/** What `assertProbability` checks, and how the probability may be found. */
export interface ProbabilityClaim extends Omit<M.QueryOptions, 'tolerance'> {
  /** The least that the probability may be. */
  readonly atLeast?: M.Scalar
  /** The most that it may be. */
  readonly atMost?: M.Scalar
  /** What it must be. */
  readonly equals?: M.Scalar
  /** How far it may miss. By default fractions may not miss at all, and floats by 1e-9 of the bound. */
  readonly tolerance?: number
}

const ROUNDING = 1e-9

const CLAIMS = [
  ['atLeast', 'at least', [1]],
  ['atMost', 'at most', [-1]],
  ['equals', 'equal to', [1, -1]]
] as const

/** An answer with its kind and, where it has one, its interval. */
export const describeAnswer = ({ value, kind, rational, lower, upper }: M.Answer): string => {
  const fraction = String(rational)
  if (rational && fraction.length <= 60) return `${fraction} (exact)`
  return lower === upper ? `${value} (${kind})` : `${value} (${kind}, from ${lower} to ${upper})`
}

/**
 * Throws unless the probability of the event meets every bound given. An answer that is bounded, numeric or
 * sampled passes only if its whole interval does.
 * @example
 * const { assertProbability } = await import('giry-ts/testing')
 * assertProbability(M.uniformInt(1, 6), (face) => face > 4, { equals: M.ratio(1, 3) })
 */
export const assertProbability = <A>(
  m: M.Measure<A>,
  event: M.Event<A>,
  claim: ProbabilityClaim
): M.Answer => {
  const { tolerance, ...options } = { ...claim }
  if (CLAIMS.every(([name]) => options[name] === undefined))
    throw invalid('assertProbability', 'the claim', claim, 'an object with atLeast, atMost or equals')
  for (const [name] of CLAIMS) {
    const bound = options[name]
    const size = bound instanceof M.Rational ? bound.toNumber() : bound
    if (size !== undefined && !(typeof size === 'number' && size >= 0 && size <= 1))
      throw invalid('assertProbability', name, bound, 'in [0, 1]')
  }
  if (tolerance !== undefined && !(tolerance >= 0 && tolerance < 1))
    throw invalid('assertProbability', 'tolerance', tolerance, 'in [0, 1)')

  const answer = M.probability(m, event, options)
  for (const [name, words, sides] of CLAIMS) {
    const bound = options[name]
    if (bound === undefined) continue
    const fraction = tolerance ? undefined : M.writtenRatio(bound)
    const size = typeof bound === 'number' ? bound : bound.toNumber()
    const slack = tolerance ?? ROUNDING * size
    const meets = (x: number): boolean =>
      sides.every((side) =>
        answer.rational && fraction
          ? side * answer.rational.compare(fraction) >= 0
          : side * (x - size) >= -slack
      )
    if (meets(answer.lower) && meets(answer.upper)) continue
    const isOpen = answer.lower < answer.upper && answer.lower <= size && size <= answer.upper
    throw new Error(
      `assertProbability: the probability is ${describeAnswer(answer)}, which is not ${isOpen ? 'certainly ' : ''}${words} ${String(bound)}.` +
        (isOpen ? ` Allow a tolerance${answer.kind === 'sampled' ? ', or raise n' : ''}.` : '')
    )
  }
  return answer
}
