import { GiryError } from '../../errors/giry-error.js'
import type { Custodian } from '../../machine/custodian.js'
import type { Journal } from '../../machine/journal.js'
import type { Node } from '../../measure/node.js'
import type { Rng } from '../../numeric/random.js'
import type { Settings } from '../settings.js'
import { type ParticleRun, StoppingMachine } from './run.js'

/** The random numbers and stops that the particles of one filter may hold in all. */
const MAX_RECORDED = 50_000_000
/** What a stop weighs, in random numbers. */
const STOP_SIZE = 10

/** Gives some recorded random numbers again, and then new ones, which it adds to the record. */
class RecordedRng implements Rng {
  position: number = 0

  constructor(
    readonly numbers: number[],
    private readonly source: Rng
  ) {}

  unit(): number {
    return (this.numbers[this.position++] ??= this.source.unit())
  }

  int32(): number {
    return (this.numbers[this.position++] ??= this.source.int32())
  }
}

/** How far a run had come at a stop, or at its end. */
interface Stop {
  /** How many random numbers it had used. */
  readonly position: number
  readonly logWeight: number
  readonly densities: number
  readonly observations: number
  readonly steps: number
}

/** A whole run. Its last stop is its end. */
interface Course {
  readonly numbers: ReadonlyArray<number>
  readonly stops: ReadonlyArray<Stop>
  readonly outcome: unknown
  readonly journal?: Journal
}

const START: Stop = { position: 0, logWeight: 0, densities: 0, observations: 0, steps: 0 }

/** Makes whole runs, and notes their stops. */
class Replayer extends StoppingMachine {
  private stops: Stop[] = []
  private recorded: RecordedRng = new RecordedRng([], this.rng)

  constructor(
    private readonly node: Node,
    private readonly source: Rng,
    private readonly settings: Settings
  ) {
    super(source, settings)
  }

  /** A run that begins with these random numbers. */
  course(numbers: number[]): Course {
    this.rng = this.recorded = new RecordedRng(numbers, this.source)
    if (!this.run(this.node)) this.logWeight = -Infinity
    this.stop()
    const { stops } = this
    if ((numbers.length + STOP_SIZE * stops.length) * this.settings.n > MAX_RECORDED)
      throw new GiryError(
        'budget-exceeded',
        "infer: the program changes values that particles would share, so 'smc' must record each whole run, " +
          'and these are too long for that. Lower n, or make each new state a new object.'
      )
    return { numbers, stops, outcome: this.value, journal: this.journal }
  }

  protected override reset(): void {
    super.reset()
    this.stops = [START]
    this.recorded.position = 0
  }

  protected stop(): void {
    const { logWeight, densities, observations, steps } = this
    this.stops.push({
      position: this.recorded.position,
      logWeight,
      densities,
      observations,
      steps
    })
  }
}

/**
 * A run that is made whole, and shown to the filter one stop at a time. A fork runs the program from its start,
 * with the random numbers used so far. So no two runs share anything, whatever the program changes.
 */
class ReplayedRun implements ParticleRun {
  /** `course` is that of the parent until `isOwn`. `place` is the stop that the run waits at. */
  constructor(
    private readonly replayer: Replayer,
    private course: Course,
    private place: number,
    private isOwn: boolean,
    public running: boolean
  ) {}

  get value(): unknown {
    return this.course.outcome
  }

  get journal(): Journal | undefined {
    return this.course.journal
  }

  get densities(): number {
    return this.course.stops[this.place].densities
  }

  get observations(): number {
    return this.course.stops[this.place].observations
  }

  get steps(): number {
    return this.course.stops[this.place].steps
  }

  advance(): number {
    const from = this.course.stops[this.place]
    if (!this.isOwn) this.course = this.replayer.course(this.course.numbers.slice(0, from.position))
    this.isOwn = true
    const { stops } = this.course
    if (stops.length <= this.place + 1 || stops[this.place].logWeight !== from.logWeight)
      throw new GiryError(
        'unsupported',
        "infer: two runs with the same draws differ, so 'smc' cannot copy a particle. Keep all that the program " +
          "changes inside it, or use method 'importance'."
      )
    this.running = ++this.place < stops.length - 1
    return stops[this.place].logWeight - from.logWeight
  }

  fork(): ParticleRun {
    return new ReplayedRun(this.replayer, this.course, this.place, false, this.running)
  }
}

/** Starts runs that are safe for any program. A fork costs a whole run. */
export const replayedRuns = (
  node: Node,
  settings: Settings,
  rng: Rng,
  custodian: Custodian
): (() => ParticleRun) => {
  const replayer = new Replayer(node, rng, settings)
  replayer.custodian = custodian
  // A first run settles which parts are drawn from their exact laws, which changes the use of random numbers.
  replayer.course([])
  return () => new ReplayedRun(replayer, { numbers: [], stops: [START], outcome: undefined }, 0, false, true)
}
