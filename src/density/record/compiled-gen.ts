// The sweep of a compiled generator, whose paused runs are values that can be copied and compared.
import { type State, Uncopyable } from '../../machine/compiled/state.js'
import { Finished, Stepper, type Waiting } from '../../machine/compiled/stepper.js'
import { Surroundings } from '../../machine/compiled/surroundings.js'
import type { Mark } from '../../measure/compiled.js'
import type { Unknown } from '../../measure/unknown.js'
import { hideHistory } from './hidden.js'
import type { States } from './states.js'
import type { Outcome, Path, Run } from './trail.js'

/** What a generator needs of the sweep that it is part of. */
export interface SweepHost {
  readonly states: States
  readonly surroundings: Surroundings
  /** Present if a value that runs differ in may be hidden. */
  readonly hidden: Unknown | undefined
  hasHidden: boolean
  spend(steps: number): void
  checked<A>(outcomes: A[]): A[]
}

interface Paused {
  readonly state: State
  readonly path: Path
}

/** The characters of a state's key that take as long as a step. */
const KEY_PER_STEP = 16

export class CompiledGen {
  private readonly stepper: Stepper
  private readonly results: Outcome[] = []
  private paused: Paused[] = []
  private hasBranched: boolean = false

  constructor(
    private readonly host: SweepHost,
    body: Mark
  ) {
    const surroundings = new Surroundings(host.surroundings)
    surroundings.meet(body.code)
    surroundings.add(body.captured)
    const settings = { operation: 'infer' }
    this.stepper = new Stepper(
      { settings, spend: (steps) => host.spend(steps) },
      body,
      surroundings,
      () => false
    )
  }

  /** The runs that have observed least go first, so that runs which took different numbers of steps still meet. */
  *run(start: Path): Run {
    const { surroundings } = this.stepper
    this.paused.push({ state: this.stepper.initial, path: start })
    try {
      // While nothing branches or merges, runs pause less and less often.
      for (let calm = 0; this.paused.length > 0;) {
        const least = this.paused.reduce((fewest, { path }) => Math.min(fewest, path.observed), Infinity)
        const ready = this.paused.filter(({ path }) => path.observed === least)
        const due = this.host.checked(this.merged(this.withHistoryHidden(ready)))
        this.paused = this.paused.filter(({ path }) => path.observed !== least)
        this.host.spend(this.paused.length / 8)
        calm = this.hasBranched || due.length < ready.length ? 0 : calm + 1
        this.hasBranched = false
        const isAlone = due.length === 1 && this.paused.length === 0
        const until = isAlone ? Infinity : least + 2 ** Math.max(calm - 3, 0)
        for (const run of due) yield* this.advance(run, until)
      }
    } finally {
      surroundings.restore()
    }
    if (surroundings.obstacle !== undefined) throw new Uncopyable(surroundings.obstacle)
    return this.results
  }

  /** Goes on until the run branches, or has observed so many values. */
  private *advance({ state, path: start }: Paused, until: number): Run<void> {
    const { stepper } = this
    let path = start
    let stop: Waiting | Finished = stepper.toDraw(state)
    while (!(stop instanceof Finished)) {
      const outcomes: Outcome[] = yield [stop.node, path, true]
      if (
        outcomes.length !== 1 ||
        outcomes[0].path.observed >= until ||
        stepper.surroundings.reachesUncompiled
      ) {
        this.hasBranched ||= outcomes.length > 1
        for (const outcome of outcomes) this.pause(stepper.proceed(stop, outcome.value), outcome.path)
        return
      }
      path = outcomes[0].path
      stop = stepper.goOn(stop, outcomes[0].value)
    }
    this.pause(stop, path)
  }

  private pause(state: State | Finished, path: Path): void {
    if (state instanceof Finished) this.results.push({ value: state.result, path })
    else {
      this.host.spend(String(state.key).length / KEY_PER_STEP)
      this.paused.push({ state, path })
    }
  }

  private merged(runs: Paused[]): Paused[] {
    if (runs.length < 2) return runs
    const states = new Map<unknown, State>()
    const outcomes = runs.map(({ state, path }) => {
      const value = [state.key, ...state.opaque]
      states.set(value, state)
      return { value, path }
    })
    return this.host.states
      .merge(outcomes, 1)
      .map(({ value, path }) => ({ state: states.get(value) as State, path }))
  }

  /** Runs at one place hold their lists in one order, so that the lists can be set side by side. */
  private withHistoryHidden(runs: Paused[]): Paused[] {
    const { hidden, states } = this.host
    if (hidden === undefined || runs.length < 3) return runs
    const alike = new Map<string, unknown[][]>()
    for (const { state } of runs)
      state.owned.forEach((list, i) => {
        if (!Array.isArray(list)) return
        const key = `${state.stack?.saved[0]} ${i} ${list.length}`
        if (alike.get(key)?.push(list) === undefined) alike.set(key, [list])
      })
    const changes = [...alike.values()].filter((lists) =>
      hideHistory(lists, hidden, (a, b) => states.equal(a, b, 0))
    )
    this.host.hasHidden ||= changes.length > 0
    return changes.length === 0
      ? runs
      : runs.map(({ state, path }) => ({ state: this.stepper.read(state.stack), path }))
  }
}
