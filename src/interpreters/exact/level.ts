import { GiryError } from '../../errors/giry-error.js'
import type { Node } from '../../measure/node.js'
import { Weight } from '../../numeric/weight.js'
import { plainNumber } from './reals/pin.js'
import type { Run } from './run.js'
import { type Ledger, Pending, type Sink } from './sink.js'
import type { Tally } from './tally.js'
import { type Cell, type State, stateIn, type World } from './world.js'

/** One answer to a question: what the program is told, its probability, and what the path then knows. */
export interface Option<T> {
  readonly result: T
  readonly weight: Weight
  readonly world: World
}

/** The answers given so far in one call, newest first. No `option` marks a question still being worked out. */
export type Log = { readonly option: Option<unknown> | undefined; readonly past: Log } | undefined

/** What an inner evaluation is for. A number is the length of the vector whose element it evaluates. */
export type Role = 'root' | 'sealed' | 'normalize' | 'observe' | 'loop' | number

type Script = ReadonlyArray<Option<unknown> | undefined>

const NO_SCRIPT: Script = []
/** Work moves from the call stack to the task stack after this many nested steps. */
const MAX_NESTING = 100
const MAX_TASKS = 1_100_000
const MAX_LEVELS = 100

const scriptOf = (log: Log): Script => {
  const script: Array<Option<unknown> | undefined> = []
  for (let entry = log; entry; entry = entry.past) script.push(entry.option)
  return script.reverse()
}

/**
 * One evaluation: a stack of tasks, and the user's function that is running.
 *
 * When that function asks something undecided, the level gives the first answer and notes the others. It
 * later replays the function with each, knowing the questions by their position. An inner evaluation, such
 * as that of a vector's element, has a level of its own, and a question branches the level that drew the
 * value. So the inner draws stay independent given the outer answer.
 */
export class Level {
  /** What the running call's path knows. */
  world: World = undefined
  log: Log = undefined
  /** The tables of costly sub-programs that have nothing undecided around them. */
  memo: WeakMap<Node, Tally> | undefined = undefined
  /** For the elements of a fold: the level whose draws may serve as their pivot. */
  pivotLevel: Level | undefined = undefined
  readonly height: number
  /** Whether an enclosing evaluation holds something undecided. */
  readonly hasOuterCells: boolean
  private weight: Weight = Weight.ONE
  private script: Script = NO_SCRIPT
  private cursor: number = 0
  private forks: Array<{ readonly log: Log; readonly weight: Weight }> | undefined = undefined
  private branchings: number = 0
  private ledger: Ledger | undefined = undefined
  private cutOff: GiryError | undefined = undefined
  private nesting: number = 0
  private readonly tasks: Array<() => void> = []
  private readonly isSealed: boolean
  private readonly parent: Level | undefined

  constructor(
    readonly run: Run,
    readonly role: Role
  ) {
    const parent = run.top
    this.parent = parent
    this.isSealed = role === 'sealed' || parent?.isSealed === true
    this.height = parent ? parent.height + 1 : 0
    this.hasOuterCells =
      role !== 'sealed' && parent !== undefined && (parent.hasOuterCells || parent.world !== undefined)
    if (this.height > MAX_LEVELS)
      throw run.overBudget(`nests vectors, loops or observations over ${MAX_LEVELS} deep`)
  }

  /** The level that holds a cell, and the cell's state there. */
  static find(run: Run, cell: Cell): readonly [Level, State] {
    for (let level = run.top; level; level = level.parent) {
      const state = stateIn(level.world, cell)
      if (state) return [level, state]
      if (level.role !== 'sealed') continue
      run.breaches++
      throw run.restart({ kind: 'sealed' })
    }
    throw new GiryError(
      'unsupported',
      'A Vec or a Real was used outside the program that drew it. Ask the question inside the program, with map.'
    )
  }

  /** Runs `start`, and then every task that follows from it. */
  complete(start: () => void): void {
    const { run, tasks } = this
    run.top = this
    try {
      for (let task: (() => void) | undefined = start; task; task = tasks.pop()) {
        this.nesting = 0
        task()
      }
    } finally {
      run.top = this.parent
    }
  }

  /** Runs `task` after everything that is started from now on has finished. */
  later(task: () => void): void {
    if (this.tasks.push(task) > MAX_TASKS) throw this.run.overBudget(`nests over ${MAX_TASKS} steps deep`)
  }

  /** How many tasks are waiting, which is about how deep the program has recursed. */
  get waiting(): number {
    return this.tasks.length
  }

  /** Counts a nested step, and says whether it must wait on the task stack. */
  isTooDeep(): boolean {
    return ++this.nesting > MAX_NESTING
  }

  emit(sink: Sink, value: unknown, weight: Weight, world: World): void {
    if (this.isTooDeep()) this.later(() => sink.take(value, weight, world))
    else sink.take(value, weight, world)
  }

