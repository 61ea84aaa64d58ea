import type { Monoid } from 'fp-ts/lib/Monoid.js'
import type { OutcomeKeys } from '../../../measure/outcome.js'
import type { Weight } from '../../../numeric/weight.js'
import type { Need } from '../../core/attempt.js'
import type { Pass } from '../../core/pass.js'
import { type Cell, changesSince, type World } from '../../core/world.js'
import { AS_PLAIN_NUMBER } from '../../variables/plain-number.js'
import { Free } from '../../variables/states.js'
import type { Variables } from '../../variables/variable.js'
import type { JointTables } from './swept.js'

declare module '../../core/attempt.js' {
  interface Needs {
    /** The program needs more of a vector of this length than folds can give. */
    readonly listedVectors: { readonly length: number }
  }
}

/** How a pass treats its vectors. */
export interface VectorSettings {
  /** Vectors up to this length are listed, like arrays. */
  readonly listsUpTo: number
  /** Whether `vec.matches` always decides all of its counts at once. */
  readonly hasWholeMatches: boolean
  readonly limits: {
    readonly lengthForWholeMatches: number
    readonly listedReals: number
    readonly listedUnasked: number
    readonly pairsOfParts: number
    readonly workBeforeJointTable: number
    readonly jointTableEntries: number
  }
}

/** What the vectors of one pass share. */
export interface VectorContext {
  readonly variables: Variables
  readonly settings: VectorSettings
  /** Names the folds whose joint tables are shared. */
  readonly keys: OutcomeKeys
  readonly tables: JointTables
  /** A monoid whose `concat` cannot change its operands unnoticed. They serve many times in a fold. */
  guarded(monoid: Monoid<unknown>): Monoid<unknown>
}

const OR_SAMPLE = 'Use sample, or a query that may sample.'

/** Where one case of an element comes from. */
export interface Origin {
  readonly weight: Weight
  readonly world: World
  /** Which measure of a mixed pool, and otherwise 0. Cases ascend by it. */
  readonly group: number
}

const isContinuous = ({ world }: Origin): boolean =>
  [...changesSince(world, undefined).values()].some((state) => state instanceof Free)

/** How the elements of a vector are drawn. */
export type Drawing =
  | { readonly kind: 'iid' }
  /** Without replacement. The weight of a case is its number of copies. */
  | { readonly kind: 'dealt' }
  /** Independently, each from the cases of its group. */
  | { readonly kind: 'mixed'; readonly groups: ReadonlyArray<number> }

const IID: Drawing = { kind: 'iid' }

/** One vector of draws, whatever maps are applied to it. */
export class VecCell implements Cell {
  /** Set once its elements have been evaluated, so that it is younger than their cells. */
  birth: number = NaN
  /** Whether a map of it is running on its elements. */
  isBeingMapped: boolean = false
  private serials: number = 0

  constructor(
    readonly domain: VectorContext,
    readonly length: number,
    readonly drawing: Drawing = IID
  ) {}

  get variables(): Variables {
    return this.domain.variables
  }

  get limits(): VectorSettings['limits'] {
    return this.domain.settings.limits
  }

  get pass(): Pass {
    return this.variables.pass
  }

  /** What a pass needs if this vector must be listed. */
  get listing(): Need {
    return { kind: 'listedVectors', length: this.length }
  }

  /** Numbers its states, which cannot be compared otherwise. */
  newSerial(): number {
    return this.serials++
  }

  /** About how many vectors there are to list. */
  countVectors(cases: ReadonlyArray<Origin>): number {
    const { drawing, length } = this
    if (drawing.kind === 'iid') return cases.length ** length
    const sizes: number[] = []
    for (const { group } of cases) sizes[group] = (sizes[group] ?? 0) + 1
    if (drawing.kind === 'mixed') return drawing.groups.reduce((product, group) => product * sizes[group], 1)
    let [product, cards] = [1, cases.reduce((total, { weight }) => total + weight.toNumber(), 0)]
    for (let i = 0; i < length; i++) product *= Math.min(cases.length, cards--)
    return product
  }

  /** The error that ends the pass, since `what` needs the vector's values: to list them if that is feasible. */
  needsListing(cases: ReadonlyArray<Origin>, what: string): Error {
    const { pass, length } = this
    const { listedReals, listedUnasked } = this.limits
    const vectors = this.countVectors(cases)
    const isUndecided = cases.some(({ world }) => world !== undefined)
    if (isUndecided && (length > listedReals || vectors > listedUnasked))
      return pass.unsupported({
        reason: `${what} has no closed form for ${length} ${cases.some(isContinuous) ? 'continuous draws' : 'undecided elements'}.`,
        otherwise: OR_SAMPLE
      })
    if (vectors * (3 + length / 8) > pass.settings.budget)
      return pass.tooManyOutcomes(
        vectors,
        `${what}, which lists every vector of ${length} draws,`,
        'Ask the vector only through a fold, such as vec.sum, vec.count or vec.highest.'
      )
    return pass.need(this.listing)
  }

  /** The error that ends the pass, since its continuous elements are needed as numbers. */
  needsPlainElements(): Error {
    const { pass, length } = this
    // The last of them may stay undecided, and so needs no dimension.
    if (length <= this.variables.settings.limits.dimensions + 1) return pass.need(this.listing)
    return pass.unsupported({
      reason: `the ${length} continuous elements of a vector are used as plain numbers, or compared with each other.`,
      rewrite: pass.report.constructs.has('symbolic') ? undefined : AS_PLAIN_NUMBER.rewrite,
      otherwise: OR_SAMPLE
    })
  }
}
