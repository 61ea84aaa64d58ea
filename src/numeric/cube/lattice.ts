import { createRng } from '../random.js'
import { keepGreatest, PeakWatch } from './clues.js'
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

/** What a lattice sample shows of one component, per unit of mass. */
export interface ComponentEstimate {
  readonly mean: number
  readonly standardError: number
  /** The mean of its absolute value. */
  readonly size: number
  /** How large it is where it counts: 1 for an indicator, however rare. */
  readonly height: number
  /** The greatest share that one point has in its size. */
  readonly dominance: number
  /** The share of the points at which it is not 0. */
  readonly presence: number
  /** `heavy`: its greatest values fall off like a power, so its mean may be infinite. `peaked`: they level off. */
  readonly top: 'heavy' | 'peaked' | 'plain'
  readonly unsettled: number
}

/** An integral by independently shifted lattices. */
export interface LatticeEstimate {
  readonly logMass: number
  /** The number of equally weighted points that the sample is worth: 0 if a peak lies between them. */
  readonly effectiveSize: number
  readonly components: ReadonlyArray<ComponentEstimate>
}

const TAIL_POINTS = 256

/** Hill's estimate of 1 over the index of a tail, from the greatest `count` of these descending logs. */
const heaviness = (logs: ReadonlyArray<number>, count: number): number =>
  logs.length < count ? 0 : logs.slice(0, count).reduce((sum, log) => sum + log - logs[count - 1], 0) / count

const topOf = (logs: ReadonlyArray<number>): ComponentEstimate['top'] => {
  const [wide, narrow] = [heaviness(logs, TAIL_POINTS), heaviness(logs, TAIL_POINTS / 8)]
  // The two agree for a power law, and differ fourfold around a smooth peak.
  if (wide > 2.5 * narrow) return 'peaked'
  return wide > 2 / 3 && narrow > 1 / 2 ? 'heavy' : 'plain'
}

/** The sums over one shifted lattice, all on the scale of `log`. */
interface Round extends Scaled {
  readonly squaredMasses: number
  readonly sizes: ReadonlyArray<number>
  readonly heights: ReadonlyArray<number>
  readonly counts: ReadonlyArray<number>
}

/** `greatest` gathers the logs of the greatest terms of each component. */
const roundOf = (samples: ReadonlyArray<Scaled>, greatest: number[][]): Round => {
  const sum = weightedSum(samples, () => 1)
  const [sizes, heights, counts] = [0, 1, 2].map(() => sum.values.map(() => 0))
  let squaredMasses = 0
  for (const { log, values } of samples) {
    if (log === -Infinity) continue
    const scale = Math.exp(log - sum.log)
    squaredMasses += (scale * values[0]) ** 2
    for (let j = 0; j < values.length; j++) {
      const size = Math.abs(values[j])
      if (scale * size === 0) continue
      sizes[j] += scale * size
      // A running mean, since the squares of the values could overflow.
      heights[j] += ((scale * size) / sizes[j]) * (size - heights[j])
      counts[j]++
      keepGreatest((greatest[j] ??= []), log + Math.log(size), TAIL_POINTS)
    }
  }
  const unsettled = weightedSum(
    samples,
    () => 1,
    (sample) => sample.unsettled,
    sum.log
  ).values
  return { ...sum, unsettled, squaredMasses, sizes, heights, counts }
}

export const integrateByLattice = (
  f: (point: ReadonlyArray<Tail>) => Scaled,
  lattice: Lattice,
  shifts: number
): LatticeEstimate => {
  const watch = new PeakWatch()
  const greatest: number[][] = []
  const rounds = Array.from({ length: shifts }, (_, shift) => {
    const samples = Array.from(latticePoints(lattice, shift), f)
    for (const { clues } of samples) watch.add(clues)
    return roundOf(samples, greatest)
  })
  const total = weightedSum(rounds, () => 1)
  const mass = component(total.values, 0)
  const shares = rounds.map(({ log }) => (log === -Infinity ? 0 : Math.exp(log - total.log) / mass))
  const terms = (term: (round: Round) => number): number[] =>
    rounds.map((round, i) => shares[i] * term(round))
  const sum = (numbers: ReadonlyArray<number>): number => numbers.reduce((a, b) => a + b, 0)
  const components = total.values.map((value, j): ComponentEstimate => {
    const mean = value / mass
    const size = sum(terms(({ sizes }) => component(sizes, j)))
    const residuals = terms(({ values }) => component(values, j) - mean * component(values, 0))
    const logs = greatest.at(j) ?? []
    return {
      mean,
      standardError: Math.hypot(...residuals) * Math.sqrt(shifts / (shifts - 1)),
      size,
      height: sum(terms(({ sizes, heights }) => (component(sizes, j) / size) * component(heights, j))) || 0,
      dominance: Math.exp(logs[0] - total.log - Math.log(mass) - Math.log(size)) || 0,
      presence: sum(rounds.map(({ counts }) => component(counts, j))) / (shifts * lattice.size),
      top: topOf(logs),
      unsettled: sum(terms(({ unsettled }) => component(unsettled, j)))
    }
  })
  const squaredShares = sum(rounds.map(({ squaredMasses }, i) => squaredMasses * shares[i] ** 2))
  return {
    logMass: total.log + Math.log(mass / (shifts * lattice.size)),
    effectiveSize: mass > 0 && !watch.suspectsPeak ? 1 / squaredShares : 0,
    components
  }
}
