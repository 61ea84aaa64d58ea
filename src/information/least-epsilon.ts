// The least ε for which P(S) ≤ e^ε Q(S) + δ for every set S, in one direction.
import { invalid } from '../errors/checks.js'
import * as M from '../index.js'
import { answerOf, type Bounds, closedForm, exactly, notingUnbounded } from './answers.js'
import { logAdd, logOfRatio } from './arithmetic.js'
import { type Comparison, type Counts, countsOf } from './comparison.js'
import { excessBounds } from './excess.js'
import { growsInFamilies, lossesOf, type Output } from './loss.js'
import { hasUnknownTail, logRange } from './parts.js'

export interface Leak {
  readonly epsilon: M.Answer
  /** e^ε, if it is a fraction. */
  readonly ratio?: M.Rational
  readonly outputs: ReadonlyArray<Output>
}

/** The worst set is one of the outputs whose loss is above some level, so only those sets are tried. */
const inFractions = ({ p, q, denominator }: Counts, delta: M.Rational): Omit<Leak, 'outputs'> => {
  const order = [...p.keys()]
    .filter((i) => p[i] > q[i])
    .sort((i, j) => Math.sign(Number(p[j] * q[i] - p[i] * q[j])))
  let [top, bottom, worstTop, worstBottom] = [-delta.numerator * denominator, 0n, 1n, 1n]
  for (const i of order) {
    top += p[i] * delta.denominator
    bottom += q[i] * delta.denominator
    if (top * worstBottom > worstTop * bottom) [worstTop, worstBottom] = [top, bottom]
  }
  if (worstBottom === 0n) return { epsilon: closedForm(Infinity) }
  const epsilon =
    worstTop === worstBottom ? exactly(M.ratio(0)) : closedForm(logOfRatio(worstTop, worstBottom))
  return { epsilon, ratio: M.Rational.of(worstTop, worstBottom) }
}

/** The same search on the logs of masses. */
const inLogs = (masses: ReadonlyArray<readonly [number, number]>, delta: number): number => {
  if (delta < 0) return Infinity
  const order = masses
    .filter(([p, q]) => p > q)
    .sort(([p, q], [r, s]) => (r - s === p - q ? 0 : r - s - (p - q)))
  let [logP, logQ, worst] = [-Infinity, -Infinity, 0]
  for (const [p, q] of order) {
    ;[logP, logQ] = [logAdd(logP, p), logAdd(logQ, q)]
    const forgiven = Math.exp(Math.log(delta) - logP)
    if (forgiven < 1 - 1e-14) worst = Math.max(worst, logP + Math.log1p(-forgiven) - logQ)
  }
  return worst
}

const ofAtoms = ({ a, rows }: Comparison, delta: number): Bounds => {
  const least = inLogs(
    rows.map(({ p, q }) => [logRange(p)[0], logRange(q)[1]]),
    delta
  )
  const most = inLogs(
    rows.map(({ p, q }) => [logRange({ ...p, room: 0 })[1], logRange(q)[0]]),
    delta - a.unresolved
  )
  // An outcome that Q has not yet met is no evidence of an infinite loss.
  const value = inLogs(
    rows.map(({ p, q }) => [p.log, q.room > 0 ? logRange(q)[1] : q.log]),
    delta
  )
  return { value, lower: least - 1e-14, upper: most + 1e-14 }
}

/** Bisects the excess, which falls as ε grows, and then steps outwards until its error no longer matters. */
const bySearch = (both: Comparison, delta: number): Bounds => {
  const at = (epsilon: number): Bounds => excessBounds(both, epsilon)
  const never = at(Infinity)
  if (never.lower > delta) return { value: Infinity, lower: Infinity, upper: Infinity }
  const level = Math.max(delta, never.value)
  let [lo, hi] = [0, at(0).value <= level ? 0 : 1]
  while (hi < 1e300 && at(hi).value > level) [lo, hi] = [hi, Math.max(2 * hi, hi ** 1.5)]
  while (hi - lo > 1e-11 * Math.max(hi, 1e-3)) {
    const middle = hi > 4 * lo && lo > 0 ? Math.sqrt(lo) * Math.sqrt(hi) : lo / 2 + hi / 2
    ;[lo, hi] = at(middle).value > level ? [middle, hi] : [lo, middle]
  }
  const first = 1e-10 * Math.max(hi, 1e-3)
  let [down, up] = [first, never.upper > delta ? Infinity : first]
  while (down < lo && at(lo - down).lower <= delta) down *= 16
  while (up < Infinity && at(hi + up).upper > delta) up = up > 1e6 * (1 + hi) ? Infinity : 16 * up
  return { value: hi, lower: lo - down, upper: hi + up }
}

const ENDLESS = 'The loss grows without slowing as far as it was followed, so it is taken to be unbounded.'
const STILL_RISING =
  'The loss is still rising where it can be followed no further, so there is no upper bound. A delta above 0 allows for such outputs.'
const NOT_MET =
  'An output that was not met could have any loss, so there is no upper bound. A larger delta allows for such outputs.'

export const leakOf = (both: Comparison, allowed: M.Scalar): Leak => {
  const atoms = both.rows.map(({ value, p, q }) => ({
    value,
    logP: p.log,
    logQ: q.room > 0 ? logRange(q)[1] : q.log
  }))
  const [counts, written] = [countsOf(both), M.writtenRatio(allowed)]
  if (counts && written) return { ...inFractions(counts, written), outputs: atoms }

  const delta = typeof allowed === 'number' ? allowed : allowed.toNumber()
  if (delta === 1 || (delta === 0 && written?.equals(0) === false))
    throw invalid('privacy', 'delta', allowed, `far enough from ${delta} for a double to tell them apart`)
  const { greatest, isCutShort, outputs, mesh } = lossesOf(both)
  const isEndless = delta === 0 && (greatest.value === Infinity || growsInFamilies(both))
  const larger = (a: Bounds, b: Bounds): Bounds => ({
    value: isEndless ? Infinity : Math.max(a.value, b.value),
    lower: Math.max(a.lower, b.lower),
    upper:
      both.a.omitsAtoms || (both.a.density && hasUnknownTail(both.b)) ? Infinity : Math.max(a.upper, b.upper)
  })
  const bounds =
    mesh && delta > 0 ? bySearch({ ...both, mesh }, delta) : larger(ofAtoms(both, delta), greatest)
  const epsilon = notingUnbounded(
    bounds.lower === Infinity ? closedForm(Infinity) : answerOf(bounds, both),
    isEndless ? ENDLESS : isCutShort && delta === 0 ? STILL_RISING : NOT_MET
  )
  return { epsilon, outputs: [...atoms, ...outputs] }
}
