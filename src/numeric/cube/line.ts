import { GiryError } from '../../errors/giry-error.js'
import { component, type Scaled, type Tail, weightedSum } from './sample.js'

/** How finely one coordinate is integrated. */
export interface Resolution {
  /** The number of equal-mass cells to start from. */
  readonly cells: number
  /** The most evaluations that refinement may add. */
  readonly refinements: number
  readonly tolerance: number
  /** Whether to go out to tails of 1e-300 even where nothing suggests that they matter. */
  readonly farTails: boolean
}

/** An integrand of one coordinate. `isSaturated` marks a point that a double cannot tell from the end. */
export type Slice = (tail: Tail) => Scaled & { readonly isSaturated?: boolean }

/** Five evenly spaced nodes. In a tail they are even in the log of the mass. */
interface Cell extends Scaled {
  readonly upper: boolean
  readonly isLog: boolean
  readonly from: number
  readonly to: number
  readonly nodes: ReadonlyArray<Scaled>
  readonly errors: ReadonlyArray<number>
  /** The errors that splitting this cell can reduce. */
  readonly own: ReadonlyArray<number>
}

/** Where the two halves of the line meet. Being no simple fraction, it keeps nodes off points such as 1/2. */
const MIDDLE = 0.4972135954999579
const BOOLE = [7 / 90, 32 / 90, 12 / 90, 32 / 90, 7 / 90]
/** Three times the gap between two Simpson rules, which covers the error of a jump anywhere in the cell. */
const DIFFERENCE = [0.25, -1, 1.5, -1, 0.25]
const NEAR_DEPTHS = [1.5, 4, 9, 16, 24, 33]
const FAR_DEPTHS = [50, 80, 130, 200, 300, 450, 670]
const FAR_MASS = 1e-12
const NEGLIGIBLE = 1e-13
/** Refinement goes down to cells this narrow only where the integrand jumps, or all but does. */
const JUMP_WIDTH = 1e-5

/** Thrown when a component does not fall off in a tail. */
export class Divergence extends Error {
  constructor(readonly index: number) {
    super()
  }
}

const nodeAt = (f: Slice, upper: boolean, isLog: boolean, at: number): ReturnType<Slice> => {
  const sample = f({ upper, mass: isLog ? Math.exp(at) : at })
  return isLog
    ? { log: sample.log + at, values: sample.values, errors: sample.errors, isSaturated: sample.isSaturated }
    : sample
}

/** The weights of a cell's rule and of its error, adjusted so that in a tail too a constant comes out exactly. */
const rulesOf = (
  isLog: boolean,
  from: number,
  to: number
): readonly [ReadonlyArray<number>, ReadonlyArray<number>] => {
  if (!isLog) return [BOOLE, DIFFERENCE]
  const width = from - to
  const ofConstant = (rule: ReadonlyArray<number>): number =>
    rule.reduce((sum, weight, i) => sum + weight * Math.exp((-width * i) / 4), 0)
  const found = ofConstant(BOOLE)
  const [scale, drift] = [-Math.expm1(-width) / width / found, ofConstant(DIFFERENCE) / found]
  return [BOOLE.map((weight) => weight * scale), DIFFERENCE.map((weight, i) => weight - drift * BOOLE[i])]
}

const cellOf = (
  upper: boolean,
  isLog: boolean,
  from: number,
  to: number,
  nodes: ReadonlyArray<Scaled>
): Cell => {
  const width = Math.abs(to - from)
  const [rule, difference] = rulesOf(isLog, from, to)
  const { log, values } = weightedSum(nodes, (i) => width * rule[i])
  const own = weightedSum(nodes, (i) => width * difference[i], undefined, log).values.map(Math.abs)
  const inherited = weightedSum(
    nodes,
    (i) => width * rule[i],
    ({ errors }) => errors,
    log
  ).values
  return {
    upper,
    isLog,
    from,
    to,
    nodes,
    log,
    values,
    own,
    errors: own.map((error, j) => error + component(inherited, j))
  }
}

