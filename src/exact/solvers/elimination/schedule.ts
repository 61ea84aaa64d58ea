import { type Factor, stepOf, trimmed } from './factor.js'
import { type Meter, type Task, tooLarge } from './meter.js'
import { greedyOrder, HEURISTICS } from './order.js'
import { prune, type Pruned, type Outline } from './prune.js'

/** What planning and contraction need of the chain. */
export interface Context {
  readonly meter: Meter
  label(step: number): string
}

/** Multiplies two tables, and sums out any variable that it does not list. */
export interface Product extends Outline {
  /** The table whose stored cells are walked. Its variables come first in the result. */
  readonly driver: number
  /** The table that is looked up, or -1 if there is only a sum. */
  readonly other: number
  readonly multiplications: number
  /** The variable on whose account it is made. */
  readonly cause: number
}

/** Every product of a contraction, worked out before any table is allocated. The last one is the answer. */
export interface Schedule {
  readonly pruned: Pruned
  readonly products: ReadonlyArray<Product>
  /** Cells written or multiplied. */
  readonly work: number
  /** The most cells held at once. */
  readonly peak: number
  readonly largest: { readonly cells: number; readonly cause: number }
}

/** Offsets into a slice are 32-bit integers. */
const MAX_SLICE_CELLS = 2 ** 31 - 1
/** Another order is worth seeking while the best so far takes this much work for each variable. */
const WORK_WORTH_REORDERING = 5000
const UNITS_PER_PRODUCT = 4

class Scheduler implements Schedule {
  readonly products: Product[] = []
  work: number = 0
  peak: number = 0
  largest: { cells: number; cause: number } = { cells: 1, cause: 0 }
  private held: number = 0
  private readonly shapes: Outline[]

  constructor(readonly pruned: Pruned) {
    this.shapes = pruned.slices.slice()
  }

  /** Bucket elimination: a table waits for the first of its variables to go. */
  follow(order: ReadonlyArray<number>, kept: number): this {
    const turns = new Int32Array(this.pruned.sizes.length).fill(order.length)
    order.forEach((variable, turn) => (turns[variable] = turn))
    const buckets = new Array<number[] | undefined>(order.length + 1).fill(undefined)
    const place = (table: number): void => {
      let turn = order.length
      for (const variable of this.shapes[table].variables) turn = Math.min(turn, turns[variable])
      if (buckets[turn]?.push(table) === undefined) buckets[turn] = [table]
    }
    this.shapes.forEach((_, table) => place(table))
    order.forEach((variable, turn) => {
      place(this.merge(buckets[turn] ?? [], variable, variable))
      buckets[turn] = undefined
    })
    this.merge(buckets[order.length] ?? [], -1, Math.max(0, kept))
    return this
  }

  private cellsOf(variables: ReadonlyArray<number>, except?: ReadonlyArray<number>): number {
    let cells = 1
    for (const variable of variables) if (!except?.includes(variable)) cells *= this.pruned.sizes[variable]
    return cells
  }

  /** Multiplies the small tables first, and sums in the last product, whose full size is then never stored. */
  private merge(tables: number[], summed: number, cause: number): number {
    if (tables.length === 1) return this.add(tables[0], -1, summed, cause)
    if (tables.length > 2) tables.sort((a, b) => this.shapes[a].cells - this.shapes[b].cells)
    return tables.reduce((a, b, i) => {
      const [driver, other] = this.effort(a, b) <= this.effort(b, a) ? [a, b] : [b, a]
      return this.add(driver, other, i === tables.length - 1 ? summed : -1, cause)
    })
  }

  private effort(driver: number, other: number): number {
    const { variables, cells, stored } = this.shapes[other]
    const run = this.cellsOf(variables, this.shapes[driver].variables)
    return this.shapes[driver].stored * (3 + run) + 4 * run + (stored < cells ? cells : 0)
  }

  private add(driver: number, other: number, summed: number, cause: number): number {
    const { shapes } = this
    const first = shapes[driver].variables
    const variables = first.filter((variable) => variable !== summed)
    let multiplications = shapes[driver].stored
    const lookedUp = other < 0 ? 0 : shapes[other].cells
    if (other >= 0)
      for (const variable of shapes[other].variables) {
        if (first.includes(variable)) continue
        variables.push(variable)
        multiplications *= this.pruned.sizes[variable]
      }
    const cells = this.cellsOf(variables)
    const product = {
      variables: trimmed(variables),
      cells,
      stored: cells,
      driver,
      other,
      multiplications,
      cause
    }
    this.products.push(product)
    this.work += multiplications + cells + lookedUp

    const firstProduct = this.pruned.slices.length
    this.held += cells + (other < firstProduct ? lookedUp : 0)
    this.peak = Math.max(this.peak, this.held)
    this.held -= lookedUp + (driver < firstProduct ? 0 : shapes[driver].cells)
    const largest = Math.max(cells, lookedUp, shapes[driver].stored)
    if (largest > this.largest.cells) this.largest = { cells: largest, cause }
    return shapes.push(product) - 1
  }
}

/** A product is held together with the table that it is made from. */
const fits = ({ largest, peak }: Schedule, maxCells: number): boolean =>
  largest.cells <= maxCells && peak <= 2 * maxCells

/** How messages refer to the step of a pruned variable. */
export const labelOf = (variable: number, { origins }: Pruned, context: Context): string =>
  context.label(stepOf(origins[variable]))

/** Plans to sum out every variable but `query`. Returns nothing if the product of the factors is plainly zero. */
export function* schedule(
  factors: ReadonlyArray<Factor>,
  query: number | undefined,
  context: Context
): Task<Schedule | undefined> {
  const { meter } = context
  const pruned = yield* prune(factors, meter)
  if (pruned === undefined) return undefined
  for (const { variables, cells } of pruned.slices) {
    if (cells > MAX_SLICE_CELLS)
      return yield* tooLarge(
        labelOf(variables[variables.length - 1], pruned, context),
        cells,
        MAX_SLICE_CELLS
      )
  }

  const kept = query === undefined ? -1 : pruned.origins.indexOf(query)
  const maxCells = meter.host.limits.cells
  let best: Schedule | undefined
  let obstacle = { cells: Infinity, cause: 0 }
  for (const heuristic of HEURISTICS) {
    const ordering = yield* greedyOrder(pruned, kept, heuristic, meter)
    if ('stuckAt' in ordering) {
      if (ordering.cells <= obstacle.cells) obstacle = { cells: ordering.cells, cause: ordering.stuckAt }
      continue
    }
    const candidate = new Scheduler(pruned).follow(ordering.order, kept)
    if (meter.spend(UNITS_PER_PRODUCT * candidate.products.length)) yield
    if (fits(candidate, maxCells)) best = best === undefined || candidate.work < best.work ? candidate : best
    else {
      const { cells, cause } = candidate.largest
      obstacle = { cells: cells > maxCells ? cells : candidate.peak, cause }
    }
    if (best !== undefined && best.work <= WORK_WORTH_REORDERING * pruned.sizes.length) break
  }
  if (best === undefined)
    return yield* tooLarge(labelOf(obstacle.cause, pruned, context), obstacle.cells, maxCells)
  return best
}
