import type { Density } from '../../laws/continuous/density.js'
import { type Affine, apply, type Monotone } from '../../laws/continuous/monotone.js'
import { ONE, type Point, ZERO } from '../../laws/continuous/point.js'
import { transformed } from '../../laws/continuous/transformed.js'
import type { ContinuousDistribution } from '../../measure/distribution.js'
import { type RealHandler, Unknown } from '../../measure/unknown.js'
import type { Site } from '../../numeric/cube/site.js'
import { Level } from '../core/level.js'
import type { Pass } from '../core/pass.js'
import { type Cell, stateIn, withState, type World } from '../core/world.js'
import { Fixed, Free, type VariableState } from './states.js'

/** A continuous draw, or a value made by consuming some. */
export interface Variable extends Cell {
  readonly owner: Variables
  /** The primitive that it came from, if it is one. */
  readonly source: ContinuousDistribution | undefined
}

/** An undecided `Real`: monotone maps of one variable. */
export class Drawn extends Unknown {
  constructor(
    readonly variable: Variable,
    readonly maps: ReadonlyArray<Monotone>
  ) {
    super(variable.owner.handler)
  }

  get pass(): Pass {
    return this.variable.owner.pass
  }

  /** The level that holds its variable, and what is known of it there. It runs inside a call. */
  find(): readonly [Level, VariableState] {
    return Level.find(this.pass, this.variable) as readonly [Level, VariableState]
  }

  /** What `world` knows of its variable, if it holds it. */
  stateIn(world: World): VariableState | undefined {
    return stateIn(world, this.variable) as VariableState | undefined
  }

  /** Its value when its variable is at `point`. */
  at(point: Point): Point {
    return this.maps.reduce((x, map) => apply(map, x), point)
  }

  /** Its law, given the state of its variable. */
  lawGiven(state: Free): Density {
    return this.maps.reduce(transformed, state.current)
  }

  /** Its law in a world that holds its variable, or the number that it is fixed at. */
  lawIn(world: World): Density | number {
    const state = this.stateIn(world)
    if (state instanceof Free) return this.lawGiven(state)
    if (state instanceof Fixed) return this.at(state.at).value
    if (state?.marginal) return this.maps.reduce(transformed, state.marginal())
    throw state
      ? this.pass.need(state.need)
      : this.pass.unsupported({
          reason: 'the result is a Real from another program.',
          rewrite: 'Draw it in this one.'
        })
  }
}

/** A value as scale × inner + shift, where the inner maps do not end in an affine one. */
export const peel = ({ maps }: Drawn): readonly [ReadonlyArray<Monotone>, Affine] => {
  const last = maps.at(-1)
  return last?.kind === 'affine'
    ? [maps.slice(0, -1), last]
    : [maps, { kind: 'affine', scale: ONE, shift: ZERO }]
}

/** How a pass treats its continuous variables. */
export interface VariableSettings {
  /** Whether two of them may be replaced by one, with the law of their sum or maximum. */
  readonly combines: boolean
  /** Whether two uniform ones are kept as a point of a polygon, so that both can be used again. */
  readonly keepsPolygons: boolean
  /** Whether maxima and minima are put off, so that both can be taken of the same draws. */
  readonly keepsSpans: boolean
  /** During numeric integration: where those that are needed as numbers are fixed. */
  readonly site: Site | undefined
  readonly limits: {
    readonly dimensions: number
    readonly lawDepth: number
    readonly monotoneMaps: number
    readonly convolutionError: number
    readonly piecesKeptApart: number
    readonly polynomialDegree: number
    readonly densityDegree: number
    readonly shareForUpdates: number
  }
}

/** Makes the continuous variables of one pass. Every domain that has some shares it. */
export class Variables {
  private made: RealHandler | undefined = undefined

  /** `makeHandler` gives what answers `R` for them. */
  constructor(
    readonly pass: Pass,
    readonly settings: VariableSettings,
    private readonly makeHandler: (variables: Variables) => RealHandler
  ) {}

  get handler(): RealHandler {
    return (this.made ??= this.makeHandler(this))
  }

  /** A value that no world holds yet. */
  blank(birth: number = this.pass.newBirth(), source?: ContinuousDistribution): Drawn {
    return new Drawn({ birth, owner: this, source }, [])
  }

  /** A fresh value with this law, and the world that holds it. */
  fresh(world: World, law: Density, source?: ContinuousDistribution): { real: Drawn; world: World } {
    if (law.depth > this.settings.limits.lawDepth)
      throw this.pass.unsupported({
        reason: 'too many continuous values are combined one by one.',
        rewrite: 'Independent draws of one law can be combined by vec.iid with a fold.',
        otherwise: 'Or use sample.'
      })
    this.pass.spend(10)
    const real = this.blank(undefined, source)
    return { real, world: withState(world, real.variable, new Free(law, law.lo, law.hi)) }
  }
}
