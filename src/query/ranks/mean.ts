// The mean of a function that compares a fresh draw with ranked points. It is a sum of masses between cuts, and the
// mass below a point is its rank, so the mean is linear in the ranks.
import * as R from '../../measure/real.js'
import { type Real, Unknown } from '../../measure/unknown.js'
import { ratio, type Rational, type Scalar, toNumber, toRational, written } from '../../numeric/rational.js'
import { leastWhere } from '../../numeric/roots.js'
import { interval } from '../../sets/borel.js'
import { Ordered, Ranked } from './ranked.js'
import { type Cut, regionsOf } from './regions.js'
import { needsMoreThanRank, type Scale } from './scale.js'

/** A float this close to a level, in ratio, may equal it. */
const ROUNDING = 1e-12

/** How often the mean counts P(X < point) and P(X ≤ point). They differ only at an atom. */
interface Term {
  below: Rational
  upTo: Rational
}

/** The mean as a monotone function of one point that may be an atom. */
class MeanAtPoint extends Ordered {
  constructor(
    private readonly point: Ranked,
    private readonly term: Term,
    private readonly constant: Rational
  ) {
    super()
  }

  compareWith(level: Real | Scalar): number {
    if (level instanceof Unknown) throw needsMoreThanRank('a mean is compared with an undecided value')
    if (level === Infinity || level === -Infinity) return -Math.sign(level)
    const { point, term, constant } = this
    const { scale } = point
    const slope = term.below.add(term.upTo).compare(0)
    const meanAt = (x: number): Rational =>
      constant.add(term.below.mul(scale.below(x))).add(term.upTo.mul(scale.upTo(x)))
    const firstWith = (height: Rational, side: 0 | 1): number =>
      leastWhere((x) => slope * meanAt(x).compare(height) >= side, -Infinity, Infinity)
    const height = toRational(level)
    if (scale.law.kind !== 'discrete') scale.isRounded = true
    else if (scale.law.method !== 'exact') {
      const [low, high] = [1 - ROUNDING, 1 + ROUNDING].map((share) => firstWith(height.mul(share), 0))
      if (low !== high) throw needsMoreThanRank(`floats cannot tell a mean from ${toNumber(level)}`)
    }
    if (point.compareWith(firstWith(height, 1)) >= 0) return slope
    return point.compareWith(firstWith(height, 0)) >= 0 ? 0 : -slope
  }
}

const massBetween = (scale: Scale, lo: Scalar, hi: Scalar): Scalar =>
  scale.massOf(interval(lo, hi, lo === hi, lo === hi))

/** The mean of `f` over the law of `scale`. It is undecided if it depends on a ranked point. */
export const meanOnScale = (scale: Scale, f: (x: Real) => unknown): Rational | Real => {
  const hasMass = (lo: Cut, hi: Cut): boolean =>
    lo instanceof Ranked || hi instanceof Ranked
      ? lo !== hi || !scale.atoms
      : toNumber(massBetween(scale, lo, hi)) > 0
  const terms = new Map<Ranked, Term>()
  let constant = ratio(0)
  const add = (cut: Cut, side: keyof Term, times: Rational): void => {
    if (!(cut instanceof Ranked)) constant = constant.add(times.mul(scale[side](cut)))
    else if (cut.scale !== scale) throw needsMoreThanRank('points of two laws are compared')
    else {
      const term = terms.get(cut) ?? { below: ratio(0), upTo: ratio(0) }
      term[side] = term[side].add(times)
      terms.set(cut, term)
    }
  }
  for (const { lo, hi, result } of regionsOf(f, scale.atoms ?? [], hasMass)) {
    if (typeof result !== 'number' || !Number.isFinite(result))
      throw needsMoreThanRank('the function gives something other than a finite number')
    if (!written(result)) scale.isRounded = true
    const value = toRational(result)
    if (!(lo instanceof Ranked || hi instanceof Ranked)) {
      // A difference of two values of F would lose a small mass in the upper tail.
      if (result !== 0) constant = constant.add(value.mul(massBetween(scale, lo, hi)))
      continue
    }
    add(hi, lo === hi ? 'upTo' : 'below', value)
    add(lo, lo === hi ? 'below' : 'upTo', value.neg())
  }

  const live = [...terms].filter(([, { below, upTo }]) => !below.equals(0) || !upTo.equals(0))
  if (live.length === 0) return constant
  if (scale.atoms) {
    const parts = live.map(([{ rank }, { below, upTo }]) => R.mul(scale.asDouble(below.add(upTo)), rank))
    return R.add(R.sum(parts), scale.asDouble(constant))
  }
  const [[point, term]] = live
  if (live.length > 1 || term.below.compare(0) * term.upTo.compare(0) < 0)
    throw needsMoreThanRank('the mean is no monotone function of one point')
  return new MeanAtPoint(point, term, constant)
}
