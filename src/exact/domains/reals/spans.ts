// The least and the greatest of the same draws, taken one by one. Each is put off until it is used, so that a sum
// of the two, such as their range, can have its law.
import { haveOneOrigin } from '../../../laws/continuous/density.js'
import { areSameMaps } from '../../../laws/continuous/monotone.js'
import {
  comparePoints,
  negated,
  ONE,
  over,
  plus,
  type Point,
  pointAt,
  times,
  ZERO
} from '../../../laws/continuous/point.js'
import { RankSum, uniformGap } from '../../../laws/continuous/rank-pair.js'
import type { BinaryOperation, Real } from '../../../measure/unknown.js'
import { Weight } from '../../../numeric/weight.js'
import type { Pass } from '../../core/pass.js'
import type { Outcomes } from '../../core/plugins.js'
import { changesSince, forget, withState, type World } from '../../core/world.js'
import { Derived } from '../../variables/derived.js'
import { CONSUMED, Free } from '../../variables/states.js'
import { Drawn } from '../../variables/variable.js'
import { affine } from './algebra.js'

/** The work of one tail by quadrature. */
const NUMERIC_COST = 100_000
const INTEGRATED = 'The least and the greatest of the same draws are combined, so their law is numeric.'

/** So few are quicker to look up in a world one by one. */
const FEW_MEMBERS = 8

type Direction = 'max' | 'min'

/** The maximum or the minimum of two values, as it is taken without this rule. */
export type PlainExtreme = (direction: Direction, a: Real, b: Real) => Real

/** `scale` times the least or the greatest of some values, plus `shift`. */
class Extremum extends Derived {
  constructor(
    readonly direction: Direction,
    readonly members: ReadonlyArray<Drawn>,
    /** So many of the first members are known to be alike, and cannot be reached except all together. */
    readonly sealed: number,
    private readonly pick: PlainExtreme,
    readonly scale: Point = ONE,
    readonly shift: Point = ZERO
  ) {
    super(members[0].handler)
  }

  get pass(): Pass {
    return this.members[0].pass
  }

  get isBare(): boolean {
    return this.scale === ONE && this.shift === ZERO
  }

  withAllSealed(): Extremum {
    const { direction, members, pick, scale, shift } = this
    return new Extremum(direction, members, members.length, pick, scale, shift)
  }

  through(scale: Point, shift: Point): Extremum {
    const { direction, members, pick } = this
    return new Extremum(
      direction,
      members,
      this.sealed,
      pick,
      times(this.scale, scale),
      plus(times(this.shift, scale), shift)
    )
  }

  simplified(): Real {
    const { direction, scale, shift } = this
    const real = this.members.slice(1).reduce((a: Real, b) => this.pick(direction, a, b), this.members[0])
    if (this.isBare) return real
    return real instanceof Drawn ? affine(real, scale, shift) : (real as number) * scale.value + shift.value
  }
}

const membersOf = (value: unknown): ReadonlyArray<Drawn> | undefined =>
  value instanceof Drawn ? [value] : value instanceof Extremum && value.isBare ? value.members : undefined

const sealedOf = (value: unknown): number => (value instanceof Extremum ? value.sealed : 0)
const sealing = (value: unknown): unknown => (value instanceof Extremum ? value.withAllSealed() : value)

const areSame = (a: ReadonlyArray<Drawn>, b: ReadonlyArray<Drawn>): boolean =>
  a.length === b.length &&
  a.every(
    (real, i) => real === b[i] || (real.variable === b[i].variable && areSameMaps(real.maps, b[i].maps))
  )

const haveOneLaw = (a: Free, b: Free): boolean =>
  (a.law === b.law || haveOneOrigin(a.law, b.law)) &&
  comparePoints(a.lo, b.lo) === 0 &&
  comparePoints(a.hi, b.hi) === 0

/** The state that the members share, if they are different draws from one law. One stands for all the `sealed`. */
const commonState = (all: ReadonlyArray<Drawn>, sealed: number, world: World): Free | undefined => {
  const members = all.slice(Math.max(sealed - 1, 0))
  members[0].pass.spend(8 * members.length + 4 * all.length)
  const states = members.length > FEW_MEMBERS ? changesSince(world, undefined) : undefined
  const stateOf = (member: Drawn): unknown => (states ? states.get(member.variable) : member.stateIn(world))
  const first = stateOf(members[0])
  if (!(first instanceof Free) || new Set(members.map(({ variable }) => variable)).size < members.length)
    return undefined
  const isAlike = (member: Drawn): boolean => {
    const state = stateOf(member)
    return state instanceof Free && haveOneLaw(state, first) && areSameMaps(member.maps, members[0].maps)
  }
  return members.every(isAlike) ? first : undefined
}

/** The two ends of one span, least first. */
const endsOf = (a: Real, b: Real): readonly [Extremum, Extremum] | undefined => {
  if (!(a instanceof Extremum && b instanceof Extremum) || a.direction === b.direction) return undefined
  if (!areSame(a.members, b.members)) return undefined
  return a.direction === 'min' ? [a, b] : [b, a]
}

