import { GiryError } from '../../errors/giry-error.js'
import { type GridCell, cellFrom, halves, nodeAt, relativeWidth, type LineIntegrand } from './cell.js'
import { bestClues } from './clues.js'
import { withPeaksMet } from './peaks.js'
import { component, type Scaled, weightedSum } from './sample.js'

/** How finely one coordinate is integrated. */
export interface Resolution {
  /** The number of equal-mass cells to start from. */
  readonly cells: number
  /** The most evaluations that refinement may add. */
  readonly refinements: number
  /** The most evaluations that the search for narrow peaks may add. */
  readonly searches: number
  readonly tolerance: number
  /** Whether to go out to tails of 1e-300 even where nothing suggests that they matter. */
  readonly farTails: boolean
}

/** The integral over one coordinate. */
export interface LineIntegral extends Scaled {
  /** The integrals of the components' absolute values. */
  readonly sizes: ReadonlyArray<number>
  readonly hasJump: boolean
  /** Whether the clues point to a peak that no node could be put on. */
  readonly missesPeak: boolean
  /** The first component that does not fall off in a tail, if any. */
  readonly diverging: number | undefined
}

/** Where the two halves of the line meet. Being no simple fraction, it keeps nodes off points such as 1/2. */
const MIDDLE = 0.4972135954999579
const NEAR_DEPTHS = [1.5, 4, 9, 16, 24, 33]
const FAR_DEPTHS = [50, 80, 130, 200, 300, 450, 670]
const FAR_MASS = 1e-12
const NEGLIGIBLE = 1e-13
/** Refinement goes down to cells this narrow only where the integrand jumps, or all but does. */
const JUMP_WIDTH = 1e-5
/** An error that is left in cells this narrow is that of a pole, where halving a cell gains little or nothing. */
const POLE_WIDTH = 1e-8

/** The sum of the terms' absolute values. It runs over every cell in each round of refinement, so it copies none. */
const sizeOf = (terms: ReadonlyArray<Scaled>): Scaled => {
  const log = terms.reduce((most, term) => Math.max(most, term.log), -Infinity)
  const sizes: number[] = []
  for (const { log: own, values } of terms) {
    if (own === -Infinity) continue
    const factor = own === log ? 1 : Math.exp(own - log)
    for (let j = 0; j < values.length; j++) sizes[j] = component(sizes, j) + factor * Math.abs(values[j])
  }
  return { log, values: sizes }
}

/** How large the greatest component of `part` is beside `size`. */
const shareOf = (log: number, part: ReadonlyArray<number>, size: Scaled): number => {
  let most = 0
  for (let j = 0; j < part.length; j++)
    if (part[j] !== 0)
      most = Math.max(most, (Math.abs(part[j]) * Math.exp(log - size.log)) / component(size.values, j) || 0)
  return most
}

/** The cells of one tail, and the error of what lies beyond the last point that can be told from the end. */
const tailCells = (
  f: LineIntegrand,
  upper: boolean,
  start: number,
  size: Scaled,
  farTails: boolean
): { cells: GridCell[]; beyond: Scaled; diverging: number | undefined } => {
  const cells: GridCell[] = []
  let from = Math.log(start)
  let first: Scaled = nodeAt(f, upper, true, from)
  const marks = [{ at: from, node: first }]
  for (const depth of [...NEAR_DEPTHS, ...FAR_DEPTHS]) {
    const isFar = depth >= FAR_DEPTHS[0]
    if (isFar && !farTails && size.log > -Infinity && shareOf(first.log, first.values, size) < NEGLIGIBLE)
      break
    const to = Math.log(start) - depth
    try {
      cells.push(cellFrom(f, upper, true, from, to, first))
    } catch (error) {
      // This far out a program may overflow where no sample would ever take it.
      if (Math.exp(to) < FAR_MASS && error instanceof GiryError && error.code === 'invalid-parameter') break
      throw error
    }
    const last: ReturnType<LineIntegrand> = cells[cells.length - 1].nodes[4]
    if (!last.isSaturated) marks.push({ at: to, node: last })
    ;[from, first] = [to, last]
    if (last.isSaturated && isFar) break
  }
  const end = marks[marks.length - 1]
  const before = marks.at(-2)
  // Draws that overflowed further out would dwarf the last one that did not.
  const whole = sizeOf([size, ...cells.filter(({ to }) => to >= end.at)])
  let diverging: number | undefined
  const errors = end.node.values.map((value, j) => {
    const earlier = before ? Math.abs(component(before.node.values, j)) : 0
    if (!before || earlier === 0 || value === 0) return Math.abs(value)
    const decay =
      (Math.log(earlier / Math.abs(value)) + before.node.log - end.node.log) / (before.at - end.at)
    const share = (Math.abs(value) * Math.exp(end.node.log - whole.log)) / component(whole.values, j)
    if (decay < 1e-3 && share > 1e-6) diverging ??= j
    return (2 * Math.abs(value)) / Math.max(decay, 1e-3)
  })
  return { cells, beyond: { log: end.node.log, values: [], errors }, diverging }
}

