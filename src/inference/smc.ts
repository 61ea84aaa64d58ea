import { Forward } from '../interpreters/sampling/forward.js'
import type { Frame } from '../interpreters/sampling/frames.js'
import { infiniteWeight, logAdd } from '../interpreters/sampling/likelihood.js'
import { condition } from '../measure/evidence.js'
import type { Node, NodeOf } from '../measure/node.js'
import type { Rng } from '../numeric/random.js'
import { familySums, kishSize, normalized } from './estimate.js'
import type { Findings, Task } from './part.js'
import { Particles } from './particles.js'
import type { Settings } from './settings.js'

/** Particles are resampled when their effective size falls below this share of their number. */
const RESAMPLE_BELOW = 0.5
/** Standard errors come from the oldest generation that still has this many effective ancestors. */
const LEAST_FAMILIES = 8
const PARTICLES_PER_PAUSE = 1024

/** A run that is waiting at an observation, or has ended. */
class Particle {
  stack: Frame[] = []
  value: unknown = undefined
  densities: number = 0
  work: number = 0
  running: boolean = true
  /** Its ancestor at the start, and in two later generations that move up as the older dies out. */
  older: number
  newer: number

  constructor(readonly origin: number) {
    this.older = this.newer = origin
  }

  fork(): Particle {
    const copy = new Particle(this.origin)
    copy.stack = this.stack.map((frame) => frame.fork())
    copy.value = this.value
    copy.densities = this.densities
    copy.work = this.work
    copy.running = this.running
    copy.older = this.older
    copy.newer = this.newer
    return copy
  }
}

/** Runs a particle from one observation or condition to the next. */
class Stepper extends Forward {
  private readonly passed: Node = condition(true).node
  private paused: boolean = false

  constructor(rng: Rng, budget: number) {
    super('infer', rng, 'weigh', budget)
    this.forks = true
  }

  /** Returns the log weight gained on the way. */
  advance(particle: Particle, start: Node | undefined): number {
    this.stack = particle.stack
    this.work = particle.work
    this.limit = this.budget
    this.logWeight = this.densities = 0
    this.value = undefined
    const ended = this.proceed(start)
    particle.running = this.paused
    this.paused = false
    particle.densities += this.densities
    particle.work = this.work - (this.limit - this.budget)
    if (ended) particle.value = this.value
    return ended || particle.running ? this.logWeight : -Infinity
  }

  protected override enter(node: Node): Node | undefined {
    if (node === this.passed && this.normalizing === 0) this.halted = this.paused = true
    return super.enter(node)
  }

  protected override weigh(node: NodeOf<'observe' | 'score'>): Node | undefined {
    const next = super.weigh(node)
    if (next === undefined) this.halted = this.paused = true
    return next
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

/** Sequential Monte Carlo: `n` runs go forward in step, and the heavy ones take the place of the light. */
export function* smc<A>(node: Node, { n, chains, budget }: Settings, rng: Rng): Task<Findings<A>> {
  // A program that never ends is found out in one run, rather than in n side by side.
  new Forward('infer', rng, 'weigh', budget).run(node)
  const stepper = new Stepper(rng, budget)
  const logWeights = new Float64Array(n)
  let particles = Array.from({ length: n }, (_, index) => new Particle(index))
  let leastEss = n
  for (let round = 0; ; round++) {
    let running = false
    for (let i = 0; i < n; i++) {
      if (i % PARTICLES_PER_PAUSE === 0) yield round / (round + 100)
      if (!particles[i].running) continue
      logWeights[i] += stepper.advance(particles[i], round === 0 ? node : undefined)
      if (logWeights[i] === Infinity) throw infiniteWeight('infer')
      running ||= particles[i].running
    }
    if (!running) break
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
  const kept = new Particles<A>('infer', n * chains)
  const origins: number[] = []
  particles.forEach(({ value, densities, older }, i) => {
    if (logWeights[i] > -Infinity) kept.add(value as A, logWeights[i], densities, older)
  })
  particles.forEach(({ densities, origin }, i) => {
    if (logWeights[i] > -Infinity && densities === kept.densities) origins.push(origin)
  })
  const { draws, families, densities } = kept
  if (draws.length === 0) return { draws, logWeights: [], runs: n, densities }
  const survival = { ancestors: ancestors(normalized(kept.logWeights).weights, origins), leastEss }
  return { draws, logWeights: kept.logWeights, runs: n, densities, families, survival }
}