  /** Visits 0, …, count − 1, finishing the work of each before the next starts. */
  forEach(count: number, visit: (index: number) => void): void {
    if (count <= 1) {
      if (count === 1) visit(0)
      return
    }
    const { tasks } = this
    let index = 0
    const task = (): void => {
      const { nesting } = this
      const height = tasks.push(task)
      while (index < count - 1) {
        visit(index++)
        if (tasks.length > height) return
        this.nesting = nesting
      }
      tasks.pop()
      visit(index)
    }
    task()
  }

  /** Calls `f` once for each way of answering the questions it asks, and gives each result to `sink`. */
  call(
    f: (input: unknown) => unknown,
    input: unknown,
    weight: Weight,
    world: World,
    sink: Sink,
    log?: Log
  ): void {
    const { run } = this
    run.spend(2)
    this.begin(world, log)
    this.weight = weight
    this.ledger = sink.ledger
    let result: unknown
    try {
      const given = this.handOut(input)
      result = f(given)
      run.guard.noteReturned?.(given)
    } catch (error) {
      if (!this.cutOff || run.fatal !== this.cutOff) throw run.fatal ?? error
    }
    // A loop may explore less in a replay, and stop short of the answers that this path stands for.
    if (this.cursor < this.script.length) this.world = this.script.at(-1)?.world
    const { forks, cutOff } = this
    if (run.fatal && run.fatal !== cutOff) throw run.fatal
    if (forks) {
      this.forks = undefined
      this.later(() =>
        this.forEach(forks.length, (i) => this.call(f, input, forks[i].weight, world, sink, forks[i].log))
      )
    }
    if (cutOff) run.fatal = this.cutOff = undefined
    else sink.take(result, this.weight, this.world)
  }

  /** Repeats an earlier call from within the running one, with the answers that it had then. */
  repeat(f: (input: unknown) => unknown, input: unknown, world: World, log: Log): void {
    const { world: ownWorld, log: ownLog, script, cursor, branchings } = this
    this.begin(world, log)
    f(this.handOut(input))
    this.world = ownWorld
    this.log = ownLog
    this.script = script
    this.cursor = cursor
    this.branchings = branchings
  }

  /** What a function of the running call is given in place of `input`. */
  handOut(input: unknown): unknown {
    if (typeof input !== 'object' || input === null) return input
    return input instanceof Pending ? plainNumber(input.real) : this.run.guard.handOut(input)
  }

  private begin(world: World, log: Log): void {
    this.world = world
    this.log = undefined
    this.script = log ? scriptOf(log) : NO_SCRIPT
    this.cursor = 0
    this.branchings = 0
  }

  /** Answers a question of the running call. `options` is not worked out again in a replay. */
  decide<T>(options: () => ReadonlyArray<Option<T>>): T {
    const past = this.log
    const known = this.cursor < this.script.length ? this.script[this.cursor++] : undefined
    this.run.spend(1)
    if (known) return this.follow(known, past) as T
    this.log = { option: undefined, past }
    const found = options().filter(({ weight }) => !weight.isZero)
    const { weight, ledger } = this
    let first: Option<T> | undefined
    for (const option of found) {
      const reached = weight.mulConditional(option.weight)
      if (found.length > 1 && ledger && this.prunes(this.branchings, reached, ledger)) continue
      if (first) (this.forks ??= []).push({ log: { option, past }, weight: reached })
      else [first, this.weight] = [option, reached]
    }
    if (!first) throw this.abandon()
    return this.follow(first, past)
  }

  private follow<T>(option: Option<T>, past: Log): T {
    this.log = { option, past }
    if (option.weight !== Weight.ONE) this.branchings++
    this.world = option.world
    return option.result
  }

  /** Notes that the running call's path rests on a law with this error. A density's is per `unit` of length. */
  relyOn(error: number, unit: number = 1): void {
    if (error === 0) return
    const { run } = this
    run.error = Math.max(run.error, error)
    run.exposed = run.exposed.add(
      (this.role === 'root' ? this.weight.withDensities(0) : Weight.ONE).div(Weight.float(unit))
    )
  }

  /** Drops the running call's path, by unwinding the user's function. */
  private abandon(): GiryError {
    const error = new GiryError(
      'unsupported',
      'The interpreter is leaving this path. Do not catch this error.'
    )
    return (this.run.fatal ??= this.cutOff = error)
  }

  /** Whether a path that has recursed through `depth` random choices is left out, and booked as unexplored. */
  prunes(depth: number, weight: Weight, ledger: Ledger): boolean {
    const { run } = this
    const { logFloor, maxDepth } = run.settings
    // A sealed evaluation is of no use unless it is whole.
    if (logFloor === undefined || this.isSealed) {
      if (depth > maxDepth) throw run.restart({ kind: 'deep' })
      return false
    }
    const log = depth < 2 ? Infinity : ledger.reach + weight.log()
    if (log >= logFloor) return false
    ledger.lose(weight)
    run.heaviestPruned = Math.max(run.heaviestPruned, log)
    return true
  }
}
