import { infiniteWeight, logAdd } from '../../interpreters/sampling/likelihood.js'
import type { Rng } from '../../numeric/random.js'
import { familySums, kishSize, normalized } from '../estimate.js'
import type { Findings, Task } from '../part.js'
import { Particles } from '../particles.js'
import { Ranking } from '../ranking.js'
import type { Settings } from '../settings.js'
import type { ParticleRun } from './run.js'

/** Particles are resampled when their effective size falls below this share of their number. */
const RESAMPLE_BELOW = 0.5
/** Standard errors come from the oldest generation that still has this many effective ancestors. */
const LEAST_FAMILIES = 8
const PARTICLES_PER_PAUSE = 1024
/** Once the particles have used this share of one run's budget, the program is checked for ending. */
const LONG_SHARE = 0.1

/** A run, with its ancestor at the start, and in two later generations that move up as the older dies out. */
class Particle {
  constructor(
    readonly run: ParticleRun,
    readonly origin: number,
    public older: number = origin,
    public newer: number = origin
  ) {}

  get densities(): number {
    return this.run.densities
  }

  fork(): Particle {
    return new Particle(this.run.fork(), this.origin, this.older, this.newer)
  }
}

/** Systematic resampling. A particle's first offspring is the particle itself. */
const resample = (particles: ReadonlyArray<Particle>, weights: Float64Array, u: number): Particle[] => {
  const count = particles.length
  const last = weights.findLastIndex((weight) => weight > 0)
  const offspring: Particle[] = []
  let reach = 0
  for (let i = 0; i <= last; i++) {
    reach += weights[i] * count
    const end = i === last ? count : Math.min(Math.ceil(reach - u), count)
    if (offspring.length < end) offspring.push(particles[i])
    while (offspring.length < end) offspring.push(particles[i].fork())
  }
  return offspring
}

/**
 * The weights to resample by, and the log of the total weight at each count of densities. Masses and densities
 * cannot be compared, nor ranked before the end, so each count gets an equal share.
 */
const balanced = (
  particles: ReadonlyArray<Particle>,
  logWeights: Float64Array
): { weights: Float64Array; logTotals: Map<number, number> } => {
  const logTotals = new Map<number, number>()
  const { densities: common } = particles[0]
  if (particles.every(({ densities }) => densities === common)) {
    const { weights, logTotal } = normalized(logWeights)
    return { weights, logTotals: logTotal > -Infinity ? logTotals.set(common, logTotal) : logTotals }
  }
  particles.forEach(({ densities }, i) => {
    if (logWeights[i] > -Infinity)
      logTotals.set(densities, logAdd(logTotals.get(densities) ?? -Infinity, logWeights[i]))
  })
  const weights = logWeights.map(
    (log, i) => Math.exp(log - (logTotals.get(particles[i].densities) ?? 0)) / logTotals.size
  )
  return { weights, logTotals }
}

const ancestors = (weights: Float64Array, labels: ReadonlyArray<number>): number =>
  kishSize(familySums(weights, labels))

const renewFamilies = (particles: ReadonlyArray<Particle>, weights: Float64Array): void => {
  const labels = particles.map(({ older }) => older)
  if (ancestors(weights, labels) >= LEAST_FAMILIES) return
  particles.forEach((particle, index) => {
    particle.older = particle.newer
    particle.newer = index
  })
}

/** What a filter found, and the steps of all its last particles. */
export interface Filtered<A> {
  readonly findings: Findings<A>
  readonly steps: number
}

const findingsOf = <A>(
  particles: ReadonlyArray<Particle>,
  logWeights: Float64Array,
  leastEss: number,
  { n, chains }: Settings
): Findings<A> => {
  const [kept, ranking] = [new Particles<A>('infer', n * chains), new Ranking()]
  particles.forEach(({ run, older }, i) => {
    if (logWeights[i] === -Infinity) return
    kept.add(run.value as A, logWeights[i], run.densities, older)
    ranking.add(run.densities, run.observations)
  })
  const { draws, families, densities } = kept
  if (draws.length === 0) return { draws, logWeights: [], runs: n, densities }
  const origins = particles
    .filter((particle, i) => logWeights[i] > -Infinity && particle.densities === densities)
    .map(({ origin }) => origin)
  const survival = { ancestors: ancestors(normalized(kept.logWeights).weights, origins), leastEss }
  const { ranks } = ranking
  return { draws, logWeights: kept.logWeights, runs: n, densities, families, origins, survival, ranks }
}

/**
 * `n` runs go forward in step, and the heavy ones take the place of the light. `runAlone` makes one run by
 * itself, so that a program that never ends is found out in one run rather than in `n` side by side.
 */
export function* filter<A>(
  newRun: () => ParticleRun,
  settings: Settings,
  rng: Rng,
  runAlone: () => void
): Task<Filtered<A>> {
  const { n, budget } = settings
  const logWeights = new Float64Array(n)
  let particles = Array.from({ length: n }, (_, index) => new Particle(newRun(), index))
  let [leastEss, isKnownToEnd] = [n, false]
  for (let round = 0; ; round++) {
    let running: ParticleRun | undefined
    for (let i = 0; i < n; i++) {
      if (i % PARTICLES_PER_PAUSE === 0) yield round / (round + 100)
      const { run } = particles[i]
      if (!run.running) continue
      logWeights[i] += run.advance()
      if (logWeights[i] === Infinity) throw infiniteWeight('infer')
      if (run.running as boolean) running = run
    }
    if (running === undefined) break
    if (!isKnownToEnd && running.steps * n > LONG_SHARE * budget) {
      runAlone()
      isKnownToEnd = true
    }
    const { weights, logTotals } = balanced(particles, logWeights)
    const ess = kishSize(weights)
    if (logTotals.size === 0) break
    leastEss = Math.min(leastEss, ess)
    if (ess >= RESAMPLE_BELOW * n) continue
    renewFamilies(particles, weights)
    particles = resample(particles, weights, rng.unit())
    const logShare = Math.log(logTotals.size / n)
    for (let i = 0; i < n; i++) logWeights[i] = (logTotals.get(particles[i].densities) as number) + logShare
  }
  const steps = particles.reduce((sum, { run }) => sum + run.steps, 0)
  return { findings: findingsOf<A>(particles, logWeights, leastEss, settings), steps }
}
