import { invalid } from '../../errors/checks.js'
import type { Algebra, Formula } from '../../measure/algebra.js'
import type {
  ContinuousDistribution,
  Distribution,
  Family,
  VectorDistribution
} from '../../measure/distribution.js'
import { type Measure, nodeOf } from '../../measure/measure.js'
import type { Node } from '../../measure/node.js'
import { type Real, Unknown } from '../../measure/unknown.js'
import type { Rng } from '../../numeric/random.js'
import { logGamma } from '../../numeric/special/gamma.js'
import { dependent, primitive } from '../core/build.js'
import { formulaOf, lawOf, type Member, memberOf, movingEnds, specialOf } from '../core/member.js'
import { checkList } from '../core/parameters.js'
import { isRising, logChanceOfOrder, risingSampler } from './order-grid.js'

const NAME = 'ordered'
/** Plain tries at a rising draw, before a grid pays for itself. */
const PLAIN_TRIES = 200

const notContinuous = (place: number, measure: unknown): Error =>
  invalid(NAME, `measures[${place}]`, measure, 'a continuous distribution; for others, use filter')

/** Whether two nodes are plainly one law. */
const areAlike = (a: Node, b: Node): boolean => {
  const same = (xs: ReadonlyArray<unknown>, ys: ReadonlyArray<unknown>): boolean =>
    xs.every((x, i) => x === ys[i] || (x instanceof Unknown && x.isWrittenAs?.(ys[i]) === true))
  if (a === b) return true
  if (a.kind === 'dependent' && b.kind === 'dependent')
    return a.family === b.family && same(a.params, b.params)
  if (a.kind !== 'primitive' || b.kind !== 'primitive') return false
  return a.family !== undefined && a.family === b.family && same(a.distribution.params, b.distribution.params)
}

class Ordered implements VectorDistribution {
  readonly kind: 'vector' = 'vector' as const
  readonly domain: 'ordered' = 'ordered' as const
  readonly name: string = NAME
  private readonly laws: ReadonlyArray<ContinuousDistribution>
  private chance: number | undefined
  private sampler: ((rng: Rng) => number[]) | undefined = undefined

  constructor(
    laws: ReadonlyArray<Distribution>,
    private readonly isAlike: boolean
  ) {
    this.laws = laws.map((law, i) => {
      if (law.kind !== 'continuous') throw notContinuous(i, primitive(law))
      return law
    })
    this.chance = isAlike ? -logGamma(laws.length + 1) : undefined
  }

  get length(): number {
    return this.laws.length
  }

  get params(): ReadonlyArray<unknown> {
    return [this.laws.map((law) => primitive<number>(law))]
  }

  get bounds(): ReadonlyArray<readonly [number, number]> {
    return this.laws.map(({ lo, hi }) => [lo, hi])
  }

  /** The log of the chance that independent draws rise. */
  get logChance(): number {
    return (this.chance ??= logChanceOfOrder(this.laws))
  }

  draw(rng: Rng): ReadonlyArray<number> {
    const { laws } = this
    if (this.isAlike) return laws.map((law) => law.draw(rng)).sort((a, b) => a - b)
    for (let tries = 0; tries < PLAIN_TRIES; tries++) {
      const x: number[] = []
      for (const law of laws) if (x.push(law.draw(rng)) > 1 && !(x[x.length - 2] < x[x.length - 1])) break
      if (x.length === laws.length && isRising(x)) return x
    }
    return (this.sampler ??= risingSampler(laws))(rng)
  }

  logDensity(x: ReadonlyArray<number>): number {
    if (x.length !== this.length || !isRising(x)) return -Infinity
    return this.laws.reduce((log, law, i) => log + law.logDensity(x[i]), -this.logChance)
  }
}

/** Its parameters are those of each member in turn. */
class OrderedFamily implements Family<ReadonlyArray<number>> {
  readonly name: string = NAME
  private fixed: Ordered | undefined = undefined

  constructor(
    private readonly members: ReadonlyArray<Member>,
    private readonly isAlike: boolean
  ) {}

  make(params: ReadonlyArray<number>): Ordered {
    const make = (): Ordered =>
      new Ordered(
        this.split(params).map((member) => member.family.make(member.params as number[])),
        this.isAlike
      )
    return params.length === 0 ? (this.fixed ??= make()) : make()
  }

  get whyTooSlow(): string | undefined {
    return this.isAlike
      ? undefined
      : 'the members of ordered differ and have drawn parameters, so each step would need an integral. Give them ' +
          'all one law, or draw the first and add positive steps to it'
  }

  get formula(): Formula {
    // A primitive hands its formula the parameters that it shows, and those are not its family's.
    const parts = (params: ReadonlyArray<Real>): Member[] => this.split(params)
    return {
      margins: (f, params) =>
        parts(params).flatMap(({ family, params: own }) => formulaOf(family).margins(f, own)),
      ends: (f, params) => parts(params).flatMap((member) => movingEnds(f, member)),
      support: (f, x: ReadonlyArray<Real>, params) =>
        parts(params).flatMap((member, i) => {
          const law = lawOf(f, member) as ContinuousDistribution
          const [[lo = law.lo, hi = law.hi]] = movingEnds(f, member)
          return [f.sub(x[i], lo), f.sub(hi, x[i]), i === 0 ? 0 : f.sub(x[i], x[i - 1])]
        }),
      logDensity: (f, x: ReadonlyArray<Real>, params) =>
        parts(params).reduce(
          (log, { family, params: own }, i) => f.add(log, formulaOf(family).logDensity(f, x[i], own)),
          f.neg(
            this.logChance(
              f,
              parts(params).flatMap((member) => member.params)
            )
          )
        )
    }
  }

  private logChance(f: Algebra, params: ReadonlyArray<Real>): Real {
    if (this.isAlike) return -logGamma(this.members.length + 1)
    // A parameter that several members share is one input, which saves differences.
    const inputs = [...new Set(params)]
    const places = params.map((param) => inputs.indexOf(param))
    return f.special(
      specialOf((numbers) => this.make(places.map((place) => numbers[place])).logChance),
      inputs
    )
  }

  private split(params: ReadonlyArray<Real>): Member[] {
    let next = 0
    return this.members.map(({ family, params: { length } }) => ({
      family,
      params: params.slice(next, (next += length))
    }))
  }
}

/**
 * One draw from each continuous distribution, given that the draws rise. It names the components of a mixture, and
 * gives the cuts of `orderedLogistic`. With one law throughout, it is independent draws, sorted.
 * @example
 * const [[low, high]] = M.sample(M.ordered([M.normal(0, 1), M.normal(0, 1)]), { n: 1, seed: 1 })
 * assert.ok(low < high)
 */
export const ordered = (measures: ReadonlyArray<Measure<Real>>): Measure<ReadonlyArray<number>> => {
  checkList(NAME, 'measures', measures)
  const nodes = measures.map((m) => nodeOf(m, NAME))
  const members = nodes.map((node, i) => {
    const member = memberOf(node)
    if (member === undefined) throw notContinuous(i, measures[i])
    return member
  })
  const family = new OrderedFamily(
    members,
    nodes.every((node) => areAlike(node, nodes[0]))
  )
  const params = members.flatMap((member) => member.params)
  return params.length > 0 ? dependent(family, params, null) : primitive(family.make([]), family)
}
