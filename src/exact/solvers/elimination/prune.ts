import type { Weight } from '../../../numeric/weight.js'
import { type Factor, trimmed } from './factor.js'
import type { Meter, Task } from './meter.js'
import { Pool } from './pool.js'

/** The outline of a table. Tables are numbered: first the slices, then the result of each product. */
export interface Outline {
  readonly variables: ReadonlyArray<number>
  readonly cells: number
  /** How many cells are stored, which for a slice is only those above zero. */
  readonly stored: number
}

/** A factor over renumbered variables and values. The last variable varies fastest. */
export interface Slice extends Outline {
  /** Where each weight lies in the full table. */
  readonly offsets: ReadonlyArray<number>
  readonly weights: ReadonlyArray<Weight>
}

/** Factors without their impossible values, and without the variables that have one value left. */
export interface Pruned {
  readonly slices: ReadonlyArray<Slice>
  /** For each variable, its number before, and how many values it has left. */
  readonly origins: ReadonlyArray<number>
  readonly sizes: ReadonlyArray<number>
  /** The numbers that a variable's remaining values had before. */
  survivors(variable: number): number[]
}

/** Pruning only saves work, so it stops after this many visits to each factor on average. */
const MAX_PASSES = 6
const UNITS_PER_FACTOR = 3
const COORDINATES_PER_UNIT = 20

class Pruner {
  readonly origins: number[] = []
  readonly sizes: number[] = []
  /** For each factor, its variables as they are numbered here. */
  readonly scopes: number[][]
  /** Where each variable's values start in `ranks`. */
  readonly starts: number[] = [0]
  /** For each value, its place among those of its variable that remain, or -1. */
  readonly ranks: Int32Array
  private readonly seenAt: Int32Array
  private readonly pool: Pool<number> = new Pool()
  private users: number[][] | undefined
  private visits: number = 0

  constructor(private readonly factors: ReadonlyArray<Factor>) {
    const numbers = new Map<number, number>()
    this.scopes = factors.map(({ variables, sizes }) =>
      variables.map((origin, axis) => {
        let variable = numbers.get(origin)
        if (variable === undefined) {
          numbers.set(origin, (variable = this.origins.push(origin) - 1))
          this.sizes.push(sizes[axis])
          this.starts.push(this.starts[variable] + sizes[axis])
        }
        return variable
      })
    )
    this.ranks = new Int32Array(this.starts[this.origins.length])
    this.seenAt = new Int32Array(this.ranks.length)
    this.sizes.forEach((size, variable) => {
      for (let value = 0; value < size; value++) this.ranks[this.starts[variable] + value] = value
    })
  }

  /** The factors that have a variable. They are listed on first need, since often no value is lost. */
  usersOf(variable: number): ReadonlyArray<number> {
    if (!this.users) {
      const users: number[][] = (this.users = this.sizes.map(() => []))
      this.scopes.forEach((scope, factor) => scope.forEach((used) => users[used].push(factor)))
    }
    return this.users[variable]
  }

  /** Removes the values that no remaining cell of a factor has, and reports each variable that lost some. */
  revise(factor: number, onLoss: (variable: number) => void): void {
    const { ranks, seenAt, starts } = this
    const { coordinates } = this.factors[factor]
    const scope = this.scopes[factor]
    const visit = ++this.visits
    for (let at = 0; at < coordinates.length; at += scope.length) {
      let axis = 0
      while (axis < scope.length && ranks[starts[scope[axis]] + coordinates[at + axis]] >= 0) axis++
      if (axis === scope.length)
        while (axis-- > 0) seenAt[starts[scope[axis]] + coordinates[at + axis]] = visit
    }
    for (const variable of scope) {
      let size = 0
      for (let at = starts[variable]; at < starts[variable + 1]; at++)
        ranks[at] = seenAt[at] === visit ? size++ : -1
      if (size === this.sizes[variable]) continue
      this.sizes[variable] = size
      onLoss(variable)
    }
  }

  slice(factor: number): Slice {
    const { ranks, starts, sizes } = this
    const { coordinates, weights: all } = this.factors[factor]
    const scope = this.scopes[factor]
    const offsets: number[] = []
    const weights: Weight[] = []
    for (let cell = 0; cell < all.length; cell++) {
      let offset = 0
      for (let axis = 0; axis < scope.length && offset >= 0; axis++) {
        const rank = ranks[starts[scope[axis]] + coordinates[cell * scope.length + axis]]
        offset = rank < 0 ? -1 : offset * sizes[scope[axis]] + rank
      }
      if (offset < 0) continue
      offsets.push(offset)
      weights.push(all[cell])
    }
    const varies = (variable: number): boolean => sizes[variable] > 1
    const variables = scope.every(varies) ? scope : trimmed(scope.filter(varies))
    const cells = variables.reduce((product, variable) => product * sizes[variable], 1)
    return {
      variables,
      cells,
      stored: weights.length,
      offsets: this.pool.share(offsets),
      weights: weights.length < all.length ? weights : all
    }
  }

  survivors(variable: number): number[] {
    const ranks = this.ranks.subarray(this.starts[variable], this.starts[variable + 1])
    return [...ranks.keys()].filter((value) => ranks[value] >= 0)
  }
}

/** Spreads the evidence through the factors. Returns nothing if it rules out every value of some variable. */
export function* prune(factors: ReadonlyArray<Factor>, meter: Meter): Task<Pruned | undefined> {
  const costOf = (factor: number): number =>
    UNITS_PER_FACTOR + factors[factor].coordinates.length / COORDINATES_PER_UNIT
  const pruner = new Pruner(factors)
  const queue = factors.map((_, factor) => factors.length - 1 - factor)
  const isQueued = new Uint8Array(factors.length).fill(1)
  const requeue = (variable: number): void => {
    for (const user of pruner.usersOf(variable)) {
      if (isQueued[user] === 0) queue.push(user)
      isQueued[user] = 1
    }
  }
  for (let next = 0; next < Math.min(queue.length, MAX_PASSES * factors.length); next++) {
    pruner.revise(queue[next], requeue)
    isQueued[queue[next]] = 0
    if (meter.spend(costOf(queue[next]))) yield
  }
  const slices: Slice[] = []
  for (let factor = 0; factor < factors.length; factor++) {
    slices.push(pruner.slice(factor))
    if (slices[factor].weights.length === 0) return undefined
    if (meter.spend(costOf(factor))) yield
  }
  const { origins, sizes } = pruner
  return { slices, origins, sizes, survivors: (variable) => pruner.survivors(variable) }
}
