import { createRng } from '../random.js'
import { component, type Scaled, type Tail, weightedSum } from './sample.js'

/** Korobov lattices: a prime size, with the multiplier that a search found best by the P₂ criterion. */
export const LATTICES = {
  small: { size: 509, multiplier: 151 },
  medium: { size: 2039, multiplier: 790 },
  large: { size: 8191, multiplier: 3303 }
} as const

export type Lattice = (typeof LATTICES)[keyof typeof LATTICES]

/** The points of a lattice in the cube, moved by the shift of this number, and folded to make it periodic. */
export function* latticePoints({ size, multiplier }: Lattice, shift: number): Generator<Tail[]> {
  const rng = createRng(shift)
  const axes = [1, multiplier, (multiplier * multiplier) % size].map((step) => ({ step, offset: rng.unit() }))
  for (let k = 0; k < size; k++)
    yield axes.map(({ step, offset }) => {
      const folded = 1 - Math.abs(2 * ((((k * step) % size) / size + offset) % 1) - 1)
      return { upper: folded > 0.5, mass: Math.max(1e-17, Math.min(folded, 1 - folded)) }
    })
}

/** Means of the components per unit of mass, by independently shifted lattices. */
export interface LatticeEstimate {
  readonly logMass: number
  readonly means: ReadonlyArray<number>
  readonly standardErrors: ReadonlyArray<number>
  /** The number of equally weighted points that the sample is worth. */
  readonly effectiveSize: number
  /** The greatest share that one point has in the size of each component. */
  readonly dominance: ReadonlyArray<number>
}

export const integrateByLattice = (
  f: (point: ReadonlyArray<Tail>) => Scaled,
  lattice: Lattice,
  shifts: number
): LatticeEstimate => {
  const rounds = Array.from({ length: shifts }, (_, shift) => {
    const samples = Array.from(latticePoints(lattice, shift), f)
    const sum = weightedSum(samples, () => 1)
    const peaks: number[] = sum.values.map(() => 0)
    let squares = 0
    for (const { log, values } of samples) {
      if (log === -Infinity) continue
      const scale = Math.exp(log - sum.log)
      squares += (scale * values[0]) ** 2
      values.forEach((value, j) => (peaks[j] = Math.max(peaks[j], scale * Math.abs(value))))
    }
    return {
      ...sum,
      peaks,
      squares,
      sizes: weightedSum(
        samples,
        () => 1,
        ({ values }) => values.map(Math.abs)
      ).values
    }
  })
  const total = weightedSum(rounds, () => 1)
  const mass = component(total.values, 0)
  const scales = rounds.map(({ log }) => (log === -Infinity ? 0 : Math.exp(log - total.log)))
  const over = (term: (round: (typeof rounds)[number], scale: number) => number): number[] =>
    rounds.map((round, i) => term(round, scales[i]))
  const sum = (terms: ReadonlyArray<number>): number => terms.reduce((a, b) => a + b, 0)
  const means = total.values.map((value) => value / mass)
  return {
    logMass: total.log + Math.log(mass / (shifts * lattice.size)),
    means,
    standardErrors: means.map((mean, j) => {
      const residuals = over(
        ({ values }, scale) => (scale * (component(values, j) - mean * component(values, 0))) ** 2
      )
      return Math.sqrt((sum(residuals) * shifts) / (shifts - 1)) / mass
    }),
    effectiveSize: mass > 0 ? mass ** 2 / sum(over(({ squares }, scale) => squares * scale ** 2)) : 0,
    dominance: means.map(
      (_, j) =>
        Math.max(...over(({ peaks }, scale) => scale * component(peaks, j))) /
          sum(over(({ sizes }, scale) => scale * component(sizes, j))) || 0
    )
  }
}
