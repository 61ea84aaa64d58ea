import { blend } from '../../../laws/continuous/blend.js'
import type { Density } from '../../../laws/continuous/density.js'
import { apply, type Monotone } from '../../../laws/continuous/monotone.js'
import { type Point, pointAt, pointKey } from '../../../laws/continuous/point.js'
import { densityOf } from '../../../laws/continuous/primitive.js'
import { restricted } from '../../../laws/continuous/restricted.js'
import { transformed } from '../../../laws/continuous/transformed.js'
import type { ContinuousDistribution } from '../../../measure/distribution.js'
import { Unknown } from '../../../measure/unknown.js'
import { Weight } from '../../../numeric/weight.js'
import type { Run } from '../run.js'
import { type Cell, type State, stateIn, withState, type World } from '../world.js'
import { ExactReals } from './handler.js'

/** Laws built on laws are evaluated by recursion, which this keeps within the call stack. */
const MAX_LAW_DEPTH = 900

/** A continuous draw, or a value made by consuming some. */
export interface Variable extends Cell {
  /** The primitive that it came from, if it is one. */
  readonly source: ContinuousDistribution | undefined
}

/** The variable lies in an interval, where it has this law given all that the path knows. */
export class Free implements State {
  constructor(
    readonly law: Density,
    readonly lo: Point,
    readonly hi: Point
  ) {}

  key(): string {
    // Observations may have changed the law, and so its origin.
    return `${pointKey(this.lo)}:${pointKey(this.hi)}:${this.law.origin?.params.join() ?? ''}`
  }

  /** Its law within the interval. */
  get current(): Density {
    return restricted(this.law, this.lo, this.hi)
  }
}

/** The variable is a known number: a point of integration, or an observed value. */
export class Fixed implements State {
  constructor(readonly at: Point) {}

  key(): string {
    return `=${pointKey(this.at)}`
  }
}

/** The variable is an order statistic of a vector with other folds, so only that vector can compare it. */
export class Linked implements State {
  constructor(
    readonly isBelow: (point: Point) => boolean,
    readonly length: number
  ) {}

  key(): string {
    return 'linked'
  }
}

/** The variable is an element of a vector, in the same interval as an outer pivot, and on this side of it. */
export class Beside implements State {
  constructor(
    readonly pivot: Drawn,
    readonly side: number,
    readonly lo: Point,
    readonly hi: Point
  ) {}

  key(): string {
    return `beside ${this.side}`
  }
}

/** The variable went into an operation with another, whose result stands for both. */
export const CONSUMED: State = { key: () => 'consumed' }

/** An undecided `Real`: monotone maps of one variable. */
export class Drawn extends Unknown {
  constructor(
    override readonly handler: ExactReals,
    readonly variable: Variable,
    readonly maps: ReadonlyArray<Monotone>
  ) {
    super(handler)
  }

  /** Its value when its variable is at `point`. */
  at(point: Point): Point {
    return this.maps.reduce((x, map) => apply(map, x), point)
  }

  /** Its law, given the state of its variable. */
  lawGiven(state: Free): Density {
    return this.maps.reduce(transformed, state.current)
  }
}

/** A fresh variable with this law, and the world that holds it. */
export const newVariable = (
  run: Run,
  world: World,
  law: Density,
  source?: ContinuousDistribution
): { real: Drawn; world: World } => {
  if (law.depth > MAX_LAW_DEPTH)
    throw run.unsupported(
      'too many continuous values are combined one by one. Use vec.iid with a fold, or sample.'
    )
  const variable = { birth: run.births++, source }
  run.spend(10)
  return {
    real: new Drawn((run.reals ??= new ExactReals(run)), variable, []),
    world: withState(world, variable, new Free(law, law.lo, law.hi))
  }
}

/** Why a variable that is neither free nor fixed cannot be used, as the error that ends the pass. */
export const unusable = (run: Run, state: State): Error =>
  run.restart({
    kind: 'settings',
    change: state instanceof Linked ? { listUpTo: state.length } : { cautious: true }
  })

/** The law of a value whose variable `world` holds, or the number that it is fixed at. */
export const lawIn = (run: Run, world: World, real: Drawn): Density | number => {
  const state = stateIn(world, real.variable)
  if (state instanceof Free) return real.lawGiven(state)
  if (state instanceof Fixed) return real.at(state.at).value
  throw state
    ? unusable(run, state)
    : run.unsupported('the result is a Real from another program. Draw it in this one.')
}

/** A truncated uniform as uniform pieces, which keep its answers rational. */
export const piecesOf = (
  run: Run,
  { base, set }: NonNullable<ContinuousDistribution['truncation']>
): Density | undefined => {
  if (base.shape?.family !== 'uniform' || !run.exact) return undefined
  const whole = densityOf(base)
  const pieces = set.intervals.flatMap(({ lo, hi }) => {
    const weight = whole.mass(pointAt(lo), pointAt(hi))
    return weight.compare(Weight.ZERO) > 0
      ? [{ law: restricted(whole, pointAt(lo), pointAt(hi)), weight }]
      : []
  })
  return blend(pieces).law
}
