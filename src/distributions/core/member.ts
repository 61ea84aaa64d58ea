// Any primitive, dependent or truncated law as a family and parameters, with its density in an `Algebra`.
import { GiryError } from '../../errors/giry-error.js'
import type { Algebra, Ends, Formula, Special } from '../../measure/algebra.js'
import type { ContinuousDistribution, Distribution, Family, Univariate } from '../../measure/distribution.js'
import type { Node } from '../../measure/node.js'
import { type Real, Unknown } from '../../measure/unknown.js'
import { toNumber } from '../../numeric/rational.js'
import { type BorelSet, has } from '../../sets/borel.js'
import { restricted } from '../truncate/truncate.js'

export interface Member {
  readonly family: Family
  readonly params: ReadonlyArray<Real>
}

/** The law of a member at the point being recorded. It gives the kind of the family, and the ends that do not move. */
export const lawOf = (f: Algebra, { family, params }: Member): Distribution =>
  family.make(params.map((param) => f.current(param)))

/** A function of a law as a `Special`. Where there is no such law it is NaN. */
export const specialOf = (value: (inputs: ReadonlyArray<number>) => number): Special => ({
  value(inputs) {
    try {
      return value(inputs)
    } catch (error) {
      if (error instanceof GiryError) return NaN
      throw error
    }
  }
})

/** For a family that states none. */
const formulaByValues = (family: Family): Formula => ({
  margins: () => [],
  logDensity(f, x, params) {
    const logDensity = (at: unknown, numbers: ReadonlyArray<number>): number =>
      family.make(numbers).logDensity(at as never)
    return x instanceof Unknown
      ? f.special(
          specialOf(([at, ...numbers]) => logDensity(at, numbers)),
          [x, ...params]
        )
      : f.special(
          specialOf((numbers) => logDensity(x, numbers)),
          params
        )
  }
})

export const formulaOf = (family: Family): Formula => family.formula ?? formulaByValues(family)

/** The ends of the support that move with the parameters: a pair for each number of an outcome. */
export const movingEnds = (f: Algebra, { family, params }: Member): ReadonlyArray<Ends> => {
  const at = (place: number | undefined): Real | undefined =>
    place === undefined ? undefined : params[place]
  return family.formula?.ends?.(f, params) ?? [[at(family.ends?.lo), at(family.ends?.hi)]]
}

/** The log of P(X > x) if `upper`, and otherwise of P(X ≤ x). `law` is any member of the family. */
export const logTailOf = (
  f: Algebra,
  member: Member,
  law: Distribution & Univariate,
  x: number,
  upper: boolean
): Real => {
  const { family, params } = member
  const { formula } = family
  if (formula?.logTail === undefined || params.every((param) => typeof param === 'number'))
    return f.special(
      specialOf((numbers) => (family.make(numbers) as Univariate)[upper ? 'logSf' : 'logCdf'](x)),
      params
    )
  const [[lo, hi]] = movingEnds(f, member)
  const isWhole = law.kind === 'integer'
  const isBelow = x === -Infinity || (isWhole ? x < 0 : lo === undefined && x <= law.lo)
  const isAbove = x === Infinity || (!isWhole && hi === undefined && x >= law.hi)
  if (isBelow || isAbove) return isBelow === upper ? 0 : -Infinity
  return formula.logTail(f, isWhole ? Math.floor(x) : x, params, upper)
}

/** The log of the probability of a set. */
const logMassOf = (f: Algebra, member: Member, law: Distribution & Univariate, set: BorelSet): Real =>
  set.intervals.reduce<Real>((total, interval) => {
    const end = (x: number, isLeftOf: boolean): number =>
      law.kind === 'integer' && isLeftOf ? Math.ceil(x) - 1 : x
    const from = end(toNumber(interval.lo), has(set, interval.lo))
    const to = end(toNumber(interval.hi), !has(set, interval.hi))
    const tail = (x: number, upper: boolean): Real => logTailOf(f, member, law, x, upper)
    const [below, above] = [tail(from, false), tail(to, true)]
    if (below === -Infinity || above === -Infinity)
      return f.logAdd(total, below === -Infinity ? tail(to, false) : tail(from, true))
    const less = (outer: Real, inner: Real): Real =>
      f.where(
        f.add(outer, Number.MAX_VALUE),
        f.add(outer, f.logComplement(f.min(f.sub(inner, outer), 0))),
        -Infinity
      )
    // Far in either tail, the difference from the other side rounds to nothing.
    return f.logAdd(total, f.max(less(tail(to, false), below), less(tail(from, true), above)))
  }, -Infinity)

