// Drives compiled generators. Between two steps, all that a run holds is its stack, which is plain data.
import {
  type Code,
  type Driver,
  Mark,
  markOf,
  type Resumable,
  type Saved,
  withMark
} from '../../measure/compiled.js'
import { Measure, nodeOf } from '../../measure/measure.js'
import type { Node, NodeOf } from '../../measure/node.js'
import { LiftedMark, type Lifting } from '../../lifting/lift.js'
import { type Operators, TwinMark } from '../../lifting/operators.js'
import { MAX_GENERATOR_DEPTH, tooDeep } from '../limits.js'
import { isReference, type Surroundings } from './surroundings.js'

/** A paused generator, and those that wait for it. It is never changed, though the objects in it may be. */
export interface Activation {
  readonly code: Code | undefined
  readonly machine: Resumable
  readonly saved: Saved
  readonly caller: Stack
  readonly depth: number
}

export type Stack = Activation | undefined

/** Why a run stopped: it has its result in `value`, it may merge with others, or it is `waiting` for a draw. */
export type Stop = 'done' | 'merge' | 'draw'

type Args = ReadonlyArray<unknown>

/** Runs a generator that is not compiled, or any other iterator. It can be neither compared nor copied. */
const ITERATING: Resumable = {
  places: [],
  loops: false,
  resume: (driver, [place, iterator]) => {
    const next = (iterator as Iterator<unknown, unknown, unknown>).next(
      place === 0 ? undefined : driver.value
    )
    if (next.done === true) driver.finish(next.value)
    else if (driver instanceof Run) driver.waiting = nodeOf(next.value, 'gen')
    return next.done === true ? undefined : [1, iterator]
  }
}

/** The machine of a function, as it runs with or without operators. */
export const machineOf = (
  mark: Mark | undefined,
  hasOperators: boolean = mark instanceof TwinMark
): Resumable | undefined => (hasOperators ? mark?.code.twinMachine : mark?.code.machine)

/** The mark of a generator's body, if that has a machine. */
export const compiledBody = (node: Node): Mark | undefined => {
  const mark = node.kind === 'gen' ? markOf(node.body) : undefined
  return machineOf(mark) && mark?.isReady === true ? mark : undefined
}

/** The mark of a call of a compiled generator, as the body of a `gen`. */
class CallMark extends Mark {
  constructor(
    readonly callee: Mark,
    readonly args: Args
  ) {
    super(callee.code, [...callee.captured, ...args])
  }
}

/** The program that makes one call of a compiled generator. */
export const callAsProgram = (callee: Mark, args: Args): Node => {
  const body = (): unknown => (callee.with(callee.captured) as (...values: Args) => unknown)(...args)
  return { kind: 'gen', body: withMark(body, new CallMark(callee, args)) as NodeOf<'gen'>['body'] }
}

/** The saved values of all the generators on a stack. */
export const valuesIn = (stack: Stack): unknown[] => {
  const values: unknown[] = []
  for (let frame = stack; frame; frame = frame.caller) values.push(...frame.saved)
  return values
}

/** Whether a run holds an object that is not part of its surroundings. */
export const holdsUnlisted = (stack: Stack, surroundings: Surroundings): boolean => {
  for (let frame = stack; frame; frame = frame.caller)
    for (const value of frame.saved)
      if (isReference(value) && surroundings.idOf(value) === undefined) return true
  return false
}

export abstract class Run implements Driver {
  value: unknown = undefined
  merges: boolean = false
  pausesAtTurns: boolean = false
  stack: Stack = undefined
  waiting: Node | undefined = undefined
  /** Whether the generator that made the waiting draw returns its outcome, and so has left the stack. */
  isLastDraw: boolean = false
  private callee: Omit<Activation, 'caller' | 'depth'> | undefined = undefined
  protected readonly operators: Operators | undefined
  protected readonly lifting: Lifting | undefined

  constructor(
    body: Mark,
    private readonly operation: string
  ) {
    this.operators = body instanceof TwinMark ? body.operators : undefined
    this.lifting = body instanceof LiftedMark ? body.lifting : undefined
  }

  /** Whether the body of another `gen` runs in the same way, and so can be part of this run. */
  canEnter(body: Mark): boolean {
    return (body instanceof TwinMark ? body.operators : undefined) === this.operators
  }

  /** Puts the body of a `gen` on the stack. */
  enter(body: Mark): void {
    const [mark, args] = body instanceof CallMark ? [body.callee, body.args] : [body, []]
    this.open(mark, args)
    this.pushCallee()
  }

  /** Goes on, with `value` as the outcome of the last draw. */
  advance(): Stop {
    this.waiting = undefined
    for (let top = this.stack; top; top = this.stack) {
      const { code, machine, caller, depth } = top
      const saved = machine.resume(this, top.saved, this.operators)
      this.stack = saved ? { code, machine, saved, caller, depth } : caller
      if (this.callee) this.pushCallee()
      else if (this.waiting as Node | undefined) {
        if (this.lifting) this.waiting = this.lifting.lift(this.waiting as unknown as Node)
        this.isLastDraw = !saved
        return 'draw'
      } else if (saved) return 'merge'
    }
    return 'done'
  }

  draw(operand: unknown): boolean {
    if (operand instanceof Measure) this.waiting = operand.node
    else {
      const iterable = (this.operators ? this.operators.delegate(operand) : operand) as
        Partial<Iterable<unknown>> | undefined
      const iterator = iterable?.[Symbol.iterator]?.()
      if (!iterator) throw new TypeError(`yield* needs a measure or a generator, but got ${typeof operand}`)
      this.callee = { code: undefined, machine: ITERATING, saved: [0, iterator] }
    }
    return false
  }

  call(callee: unknown, args: unknown[], line: number = 0): boolean {
    const { operators } = this
    if (this.follows(markOf(callee), args)) return false
    return this.draw(
      operators ? operators.call(callee, args, line) : (callee as (...values: Args) => unknown)(...args)
    )
  }

  method(receiver: unknown, key: PropertyKey, args: unknown[], line: number = 0): boolean {
    const { operators } = this
    const callee = ((operators ? operators.plain(receiver, line) : receiver) as Record<PropertyKey, unknown>)[
      key
    ]
    if (this.follows(markOf(callee), args)) return false
    return this.draw(
      operators
        ? operators.apply(callee, receiver, args)
        : Reflect.apply(callee as () => unknown, receiver, args)
    )
  }

  finish(result: unknown): undefined {
    this.value = result
  }

  /** Told of each generator that is started. */
  protected abstract starting(code: Code): void

  /** Starts a call of a compiled generator. */
  protected start(mark: Mark, args: Args): void {
    this.open(mark, args)
  }

  private follows(mark: Mark | undefined, args: Args): boolean {
    if (!mark?.code.isGenerator || !machineOf(mark, this.operators !== undefined) || !mark.isReady)
      return false
    this.start(mark, args)
    return true
  }

  private open(mark: Mark, args: Args): void {
    const machine = machineOf(mark, this.operators !== undefined) as Resumable
    this.operators?.enter(mark)
    this.starting(mark.code)
    this.callee = { code: mark.code, machine, saved: [0, mark.captured, args] }
  }

  private pushCallee(): void {
    const { code, machine, saved } = this.callee as NonNullable<Run['callee']>
    const depth = (this.stack?.depth ?? 0) + 1
    if (depth > MAX_GENERATOR_DEPTH) throw tooDeep(this.operation, MAX_GENERATOR_DEPTH)
    this.stack = { code, machine, saved, caller: this.stack, depth }
    this.callee = undefined
  }
}
