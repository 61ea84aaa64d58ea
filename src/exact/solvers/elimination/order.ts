import { Heap } from '../../../numeric/heap.js'
import type { Meter, Task } from './meter.js'
import { Neighbours } from './neighbours.js'
import type { Pruned } from './prune.js'

const BLOCKED = 1e30
const UNITS_PER_VARIABLE = 6

/** Scores a variable from the weight of the edges that removing it adds, and the size of the table it leaves. */
export type Heuristic = (fill: number, cells: number, size: number) => number

/** Weighted min-fill, and others to try when its order is costly. The least score goes first. */
export const HEURISTICS: ReadonlyArray<Heuristic> = [
  (fill, cells) => fill + Math.log2(cells) / 64,
  (fill, cells) => (fill === 0 ? 0 : cells),
  (fill, cells, size) => fill / size + Math.log2(cells) / 4096,
  (fill, cells, size) => (fill * Math.sqrt(cells)) / size
]

/** An order that removes every variable but `kept`, or else the first table that is too large. */
export type Ordering =
  { readonly order: ReadonlyArray<number> } | { readonly stuckAt: number; readonly cells: number }

/** Removes variables greedily. Only scores near a removed one change, so a chain takes near-linear time. */
export function* greedyOrder(
  { slices, sizes }: Pruned,
  kept: number,
  heuristic: Heuristic,
  meter: Meter
): Task<Ordering> {
  const neighbours = new Neighbours(sizes.length)
  const { degrees } = neighbours
  for (const { variables } of slices)
    for (const a of variables) for (const b of variables) if (a !== b) neighbours.add(a, b)
  const cellsOf = (variables: ReadonlyArray<number>): number => {
    let cells = 1
    for (const variable of variables) cells *= sizes[variable]
    return cells
  }

  const maxCells = meter.host.limits.cells
  // Every variable has two values or more, so one with more neighbours than this cannot go yet.
  const maxDegree = Math.log2(maxCells)
  let work = 0
  const scoreOf = (variable: number): number => {
    if (degrees[variable] > maxDegree) return BLOCKED * maxCells * degrees[variable]
    const around = neighbours.of(variable)
    const cells = cellsOf(around)
    if (cells > maxCells) return BLOCKED * Math.log2(cells)
    let fill = 0
    for (const a of around)
      for (const b of around) if (a < b && !neighbours.has(a, b)) fill += sizes[a] * sizes[b]
    work += 1 + around.length ** 2 / 8
    return heuristic(fill, cells, sizes[variable])
  }
  const scores = new Float64Array(sizes.length).fill(NaN)
  const queue = new Heap<number>()
  const rescore = (variable: number): void => {
    if (variable === kept) return
    const score = scoreOf(variable)
    if (score !== scores[variable]) queue.push(variable, -(scores[variable] = score))
  }
  for (let variable = 0; variable < sizes.length; variable++) if (sizes[variable] > 1) rescore(variable)

  const order: number[] = []
  while (queue.size > 0) {
    const score = -queue.top
    const variable = queue.pop()
    if (score !== scores[variable]) continue
    const around = neighbours.of(variable)
    if (score >= BLOCKED) return { stuckAt: variable, cells: cellsOf(around) }
    scores[variable] = NaN
    order.push(variable)
    for (const other of around) neighbours.delete(other, variable)
    let changed: Set<number> | undefined
    for (const a of around)
      for (const b of around) {
        if (a >= b || neighbours.has(a, b)) continue
        changed ??= new Set(around)
        const [few, many] = degrees[a] < degrees[b] ? [a, b] : [b, a]
        for (const common of neighbours.of(few)) if (neighbours.has(many, common)) changed.add(common)
        work += degrees[few] / 4
        neighbours.add(a, b)
        neighbours.add(b, a)
      }
    for (const other of changed ?? around) rescore(other)
    if (meter.spend(UNITS_PER_VARIABLE + work)) yield
    work = 0
  }
  return { order }
}
