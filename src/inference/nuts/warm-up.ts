import type { Rng } from '../../numeric/random.js'
import type { Task } from '../part.js'
import type { Settings } from '../settings.js'
import { History } from './history.js'
import type { Metric } from './metric.js'
import { StepSize } from './step-size.js'
import type { Target } from './target.js'
import { MAX_DEPTH, Trajectory } from './trajectory.js'

/** Until the metric is roughly right, long trajectories are wasted. They double 7 times, and once more for each so many draws. */
const FIRST_DEPTH = 7
const DRAWS_PER_DEPTH = 180
const SCOUT_DRAWS = 42
const SCOUT_MARGIN = 30
const FIRST_FIT = 10
/** The share of warm-up, at its end, that tunes only the step size. */
const FINAL_SHARE = 0.15
/** The metric may count as settled after this share of warm-up and this many draws. A shorter final share follows. */
const SETTLING_SHARE = 0.15
const SETTLING_DRAWS = 150
const SETTLED_FINAL_SHARE = 0.1
/** It has settled if a fit moves no axis's spread by more than this factor. */
const SETTLED_CHANGE = 1.2
/** Gradients this much steeper than a normal posterior's show that its curvature varies. So does a divergence. */
const MOST_STEEPNESS = 1.4
/** The step size is then tuned for this share of the rejections, as the chain may not yet have met the worst. */
const CAUTIOUS_SHARE = 1 / 3
/** A difference spans this share of an axis's scale. */
const DIFFERENCE_SHARE = 1e-4

const areAlike = (a: Metric, b: Metric): boolean =>
  a.scales.every(
    (_, axis) => Math.abs(Math.log(a.spreadOn(axis) / b.spreadOn(axis))) < Math.log(SETTLED_CHANGE)
  )

/** The warm-up from one start. It fits the metric at times that grow, and tunes the step size after each. */
class Tuning {
  readonly trajectory: Trajectory
  step: StepSize
  done: number = 0
  /** The draws that it will make in all. */
  length: number
  /** How far the log density rose between the last two fits. */
  rise: number = Infinity
  /** Whether the posterior's curvature has been seen to vary. */
  curvatureVaries: boolean = false
  /** Of the gradients, at the last fit. It is near 1 once a chain has reached a posterior that is roughly normal. */
  steepness: number = Infinity
  private readonly history: History = new History()
  private nextFit: number = FIRST_FIT
  private lastFit: number
  /** The trajectories that were cut short since the last fit. */
  private saturations: number = 0
  private lastDivergence: number = 0
  private height: number = -Infinity

  constructor(
    private readonly target: Target,
    start: Float64Array,
    private readonly settings: Settings,
    rng: Rng
  ) {
    this.trajectory = new Trajectory(target, start, rng)
    this.step = new StepSize(this.trajectory, 1)
    this.length = settings.warmup
    this.lastFit = Math.floor(settings.warmup * (1 - FINAL_SHARE))
  }

  advance(): void {
    const { trajectory, step } = this
    const done = ++this.done
    const isLate = 2 * done > this.settings.warmup || done > this.lastFit
    const depth = isLate ? MAX_DEPTH : Math.min(FIRST_DEPTH + Math.floor(done / DRAWS_PER_DEPTH), MAX_DEPTH)
    trajectory.advance(step.current, depth)
    if (trajectory.ending === 'saturated') this.saturations++
    // A step that is only being tried may diverge on any posterior.
    if (trajectory.ending === 'diverged' && step.isUsual) this.lastDivergence = done
    this.curvatureVaries ||= this.lastDivergence >= SETTLING_DRAWS
    const rejections = (1 - this.settings.targetAcceptance) * (this.curvatureVaries ? CAUTIOUS_SHARE : 1)
    step.learn(trajectory.acceptance, 1 - rejections)
    if (done > this.lastFit) return
    this.history.add(trajectory.current)
    if (done === this.nextFit) this.fit()
  }

  /** Suits the target's differences to this metric. */
  setSpacings(): void {
    this.target.spacings.set(this.trajectory.metric.scales.map((scale) => DIFFERENCE_SHARE * scale))
  }

  private fit(): void {
    const { trajectory, done } = this
    const { warmup } = this.settings
    const { metric: previous, current } = trajectory
    trajectory.metric = this.history.metric(previous)
    this.setSpacings()
    this.step = new StepSize(trajectory, this.step.settled)
    this.rise = current.logDensity - this.height
    this.height = current.logDensity
    this.nextFit = 2.5 * done > this.lastFit ? this.lastFit : Math.ceil(1.6 * done)
    this.steepness = this.history.steepness(trajectory.metric)
    // Steep gradients may only mean that the chain was still on its way, so each fit judges them afresh.
    const isSteep = done >= SETTLING_DRAWS && this.steepness > MOST_STEEPNESS
    this.curvatureVaries = isSteep || this.lastDivergence >= SETTLING_DRAWS
    const mayEnd = done >= Math.max(SETTLING_DRAWS, SETTLING_SHARE * warmup) && done < this.lastFit
    const isFree = this.saturations < done / 20 && this.lastDivergence < done / 2
    this.saturations = 0
    if (mayEnd && isFree && !this.curvatureVaries && areAlike(previous, trajectory.metric)) {
      this.lastFit = done
      this.length = done + Math.ceil(SETTLED_FINAL_SHARE * warmup)
    }
  }
}

/**
 * Runs a little way from each start, and keeps the first unless a later one does far better, or does better
 * and has arrived sooner. That escapes a negligible local mode, yet leaves chains free to disagree about
 * modes that matter.
 */
function* scout(target: Target, settings: Settings, rng: Rng): Task<Tuning> {
  const spacings = target.spacings.slice()
  const margin = SCOUT_MARGIN + spacings.length
  const heightOf = ({ trajectory }: Tuning): number => trajectory.current.logDensity
  let chosen: Tuning | undefined
  for (const start of target.starts) {
    target.spacings.set(spacings)
    const tuning = new Tuning(target, start, settings, rng)
    const leads = (): boolean => {
      if (chosen === undefined) return true
      const hasOnlyThisArrived = tuning.steepness < MOST_STEEPNESS && chosen.steepness > MOST_STEEPNESS
      return heightOf(tuning) > heightOf(chosen) + (hasOnlyThisArrived ? 0 : margin)
    }
    const climbs = (): boolean => tuning.rise > Math.sqrt(margin)
    while (tuning.done < Math.min(SCOUT_DRAWS, settings.warmup >> 2) && (leads() || climbs())) {
      tuning.advance()
      yield 0
    }
    if (leads()) chosen = tuning
  }
  return chosen as Tuning
}

export interface Tuned {
  readonly trajectory: Trajectory
  readonly stepSize: number
  /** Whether no one step size suits the whole posterior. */
  readonly curvatureVaries: boolean
}

/** Warm-up ends early once the metric has settled, unless the posterior's curvature varies. */
export function* warmUp(target: Target, settings: Settings, rng: Rng): Task<Tuned> {
  const tuning = yield* scout(target, settings, rng)
  tuning.setSpacings()
  while (tuning.done < tuning.length) {
    tuning.advance()
    yield tuning.done / (settings.warmup + settings.n)
  }
  return {
    trajectory: tuning.trajectory,
    stepSize: tuning.step.settled,
    curvatureVaries: tuning.curvatureVaries
  }
}
