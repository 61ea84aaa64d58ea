import { GiryError } from '../../errors/giry-error.js'
import { Weight } from '../../numeric/weight.js'
import { type Answers, Call, type Fork, type Option } from './call.js'
import type { Ledger } from './ledger.js'
import type { Pass } from './pass.js'
import { type Path, START } from './path.js'
import { Pending, type Sink } from './sink.js'
import { Tasks } from './tasks.js'
import { type Cell, type State, stateIn, type World } from './world.js'

/** What an inner evaluation is for. */
export interface Purpose {
  /** For messages, as in "inside normalize". */
  readonly name: string
  /** Seals the evaluation off from the undecided values around it. It gives the error for reaching for one. */
  readonly onBreach?: () => Error
  /** The error for needing one of its values as a plain number, where a general one will not do. */
  readonly onPlainNumber?: () => Error
}

/** Smaller tables take no more memory than the tasks that wait on them. */
const LARGE_TABLE = 200

const PRUNED =
  'A recursion or a replayed loop goes on without end, or for very long, so its rare paths are left out.'
const PRUNED_UNCOMPILED = `${PRUNED} In a file that starts with 'use giry', or written with loop, it is exact if it has finitely many states.`
const PRUNED_WITHOUT_LOOP = `${PRUNED} Written with loop, it is exact if it has finitely many states.`

/**
 * One evaluation: its tasks, and the user's function that is running.
 *
 * An inner evaluation, such as that of a vector's element, has a level of its own, and a question branches the
 * level that drew the value. So the inner draws stay independent given the outer answer.
 */
export class Level {
  readonly tasks: Tasks
  /** The level in whose running call this one runs. The whole program has none. */
  readonly parent: Level | undefined
  /** How many levels are around it. */
  readonly height: number
  /** Whether a level around it holds something undecided that it may ask about. */
  readonly hasOuterCells: boolean
  /** Changes whenever a call starts or ends. */
  turn: number = 0
  /** Whether a call is running. */
  isCalling: boolean = false
  private readonly isSealed: boolean
  private heldEntries: number = 0
  // Most calls ask nothing, so a `Call` is made of the path and the ledger only once one is needed.
  private callPath: Path = START
  private callLedger: Ledger | undefined = undefined
  private current: Call | undefined = undefined

  constructor(
    readonly pass: Pass,
    readonly purpose: Purpose
  ) {
    const { waitingTasks, nestedLevels } = pass.settings.limits
    const parent = pass.top
    this.parent = parent
    this.height = parent ? parent.height + 1 : 0
    this.isSealed = purpose.onBreach !== undefined || parent?.isSealed === true
    this.hasOuterCells =
      purpose.onBreach === undefined &&
      parent !== undefined &&
      (parent.hasOuterCells || parent.world !== undefined)
    this.tasks = new Tasks(waitingTasks, () => pass.tooCostly(`nests over ${waitingTasks} steps deep`))
    if (this.height > nestedLevels)
      throw pass.tooCostly(`nests vectors, loops or observations over ${nestedLevels} deep`)
  }

  /** The level that holds a cell, and the cell's state there. */
  static find(pass: Pass, cell: Cell): readonly [Level, State] {
    for (let level = pass.top; level; level = level.parent) {
      const state = stateIn(level.world, cell)
      if (state) return [level, state]
      if (level.purpose.onBreach) throw level.purpose.onBreach()
    }
    throw new GiryError(
      'unsupported',
      'A Vec or a Real was used outside the program that drew it. Ask the question inside the program, with map.'
    )
  }

  /** The call that is running, or that ran last. */
  get running(): Call {
    return (this.current ??= new Call(this.callPath, this.callLedger as Ledger, undefined))
  }

  /** What the running call's path knows. */
  get world(): World {
    return (this.current ?? this.callPath).world
  }

  /** The answers that the running call has had. */
  get answers(): Answers {
    return this.current?.answers
  }

  /** Runs `start`, and then every task that follows from it. */
  complete(start: () => void): void {
    this.pass.top = this
    try {
      this.tasks.drain(start)
    } finally {
      this.pass.top = this.parent
    }
  }

  /** Counts a table as held until the work that is started from now on has finished. A path may hold many. */
  hold(entries: number): void {
    if (entries < LARGE_TABLE) return
    const { budget, limits } = this.pass.settings
    this.heldEntries += entries
    if (this.heldEntries > budget * limits.heldEntriesPerUnit)
      throw this.pass.tooManyOutcomes(this.heldEntries, 'the tables of the draws on one path')
    this.tasks.later(() => (this.heldEntries -= entries))
  }

