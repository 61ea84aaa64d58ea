import type { LineIntegrand } from './cell.js'
import { withEndsChecked } from './ends.js'
import { type ComponentEstimate, integrateByLattice, type LatticeEstimate, LATTICES } from './lattice.js'
import { integrateLine, type LineIntegral, type Resolution } from './line.js'
import { component, type CubeIntegrand, type Tail } from './sample.js'

/** Integrals of the components of a function on the unit cube, each divided by that of the first. */
export interface CubeIntegral {
  readonly status: 'integrated'
  readonly logMass: number
  readonly means: ReadonlyArray<number>
  readonly errors: ReadonlyArray<number>
  /** The mass that a feature could have and still be met by no node. */
  readonly unmet: number
}

/** Why there is no integral. */
export interface CubeFailure {
  /**
   * `empty`: no point had any mass. `concentrated`: too few had. `heavy`: a few points carry a mean. `diverging`: a
   * mean does not fall off in a tail. `unsettled`: it rests on points that doubles cannot tell apart.
   */
  readonly status: 'empty' | 'concentrated' | 'heavy' | 'diverging' | 'unsettled'
}

/** What is asked of a function on the cube. */
export interface CubeTask {
  readonly dimensions: number
  /** About how many evaluations may be made. */
  readonly probes: number
  /** Whether every component is a share of the mass. Otherwise they have units, and may be unbounded. */
  readonly areShares: boolean
}

const CENTRE: Tail = { upper: false, mass: 0.3819660112501051 }
const LEAST_UNMET = 1e-3
const ROUNDING = 1e-12
const LEAST_EFFECTIVE_SIZE = 300
/** Student's t for 15 degrees of freedom, at about one miss in ten thousand. */
const COVERAGE = 5
/** What is unsettled shows only the first step of a series, whose sum may be this many times as much. */
const UNSETTLED_STEPS = 30
const MOST_UNSETTLED = 3e-3
/** The share of a mean that one point of a lattice may have, unless what is measured is rare. */
const MOST_DOMINANCE = 0.02
const RARE = 1e-3
/** A line on which the grid missed something is done again with this many times the cells. */
const CLOSER_LOOK = 16

const evenWithin = (x: number, least: number, most: number): number =>
  2 * Math.round(Math.min(most, Math.max(least, x)) / 2)

/** The least evaluations with which each number of dimensions is attempted. */
export const LEAST_PROBES = [0, 600, 20_000, 32_000]

/** An integral by a grid that is refined. `sliver` is the mass that may fall between its nodes along an edge. */
interface GridIntegral extends LineIntegral {
  readonly sliver: number
  readonly unmet: number
}

const sliceOf =
  (f: CubeIntegrand, pointAt: (tail: Tail) => ReadonlyArray<Tail>, axis: number): LineIntegrand =>
  (tail) => {
    const { log, values, unsettled, clues, saturated } = f(pointAt(tail))
    return { log, values, unsettled, clues, isSaturated: (saturated & (1 << axis)) > 0 }
  }

const overLine = (f: CubeIntegrand, probes: number, mostCells: number): GridIntegral => {
  const cells = evenWithin(probes / 16, 32, mostCells)
  const refinements = Math.min(40_000, probes / 2)
  const resolution = { cells, refinements, searches: refinements, tolerance: 1e-10, farTails: true }
  const line = integrateLine(
    sliceOf(f, (tail) => [tail, CENTRE, CENTRE], 0),
    resolution
  )
  return { ...line, sliver: 0, unmet: 1 / cells }
}

const overSquare = (f: CubeIntegrand, probes: number): GridIntegral => {
  const cells = evenWithin(Math.sqrt(probes) / 12, 12, 48)
  const resolution = (tolerance: number): Resolution => ({
    cells,
    tolerance,
    refinements: 7 * cells,
    searches: 80 * cells,
    farTails: false
  })
  const met: { hasJump: boolean; missesPeak: boolean; diverging?: number } = {
    hasJump: false,
    missesPeak: false
  }
  const inner: LineIntegrand = (first) => {
    const start = f([first, CENTRE, CENTRE])
    const isSaturated = (start.saturated & 1) > 0
    if (start.used < 2 || met.missesPeak) return { ...start, isSaturated }
    const along = integrateLine(
      sliceOf(f, (second) => [first, second, CENTRE], 1),
      resolution(1e-7)
    )
    met.hasJump ||= along.hasJump
    met.missesPeak ||= along.missesPeak
    met.diverging ??= along.diverging
    return { ...along, isSaturated }
  }
  const outer = integrateLine(inner, resolution(1e-6))
  return {
    ...outer,
    missesPeak: outer.missesPeak || met.missesPeak,
    diverging: outer.diverging ?? met.diverging,
    // Where an edge runs along a line of the grid, a sliver of about one square can fall between the nodes.
    sliver: met.hasJump ? (4 * cells) ** -2 : 0,
    unmet: 1 / (4 * cells)
  }
}

