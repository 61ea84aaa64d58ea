import { GiryError } from '../errors/giry-error.js'
import type { Node } from '../measure/node.js'
import type { DrawTable, Tables } from './tables.js'
import { WeightSearch } from './weight-search.js'

/** The first few `normalize`s are searched for a weight on any path in them. */
const SEARCHED = 32

/**
 * Decides how each `normalize` or `truncate` is drawn from. Rejection will do unless it holds an `observe` or a
 * `score`, and then only its exact law will.
 */
export class NestedLaws {
  /** Set when a weight comes to light too late: the runs so far may be biased. */
  isBiased: boolean = false
  /** Whether the caller starts again when they are. Otherwise the program is refused. */
  canRestart: boolean = false
  /** Whether a weight was met inside one, so that exact laws come first. */
  private isWeighted: boolean = false
  /** Whether one was sampled by rejection with no search for weights. */
  private hasUnsearched: boolean = false
  /** How many outermost ones have begun. */
  private count: number = 0
  private search: WeightSearch | undefined = undefined

  constructor(
    private readonly operation: string,
    private readonly budget: number,
    private readonly tables: Tables
  ) {}

  /** The table to draw from, or nothing to use rejection. */
  tableFor(node: Node): DrawTable | undefined {
    return this.isWeighted ? this.tables.solve(node, false) : this.tables.known(node)
  }

  /** Notes that rejection begins on an outermost one. Returns whether a search finds a weight in it. */
  begin(node: Node): boolean {
    if (++this.count > SEARCHED) return false
    return (this.search ??= new WeightSearch(this.operation, this.budget)).finds(node)
  }

  /** Notes that rejection has given a draw from an outermost one. */
  end(): void {
    if (this.count > SEARCHED) this.hasUnsearched = true
  }

  /** The table for one that has turned out to hold a weight. */
  tableForWeighted(node: Node): DrawTable {
    const isLate = this.hasUnsearched && !this.isWeighted
    this.isBiased ||= isLate
    this.isWeighted = true
    const table = isLate && !this.canRestart ? undefined : this.tables.solve(node, true)
    if (table !== undefined) return table
    throw new GiryError(
      'unsupported',
      `${this.operation}: a ${node.kind} around observe or score needs the exact law of what it holds, from the ` +
        `first run on. Run infer on that part, and use its toMeasure instead. ${this.tables.refusal?.message ?? ''}`
    )
  }
}
