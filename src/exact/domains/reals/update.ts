import { conjugatePosterior } from '../../../laws/continuous/conjugate.js'
import type { Density } from '../../../laws/continuous/density.js'
import { over, plus, type Point, pointAt, roughly, weightOf } from '../../../laws/continuous/point.js'
import { PolynomialLaw } from '../../../laws/continuous/polynomial-law.js'
import { Polynomial } from '../../../laws/continuous/polynomial.js'
import { likelihoodOfAll } from '../../../laws/likelihood.js'
import type { Distribution, LikelihoodForm } from '../../../measure/distribution.js'
import type { NodeOf } from '../../../measure/node.js'
import { Unknown } from '../../../measure/unknown.js'
import { Weight } from '../../../numeric/weight.js'
import type { Option } from '../../core/call.js'
import type { Level } from '../../core/level.js'
import { withState } from '../../core/world.js'
import { Free } from '../../variables/states.js'
import { Drawn } from '../../variables/variable.js'
import { Curve, hasPolynomialLaw, ofBase } from './polynomials.js'

/** A variable of the running level that has a law of its own. */
export interface Prior {
  readonly real: Drawn
  readonly level: Level
  readonly state: Free
}

/** The weight of some evidence, and the law of a variable given it. */
export interface Update {
  readonly evidence: Weight
  readonly law: Density
}

/** The prior of a value that is a variable itself. It runs inside a call. */
export const priorOf = (real: Drawn): Prior | undefined => {
  const [level, state] = real.find()
  return real.maps.length === 0 && level === real.pass.top && state instanceof Free
    ? { real, level, state }
    : undefined
}

/** The answer `result`, after which the variable has this law. */
export const optionGiven = <T>(
  { real, level, state }: Prior,
  law: Density,
  result: T,
  weight: Weight
): Option<T> => ({
  result,
  weight,
  world:
    law === state.law ? level.world : withState(level.world, real.variable, new Free(law, state.lo, state.hi))
})

/** Whether a polynomial is nowhere negative where the variable can be. */
export const isWeight = ({ real, state: { lo, hi } }: Prior, f: Polynomial): boolean => {
  real.pass.spend(10 * f.cost)
  return f.roots(lo, hi).length === 0 && f.signBetween(lo, hi) >= 0
}

/** Weighs a variable by such a polynomial, if its own density is one. */
export const weighedBy = ({ real: { pass, variable }, state }: Prior, f: Polynomial): Update | undefined => {
  const prior = state.current.polynomial()
  if (!prior || prior.degree + f.degree > variable.owner.settings.limits.densityDegree) return undefined
  const shape = prior.times(f)
  pass.spend(shape.cost + 40 * shape.degree)
  pass.report.techniques.add('polynomials')
  const evidence = shape.integralFrom(state.lo).at(state.hi).reduced()
  return { evidence, law: evidence.isZero ? state.law : new PolynomialLaw(state.lo, state.hi, shape) }
}

/** A point inside a law: a short fraction if its densities there are fractions. */
const pointInside = (law: Density): Point => {
  const middle = law.isRational ? pointAt(over(plus(law.lo, law.hi), pointAt(2)).value) : undefined
  return middle?.exact ? middle : roughly(law.typical())
}

/** A distribution with one undecided parameter, which is a polynomial of a variable with a prior. */
export class Parameter {
  private isChance: boolean | undefined = undefined

  private constructor(
    private readonly node: NodeOf<'dependent'>,
    private readonly place: number,
    readonly prior: Prior,
    /** Absent if the parameter is the variable itself. */
    private readonly f: Polynomial | undefined
  ) {}

  /** It runs inside a call. */
  static of(node: NodeOf<'dependent'>): Parameter | undefined {
    const place = node.params.findIndex((param) => param instanceof Unknown)
    const real = node.params[place]
    if (!node.family.likelihoodForm || node.params.some((param, i) => i > place && param instanceof Unknown))
      return undefined
    if (!(real instanceof Drawn || real instanceof Curve)) return undefined
    const isItself = real instanceof Drawn && real.maps.length === 0
    const own = priorOf(new Drawn((real instanceof Curve ? real.base : real).variable, []))
    if (!own || isItself) return own && new Parameter(node, place, own, undefined)
    const { base, f } = hasPolynomialLaw(own.real) ? ofBase(real) : { base: undefined, f: undefined }
    return base?.maps.length === 0 ? new Parameter(node, place, own, f) : undefined
  }

