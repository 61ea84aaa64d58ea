import type { Density } from '../../laws/continuous/density.js'
import { type Point, pointKey } from '../../laws/continuous/point.js'
import { restricted } from '../../laws/continuous/restricted.js'
import type { Real } from '../../measure/unknown.js'
import type { Need } from '../core/attempt.js'
import type { State } from '../core/world.js'
import type { Drawn, Variable } from './variable.js'

declare module '../core/attempt.js' {
  interface Needs {
    /** A value that went into an operation with another is used again, so the two cannot be replaced by one. */
    readonly separateValues: object
    /** A continuous draw is needed as a number. `why` is a note for the answer. */
    readonly integration: { readonly source: string; readonly why: string; readonly rewrite?: string }
  }
}

/** The variable lies in an interval, where it has this law given all that the path knows. */
export class Free implements State {
  constructor(
    readonly law: Density,
    readonly lo: Point,
    readonly hi: Point
  ) {}

  key(): string {
    // Observations may have changed the law.
    return `${pointKey(this.lo)}:${pointKey(this.hi)}:${this.law.signature}`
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

/** The variable depends on other values, so it has no law of its own. A domain makes such states for itself. */
export interface Tied extends State {
  /** Whether it is below the point, if that can be told. It runs inside a call. */
  isBelow(point: Point): boolean | undefined
  /** Whether `isBelow` can tell for every point. */
  readonly answersAllCuts?: boolean
  /** The variable that it has turned out to equal. */
  readonly sameAs?: Variable
  /** The sum of a value of this variable and one of another, where the two have a joint law. It runs inside a call. */
  sumWith?(own: Drawn, other: Drawn): Real | undefined
  /** Its own law, for a result, where that can be written down. */
  marginal?(): Density
  /** What a pass needs if the program does anything else with it. */
  readonly need: Need
}

export type VariableState = Free | Fixed | Tied

/** The variable went into an operation with another, whose result stands for both. */
export const CONSUMED: Tied = {
  key: () => 'consumed',
  isBelow: () => undefined,
  need: { kind: 'separateValues' }
}
