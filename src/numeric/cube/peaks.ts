import { type GridCell, halves, relativeWidth, runsUpwards, type LineIntegrand } from './cell.js'
import { isTiedSummit, type Summit, summitAt } from './clues.js'
import type { Scaled } from './sample.js'

/** A peak that is narrower than this is lost in the rounding of the draw. */
const NARROWEST = 1e-12

const nodeOf = (cell: GridCell, place: number): Scaled => cell.nodes[runsUpwards(cell) ? place : 4 - place]

const summitOf = (row: ReadonlyArray<Scaled>, place: number): Summit => {
  const a = row[place - 1].clues
  const b = row[place].clues
  const c = row[place + 1].clues
  const d = row.at(place + 2)?.clues
  if (!a || !b || !c) return 'none'
  const summit = summitAt(a, b, c)
  return summit === 'none' && d && isTiedSummit(a, b, c, d) ? 'steep' : summit
}

/** What the nodes of the cell at `place` show, the two that it shares with its neighbours included. */
const summitsIn = (cells: ReadonlyArray<GridCell>, place: number): Summit[] => {
  const row = place > 0 ? [nodeOf(cells[place - 1], 3)] : []
  for (let i = 0; i <= 4; i++) row.push(nodeOf(cells[place], i))
  if (place + 1 < cells.length) row.push(nodeOf(cells[place + 1], 1))
  const summits: Summit[] = []
  for (let i = 1; i + 1 < row.length; i++) summits.push(summitOf(row, i))
  return summits
}

/**
 * Splits cells, given in their order along the line, until a node stands on every peak that the clues point to.
 * Nothing if a peak is too narrow for doubles, or if it takes more than `allowance` evaluations.
 */
export const withPeaksMet = (
  f: LineIntegrand,
  start: ReadonlyArray<GridCell>,
  allowance: number
): ReadonlyArray<GridCell> | undefined => {
  if (!start.some(({ nodes }) => nodes[0].clues)) return start
  let cells = start
  let left = allowance
  for (let fresh = new Set(start); fresh.size > 0;) {
    const next: GridCell[] = []
    const made = new Set<GridCell>()
    for (const [place, cell] of cells.entries()) {
      const hasChanged = fresh.has(cell) || fresh.has(cells[place - 1]) || fresh.has(cells[place + 1])
      const summits = hasChanged ? summitsIn(cells, place) : []
      const canSplit = relativeWidth(cell) > NARROWEST
      if (!canSplit && summits.slice(1, -1).includes('spike')) return undefined
      if (!canSplit && summits[0] === 'spike' && relativeWidth(cells[Math.max(0, place - 1)]) <= NARROWEST)
        return undefined
      if (!canSplit || summits.every((summit) => summit === 'none')) next.push(cell)
      else if ((left -= 4) < 0) return undefined
      else
        for (const half of halves(f, cell)) {
          next.push(half)
          made.add(half)
        }
    }
    ;[cells, fresh] = [next, made]
  }
  return cells
}