/** Their sum, which consumes the members. It runs inside a call. */
const sumOfEnds = ([lower, upper]: readonly [Extremum, Extremum]): Real | undefined => {
  const { members, pass } = lower
  const [level] = members[0].find()
  const state = level === pass.top ? commonState(members, lower.sealed, level.world) : undefined
  if (!state) return undefined
  const count = members.length
  const law = members[0].lawGiven(state)
  const pair = { count, lowerRank: 1, upperRank: count, law, kept: Weight.ONE, leftOut: Weight.ZERO }
  const ratio = over(lower.scale, upper.scale)
  const gap = ratio.value === -1 ? uniformGap(pair) : undefined
  // Two draws may do better as a polygon.
  if (!gap && count === 2 && law.polynomial()?.degree === 0) return undefined
  const sum = level.decide(() => {
    pass.report.techniques.add('joint order statistics')
    if (!gap) {
      level.running.ledger.note(INTEGRATED)
      pass.spend(NUMERIC_COST)
    }
    const spent = members.reduce(
      (world: World, { variable }) => withState(world, variable, CONSUMED),
      level.world
    )
    const joint = gap ?? new RankSum(pair, [{ kind: 'affine', scale: ratio, shift: ZERO }], [])
    const { real, world } = members[0].variable.owner.fresh(spent, joint)
    return [{ result: real, weight: Weight.ONE, world }]
  })
  return affine(sum, upper.scale, plus(lower.shift, upper.shift))
}

const withNumber = (
  operation: BinaryOperation,
  end: Extremum,
  x: number,
  isFirst: boolean
): Real | undefined => {
  if (!Number.isFinite(x)) return undefined
  const point = pointAt(x, end.pass.exact)
  if (operation === 'add') return end.through(ONE, point)
  if (operation === 'sub')
    return isFirst ? end.through(ONE, negated(point)) : end.through(negated(ONE), point)
  if (operation === 'mul' && x !== 0) return end.through(point, ZERO)
  return operation === 'div' && x !== 0 && isFirst ? end.through(over(ONE, point), ZERO) : undefined
}

/** An operation that makes such an extreme, or uses one. Nothing where this rule does not apply. */
export const withSpans = (
  operation: BinaryOperation,
  a: Real,
  b: Real,
  pick: PlainExtreme
): Real | undefined => {
  if (operation === 'max' || operation === 'min') {
    const [first, second] = [a, b].map((real) =>
      real instanceof Extremum && real.direction !== operation ? undefined : membersOf(real)
    )
    if (!first || !second) return undefined
    first[0].pass.spend(first.length / 16)
    const [long, short] = first.length < second.length ? [second, first] : [first, second]
    return new Extremum(operation, long.concat(short), sealedOf(long === first ? a : b), pick)
  }
  if (a instanceof Extremum && typeof b === 'number') return withNumber(operation, a, b, true)
  if (b instanceof Extremum && typeof a === 'number') return withNumber(operation, b, a, false)
  if (!(b instanceof Extremum) || (operation !== 'add' && operation !== 'sub')) return undefined
  const ends = endsOf(a, operation === 'add' ? b : b.through(negated(ONE), ZERO))
  return ends && sumOfEnds(ends)
}

/** The order of an extreme and an infinity, or of the two ends of a span. Nothing for any other values. */
export const compareSpans = (a: Real, b: Real): number | undefined => {
  if (a instanceof Extremum && (b === Infinity || b === -Infinity)) return -Math.sign(b)
  if (b instanceof Extremum && (a === Infinity || a === -Infinity)) return Math.sign(a)
  const ends = endsOf(a, b)
  if (!ends?.every(({ isBare }) => isBare)) return undefined
  const { members } = ends[0]
  return commonState(members, ends[0].sealed, members[0].find()[0].world) && (ends[0] === a ? -1 : 1)
}

/**
 * Merges the outcomes that are the ends of as many new draws from one law. Without this, a loop that keeps only some
 * of its draws would double its paths at every step.
 */
export const mergeSpans = (outcomes: Outcomes, base: World, firstBirth: number): Outcomes => {
  const { values, weights, worlds, ledger } = outcomes
  const laws: Free[] = []
  const numberOf = (state: Free): number => {
    const known = laws.findIndex((law) => haveOneLaw(law, state))
    return known < 0 ? laws.push(state) - 1 : known
  }
  const keyOf = (value: unknown, place: number): string | undefined => {
    const ends =
      value instanceof Object && Object.getPrototypeOf(value) === Array.prototype
        ? (value as unknown[])
        : undefined
    const lists = (ends ?? [value]).map(membersOf)
    const members = lists.at(0)
    if (!members || !lists.every((list) => list && areSame(list, members))) return undefined
    if (members.some(({ variable, maps }) => variable.birth < firstBirth || maps.length > 0)) return undefined
    const state = commonState(members, sealedOf((ends ?? [value])[0]), worlds[place])
    const shape = (ends ?? [value]).map((end) => (end instanceof Extremum ? end.direction : 'draw'))
    const known = forget(worlds[place], base, firstBirth).key
    return (
      state &&
      `${ends?.length} ${shape.join()} ${members.length} ${numberOf(state)} ${weights[place].densities} ${known}`
    )
  }
  const merged = new Map<string | number, { place: number; weight: Weight }>()
  values.forEach((value, place) => {
    const key = (values.length > 1 ? keyOf(value, place) : undefined) ?? place
    const earlier = merged.get(key)
    merged.set(key, {
      place: earlier?.place ?? place,
      weight: earlier?.weight.add(weights[place]) ?? weights[place]
    })
  })
  const kept = [...merged].map(([key, { place, weight }]) => {
    const value = values[place]
    return {
      place,
      weight,
      value: typeof key === 'number' ? value : Array.isArray(value) ? value.map(sealing) : sealing(value)
    }
  })
  return {
    values: kept.map(({ value }) => value),
    weights: kept.map(({ weight }) => weight),
    worlds: kept.map(({ place }) => worlds[place]),
    ledger
  }
}