/** A cell from a known first node. */
const cellFrom = (f: Slice, upper: boolean, isLog: boolean, from: number, to: number, first: Scaled): Cell =>
  cellOf(upper, isLog, from, to, [
    first,
    ...[1, 2, 3, 4].map((i) => nodeAt(f, upper, isLog, from + ((to - from) * i) / 4))
  ])

const halves = (f: Slice, { upper, isLog, from, to, nodes }: Cell): Cell[] => {
  const [a, b, c, d] = [1, 3, 5, 7].map((i) => nodeAt(f, upper, isLog, from + ((to - from) * i) / 8))
  const middle = (from + to) / 2
  return [
    cellOf(upper, isLog, from, middle, [nodes[0], a, nodes[1], b, nodes[2]]),
    cellOf(upper, isLog, middle, to, [nodes[2], c, nodes[3], d, nodes[4]])
  ]
}

const sizeOf = (cells: ReadonlyArray<Scaled>): Scaled =>
  weightedSum(
    cells,
    () => 1,
    ({ values }) => values.map(Math.abs)
  )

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
  f: Slice,
  upper: boolean,
  start: number,
  size: Scaled,
  farTails: boolean
): { cells: Cell[]; beyond: Scaled } => {
  const cells: Cell[] = []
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
    const last: ReturnType<Slice> = cells[cells.length - 1].nodes[4]
    if (!last.isSaturated) marks.push({ at: to, node: last })
    ;[from, first] = [to, last]
    if (last.isSaturated && isFar) break
  }
  const end = marks[marks.length - 1]
  const before = marks.at(-2)
  const whole = sizeOf([size, ...cells])
  const errors = end.node.values.map((value, j) => {
    const earlier = before ? Math.abs(component(before.node.values, j)) : 0
    if (!before || earlier === 0 || value === 0) return Math.abs(value)
    const decay =
      (Math.log(earlier / Math.abs(value)) + before.node.log - end.node.log) / (before.at - end.at)
    const share = (Math.abs(value) * Math.exp(end.node.log - whole.log)) / component(whole.values, j)
    if (decay < 1e-3 && share > 1e-6) throw new Divergence(j)
    return (2 * Math.abs(value)) / Math.max(decay, 1e-3)
  })
  return { cells, beyond: { log: end.node.log, values: [], errors } }
}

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
      const [left, right] = [shape[i] - shape[i - 1], shape[i] - shape[i + 1]]
      const rise = Math.min(Math.abs(left), Math.abs(right))
      if (left * right <= 0 || rise < height / 4) continue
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
  f: Slice,
  start: ReadonlyArray<Cell>,
  { refinements, tolerance }: Resolution
): ReadonlyArray<Cell> => {
  let cells = start
  for (let left = refinements; left > 0;) {
    const size = sizeOf(cells)
    const badness = cells.map(({ log, own, from, to }) =>
      Math.abs(to - from) > 1e-14 * Math.abs(to) ? shareOf(log, own, size) : 0
    )
    if (badness.reduce((sum, share) => sum + share, 0) <= tolerance) break
    const worst = badness.reduce((most, share) => Math.max(most, share), 0)
    cells = cells.flatMap((cell, i) =>
      badness[i] >= worst / 8 && (left -= 4) > -4 ? halves(f, cell) : [cell]
    )
  }
  return cells
}

/** The integral over one coordinate: a grid of equal-mass cells, refined where the integrand changes. */
export const integrateLine = (f: Slice, resolution: Resolution): Scaled & { readonly hasJump: boolean } => {
  const count = resolution.cells / 2
  const sides = [false, true].map((upper) => {
    const width = (upper ? 1 - MIDDLE : MIDDLE) / count
    const cells: Cell[] = []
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
  const final = refined(f, [...body, ...tails.flatMap(({ cells }) => cells)], resolution)
  const hasJump = final.some(({ isLog, from, to }) => !isLog && to - from < JUMP_WIDTH)
  const parts = [...final, ...tails.map(({ beyond }) => beyond), ...spikes(grid, 1 / (4 * resolution.cells))]
  const { log, values } = weightedSum(parts, () => 1)
  return {
    log,
    values,
    hasJump,
    errors: weightedSum(
      parts,
      () => 1,
      ({ errors }) => errors,
      log
    ).values
  }
}
