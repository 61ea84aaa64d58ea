import { Heap } from '../../numeric/heap.js'
import type { Meter, Task } from './meter.js'
import type { Pruned } from './prune.js'

/** The most cells in one table: 256 MB of floats. */
export const MAX_CELLS = 2 ** 25

/** Every variable has two values or more, so one with more neighbours than this cannot go yet. */
const MAX_DEGREE = 25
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
  const neighbours = sizes.map((size) => (size > 1 ? new Set<number>() : undefined)) as Array<Set<number>>
  for (const { variables } of slices)
    for (const a of variables) for (const b of variables) if (a !== b) neighbours[a].add(b)
  const cellsAround = (variable: number): number => {
    let cells = 1
    for (const other of neighbours[variable]) cells *= sizes[other]
    return cells
  }

  let work = 0
  const scoreOf = (variable: number): number => {
    const around = neighbours[variable]
    if (around.size > MAX_DEGREE) return BLOCKED * MAX_CELLS * around.size
    const cells = cellsAround(variable)
    if (cells > MAX_CELLS) return BLOCKED * Math.log2(cells)
    let fill = 0
    for (const a of around)
      for (const b of around) if (a < b && !neighbours[a].has(b)) fill += sizes[a] * sizes[b]
    work += 1 + around.size ** 2 / 8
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
    if (score >= BLOCKED) return { stuckAt: variable, cells: cellsAround(variable) }
    scores[variable] = NaN
    order.push(variable)
    const around = neighbours[variable]
    for (const other of around) neighbours[other].delete(variable)
    let changed = around
    for (const a of around)
      for (const b of around) {
        if (a >= b || neighbours[a].has(b)) continue
        if (changed === around) changed = new Set(around)
        const [few, many] = neighbours[a].size < neighbours[b].size ? [a, b] : [b, a]
        for (const common of neighbours[few]) if (neighbours[many].has(common)) changed.add(common)
        work += neighbours[few].size / 4
        neighbours[a].add(b)
        neighbours[b].add(a)
      }
    for (const other of changed) rescore(other)
    if (meter.spend(UNITS_PER_VARIABLE + work)) yield
    work = 0
  }
  return { order }
}
