import { infiniteWeight } from '../../machine/likelihood.js'
import type { Rng } from '../../numeric/random.js'
import { logAdd } from '../../numeric/special/logs.js'
import { familySums, kishSize, normalized } from '../estimate.js'
import { keptOf } from '../keeping.js'
import type { Findings, Task } from '../part.js'
import { Particles } from '../particles.js'
import { Ranking } from '../ranking.js'
import type { Settings } from '../settings.js'
import type { ParticleRun } from './run.js'

/** Particles are resampled when their effective size falls below this share of their number. */
const RESAMPLE_BELOW = 0.5
/** The share of the places that resampling gives out regardless of weight. */
const EVEN_SHARE = 0.05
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

/**
 * Systematic resampling, which also sets the log weights. A particle's first offspring is the particle itself.
 * A few places go by even odds, so that light particles are still there should later evidence favour them.
 */
const resample = (
  particles: ReadonlyArray<Particle>,
  weights: Float64Array,
  logWeights: Float64Array,
  u: number
): Particle[] => {
  const count = particles.length
  const before = logWeights.slice()
  let [alive, last] = [0, 0]
  for (let i = 0; i < count; i++)
    if (before[i] > -Infinity) {
      alive++
      last = i
    }
  const evenShare = EVEN_SHARE / alive
  const offspring: Particle[] = []
  let reach = 0
  for (let i = 0; i <= last; i++) {
    if (before[i] === -Infinity) continue
    const expected = ((1 - EVEN_SHARE) * weights[i] + evenShare) * count
    reach += expected
    const end = i === last ? count : Math.min(Math.ceil(reach - u), count)
    if (offspring.length >= end) continue
    const logWeight = before[i] - Math.log(expected)
    logWeights[offspring.push(particles[i]) - 1] = logWeight
    while (offspring.length < end) logWeights[offspring.push(particles[i].fork()) - 1] = logWeight
  }
  return offspring
}

/**
 * The weights to resample by; nothing if all are 0. Masses and densities cannot be compared, nor ranked before
 * the end, so each count of densities gets an equal share.
 */
const balanced = (particles: ReadonlyArray<Particle>, logWeights: Float64Array): Float64Array | undefined => {
  if (logWeights.every((log) => log === -Infinity)) return undefined
  const { densities: common } = particles[0].run
  if (particles.every(({ run }) => run.densities === common)) return normalized(logWeights).weights
  const logTotals = new Map<number, number>()
  particles.forEach(({ densities }, i) => {
    if (logWeights[i] > -Infinity)
      logTotals.set(densities, logAdd(logTotals.get(densities) ?? -Infinity, logWeights[i]))
  })
  return logWeights.map(
    (log, i) => Math.exp(log - (logTotals.get(particles[i].densities) ?? 0)) / logTotals.size
  )
}

const renewFamilies = (particles: ReadonlyArray<Particle>, weights: Float64Array): void => {
  const families = new Float64Array(particles.length)
  for (let i = 0; i < particles.length; i++) families[particles[i].older] += weights[i]
  if (kishSize(families) >= LEAST_FAMILIES) return
  particles.forEach((particle, index) => {
    particle.older = particle.newer
    particle.newer = index
  })
}

/** Takes some of the particles to their next stops. Returns the last of their runs that has further to go. */
const advance = (
  particles: ReadonlyArray<Particle>,
  logWeights: Float64Array,
  from: number,
  to: number
): ParticleRun | undefined => {
  let running: ParticleRun | undefined
  for (let i = from; i < to; i++) {
    const { run } = particles[i]
    if (!run.running) continue
    logWeights[i] += run.advance()
    if (logWeights[i] === Infinity) throw infiniteWeight('infer')
    if (run.running as boolean) running = run
  }
  return running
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
  settings: Settings
): Findings<A> => {
  const { n, chains } = settings
  const [kept, ranking] = [new Particles<A>('infer', n * chains), new Ranking()]
  particles.forEach(({ run, older }, i) => {
    if (logWeights[i] === -Infinity) return
    kept.add(keptOf(settings, run) as A, logWeights[i], run.densities, older)
    ranking.add(run.densities, run.observations)
  })
  const { draws, families, densities } = kept
  if (draws.length === 0) return { draws, logWeights: [], runs: n, densities }
  const origins = particles
    .filter((particle, i) => logWeights[i] > -Infinity && particle.densities === densities)
    .map(({ origin }) => origin)
  const survival = { ancestors: kishSize(familySums(normalized(kept.logWeights).weights, origins)), leastEss }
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
    for (let from = 0; from < n; from += PARTICLES_PER_PAUSE) {
      yield round / (round + 100)
      running = advance(particles, logWeights, from, Math.min(from + PARTICLES_PER_PAUSE, n)) ?? running
    }
    if (running === undefined) break
    if (!isKnownToEnd && running.steps * n > LONG_SHARE * budget) {
      runAlone()
      isKnownToEnd = true
    }
    const weights = balanced(particles, logWeights)
    if (weights === undefined) break
    const ess = kishSize(weights)
    leastEss = Math.min(leastEss, ess)
    if (ess >= RESAMPLE_BELOW * n) continue
    renewFamilies(particles, weights)
    particles = resample(particles, weights, logWeights, rng.unit())
  }
  const steps = particles.reduce((sum, { run }) => sum + run.steps, 0)
  return { findings: findingsOf<A>(particles, logWeights, leastEss, settings), steps }
}
