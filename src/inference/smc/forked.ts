import type { Custodian } from '../../machine/custodian.js'
import type { Frame } from '../../machine/frames.js'
import type { Journal } from '../../machine/journal.js'
import type { Node } from '../../measure/node.js'
import type { Rng } from '../../numeric/random.js'
import type { Settings } from '../settings.js'
import { type ParticleRun, StoppingMachine } from './run.js'

/** A run that waits as a stack of frames. Forks share its values, so the program must not change them. */
class ForkedRun implements ParticleRun {
  stack: Frame[] = []
  running: boolean = true
  value: unknown = undefined
  densities: number = 0
  observations: number = 0
  steps: number = 0

  /** `start` is the program, until the run has begun. */
  constructor(
    private readonly machine: ForkingMachine,
    private start: Node | undefined,
    public journal: Journal | undefined
  ) {}

  advance(): number {
    const { start } = this
    this.start = undefined
    return this.machine.advance(this, start)
  }

  fork(): ParticleRun {
    const copy = new ForkedRun(this.machine, this.start, this.journal)
    copy.stack = this.stack.map((frame) => frame.fork())
    copy.running = this.running
    copy.value = this.value
    copy.densities = this.densities
    copy.observations = this.observations
    copy.steps = this.steps
    return copy
  }
}

/** Runs particles from one stop to the next. */
class ForkingMachine extends StoppingMachine {
  private paused: boolean = false

  advance(run: ForkedRun, start: Node | undefined): number {
    this.stack = run.stack
    this.journal = run.journal
    this.work = run.steps
    this.limit = this.budget
    this.logWeight = this.densities = this.observations = 0
    this.value = undefined
    const ended = this.proceed(start)
    this.custodian.endRun(undefined, this.work - run.steps)
    run.journal = this.journal
    run.running = this.paused
    this.paused = false
    run.densities += this.densities
    run.observations += this.observations
    run.steps = this.work - (this.limit - this.budget)
    if (ended) run.value = this.value
    return ended || run.running ? this.logWeight : -Infinity
  }

  protected stop(): void {
    this.halted = this.paused = true
  }
}

/** Starts runs that fork cheaply. They take turns, so `custodian` can only watch for changes, and not undo them. */
export const forkedRuns = (
  node: Node,
  settings: Settings,
  rng: Rng,
  custodian: Custodian
): (() => ParticleRun) => {
  const machine = new ForkingMachine(rng, settings)
  machine.forks = true
  machine.custodian = custodian
  const { journal } = machine
  return () => new ForkedRun(machine, node, journal)
}