/** Whether a node has no mass because an observed value is out of reach. The clues lead to every such window. */
const isOutsideWindow = ({ values, clues }: Scaled): boolean =>
  component(values, 0) === 0 && clues?.distances.some((gap) => gap > 0) === true

/**
 * An allowance for features narrower than the grid. Where one node alone met one, others like it fell between
 * nodes; on average they weigh less than a spacing for each that was met.
 */
const spikes = (nodes: ReadonlyArray<Scaled>, spacing: number): Scaled[] => {
  const count = nodes.reduce((most, { values }) => Math.max(most, values.length), 0)
  const found: Scaled[] = []
  for (let j = 0; j < count; j++) {
    const shape = nodes.map(({ values }) =>
      component(values, 0) > 0 ? (j === 0 ? 1 : component(values, j) / values[0]) : 0
    )
    const height = shape.reduce((most, x) => Math.max(most, Math.abs(x)), 0)
    for (let i = 1; i + 1 < nodes.length; i++) {
      const left = shape[i] - shape[i - 1]
      const right = shape[i] - shape[i + 1]
      const rise = Math.min(Math.abs(left), Math.abs(right))
      if (left * right <= 0 || rise < height / 4 || [nodes[i - 1], nodes[i + 1]].some(isOutsideWindow))
        continue
      const { log, values } = component(nodes[i].values, 0) > 0 ? nodes[i] : nodes[i - 1]
      found.push({
        log,
        values: [],
        errors: [...new Array<number>(j).fill(0), 2 * spacing * rise * values[0]]
      })
    }
  }
  return found
}

/** Splits the cells with the worst errors, until the total is within the tolerance or the allowance is gone. */
const refined = (
  f: LineIntegrand,
  start: ReadonlyArray<GridCell>,
  { refinements, tolerance }: Resolution
): ReadonlyArray<GridCell> => {
  let cells = start
  for (let left = refinements; left > 0;) {
    const size = sizeOf(cells)
    const badness = cells.map((cell) => (relativeWidth(cell) > 1e-14 ? shareOf(cell.log, cell.own, size) : 0))
    if (badness.reduce((sum, share) => sum + share, 0) <= tolerance) break
    const worst = badness.reduce((most, share) => Math.max(most, share), 0)
    const next: GridCell[] = []
    for (let i = 0; i < cells.length; i++)
      if (badness[i] >= worst / 8 && (left -= 4) > -4) next.push(...halves(f, cells[i]))
      else next.push(cells[i])
    cells = next
  }
  return cells
}

/** The integral over one coordinate: a grid of equal-mass cells, refined where the integrand changes. */
export const integrateLine = (f: LineIntegrand, resolution: Resolution): LineIntegral => {
  const count = resolution.cells / 2
  const sides = [false, true].map((upper) => {
    const width = (upper ? 1 - MIDDLE : MIDDLE) / count
    const cells: GridCell[] = []
    for (let i = 1; i < count; i++)
      cells.push(
        cellFrom(
          f,
          upper,
          false,
          i * width,
          (i + 1) * width,
          cells.at(-1)?.nodes[4] ?? nodeAt(f, upper, false, width)
        )
      )
    return { upper, width, cells }
  })
  const body = sides.flatMap(({ cells }) => cells)
  const tails = sides.map(({ upper, width }) => tailCells(f, upper, width, sizeOf(body), resolution.farTails))
  const [lower, upper] = sides.map(({ cells }) => cells.flatMap(({ nodes }) => nodes.slice(0, 4)))
  const grid = [...lower, sides[0].cells[count - 2].nodes[4], ...upper.reverse()]
  const inOrder = [
    ...tails[0].cells.toReversed(),
    ...sides[0].cells,
    ...sides[1].cells.toReversed(),
    ...tails[1].cells
  ]
  const searched = withPeaksMet(f, inOrder, resolution.searches)
  const final = refined(f, searched ?? inOrder, resolution)
  const poles = final
    .filter((cell) => relativeWidth(cell) < POLE_WIDTH)
    .map(({ log, own }): Scaled => ({ log, values: [], unsettled: own }))
  const beyond = tails.map((tail) => tail.beyond)
  const parts = [...final, ...poles, ...beyond, ...spikes(grid, 1 / (4 * resolution.cells))]
  const { log, values } = weightedSum(parts, () => 1)
  const total = (part: (term: Scaled) => ReadonlyArray<number> | undefined): number[] =>
    weightedSum(parts, () => 1, part, log).values
  return {
    log,
    values,
    errors: total(({ errors }) => errors),
    unsettled: total(({ unsettled }) => unsettled),
    sizes: total((term) => term.values.map(Math.abs)),
    clues: grid.some(({ clues }) => clues) ? bestClues(final.flatMap(({ nodes }) => nodes)) : undefined,
    hasJump: final.some(({ isLog, from, to }) => !isLog && to - from < JUMP_WIDTH),
    missesPeak: !searched,
    diverging: tails[0].diverging ?? tails[1].diverging
  }
}
