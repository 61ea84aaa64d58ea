// Cuts the line into cells on which each density is smooth. A cell is accepted only when the integral of the density
// matches the distribution function, which is how a spike between two nodes is found.
import * as M from '../index.js'
import { spacingAt } from './arithmetic.js'
import type { Density } from './density.js'
import type { Parts } from './parts.js'
import { halves, hasStalled, isTooNarrow, panelOf, type Span } from './quadrature.js'

export interface Cell extends Span {
  /** Whether it is too narrow to split, and yet not smooth, as at a pole. Only its mass is known. */
  readonly isSliver: boolean
}

/** A stretch of a tail, which reaches four times as far out as the one before. */
export interface Ring {
  readonly cells: ReadonlyArray<Cell>
  /** Its outer end. */
  readonly edge: number
}

export interface Mesh {
  readonly core: ReadonlyArray<Cell>
  /** For each side on which a law has no end, its rings from the inside out. */
  readonly tails: ReadonlyArray<ReadonlyArray<Ring>>
}

const LEVELS = [0.01, 0.25, 0.5, 0.75, 0.99]
const MIN_RINGS = 4
/** This many reach 1e100 times as far as the core. */
const MAX_RINGS = 166
const MAX_SPLITS = 50_000
const MAX_MASS_IN_SLIVERS = 0.01

/** The relative error of a cell's mass, or 0 if that is small enough. It is infinite if a part of the mass was missed. */
const misfit = (density: Density, span: Span): number => {
  const { mass, tail } = density.between(span.lo, span.hi)
  if (tail < (density.isRough ? 1e-14 : 1e-40)) return 0
  const { value, error, noise } = panelOf((x) => {
    const log = density.logAt(x)
    return [Math.exp(log), Math.exp(log) * density.noiseOf(log)]
  }, span)
  if (error === Infinity) return Infinity
  const allowed = (tail < 1e-18 ? 1e-2 : density.isRough ? 1e-7 : 1e-9) * value + 4 * noise + 1e-40
  const missed = Math.abs(value - mass) - (density.isRough ? 1e-6 : 1e-10) * tail
  if (missed > allowed + error) return Infinity
  return error <= allowed ? 0 : error / value
}

/** The points at which a law's distribution function or density is known to change its manner. */
const landmarksOf = ({ atoms, density }: Parts): number[] => [
  ...atoms.flatMap(({ value }) => (typeof value === 'number' ? [value] : [])),
  ...(density ? [...density.ends, ...LEVELS.map((p) => M.roughQuantile(density.law, p))] : [])
]

/** A mesh for these programs, at least one of which has a density. No cell holds an atom. */
export const meshOf = (operation: string, programs: ReadonlyArray<Parts>): Mesh => {
  const densities = programs.flatMap(({ density }) => density ?? [])
  let splits = 0
  const cellsOf = (span: Span, before: number = Infinity): Cell[] => {
    const error = Math.max(...densities.map((density) => misfit(density, span)))
    if (error === 0 || hasStalled(error, before)) return [{ ...span, isSliver: false }]
    if (isTooNarrow(span)) return [{ ...span, isSliver: true }]
    if (++splits > MAX_SPLITS)
      throw new M.GiryError(
        'budget-exceeded',
        `${operation}: a density is not smooth near ${span.lo} after ${MAX_SPLITS} cuts of the line. Map the outcomes to bins.`
      )
    return halves(span).flatMap((half) => cellsOf(half, error))
  }

  const marks = programs.flatMap(landmarksOf).filter(Number.isFinite)
  // Doubles are densest at 0, so a jump or a pole there would take a thousand splits to isolate.
  if (marks.some((x) => x < 0) && marks.some((x) => x > 0)) marks.push(0)
  const cuts = [...new Set(marks)].sort((a, b) => a - b)
  const ends = [cuts[0], cuts[cuts.length - 1]]
  const width = Math.max(ends[1] - ends[0], 64 * spacingAt(ends[0]))

  const tailOf = (side: number): Ring[] => {
    const rings: Ring[] = []
    let inner = ends[side]
    for (let hasMass = true; (hasMass || rings.length < MIN_RINGS) && rings.length < MAX_RINGS;) {
      const edge = ends[side] + (2 * side - 1) * width * 4 ** rings.length
      if (!(Math.abs(edge) < 1e307)) break
      hasMass = densities.some(
        (density) => density.tail(inner, side === 1) > (density.isRough ? 1e-30 : 1e-300)
      )
      rings.push({ edge, cells: cellsOf({ lo: Math.min(inner, edge), hi: Math.max(inner, edge) }) })
      inner = edge
    }
    return rings
  }

  const mesh = {
    core: cuts.slice(1).flatMap((hi, i) => cellsOf({ lo: cuts[i], hi })),
    tails: [0, 1].filter((side) => densities.some((each) => !Number.isFinite(each.ends[side]))).map(tailOf)
  }
  for (const density of densities) checkResolved(operation, mesh, density)
  return mesh
}

/** Every cell, ascending. */
export const cellsIn = ({ core, tails }: Mesh): Cell[] =>
  [...core, ...tails.flat().flatMap(({ cells }) => cells)].sort((a, b) => a.lo - b.lo)

const checkResolved = (operation: string, mesh: Mesh, density: Density): void => {
  let lost = 0
  for (const { lo, hi } of cellsIn(mesh).filter(({ isSliver }) => isSliver))
    if ((lost += density.between(lo, hi).mass) > MAX_MASS_IN_SLIVERS)
      throw new M.GiryError(
        'unsupported',
        `${operation}: over ${MAX_MASS_IN_SLIVERS} of the mass lies too near ${lo} for doubles to tell it apart. ` +
          'Draw the offset from that point, or its logarithm.'
      )
}

/** The same mesh, with its cells cut at these points too. */
export const cutAt = ({ core, tails }: Mesh, points: ReadonlyArray<number>): Mesh => {
  const ascending = points.toSorted((a, b) => a - b)
  const cut = (cell: Cell): Cell[] => {
    if (cell.isSliver) return [cell]
    const ends = [cell.lo, ...new Set(ascending.filter((x) => x > cell.lo && x < cell.hi)), cell.hi]
    return ends.slice(1).map((hi, i) => ({ lo: ends[i], hi, isSliver: false }))
  }
  return {
    core: core.flatMap(cut),
    tails: tails.map((rings) => rings.map(({ edge, cells }) => ({ edge, cells: cells.flatMap(cut) })))
  }
}