const fromLattice = (
  { logMass, components, effectiveSize }: LatticeEstimate,
  { areShares }: CubeTask
): CubeIntegral | CubeFailure => {
  if (components.length === 0) return { status: 'empty' }
  if (effectiveSize < LEAST_EFFECTIVE_SIZE) return { status: 'concentrated' }
  if (components.some(({ unsettled, size }) => unsettled > MOST_UNSETTLED * (areShares ? 1 : size)))
    return { status: 'unsettled' }
  const isCarriedByFew = ({ dominance, mean, presence, top }: ComponentEstimate): boolean => {
    if (areShares) return dominance >= MOST_DOMINANCE && mean >= RARE
    return top === 'heavy' || (presence >= RARE && dominance >= (top === 'peaked' ? 2.5 : 1) * MOST_DOMINANCE)
  }
  if (components.some(isCarriedByFew)) return { status: areShares ? 'concentrated' : 'heavy' }
  // A component that few points met has a standard error that is itself unsure.
  const errorOf = ({ standardError, size, height, unsettled }: ComponentEstimate): number =>
    COVERAGE * standardError +
    Math.min((3 * (areShares ? 1 : height)) / effectiveSize, standardError) +
    size * ROUNDING +
    UNSETTLED_STEPS * unsettled
  return {
    status: 'integrated',
    logMass,
    means: components.map(({ mean }) => mean),
    errors: components.map(errorOf),
    unmet: Math.max(LEAST_UNMET, 10 / effectiveSize)
  }
}

/** The grid's integral, with errors that allow for whatever the lattice met and the grid did not. */
const fromGrid = (
  grid: GridIntegral,
  check: LatticeEstimate | undefined,
  task: CubeTask
): (CubeIntegral & { readonly isDisputed?: boolean }) | CubeFailure => {
  if (grid.missesPeak) return { status: 'concentrated' }
  if (grid.diverging !== undefined)
    return { status: grid.diverging > 0 && !task.areShares ? 'diverging' : 'concentrated' }
  if (![...grid.values, ...(grid.errors ?? [])].every(Number.isFinite)) return { status: 'diverging' }
  const mass = component(grid.values, 0)
  const logMass = grid.log + Math.log(mass)
  const sizeOf = (j: number): number => (task.areShares ? mass : component(grid.sizes, j))
  if (grid.unsettled?.some((amount, j) => amount > MOST_UNSETTLED * sizeOf(j))) return { status: 'unsettled' }
  const massError = (component(grid.errors, 0) + UNSETTLED_STEPS * component(grid.unsettled, 0)) / mass
  if (!(massError <= 0.05) || (check && check.logMass > logMass + 3)) {
    if (check?.components.length) return fromLattice(check, task)
    return { status: mass === 0 ? 'empty' : 'concentrated' }
  }
  const witness = check && check.effectiveSize >= LEAST_EFFECTIVE_SIZE ? check : undefined
  const means: number[] = []
  const errors: number[] = []
  let dispute = 0
  for (let j = 0; j < Math.max(grid.values.length, witness?.components.length ?? 0); j++) {
    const mean = component(grid.values, j) / mass
    const size = component(grid.sizes, j) / mass
    const other = witness?.components.at(j)
    const height = task.areShares ? 1 : Math.max(size, check?.components.at(j)?.height ?? 0)
    const own = (component(grid.errors, j) + UNSETTLED_STEPS * component(grid.unsettled, j)) / mass
    const error =
      Math.min(grid.sliver * height, size / 10) + own + Math.abs(mean) * massError + size * ROUNDING
    const gap = witness ? Math.abs((other?.mean ?? 0) - mean) : 0
    const spread = other?.standardError ?? 0
    const disagrees =
      (size === 0 && gap > 0) || (witness && gap > 6 * spread + error + (4 * height) / witness.effectiveSize)
    const allowance = disagrees ? gap + COVERAGE * spread : 0
    dispute = Math.max(dispute, allowance)
    means.push(disagrees && other && Math.abs(other.mean) > Math.abs(mean) ? other.mean : mean)
    errors.push(error + (task.areShares ? 0 : allowance))
  }
  return {
    status: 'integrated',
    logMass,
    means,
    // What one share was short of, any other may have had too much.
    errors: task.areShares ? errors.map((error) => error + dispute) : errors,
    unmet: Math.max(LEAST_UNMET, grid.unmet),
    isDisputed: dispute > 0
  }
}

/** Integrates adaptively in one or two dimensions, checked against a lattice sample, and by lattices in three. */
export const integrateCube = (integrand: CubeIntegrand, task: CubeTask): CubeIntegral | CubeFailure => {
  const { dimensions, probes } = task
  const f = withEndsChecked(integrand)
  if (dimensions === 3) {
    const lattice = probes >= 16 * LATTICES.large.size ? LATTICES.large : LATTICES.medium
    return fromLattice(integrateByLattice(f, lattice, 16), task)
  }
  const grid = dimensions === 1 ? overLine(f, probes, 1024) : overSquare(f, probes)
  const lattice = dimensions === 2 && probes > 100_000 ? LATTICES.medium : LATTICES.small
  const check = probes < 8000 ? undefined : integrateByLattice(f, lattice, 8)
  const result = fromGrid(grid, check, task)
  const hasMissed = component(grid.values, 0) === 0 || (result.status === 'integrated' && result.isDisputed)
  return dimensions === 1 && hasMissed && !grid.missesPeak && probes > 32 * 1024
    ? fromGrid(overLine(f, probes, CLOSER_LOOK * 1024), check, task)
    : result
}
