import type { Model } from '../../density/model.js'
import { UNEVEN_OBSERVATIONS } from '../../laws/likelihood.js'
import type { Rng } from '../../numeric/random.js'
import type { ChainReport, Findings, Task } from '../part.js'
import { Particles } from '../particles.js'
import type { Settings } from '../settings.js'
import { Tolerance } from '../tolerance.js'
import { Window } from './metric.js'
import { Target } from './target.js'
import { MAX_DEPTH, Trajectory } from './trajectory.js'

/** Until the metric is roughly right, long trajectories are wasted. */
const EARLY_DRAWS = 50
const EARLY_DEPTH = 7
const SCOUT_DRAWS = 40
const SCOUT_MARGIN = 30
const FIRST_WINDOW = 10
/** The share of warm-up, at its end, that tunes only the step size. */
const FINAL_SHARE = 0.15
/** A difference spans this share of an axis's scale. */
const DIFFERENCE_SHARE = 1e-4

/** Tunes the step size by dual averaging (Hoffman and Gelman, 2014). */
class StepSize {
  current: number
  private readonly centre: number
  private logAverage: number
  private error: number = 0
  private count: number = 0

  /** It starts from the size, found by halving or doubling `guess`, at which one leap is just acceptable. */
  constructor(
    trajectory: Trajectory,
    guess: number,
    private readonly goal: number
  ) {
    const isSafe = (step: number): boolean => trajectory.tryStep(step) > Math.log(0.8)
    const grows = isSafe(guess)
    this.current = guess
    for (let i = 0; i < 60; i++) if (isSafe((this.current *= grows ? 2 : 0.5)) !== grows) break
    this.logAverage = Math.log(grows ? this.current / 2 : this.current)
    this.centre = Math.log(2 * this.current)
  }

  get settled(): number {
    return Math.exp(this.logAverage)
  }

  learn(acceptance: number): void {
    const count = ++this.count
    this.error += (this.goal - acceptance - this.error) / (count + 10)
    const log = Math.max(this.centre - (Math.sqrt(count) / 0.1) * this.error, -600)
    this.logAverage += (log - this.logAverage) * count ** -0.75
    this.current = Math.exp(log)
  }
}

/** Learns the metric over windows that grow, and the step size for each. Returns the step size. */
function* warmUp(trajectory: Trajectory, target: Target, settings: Settings): Task<number> {
  const { warmup, n, targetAcceptance } = settings
  const size = trajectory.current.point.length
  const lastEnd = Math.floor(warmup * (1 - FINAL_SHARE))
  let step = new StepSize(trajectory, 1, targetAcceptance)
  let window = new Window(size)
  for (let done = 1, end = FIRST_WINDOW; done <= warmup; done++) {
    trajectory.advance(step.current, done < EARLY_DRAWS ? EARLY_DEPTH : MAX_DEPTH)
    step.learn(trajectory.acceptance)
    window.add(trajectory.current.point, trajectory.current.gradient)
    if (done === end && done <= lastEnd) {
      trajectory.metric = window.metric(trajectory.metric)
      target.spacings.set(trajectory.metric.scales.map((scale) => DIFFERENCE_SHARE * scale))
      step = new StepSize(trajectory, step.settled, targetAcceptance)
      window = new Window(size)
      end = 2.5 * done > lastEnd ? lastEnd : Math.ceil(1.6 * done)
    }
    yield done / (warmup + n)
  }
  return step.settled
}

/**
 * Runs a little way from each start, and keeps the first unless a later one does far better. That escapes a
 * negligible local mode, yet leaves chains free to disagree about modes that matter.
 */
function* scout(target: Target, settings: Settings, rng: Rng): Task<Trajectory> {
  const brief = { ...settings, warmup: Math.min(SCOUT_DRAWS, settings.warmup >> 2), n: Infinity }
  const scouts: Trajectory[] = []
  const spacings = target.spacings.slice()
  for (const start of target.starts) {
    scouts.push(new Trajectory(target, start, rng))
    yield* warmUp(scouts[scouts.length - 1], target, brief)
    target.spacings.set(spacings)
  }
  const margin = SCOUT_MARGIN + spacings.length
  const chosen = scouts.reduce((a, b) => (b.current.logDensity > a.current.logDensity + margin ? b : a))
  target.spacings.set(chosen.metric.scales.map((scale) => DIFFERENCE_SHARE * scale))
  return chosen
}

/** A program on plain numbers is told how to do better. One that was written for more is warned. */
const remarksOn = ({ obstacle, isUneven }: Target): Pick<ChainReport, 'notes' | 'warnings'> => {
  const slow = `The gradient comes from differences, which is far slower, because ${obstacle?.message ?? ''}.`
  const advice =
    "Start the model's file with 'use giry' and compile it, or draw with symbolic and compute with R."
  const warnings = [obstacle?.isPlain === false && slow, isUneven && UNEVEN_OBSERVATIONS].filter(
    (text) => text !== false
  )
  return {
    ...(obstacle?.isPlain && { notes: [`${slow} ${advice}`] }),
    ...(warnings.length > 0 && { warnings })
  }
}

/** One chain of the No-U-Turn sampler. */
export function* nuts<A>(model: Model, settings: Settings, rng: Rng): Task<Findings<A>> {
  const { n, warmup, chains } = settings
  const target = new Target(model, rng)
  const moves = target.starts[0].length > 0
  const trajectory = moves
    ? yield* scout(target, settings, rng)
    : new Trajectory(target, target.starts[0], rng)
  const stepSize = moves ? yield* warmUp(trajectory, target, settings) : 1
  const kept = new Particles<A>('infer', n * chains)
  let [acceptance, divergences, saturations] = [0, 0, 0]
  trajectory.tolerance = new Tolerance(n)
  for (let done = 1; done <= n; done++) {
    trajectory.advance(stepSize, MAX_DEPTH)
    const { point, logDensity } = trajectory.current
    acceptance += trajectory.acceptance / n
    if (trajectory.ending === 'diverged') divergences++
    if (trajectory.ending === 'saturated') saturations++
    kept.add(target.outcomeAt(point, rng) as A, logDensity, target.densities)
    yield (warmup + done) / (warmup + n)
  }
  const report = {
    acceptance,
    divergences,
    saturations,
    stepSize,
    gradient: target.gradient,
    ...remarksOn(target)
  }
  return { draws: kept.draws, logWeights: kept.logWeights, densities: target.densities, runs: n, report }
}
