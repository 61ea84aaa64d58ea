// A draw X from any law on the line is Q(U), where U is uniform on (0, 1) and Q is the quantile function. So
// X ≤ c just when U ≤ F(c), and a program that only compares its draws can run on their ranks U.
import { uniform } from '../../distributions/continuous/uniform.js'
import { mixture } from '../../distributions/mixture.js'
import { Refusal } from '../../errors/giry-error.js'
import type { Law } from '../../laws/results.js'
import type { Measure } from '../../measure/measure.js'
import { map, of } from '../../measure/monad.js'
import type { Node } from '../../measure/node.js'
import { symbolic } from '../../measure/symbolic.js'
import type { Real } from '../../measure/unknown.js'
import { compareScalars, Rational, type Scalar, toNumber, written } from '../../numeric/rational.js'
import { type BorelSet, ioc, ioo, point } from '../../sets/borel.js'

/** The error for a program that needs more of a point than its rank. */
export const needsMoreThanRank = (what: string): Refusal =>
  new Refusal('ranks', {
    code: 'unsupported',
    reason: `${what}, which needs more of a point than its place in order.`,
    otherwise: 'Use probability.'
  })

/** The ranks of one law, for one query. */
export class Scale {
  /** Whether a number was rounded on the way, so that the answer is no exact fraction. */
  isRounded: boolean = false

  constructor(
    /** The draw that has this law. */
    readonly source: Node,
    readonly law: Law,
    /** Ascending. They are drawn as plain numbers. Without the list, atoms too are known only by their ranks. */
    readonly atoms: ReadonlyArray<number> | undefined
  ) {}

  massOf(set: BorelSet): Scalar {
    const { rational, value } = this.law.measure(set)
    this.isRounded ||= !rational
    return rational ?? value
  }

  /** P(X < x). */
  below(x: Scalar): Scalar {
    return this.massOf(ioo(-Infinity, x))
  }

  /** P(X ≤ x). */
  upTo(x: Scalar): Scalar {
    return this.massOf(ioc(-Infinity, x))
  }

  /** The double that the evaluator reads as this number, or the nearest. */
  asDouble(x: Scalar): number {
    const double = toNumber(x)
    if (x instanceof Rational && written(double)?.equals(x) !== true) this.isRounded = true
    return double
  }

  /** One draw: a listed atom, or `pointAt` an undecided rank. */
  draw(pointAt: (rank: Real) => Real): Measure<Real> {
    const between = (lo: Scalar, hi: Scalar): Measure<Real> => map(pointAt)(symbolic(uniform(lo, hi)))
    if (!this.atoms?.length) return between(0, 1)
    const ends = [-Infinity, ...this.atoms, Infinity]
    const gaps = ends.slice(1).flatMap((end, i) => {
      const [lo, hi, mass] = [this.upTo(ends[i]), this.below(end), this.massOf(ioo(ends[i], end))]
      return toNumber(mass) > 0 && compareScalars(lo, hi) < 0 ? [[between(lo, hi), mass] as const] : []
    })
    return mixture([...gaps, ...this.atoms.map((atom) => [of(atom), this.massOf(point(atom))] as const)])
  }
}
