import { Weight } from '../../../numeric/weight.js'
import type { Pool } from './pool.js'

/** Step `i` draws variable `2i`. Variable `2i + 1` is its selector, if it needs one. */
export const variableOf = (step: number): number => 2 * step
export const stepOf = (variable: number): number => variable >> 1

/** A function of some variables, as a list of the cells where it is not zero. */
export interface Factor {
  readonly variables: ReadonlyArray<number>
  /** How many values each variable has. */
  readonly sizes: ReadonlyArray<number>
  /** For each cell in turn, the value of each variable. */
  readonly coordinates: ReadonlyArray<number>
  readonly weights: ReadonlyArray<Weight>
}

/** What one run of a step gave. It holds for every scope that agrees with `reads`. */
export interface Leaf {
  /** Steps and the numbers of their values, in turn. */
  readonly reads: ReadonlyArray<number>
  /** The numbers of its outcomes. */
  readonly outcomes: ReadonlyArray<number>
  readonly weights: ReadonlyArray<Weight>
}

/** Where the tables of one chain find their equal parts. */
export interface Pools {
  readonly values: Pool<unknown>
  readonly numbers: Pool<number>
  readonly weights: Pool<Weight>
}

/** The values of each earlier step, and the numbers of those that are still possible. */
export interface Domains {
  readonly values: ReadonlyArray<ReadonlyArray<unknown>>
  readonly live: ReadonlyArray<ReadonlyArray<number>>
  readonly pools: Pools
}

/** An array that grew by `push` keeps spare room, which in a long chain outweighs its contents. */
export const trimmed = <A>(items: ReadonlyArray<A>): A[] => items.slice()

const SMALL_TABLE = 256
const MAX_REPEATS = 4

/** The steps that any leaf reads. */
const parentsOf = (leaves: ReadonlyArray<Leaf>): number[] => {
  const parents: number[] = []
  let seen: Set<number> | undefined
  for (const { reads } of leaves)
    for (let i = 0; i < reads.length; i += 2) {
      if (parents[i >> 1] === reads[i]) continue
      if (reads === leaves[0].reads) parents.push(reads[i])
      else if (!(seen ??= new Set(parents)).has(reads[i])) seen.add(parents[parents.push(reads[i]) - 1])
    }
  return parents
}

/** The values that each parent may have at a leaf. */
const choicesAt = (
  { reads }: Leaf,
  parents: ReadonlyArray<number>,
  { live }: Domains
): ReadonlyArray<number>[] => {
  const read = new Map<number, number[]>()
  for (let i = 0; i < reads.length; i += 2) read.set(reads[i], [reads[i + 1]])
  return parents.map((parent) => read.get(parent) ?? live[parent])
}

const readsAll = ({ reads }: Leaf, parents: ReadonlyArray<number>): boolean => {
  for (let i = 0; i < parents.length; i++) if (reads[2 * i] !== parents[i]) return false
  return true
}

/** A step's leaves, with what is needed to turn them into factors. */
export class Tree {
  readonly parents: ReadonlyArray<number>
  /** At most how many numbers the factors will hold. */
  readonly footprint: number
  private readonly needsSelector: boolean

  constructor(
    private readonly step: number,
    /** Undefined for a step that only weighs, and so has no variable. */
    private readonly outcomeCount: number | undefined,
    private readonly leaves: ReadonlyArray<Leaf>,
    private readonly domains: Domains
  ) {
    this.parents = domains.pools.numbers.share(parentsOf(leaves))
    let [rows, choices, cells] = [1, 0, 0]
    for (const parent of this.parents) {
      rows *= domains.live[parent].length
      choices += domains.live[parent].length
    }
    for (const { outcomes } of leaves) cells += outcomes.length
    this.needsSelector = rows > Math.max(SMALL_TABLE, MAX_REPEATS * leaves.length)
    this.footprint = this.needsSelector
      ? 3 * (leaves.length * choices + cells)
      : (this.parents.length + 2) * cells * (rows / Math.max(1, leaves.length))
  }

  factors(): Factor[] {
    return this.needsSelector ? this.withSelector() : [this.joint()]
  }

  private joint(): Factor {
    const { parents, domains, outcomeCount } = this
    const coordinates: number[] = []
    const weights: Weight[] = []
    for (const leaf of this.leaves) {
      const { outcomes } = leaf
      if (outcomes.length === 0) continue
      let rows = [leaf.reads]
      if (!readsAll(leaf, parents)) {
        rows = [[]]
        for (const [i, choices] of choicesAt(leaf, parents, domains).entries())
          rows = rows.flatMap((row) => choices.map((value) => [...row, parents[i], value]))
      }
      for (const row of rows)
        for (let k = 0; k < outcomes.length; k++) {
          for (let i = 1; i < row.length; i += 2) coordinates.push(row[i])
          if (outcomeCount !== undefined) coordinates.push(outcomes[k])
          weights.push(leaf.weights[k])
        }
    }
    const axes = parents.length + (outcomeCount === undefined ? 0 : 1)
    const variables = new Array<number>(axes).fill(variableOf(this.step))
    const sizes = new Array<number>(axes).fill(outcomeCount ?? 1)
    for (let i = 0; i < parents.length; i++) {
      variables[i] = variableOf(parents[i])
      sizes[i] = domains.values[parents[i]].length
    }
    const { pools } = domains
    return {
      variables,
      sizes: pools.numbers.share(sizes),
      coordinates: pools.numbers.share(coordinates),
      weights: pools.weights.share(weights)
    }
  }

  /**
   * A step such as `a && b && …` has few leaves but many parents. A selector variable names the leaf, and one
   * small factor for each parent says which of its values agree with that leaf.
   */
  private withSelector(): Factor[] {
    const { parents, domains, step } = this
    const leaves = this.leaves.filter(({ outcomes }) => outcomes.length > 0)
    const factors = [...parents, step].map((other) => ({
      variables: [variableOf(step) + 1, variableOf(other)],
      sizes: [leaves.length, other === step ? (this.outcomeCount ?? 1) : domains.values[other].length],
      coordinates: [] as number[],
      weights: [] as Weight[]
    }))
    leaves.forEach((leaf, selected) => {
      ;[...choicesAt(leaf, parents, domains), leaf.outcomes].forEach((choices, i) =>
        choices.forEach((value, k) => {
          factors[i].coordinates.push(selected, value)
          factors[i].weights.push(i < parents.length ? Weight.ONE : leaf.weights[k])
        })
      )
    })
    return factors
  }
}