  /** Gives an outcome to a sink, without deepening the call stack for ever. */
  emit(sink: Sink, value: unknown, path: Path): void {
    if (this.tasks.isTooDeep()) this.tasks.later(() => sink.take(value, path))
    else sink.take(value, path)
  }

  /** Calls `f` once for each way of answering the questions it asks, and gives each result to `sink`. */
  call(f: (input: unknown) => unknown, input: unknown, path: Path, sink: Sink, replayed?: Answers): void {
    const { pass } = this
    pass.spend(2)
    this.begin(path, sink.ledger, replayed)
    let result: unknown
    this.isCalling = true
    try {
      result = typeof input === 'object' && input !== null ? this.apply(f, input) : f(input)
    } catch (error) {
      if (!pass.isInterrupted) throw error
    }
    this.turn++
    this.isCalling = false
    // The function may have caught the interruption, so the pass is asked whatever it did.
    const isDeadEnd = pass.isInterrupted && pass.recoverFromDeadEnd(this.running)
    const call = this.current
    if (call?.forks) this.callLater(f, input, path, sink, call.forks)
    if (!isDeadEnd) sink.take(result, call ? call.path : path)
  }

  /** Repeats an earlier call from within the running one, with the answers that it had then. */
  repeat(f: (input: unknown) => unknown, input: unknown, path: Path, answers: Answers): void {
    const { callPath, current } = this
    this.begin(path, this.callLedger as Ledger, answers)
    f(this.handOut(input))
    this.callPath = callPath
    this.current = current
  }

  private begin(path: Path, ledger: Ledger, replayed: Answers): void {
    this.turn++
    this.callPath = path
    this.callLedger = ledger
    this.current = replayed && new Call(path, ledger, replayed)
  }

  private apply(f: (input: unknown) => unknown, input: object): unknown {
    const given = this.handOut(input)
    const result = f(given)
    this.pass.guard.noteReturned?.(given)
    return result
  }

  private callLater(
    f: (input: unknown) => unknown,
    input: unknown,
    path: Path,
    sink: Sink,
    forks: ReadonlyArray<Fork>
  ): void {
    const { tasks } = this
    tasks.later(() =>
      tasks.forEach(forks.length, (i) =>
        this.call(f, input, { ...path, weight: forks[i].weight }, sink, forks[i].answers)
      )
    )
  }

  /** What a function of the running call is given in place of `input`. */
  handOut(input: unknown): unknown {
    if (typeof input !== 'object' || input === null) return input
    return input instanceof Pending ? input.decide() : this.pass.guard.handOut(input)
  }

  /** Gives `take` an outcome as plain data, deciding it first if it is pending. */
  settle(value: unknown, path: Path, ledger: Ledger, take: Sink['take']): void {
    if (value instanceof Pending) this.call((plain) => plain, value, path, { ledger, take })
    else take(value, path)
  }

  /** Answers a question of the running call. `options` is not worked out again in a replay. */
  decide<T>(options: () => ReadonlyArray<Option<T>>): T {
    const { running, pass } = this
    pass.spend(1)
    const answer = running.ask(options, (weight) => this.prunes(running.branchings, weight, running.ledger))
    if (answer) return answer.result
    throw pass.interrupt({ call: running })
  }

  /** Notes that the running call's path rests on a law with this error. `unit` is the scale of a density. */
  relyOn(error: number, unit: number = 1): void {
    if (error > 0) this.running.ledger.relyOn(error, this.running.weight.div(Weight.float(unit)))
  }

  /** Whether a path that has recursed through `depth` random choices is left out, and booked as unexplored. */
  prunes(depth: number, weight: Weight, ledger: Ledger): boolean {
    const { logFloor, maxDepth } = this.pass.settings
    // A sealed evaluation is of no use unless it is whole.
    if (logFloor === undefined || this.isSealed) {
      if (depth > maxDepth) throw this.pass.need({ kind: 'pruning' })
      return false
    }
    const log = depth < 2 ? Infinity : ledger.logWeightBefore + weight.log()
    if (log >= logFloor) return false
    const { constructs, compiled } = this.pass.report
    ledger.leaveOut(
      weight,
      compiled.wouldGain ? PRUNED_UNCOMPILED : constructs.has('loop') ? PRUNED : PRUNED_WITHOUT_LOOP
    )
    ledger.heaviestPruned = Math.max(ledger.heaviestPruned, log)
    return true
  }
}
