import { integrateByLattice, type LatticeEstimate, LATTICES } from './lattice.js'
import { integrateLine, type Resolution } from './line.js'
import { component, type Probe, type Scaled, type Tail } from './sample.js'

/** Integrals of the components of a function on the unit cube, each divided by that of the first. */
export interface CubeIntegral {
  readonly logMass: number
  readonly means: ReadonlyArray<number>
  readonly errors: ReadonlyArray<number>
  /** The mass that a feature could have and still be met by no node. */
  readonly unmet: number
}

export type Integrand = (point: ReadonlyArray<Tail>) => Probe

const CENTRE: Tail = { upper: false, mass: 0.3819660112501051 }
const LEAST_UNMET = 1e-3
const ROUNDING = 1e-12
const LEAST_EFFECTIVE_SIZE = 300
/** Student's t for 15 degrees of freedom, at about one miss in ten thousand. */
const COVERAGE = 5

const evenWithin = (x: number, least: number, most: number): number =>
  2 * Math.round(Math.min(most, Math.max(least, x)) / 2)

/** The least evaluations with which each number of dimensions is attempted. */
export const LEAST_PROBES = [0, 600, 20_000, 32_000]

const nested = (
  f: Integrand,
  dimensions: number,
  probes: number
): { sum: Scaled; cells: number; sliver: number } => {
  const cells =
    dimensions === 1 ? evenWithin(probes / 16, 32, 1024) : evenWithin(Math.sqrt(probes) / 12, 12, 48)
  const line = (tolerance: number, refinements: number): Resolution => ({
    cells,
    tolerance,
    refinements,
    farTails: dimensions === 1
  })
  if (dimensions === 1) {
    const slice = (tail: Tail): Scaled & { isSaturated: boolean } => {
      const probe = f([tail, CENTRE, CENTRE])
      return { log: probe.log, values: probe.values, isSaturated: probe.saturated > 0 }
    }
    return { sum: integrateLine(slice, line(1e-10, Math.min(40_000, probes / 2))), cells, sliver: 0 }
  }
  // Where an edge runs along a line of the grid, a sliver of about one square can fall between the nodes.
  let sliver = 0
  const inner = (first: Tail): Scaled & { isSaturated: boolean } => {
    const start = f([first, CENTRE, CENTRE])
    const slice = (second: Tail): Scaled & { isSaturated: boolean } => {
      const probe = f([first, second, CENTRE])
      return { log: probe.log, values: probe.values, isSaturated: (probe.saturated & 2) > 0 }
    }
    const along = start.used < 2 ? undefined : integrateLine(slice, line(1e-7, 7 * cells))
    if (along?.hasJump) sliver = (4 * cells) ** -2
    return { ...(along ?? start), isSaturated: (start.saturated & 1) > 0 }
  }
  const sum = integrateLine(inner, line(1e-6, 7 * cells))
  return { sum, cells, sliver }
}

const fromLattice = ({ logMass, means, standardErrors, effectiveSize }: LatticeEstimate): CubeIntegral => ({
  logMass,
  means,
  // A component that few points met has a standard error that is itself unsure.
  errors: means.map(
    (mean, j) =>
      COVERAGE * standardErrors[j] +
      (Math.abs(mean) * ROUNDING +
        (standardErrors[j] > 1e-9 ? Math.min(3 / effectiveSize, standardErrors[j]) : 0))
  ),
  unmet: Math.max(LEAST_UNMET, 10 / effectiveSize)
})

/**
 * Integrates with about `probes` evaluations: adaptively in one or two dimensions, checked against a lattice
 * sample, and by lattices alone in three. Nothing if the mass is too concentrated to be trusted.
 */
export const integrateCube = (f: Integrand, dimensions: number, probes: number): CubeIntegral | undefined => {
  if (dimensions === 3) {
    const estimate = integrateByLattice(
      f,
      probes >= 16 * LATTICES.large.size ? LATTICES.large : LATTICES.medium,
      16
    )
    const isSound =
      estimate.effectiveSize >= LEAST_EFFECTIVE_SIZE &&
      estimate.dominance.every((share, j) => share < 0.02 || Math.abs(estimate.means[j]) < 1e-3)
    return isSound ? fromLattice(estimate) : undefined
  }
  const { sum, cells, sliver } = nested(f, dimensions, probes)
  const check =
    probes < 8000
      ? undefined
      : integrateByLattice(f, dimensions === 2 && probes > 100_000 ? LATTICES.medium : LATTICES.small, 8)
  const mass = component(sum.values, 0)
  const logMass = sum.log + Math.log(mass)
  const isUsable = check !== undefined && check.effectiveSize >= LEAST_EFFECTIVE_SIZE
  if (check && check.logMass > logMass + 3) return isUsable ? fromLattice(check) : undefined
  const massError = component(sum.errors, 0) / mass
  if (massError > 0.05) return isUsable ? fromLattice(check) : undefined
  const count = Math.max(sum.values.length, isUsable ? check.means.length : 0)
  const means: number[] = []
  const errors: number[] = []
  for (let j = 0; j < count && mass > 0; j++) {
    const mean = component(sum.values, j) / mass
    const edge = Math.min(sliver * Math.max(1, Math.abs(mean)), Math.abs(mean) / 10)
    const error = edge + component(sum.errors, j) / mass + Math.abs(mean) * (massError + ROUNDING)
    const other = isUsable ? component(check.means, j) : mean
    const spread = isUsable ? component(check.standardErrors, j) : 0
    const gap = Math.abs(other - mean)
    const wasMissed = mean === 0 && other !== 0
    const disagrees =
      wasMissed ||
      (isUsable && gap > 6 * spread + error + (4 * Math.max(1, Math.abs(mean))) / check.effectiveSize)
    means.push(disagrees && Math.abs(other) > Math.abs(mean) ? other : mean)
    errors.push(disagrees ? error + gap + COVERAGE * spread : error)
  }
  return {
    logMass,
    means,
    errors,
    unmet: Math.max(LEAST_UNMET, dimensions === 1 ? 1 / cells : 1 / (4 * cells))
  }
}
