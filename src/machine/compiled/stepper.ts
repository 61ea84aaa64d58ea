// One step of a compiled generator: from a state to its next draw, and from an outcome to the next state.
import { constantKey, keyOfNode } from './constant-keys.js'
import { Copier } from './copier.js'
import { callAsProgram, compiledBody, holdsUnlisted, Run, type Stack, type Stop, valuesIn } from './run.js'
import { type State, StateReader, Uncopyable, workOn } from './state.js'
import { isReference, type Surroundings } from './surroundings.js'
import { type Code, type Mark, whereIs } from '../../measure/compiled.js'
import { Measure } from '../../measure/measure.js'
import type { Node } from '../../measure/node.js'
import { isPlainData, sameOutcome } from '../../measure/outcome.js'
import { TwinMark } from '../../lifting/operators.js'

/** Where code that is not compiled is within reach, so many steps are made twice even if they leave no object. */
const REPEATED_STEPS = 5000

/** A run that has returned. */
export class Finished {
  constructor(readonly result: unknown) {}
}

/** A run in the middle of a step. It is never resumed itself if it `hasObjects`, only its copies are. */
export interface Paused {
  readonly stack: Stack
  readonly hasObjects: boolean
}

/** A run that waits for the outcome of `node`. */
export interface Waiting extends Paused {
  readonly node: Node
}

/** Says whether the table of a sub-program with this key can be worked out apart. */
export type MaySolveApart = (key: string) => boolean

/** Shown each draw that a run waits for, and each result. It throws if it will not have one. */
export type Inspector = (stop: Waiting | Finished) => void

/** The interpreter that steps a generator. */
export interface StepHost {
  readonly settings: { readonly operation: string }
  /** Above 0 once it has made undecided values. A step that uses those must not be run twice. */
  readonly nextBirth?: number
  spend(units: number): void
}

class SteppedRun extends Run {
  constructor(
    body: Mark,
    private readonly host: StepHost,
    private readonly surroundings: Surroundings
  ) {
    super(body, host.settings.operation)
  }

  /** A plain generator that calls itself with constants is a sub-program, whose table can be shared. */
  protected override start(mark: Mark, args: ReadonlyArray<unknown>): void {
    const isRecursive = this.operators === undefined && this.stack?.code === mark.code
    if (isRecursive && args.every((arg) => constantKey(arg, this.surroundings) !== undefined))
      this.waiting = callAsProgram(mark, args)
    else super.start(mark, args)
  }

  protected starting(code: Code): void {
    this.host.spend(2)
    this.surroundings.meet(code)
  }
}

export class Stepper<Host extends StepHost = StepHost> {
  /** For messages. */
  readonly name: string
  readonly initial: State
  private readonly run: SteppedRun
  private readonly reader: StateReader
  /** The last run that was found fit to copy. Its outcomes come in a row. */
  private checked: Paused | undefined = undefined
  private repeats: number = 0

  constructor(
    readonly host: Host,
    readonly body: Mark,
    readonly surroundings: Surroundings,
    private readonly maySolveApart: MaySolveApart,
    private readonly inspect?: Inspector,
    /** Whether equal objects of the surroundings must be told apart. */
    readonly keepsIdentities: boolean = false
  ) {
    this.name = `the generator at ${whereIs(body.code, body.code.line)}`
    this.run = new SteppedRun(body, host, surroundings)
    this.run.enter(body)
    const { stack } = this.run
    this.reader = new StateReader(surroundings, stack?.machine)
    this.initial = { stack, key: 'start', owned: [], opaque: [] }
  }

  read(stack: Stack): State {
    return this.reader.read(stack)
  }

  /** Runs a copy of a state up to its next draw. `opaque` is what now stands for the state's opaque values. */
  toDraw(state: State, opaque: ReadonlyArray<unknown> = state.opaque): Waiting | Finished {
    const stop = this.runToDraw(state, opaque)
    this.inspect?.(stop)
    if (stop instanceof Finished) return stop
    if (!this.surroundings.reachesUncompiled) return stop
    if (this.mayRepeat) return this.findSharedIn(stop, state, opaque)
    if (stop.hasObjects) this.checkOwnership(this.reader.read(stop.stack))
    return stop
  }

  /** Makes the same run again, to find the objects in it that belong to code that is not compiled. */
  private findSharedIn(stop: Waiting, state: State, opaque: ReadonlyArray<unknown>): Waiting {
    const held = (waiting: Waiting): unknown[] => [...valuesIn(waiting.stack), new Measure(waiting.node)]
    if (!stop.hasObjects && stop.node.kind === 'primitive' && stop.node.distribution.kind !== 'finite')
      return stop
    const again = this.runToDraw(state, opaque)
    if (!(again instanceof Finished))
      this.surroundings.addShared(held(stop), held(again), [...opaque, ...valuesIn(state.stack)])
    return { ...stop, hasObjects: holdsUnlisted(stop.stack, this.surroundings) }
  }