  /** The distribution when the parameter is `x`. */
  at(x: number): Distribution {
    const { family, params } = this.node
    return family.make(params.map((param, i) => (i === this.place ? x : (param as number))))
  }

  formOf(count: number, total: number): LikelihoodForm | undefined {
    const { family, params } = this.node
    return family.likelihoodForm?.({
      place: this.place,
      params: params as ReadonlyArray<number>,
      count,
      total
    })
  }

  /** What observing these values does, where that has a closed form. */
  update(values: ReadonlyArray<unknown>): Update | undefined {
    const total = values.reduce((sum: number, value) => sum + Number(value), 0)
    return (this.f ? undefined : this.conjugate(values, total)) ?? this.byPolynomial(values, total)
  }

  private likelihood(x: number, values: ReadonlyArray<unknown>, exact: boolean): Weight {
    const { pass } = this.prior.real
    return likelihoodOfAll(this.at(x), values, exact && pass.exact, pass)
  }

  private conjugate(values: ReadonlyArray<unknown>, total: number): Update | undefined {
    const { real, state } = this.prior
    const { pass } = real
    const prior = state.current
    // Impossible data could give invalid parameters, so conjugacy is first tried on a total that is always possible.
    if (!state.law.origin || !conjugatePosterior(prior, this.formOf(values.length, 0), false))
      return undefined
    if (this.likelihood(pointInside(prior).value, values, false).isZero)
      return { evidence: Weight.ZERO, law: state.law }
    const law = conjugatePosterior(prior, this.formOf(values.length, total), pass.exact) ?? prior
    pass.spend(100)
    pass.report.techniques.add('conjugate updates')
    // Bayes' rule holds at every point, so any one of them gives the evidence.
    const x = pointInside(law)
    const [before, after] = [prior.density(x), law.density(x)]
    if (after.exact) pass.spendOnDigits((after.bits * after.cost) / 4)
    return { evidence: this.likelihood(x.value, values, after.exact).mul(before).div(after).reduced(), law }
  }

  private byPolynomial(values: ReadonlyArray<unknown>, total: number): Update | undefined {
    const { prior, f = Polynomial.power(1) } = this
    const form = this.formOf(values.length, total)
    if (form?.kind !== 'trials' || !hasPolynomialLaw(prior.real)) return undefined
    const rest = Polynomial.power(0).minus(f)
    if (!(this.isChance ??= isWeight(prior, f) && isWeight(prior, rest))) return undefined
    const atHalf = this.likelihood(0.5, values, true)
    if (atHalf.isZero) return { evidence: Weight.ZERO, law: prior.state.law }
    const { successes, failures } = form
    const isShort =
      (successes + failures) * f.degree <= prior.real.variable.owner.settings.limits.densityDegree
    if (!isShort || !Number.isInteger(successes) || !Number.isInteger(failures)) return undefined
    const update = weighedBy(prior, f.pow(successes).times(rest.pow(failures)))
    const factor = atHalf.mul(weightOf(pointAt(2)).pow(successes + failures))
    return update && { evidence: update.evidence.mul(factor).reduced(), law: update.law }
  }
}

/** The evidence of an update, which the running call's path takes on. Nothing if `find` gives none. */
export const applied = (prior: Prior, find: () => Update | undefined): Weight | undefined =>
  prior.level.decide(() => {
    const update = find()
    return [optionGiven(prior, update?.law ?? prior.state.law, update?.evidence, Weight.ONE)]
  })

/**
 * Observes values whose law has one undecided parameter, by updating the law of its variable. Returns the weight of
 * the data, or nothing if that has no closed form. Runs inside a call.
 */
export const updateParameter = (
  node: NodeOf<'dependent'>,
  values: ReadonlyArray<unknown>
): Weight | undefined => {
  if (values.length === 0 || values.some((value) => typeof value !== 'boolean' && !Number.isFinite(value)))
    return undefined
  const parameter = Parameter.of(node)
  return parameter && applied(parameter.prior, () => parameter.update(values))
}
