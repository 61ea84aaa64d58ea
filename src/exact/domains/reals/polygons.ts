import type { Density } from '../../../laws/continuous/density.js'
import {
  minus,
  negated,
  ONE,
  over,
  plus,
  type Point,
  pointAt,
  pointKey,
  times,
  weightOf,
  ZERO
} from '../../../laws/continuous/point.js'
import { clipped, lawOver, type Plane, type Polygon, sizeOf } from '../../../laws/continuous/polygon.js'
import type { BinaryOperation, Real } from '../../../measure/unknown.js'
import { Weight } from '../../../numeric/weight.js'
import type { Need } from '../../core/attempt.js'
import type { Level } from '../../core/level.js'
import type { Pass } from '../../core/pass.js'
import { withState } from '../../core/world.js'
import { Derived } from '../../variables/derived.js'
import { CONSUMED, Free, type Tied } from '../../variables/states.js'
import { Drawn, type Variable } from '../../variables/variable.js'
import { affine } from './algebra.js'
import { combine, isFlat } from './combine.js'

const CLIP_COST = 150
/** In floats, a cut along an edge may seem to leave this share on its far side. */
const SLIVER = 1e-14

/** Two uniform variables, the older first. */
type Pair = readonly [Variable, Variable]

/** The state of one of two variables that are together uniform on a polygon. */
class InPolygon implements Tied {
  readonly need: Need = CONSUMED.need

  constructor(
    readonly pair: Pair,
    readonly polygon: Polygon,
    private readonly axis: number
  ) {}

  key(): string {
    return `${this.pair[1 - this.axis].birth} ${this.polygon.flat().map(pointKey).join()}`
  }

  isBelow(point: Point): boolean {
    return new Linear(this.pair, this.plane(negated(point))).sign() < 0
  }

  marginal(): Density {
    return lawOver(this.polygon, this.plane(ZERO))
  }

  private plane(shift: Point): Plane {
    return this.axis === 0 ? [ONE, ZERO, shift] : [ZERO, ONE, shift]
  }
}

/** The polygon on which two variables are uniform, and the level that holds them. Nothing if there is none. */
const regionOf = (pair: Pair): readonly [Level, Polygon] | undefined => {
  const [[level, x], [other, y]] = pair.map((variable) => new Drawn(variable, []).find())
  if (x instanceof InPolygon)
    return y instanceof InPolygon && x.polygon === y.polygon ? [level, x.polygon] : undefined
  if (level !== other || !(x instanceof Free && y instanceof Free && isFlat(x) && isFlat(y))) return undefined
  return [
    level,
    [
      [x.lo, y.lo],
      [x.hi, y.lo],
      [x.hi, y.hi],
      [x.lo, y.hi]
    ]
  ]
}

/** An affine function of two uniform variables. A comparison cuts their polygon, and leaves both to be used again. */
export class Linear extends Derived {
  constructor(
    readonly pair: Pair,
    readonly plane: Plane
  ) {
    super(pair[0].owner.handler)
  }

  get pass(): Pass {
    return this.pair[0].owner.pass
  }

  /** It runs inside a call. */
  sign(): number {
    const { pair, plane, pass } = this
    const [level, polygon] = this.region()
    return level.decide(() => {
      pass.spend(CLIP_COST * polygon.length)
      pass.report.techniques.add('polygons')
      const whole = sizeOf(polygon)
      const parts = [-1, 1].flatMap((result) => {
        const part = clipped(polygon, plane, result)
        const share = over(sizeOf(part), whole)
        return share.value > (share.exact ? 0 : SLIVER) ? [{ result, part, share }] : []
      })
      if (parts.length === 1) return [{ result: parts[0].result, weight: Weight.ONE, world: level.world }]
      return parts.map(({ result, part, share }) => ({
        result,
        weight: weightOf(share),
        world: pair.reduce(
          (world, variable, axis) => withState(world, variable, new InPolygon(pair, part, axis)),
          level.world
        )
      }))
    })
  }

  simplified(): Real {
    const { pair, plane, pass } = this
    const [x, y] = pair.map((variable, axis) =>
      affine(new Drawn(variable, []), plane[axis], axis === 0 ? plane[2] : ZERO)
    )
    if (!(x.find()[1] instanceof InPolygon)) return combine('add', x, y) ?? this.refuse()
    const [level, polygon] = this.region()
    if (level !== pass.top) return this.refuse()
    return level.decide(() => {
      pass.spend(4 * CLIP_COST * polygon.length ** 2)
      const consumed = pair.reduce((world, variable) => withState(world, variable, CONSUMED), level.world)
      const { real, world } = pair[0].owner.fresh(consumed, lawOver(polygon, plane))
      return [{ result: real, weight: Weight.ONE, world }]
    })
  }

  private region(): readonly [Level, Polygon] {
    return regionOf(this.pair) ?? this.refuse()
  }

  private refuse(): never {
    throw this.pass.need(CONSUMED.need)
  }
}

const variablesOf = (real: Real): ReadonlyArray<Variable> =>
  real instanceof Linear ? real.pair : real instanceof Drawn ? [real.variable] : []

const planeOf = (real: Real, pair: Pair): Plane | undefined => {
  if (real instanceof Linear) return real.plane
  if (typeof real === 'number')
    return Number.isFinite(real) ? [ZERO, ZERO, pointAt(real, pair[0].owner.pass.exact)] : undefined
  if (!(real instanceof Drawn)) return undefined
  const [map = { kind: 'affine', scale: ONE, shift: ZERO } as const, ...others] = real.maps
  if (map.kind !== 'affine' || others.length > 0) return undefined
  return real.variable === pair[0] ? [map.scale, ZERO, map.shift] : [ZERO, map.scale, map.shift]
}

const realOf = (pair: Pair, [a, b, c]: ReadonlyArray<Point>): Real => {
  if (a.value !== 0 && b.value !== 0) return new Linear(pair, [a, b, c])
  if (a.value === 0 && b.value === 0) return c.value
  return a.value === 0 ? affine(new Drawn(pair[1], []), b, c) : affine(new Drawn(pair[0], []), a, c)
}

/** An affine operation on values that have just two uniform variables between them. Otherwise nothing. */
export const inPlane = (operation: BinaryOperation, a: Real, b: Real): Real | undefined => {
  const variables = [...new Set([a, b].flatMap(variablesOf))].sort((x, y) => x.birth - y.birth)
  if (variables.length !== 2) return undefined
  const pair: Pair = [variables[0], variables[1]]
  const [first, second] = [planeOf(a, pair), planeOf(b, pair)]
  if (!first || !second || !regionOf(pair)) return undefined
  pair[0].owner.pass.spend(20)
  if (operation === 'add' || operation === 'sub')
    return realOf(
      pair,
      first.map((term, i) => (operation === 'add' ? plus : minus)(term, second[i]))
    )
  if (operation === 'mul' && typeof a === 'number')
    return realOf(
      pair,
      second.map((term) => times(term, first[2]))
    )
  if (operation === 'mul' && typeof b === 'number')
    return realOf(
      pair,
      first.map((term) => times(term, second[2]))
    )
  return operation === 'div' && typeof b === 'number' && b !== 0
    ? realOf(
        pair,
        first.map((term) => over(term, second[2]))
      )
    : undefined
}