  /** Runs on from one outcome of a draw, to where runs may merge, or else to a loop's next turn if it `pausesAtTurns`. */
  proceed(waiting: Paused, outcome: unknown, pausesAtTurns: boolean = false): State | Finished {
    const { run, surroundings } = this
    if (waiting.hasObjects && waiting !== this.checked)
      this.reader.checkCopyable(this.reader.read((this.checked = waiting).stack))
    run.pausesAtTurns = pausesAtTurns
    const next = this.resume(waiting, outcome)
    if (surroundings.reachesUncompiled && this.mayRepeat) this.repeat(waiting, outcome, next)
    if (next instanceof Finished) this.inspect?.(next)
    if (next instanceof Finished) return next
    const state = this.reader.read(next)
    // This comes before any merging, since what cannot be copied is not in the key either.
    if (state.owned.length > 0) this.reader.checkCopyable(state)
    this.host.spend(workOn(state))
    if (surroundings.reachesUncompiled && !this.mayRepeat) this.checkOwnership(state)
    return state
  }

  private get mayRepeat(): boolean {
    return !(this.body instanceof TwinMark) && !this.host.nextBirth
  }

  /** Makes a step again, to find the objects in it that belong to code that is not compiled, and any state there. */
  private repeat(waiting: Paused, outcome: unknown, first: Stack | Finished): void {
    const { surroundings, reader } = this
    const hasObjects = !(first instanceof Finished) && holdsUnlisted(first, surroundings)
    if (!hasObjects && ++this.repeats > REPEATED_STEPS) return
    const second = this.resume(waiting, outcome)
    if (hasObjects && !(second instanceof Finished))
      surroundings.addShared(valuesIn(first), valuesIn(second), [outcome, ...valuesIn(waiting.stack)])
    const isSame =
      first instanceof Finished || second instanceof Finished
        ? first instanceof Finished &&
          second instanceof Finished &&
          (!isPlainData(first.result) || sameOutcome(first.result, second.result))
        : reader.read(first).key === reader.read(second).key
    if (!isSame)
      throw new Uncopyable(surroundings.forbid('code that is not compiled keeps state between calls.'))
  }

  /** Without a repeat, an object that such code has seen may be its own. */
  private checkOwnership({ owned }: State): void {
    const { body } = this
    if (owned.some((value) => !(body instanceof TwinMark) || body.operators.isShared(value)))
      throw new Uncopyable(
        'it holds an undecided value, and an object that code which is not compiled may have made.'
      )
  }

  /** Runs on to the next draw with no copy, which uses `waiting` up. No code that is not compiled may be within reach. */
  goOn(waiting: Waiting, outcome: unknown): Waiting | Finished {
    this.run.stack = waiting.stack
    this.run.value = outcome
    return this.toNextDraw()
  }

  /** A later step could undo a change to the surroundings, once another has seen it. */
  private advance(): Stop {
    const { surroundings } = this
    const stop = this.run.advance()
    if (surroundings.affordsCheck() && surroundings.restore()) throw new Uncopyable(surroundings.obstacle)
    return stop
  }

  private resume({ stack, hasObjects }: Paused, outcome: unknown): Stack | Finished {
    const { run } = this
    if (hasObjects || isReference(outcome)) {
      const copier = new Copier(this.surroundings)
      run.stack = hasObjects ? copier.stack(stack) : stack
      run.value = copier.value(outcome)
    } else {
      run.stack = stack
      run.value = outcome
    }
    run.merges = true
    // Only an iterator draws with no pause before it, and a state that holds one cannot be read.
    return this.advance() === 'done' ? new Finished(run.value) : run.stack
  }

  private runToDraw(state: State, opaque: ReadonlyArray<unknown>): Waiting | Finished {
    const { run, surroundings } = this
    run.stack = state.stack
    if (state.owned.length > 0 || opaque !== state.opaque) {
      const copier = new Copier(surroundings)
      state.opaque.forEach((value, i) => copier.replace(value, opaque[i]))
      run.stack = copier.stack(state.stack)
    }
    return this.toNextDraw()
  }

  private toNextDraw(): Waiting | Finished {
    const { run, surroundings } = this
    run.merges = run.pausesAtTurns = false
    while (this.advance() === 'draw') {
      const node = run.waiting as Node
      const inner = compiledBody(node)
      if (!inner || !run.canEnter(inner) || this.isSolvedApart(node))
        return { node, stack: run.stack, hasObjects: holdsUnlisted(run.stack, surroundings) }
      run.enter(inner)
    }
    return new Finished(run.value)
  }

  /**
   * An inner `gen` joins the stack if it may change the run's objects. So does one that the run ends with, which
   * turns a recursion into a loop.
   */
  private isSolvedApart(node: Node): boolean {
    const key = this.run.isLastDraw ? undefined : keyOfNode(node, this.surroundings)
    return key !== undefined && this.maySolveApart(key)
  }
}
