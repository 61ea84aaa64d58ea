import {
  formulaOf,
  lawOf,
  logTailOf,
  type Member,
  memberOf,
  movingEnds
} from '../../distributions/core/member.js'
import { isCount } from '../../distributions/core/parameters.js'
import { densitiesOf, type DensityRule, logDensityAt } from '../../laws/likelihood.js'
import { Likelihood } from '../../machine/likelihood.js'
import type { Algebra } from '../../measure/algebra.js'
import type { Distribution } from '../../measure/distribution.js'
import { describe } from '../../measure/measure.js'
import type { Node, NodeOf } from '../../measure/node.js'
import { type Real, Unknown } from '../../measure/unknown.js'
import { Rational } from '../../numeric/rational.js'
import { Opaque } from '../refusals.js'

const isReal = (x: unknown): x is Real => typeof x === 'number' || x instanceof Unknown

const holdsUnknown = (x: unknown): boolean =>
  x instanceof Unknown || (Array.isArray(x) && x.some(holdsUnknown))

/** The log density at a point that is known to be in the support. */
export const logDensityInside = (f: Algebra, { family, params }: Member, x: unknown): Real => {
  const formula = formulaOf(family)
  return f.add(formula.logDensity(f, x, params), validity(f, { family, params }))
}

/** 0 where the parameters are valid, and otherwise NaN. */
export const validity = (f: Algebra, { family, params }: Member): Real => {
  let total: Real = 0
  for (const margin of family.formula?.margins(f, params) ?? []) total = f.add(total, f.valid(margin))
  return total
}

/** The logs of a mixture's weights, normalised. */
export const logSharesOf = (f: Algebra, node: NodeOf<'mixture'>): Real[] => {
  const weights = node.weights.map((weight) => (weight instanceof Rational ? weight.toNumber() : weight))
  const logTotal = f.log(weights.reduce((sum, weight) => f.add(sum, weight)))
  return weights.map((weight) => f.sub(f.log(weight), logTotal))
}

/** What must not be negative for `x` to be in the support. Nothing, if it is not even of the right type. */
const marginsOf = (
  f: Algebra,
  member: Member,
  law: Distribution,
  x: unknown
): ReadonlyArray<Real> | undefined => {
  switch (law.kind) {
    case 'finite':
      return []
    case 'integer':
      return typeof x === 'number' && isCount(x) ? [] : undefined
    case 'continuous': {
      if (!isReal(x) || x === Infinity || x === -Infinity) return undefined
      const [[lo = law.lo, hi = law.hi]] = movingEnds(f, member)
      return [f.sub(x, lo), f.sub(hi, x)]
    }
    case 'vector': {
      const isList = (list: unknown, fits: (item: unknown) => boolean): boolean =>
        Array.isArray(list) && list.length === law.length && list.every(fits)
      if (!isList(x, law.domain === 'correlation' ? (row) => isList(row, isReal) : isReal)) return undefined
      return member.family.formula?.support?.(f, x, member.params) ?? []
    }
  }
}

/** Writes the log weights of observations in a graph. */
export class GraphLikelihood extends Likelihood<Real> {
  private mixture: Node | undefined = undefined
  private shares: ReadonlyArray<Real> = []

  constructor(
    private readonly f: Algebra,
    rule: DensityRule
  ) {
    super(rule)
  }

  protected leaf(node: NodeOf<'primitive' | 'dependent'>, value: unknown): Real {
    return this.other(node, value)
  }

  protected other(node: Node, value: unknown): Real {
    const { f } = this
    if (node.kind === 'pure' && typeof node.value !== 'object' && typeof value !== 'object')
      return node.value === value ? 0 : -Infinity
    const member = memberOf(node)
    if (member === undefined) throw new Opaque(`it observes a program (a ${node.kind}) that has no formula`)
    const law = lawOf(f, member)
    const moves = holdsUnknown(value)
    this.count(densitiesOf(law))
    if (law.kind === 'finite' && (moves || law.listed?.some(holdsUnknown)))
      throw new Opaque(`it observes ${law.name} of values that were drawn`)
    if (moves && law.kind === 'integer')
      throw new Opaque(`it observes ${describe(law)} at a value that was drawn`)
    if (member.params.length === 0 && !moves) {
      const log = logDensityAt(law, value)
      if (log < Infinity) return log
      throw new Opaque(`it observes ${describe(law)} where its density is infinite`)
    }
    const margins = marginsOf(f, member, law, value)
    if (margins === undefined || margins.some((margin) => typeof margin === 'number' && margin < 0))
      return -Infinity
    let log = formulaOf(member.family).logDensity(f, value, member.params)
    for (const margin of margins) log = f.where(margin, log, -Infinity)
    return f.add(log, validity(f, member))
  }

  protected ofTail(node: Node, x: number, upper: boolean): Real | undefined {
    const { f } = this
    const member = memberOf(node)
    const law = member && lawOf(f, member)
    if (member === undefined || (law?.kind !== 'continuous' && law?.kind !== 'integer')) return undefined
    const edge = upper && law.kind === 'integer' ? Math.ceil(x) - 1 : x
    return f.add(logTailOf(f, member, law, edge, upper), validity(f, member))
  }

  protected logShares(node: NodeOf<'mixture'>): ReadonlyArray<Real> {
    if (node !== this.mixture) this.shares = logSharesOf(this.f, (this.mixture = node))
    return this.shares
  }

  protected add(a: Real, b: Real): Real {
    return this.f.add(a, b)
  }

  protected logAdd(a: Real, b: Real): Real {
    return this.f.logAdd(a, b)
  }
}
