import * as M from '../index.js'
import { curveOf, type GuaranteeCurve } from './guarantee.js'
import { checkedProportion, type Problem } from './problem.js'
import { leastWhole } from './search.js'

const MOST_DRAWS = 2 ** 30
/** On a very few continuous draws, plain code would be integrated numerically, which is slow. */
const FIRST_DRAWS = 8
/** One more example can hurt, as when it allows a tie. So this many smaller counts are tried too. */
const LOOK_BACK = 12
/** A float this near 1 − δ is worked out again in fractions. */
const NEAR = 1e-12

/** One more draw must raise a float guarantee by this much, or rounding could pick the count. */
const LEAST_STEP = 1e-13

type End = 'lower' | 'upper'

/** The least draws at which each end of the guarantee reaches 1 − δ. They differ where it is only estimated. */
const drawsBetween = (
  operation: string,
  curve: GuaranteeCurve,
  delta: M.Scalar,
  options: M.QueryOptions = {}
): { readonly atLeast: number; readonly enough: number } => {
  const wanted = M.ratio(1).sub(checkedProportion(operation, 'delta', delta))
  const level = wanted.toNumber()
  const known = new Map<number, M.Answer>()
  const answerAt = (draws: number): M.Answer => {
    let answer = known.get(draws) ?? curve(draws, { weights: 'float', ...options })
    if (!known.has(draws) && Math.abs(answer.value - level) < NEAR && answer.kind === 'closed-form')
      answer = curve(draws, options)
    known.set(draws, answer)
    if (answer.kind === 'sampled' && answer.value === 1 && answer.lower < level)
      throw new M.GiryError(
        'budget-exceeded',
        `${operation}: the guarantee is sampled, and its runs are too few to show a failure rate as small as ` +
          `${String(delta)}. Raise n to about ${Math.ceil(100 / (1 - level))}.`
      )
    return answer
  }
  const reaches = (end: End, draws: number): boolean => {
    const answer = answerAt(draws)
    return answer.rational ? answer.rational.compare(wanted) >= 0 : answer[end] >= level - 4 * Number.EPSILON
  }
  const leastAt = (end: End): number => {
    let least = leastWhole((draws) => reaches(end, draws), MOST_DRAWS, FIRST_DRAWS)
    if (least === undefined)
      throw new M.GiryError(
        'unsupported',
        `${operation}: even ${MOST_DRAWS} draws succeed with probability ${answerAt(MOST_DRAWS).value}, short of ` +
          `${level}. Raise epsilon or delta. If no hypothesis is right, give best or hypotheses.`
      )
    if (answerAt(least).kind === 'sampled') return least
    const [before, at] = [answerAt(Math.max(1, least - 1)), answerAt(least)]
    if (least > 1 && !(before.rational && at.rational) && at[end] - before[end] < LEAST_STEP)
      throw new M.GiryError(
        'unsupported',
        `${operation}: at delta ${String(delta)}, doubles cannot tell one count near ${least} from the next. ` +
          'Raise delta, or use a law with fractions for its masses, such as a uniform one.'
      )
    for (let draws = least - 1; draws >= Math.max(1, least - LOOK_BACK); draws--)
      if (reaches(end, draws)) least = draws
    return least
  }
  const enough = leastAt('lower')
  return { enough, atLeast: Math.min(enough, leastAt('upper')) }
}

/**
 * The least number of draws, from 1, at which `guarantee` reaches 1 − δ. It searches by halving, and then tries
 * the 12 counts below, so it trusts that a longer run of extra examples does no harm.
 *
 * Where the guarantee is only estimated, it throws with the range that the count lies in. With `sampling: true` it
 * gives the upper end of that range instead.
 * @example
 * const { leastDraws, realizable, thresholds } = await import('giry-ts/learning')
 * const task = realizable(thresholds(), M.exponential(1), 1)
 * assert.equal(leastDraws({ ...task, epsilon: 0.1, delta: 0.05 }), 29)
 */
export const leastDraws = <X, Y, H>(
  problem: Problem<X, Y, H> & { readonly delta: M.Scalar },
  options: M.QueryOptions = {}
): number => {
  const { atLeast, enough } = drawsBetween(
    'leastDraws',
    curveOf('leastDraws', problem),
    problem.delta,
    options
  )
  if (atLeast === enough || options.sampling === true) return enough
  throw new M.GiryError(
    'unsupported',
    `leastDraws: the guarantee is only estimated, and puts the count between ${atLeast} and ${enough}. ` +
      `Pass { sampling: true } to get ${enough}, and raise n to narrow the range.`
  )
}
