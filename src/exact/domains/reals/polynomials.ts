import { areSameMaps, asPolynomial } from '../../../laws/continuous/monotone.js'
import { comparePoints, type Point, pointAt } from '../../../laws/continuous/point.js'
import { PolynomialImage } from '../../../laws/continuous/polynomial-law.js'
import { Polynomial } from '../../../laws/continuous/polynomial.js'
import type { BinaryOperation, Real } from '../../../measure/unknown.js'
import { Weight } from '../../../numeric/weight.js'
import type { Pass } from '../../core/pass.js'
import { withState } from '../../core/world.js'
import { cut } from '../../variables/cut.js'
import { Derived } from '../../variables/derived.js'
import { plainNumber, WITH_ANOTHER } from '../../variables/plain-number.js'
import { CONSUMED, Free } from '../../variables/states.js'
import { Drawn } from '../../variables/variable.js'
import { affine } from './algebra.js'

/** The work of finding roots, over that of one product. */
const ROOTS_COST = 40

/** A polynomial of a value. */
export interface OfBase {
  readonly base: Drawn
  readonly f: Polynomial
}

/** A polynomial that monotone maps cannot express. It is cut only at the roots that a comparison needs. */
export class Curve extends Derived implements OfBase {
  constructor(
    readonly base: Drawn,
    readonly f: Polynomial
  ) {
    super(base.handler)
  }

  get pass(): Pass {
    return this.base.pass
  }

  /** Its value, with its base as a plain number. It runs inside a call. */
  plain(): number {
    const x = plainNumber(this.base, WITH_ANOTHER)
    return Number.isFinite(x) ? this.f.at(pointAt(x, false)).toNumber() : this.f.signAt(pointAt(x)) * Infinity
  }

  simplified(): Real {
    const { base, f, pass } = this
    const { owner } = base.variable
    const [level, state] = base.find()
    if (!(state instanceof Free) || level !== pass.top || !owner.settings.combines) return this.plain()
    return level.decide(() => {
      pass.spend(ROOTS_COST * f.cost)
      const law = new PolynomialImage(base.lawGiven(state), f)
      const { real, world } = owner.fresh(withState(level.world, base.variable, CONSUMED), law)
      return [{ result: real, weight: Weight.ONE, world }]
    })
  }
}

/** A value as a polynomial of the simplest value that it can be one of. */
export const ofBase = (real: Drawn | Curve): OfBase => {
  if (real instanceof Curve) return real
  const { maps, variable } = real
  const { polynomialDegree } = variable.owner.settings.limits
  let [f, kept] = [Polynomial.power(1), maps.length]
  for (; kept > 0; kept--) {
    const inner = asPolynomial(maps[kept - 1])
    if (!inner || inner.degree * f.degree > polynomialDegree) break
    f = f.of(inner)
  }
  return { base: new Drawn(variable, maps.slice(0, kept)), f }
}

/** Whether a value is a variable whose density is a polynomial, outside an integration. It runs inside a call. */
export const hasPolynomialLaw = (base: Drawn): boolean => {
  const [, state] = base.find()
  return (
    base.maps.length === 0 &&
    state instanceof Free &&
    !base.variable.owner.settings.site &&
    state.law.polynomial() !== undefined
  )
}

export const haveOneBase = ({ base: a }: OfBase, { base: b }: OfBase): boolean =>
  a.variable === b.variable && areSameMaps(a.maps, b.maps)

/** A polynomial of a value, in the simplest form that holds it. */
export const curveOf = (base: Drawn, f: Polynomial): Real => {
  base.pass.spend(f.cost)
  base.pass.report.techniques.add('polynomials')
  if (f.degree > 1) return new Curve(base, f)
  return f.degree === 0 ? f.coefficient(0).value : affine(base, f.coefficient(1), f.coefficient(0))
}

type Operand = Drawn | Curve | number

/** Two operands, not both numbers, as polynomials of one value. Nothing if they are not. */
const alike = (a: Operand, b: Operand): readonly [Drawn, Polynomial, Polynomial] | undefined => {
  const real = typeof a === 'number' ? (b as Drawn | Curve) : a
  // At each point of an integration, a plain number is far quicker than long fractions.
  if (real instanceof Drawn && real.variable.owner.settings.site) return undefined
  const { base } = ofBase(real)
  const [f, g] = [a, b].map((operand) => {
    if (typeof operand === 'number')
      return Number.isFinite(operand) ? Polynomial.constant(pointAt(operand, base.pass.exact)) : undefined
    const own = ofBase(operand)
    return haveOneBase(own, { ...own, base }) ? own.f : undefined
  })
  return f && g && base.find()[1] instanceof Free ? [base, f, g] : undefined
}

/** The sign of a polynomial of a free value, which is cut at its roots. It runs inside a call. */
const signOf = (base: Drawn, f: Polynomial): number => {
  const state = base.find()[1] as Free
  const [lo, hi] = [base.at(state.lo), base.at(state.hi)].sort(comparePoints)
  base.pass.spend(ROOTS_COST * f.cost)
  const roots = f.signChanges(lo, hi)
  if (roots.some((root) => [lo, hi].some((end) => end.exact && comparePoints(root, end) === 0)))
    throw base.pass.unsupported({
      reason: 'a root of a polynomial is too near an end of its range for doubles.'
    })
  const inner = roots.filter((root) => comparePoints(lo, root) < 0 && comparePoints(root, hi) < 0)
  const edges: Point[] = [lo, ...inner, hi]
  let stretch = 1
  while (stretch < edges.length - 1 && cut(base, edges[stretch]) > 0) stretch++
  return f.signBetween(edges[stretch - 1], edges[stretch])
}

/** The order of two polynomials of one value. Nothing if they are not such. */
export const comparePolynomials = (a: Operand, b: Operand): number | undefined => {
  const found = alike(a, b)
  return found && signOf(found[0], found[1].minus(found[2]))
}

/** An operation on two polynomials of one value, if its result is another. */
export const withPolynomials = (operation: BinaryOperation, a: Operand, b: Operand): Real | undefined => {
  const found = alike(a, b)
  if (!found) return undefined
  const [base, f, g] = found
  const { polynomialDegree } = base.variable.owner.settings.limits
  switch (operation) {
    case 'add':
      return curveOf(base, f.plus(g))
    case 'sub':
      return curveOf(base, f.minus(g))
    case 'mul':
      return f.degree + g.degree <= polynomialDegree ? curveOf(base, f.times(g)) : undefined
    case 'div':
      return typeof b === 'number' && b !== 0 ? curveOf(base, f.over(g.coefficient(0))) : undefined
    case 'pow': {
      const isWhole =
        typeof b === 'number' && Number.isInteger(b) && b >= 0 && b * f.degree <= polynomialDegree
      return isWhole ? curveOf(base, f.pow(b)) : undefined
    }
    case 'max':
    case 'min':
      return signOf(base, f.minus(g)) < 0 === (operation === 'max') ? b : a
  }
}
