import { component, type Scaled, type Tail, weightedSum } from './sample.js'

/** An integrand of one coordinate. `isSaturated` marks a point that a double cannot tell from the end. */
export type LineIntegrand = (tail: Tail) => Scaled & { readonly isSaturated?: boolean }

/** Five evenly spaced nodes. In a tail they are even in the log of the mass. */
export interface GridCell extends Scaled {
  readonly upper: boolean
  readonly isLog: boolean
  readonly from: number
  readonly to: number
  readonly nodes: ReadonlyArray<Scaled>
  readonly errors: ReadonlyArray<number>
  /** The errors that splitting this cell can reduce. */
  readonly own: ReadonlyArray<number>
}

const BOOLE = [7 / 90, 32 / 90, 12 / 90, 32 / 90, 7 / 90]
/** Three times the gap between two Simpson rules, which covers the error of a jump anywhere in the cell. */
const DIFFERENCE = [0.25, -1, 1.5, -1, 0.25]

export const nodeAt = (
  f: LineIntegrand,
  upper: boolean,
  isLog: boolean,
  at: number
): ReturnType<LineIntegrand> => {
  const sample = f({ upper, mass: isLog ? Math.exp(at) : at })
  if (!isLog) return sample
  const { values, errors, unsettled, clues, isSaturated } = sample
  return { log: sample.log + at, values, errors, unsettled, clues, isSaturated }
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
): GridCell => {
  const width = Math.abs(to - from)
  const [rule, difference] = rulesOf(isLog, from, to)
  const byRule = (i: number): number => width * rule[i]
  const { log, values } = weightedSum(nodes, byRule)
  const own = weightedSum(nodes, (i) => width * difference[i], undefined, log).values.map(Math.abs)
  const integralOf = (part: (node: Scaled) => ReadonlyArray<number> | undefined): number[] | undefined =>
    nodes.some(part) ? weightedSum(nodes, byRule, part, log).values : undefined
  const inherited = integralOf((node) => node.errors)
  const errors = inherited ? own.map((error, j) => error + component(inherited, j)) : own
  return {
    upper,
    isLog,
    from,
    to,
    nodes,
    log,
    values,
    own,
    errors,
    unsettled: integralOf((node) => node.unsettled)
  }
}

/** A cell from a known first node. */
export const cellFrom = (
  f: LineIntegrand,
  upper: boolean,
  isLog: boolean,
  from: number,
  to: number,
  first: Scaled
): GridCell => {
  const nodes = [first]
  for (let i = 1; i <= 4; i++) nodes.push(nodeAt(f, upper, isLog, from + ((to - from) * i) / 4))
  return cellOf(upper, isLog, from, to, nodes)
}

/** The two halves of a cell, in their order along the line. */
export const halves = (f: LineIntegrand, cell: GridCell): GridCell[] => {
  const { upper, isLog, from, to, nodes } = cell
  const [a, b, c, d] = [1, 3, 5, 7].map((i) => nodeAt(f, upper, isLog, from + ((to - from) * i) / 8))
  const middle = (from + to) / 2
  const parts = [
    cellOf(upper, isLog, from, middle, [nodes[0], a, nodes[1], b, nodes[2]]),
    cellOf(upper, isLog, middle, to, [nodes[2], c, nodes[3], d, nodes[4]])
  ]
  return runsUpwards(cell) ? parts : parts.reverse()
}

/** Whether the nodes of a cell run from the lower end of the line towards the upper. */
export const runsUpwards = ({ upper, isLog }: GridCell): boolean => upper === isLog

/** The width of a cell, beside the doubles that mark its place. */
export const relativeWidth = ({ from, to }: GridCell): number => Math.abs((to - from) / to)