/** The truncations of a family's members to one set. */
const truncatedFamily = (base: Family, set: BorelSet): Family => {
  const make = (params: ReadonlyArray<number>): Distribution => restricted(base.make(params), set, base)
  const formula = formulaOf(base)
  const [least, most] = [set.intervals[0].lo, set.intervals[set.intervals.length - 1].hi].map(toNumber)
  return {
    name: 'truncate',
    make,
    formula: {
      margins: (f, params) => formula.margins(f, params),
      logDensity(f, x, params) {
        const member = { family: base, params }
        const law = lawOf(f, member)
        if (law.kind !== 'continuous' && law.kind !== 'integer')
          return formulaByValues({ name: 'truncate', make }).logDensity(f, x, params)
        const log = f.sub(formula.logDensity(f, x, params), logMassOf(f, member, law, set))
        return withinSet(f, x as Real, set, law.kind === 'integer', log)
      },
      ends: (f, params) =>
        movingEnds(f, { family: base, params }).map(([lo, hi]) => [
          lo === undefined ? lo : f.max(lo, least),
          hi === undefined ? hi : f.min(hi, most)
        ])
    }
  }
}

/** `log`, or -Infinity where x is left out of the set. The outer ends of a density are the caller's concern. */
const withinSet = (f: Algebra, x: Real, set: BorelSet, isWhole: boolean, log: Real): Real => {
  if (isWhole) return has(set, x as number) ? log : -Infinity
  return set.intervals.slice(1).reduce((inside, next, i) => {
    const margin = f.max(f.sub(toNumber(set.intervals[i].hi), x), f.sub(x, toNumber(next.lo)))
    return f.where(margin, inside, -Infinity)
  }, log)
}

/** The formula for a truncation of a known law. */
const fixedTruncation = (law: ContinuousDistribution): Formula | undefined => {
  const { truncation } = law
  const formula = truncation?.family?.formula
  if (truncation === undefined || formula === undefined) return undefined
  const params = truncation.base.params as ReadonlyArray<number>
  return {
    margins: () => [],
    logDensity: (f, x: Real) =>
      withinSet(f, x, truncation.set, false, f.sub(formula.logDensity(f, x, params), truncation.logMass()))
  }
}

/** The family of one law, which has no parameters. */
const memberFor = (law: Distribution, family: Family | undefined): Member => {
  const params = law.params as ReadonlyArray<number>
  const own = family?.formula
  const formula: Formula | undefined = own
    ? {
        margins: () => [],
        logDensity: (f, x) => own.logDensity(f, x, params),
        support: (f, x) => own.support?.(f, x, params) ?? []
      }
    : law.kind === 'continuous'
      ? fixedTruncation(law)
      : undefined
  return { family: { name: law.name, make: () => law, formula }, params: [] }
}

/** The member that a node draws from, if it is a single law. */
export const memberOf = (node: Node): Member | undefined => {
  switch (node.kind) {
    case 'primitive':
      return memberFor(node.distribution, node.family)
    case 'dependent':
      return node
    case 'symbolic':
    case 'concrete':
      return memberOf(node.source)
    case 'truncate': {
      let { source } = node
      while (source.kind === 'symbolic' || source.kind === 'concrete') source = source.source
      if (source.kind === 'primitive' && source.distribution.kind !== 'finite')
        return memberFor(restricted(source.distribution, node.set, source.family), undefined)
      const base = source.kind === 'primitive' ? undefined : memberOf(source)
      return base && { family: truncatedFamily(base.family, node.set), params: base.params }
    }
    default:
      return undefined
  }
}
