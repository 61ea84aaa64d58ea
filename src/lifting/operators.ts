// What a twin calls in place of each operation that could tell an undecided Real from a number. It does what the
// number would have done, or gives up with `NotFollowed`.
import {
  type AnyFunction,
  close,
  type Code,
  Mark,
  markOf,
  type SourceFile,
  whereIs,
  withMark
} from '../measure/compiled.js'
import { isObject } from '../measure/containers.js'
import { Measure } from '../measure/measure.js'
import { Unknown } from '../measure/unknown.js'
import { Arithmetic } from './arithmetic.js'
import { Boundary, NotFollowed } from './boundary.js'
import { type Builtin, builtins, type Caller } from './builtins.js'

type Fields = Record<PropertyKey, unknown>
type Args = ReadonlyArray<unknown>
type Body = Iterator<unknown, unknown, unknown>

/** The mark of a twin, which stands in for a compiled function. */
export class TwinMark extends Mark {
  constructor(
    code: Code,
    captured: Args,
    readonly operators: Operators,
    /** The function that `follow` was given. */
    readonly original?: unknown
  ) {
    super(code, captured)
  }

  override with(captured: Args): AnyFunction {
    return this.operators.follow(this.operators.close(this.code, captured)) as AnyFunction
  }
}

/** The mark of a function that a twin made. What it captured may be undecided. */
class InnerMark extends Mark {
  /** Such functions come and go by the thousand, which a `WeakMap` would make slow. */
  standIn: AnyFunction | undefined = undefined

  constructor(
    code: Code,
    captured: Args,
    readonly operators: Operators
  ) {
    super(code, captured)
  }

  override with(captured: Args): AnyFunction {
    return this.operators.close(this.code, captured)
  }
}

/** Whether a function is one of the library's that calls none of the user's. */
const isTransparent = ({ code, captured }: Mark): boolean =>
  !code.file && !captured.some((part) => typeof part === 'function')

const nameOf = (f: unknown): string => (typeof f === 'function' && f.name !== '' ? f.name : 'a function')

/** The operators of one attempt to run a program on undecided values. */
export class Operators extends Arithmetic implements Caller {
  private readonly boundary: Boundary = new Boundary()
  private readonly builtins: Map<unknown, Builtin> = builtins()
  /** The functions of the library, and the stand-ins made here. */
  private readonly transparent: WeakSet<object> = new WeakSet()
  private readonly standIns: WeakMap<object, AnyFunction> = new WeakMap()
  private readonly originals: WeakMap<object, unknown> = new WeakMap()
  private readonly twinGenerators: WeakSet<object> = new WeakSet()
  private readonly met: Set<Code | SourceFile> = new Set()
  private running: Code | undefined = undefined

  /** Gives up if a function of the library could not be trusted with these arguments. */
  protected checkForLibrary?(args: Args): void

  /** Makes an inner function of a twin. */
  close(code: Code, captured: Args): AnyFunction {
    return withMark(
      (code.make as (...values: Args) => AnyFunction)(...captured),
      new InnerMark(code, captured, this)
    )
  }

  follow(f: unknown): unknown {
    if (typeof f !== 'function' || this.originalOf(f) !== undefined) return f
    const mark = markOf(f)
    if (mark && isTransparent(mark)) return f
    if (mark instanceof InnerMark && mark.operators === this)
      return (mark.standIn ??= this.standInFor(f, mark))
    let standIn = this.standIns.get(f)
    if (!standIn) this.standIns.set(f, (standIn = this.standInFor(f, mark)))
    return standIn
  }

  call(f: unknown, args: Args, line: number): unknown {
    this.line = line
    return this.apply(f, undefined, args)
  }

  method(receiver: unknown, key: PropertyKey, args: Args, line: number): unknown {
    return this.apply((this.plain(receiver, line) as Fields)[key], receiver, args)
  }

  apply(f: unknown, receiver: unknown, args: Args): unknown {
    const builtin = this.builtins.get(f)
    if (builtin) return builtin(this, f as () => unknown, receiver, args)
    if (this.originalOf(f) !== undefined) return Reflect.apply(f as AnyFunction, receiver, args) as unknown
    const mark = markOf(f)
    const twin = mark && this.twinOf(mark)
    if (twin) return (twin as (...values: Args) => unknown)(...args)
    if (!this.transparent.has(f as object)) return this.applyPlainly(f, receiver, args)
    this.checkForLibrary?.(args)
    const result: unknown = Reflect.apply(
      f as AnyFunction,
      receiver,
      args.map((arg) => this.follow(arg))
    )
    // `M.map(f)` and its like give the function that does the work.
    if (typeof result === 'function' && !markOf(result)) this.transparent.add(result)
    return result
  }

  applyPlainly(f: unknown, receiver: unknown, args: Args): unknown {
    this.checkCallee(f, [receiver, ...args])
    const result: unknown = Reflect.apply(f as AnyFunction, receiver, args)
    this.boundary.adopt(result)
    return result
  }

  construct(type: unknown, args: Args, line: number): unknown {
    this.line = line
    const hasPlainKeys =
      type === Map &&
      Array.isArray(args[0]) &&
      args[0].every((entry) => Array.isArray(entry) && !(entry[0] instanceof Unknown))
    if (!hasPlainKeys) this.checkCallee(type, args)
    const made: unknown = Reflect.construct(type as new () => unknown, args)
    if (type !== Array && type !== Map) this.boundary.adopt(made)
    return made
  }

  /** A value that JavaScript itself is about to look at. */
  plain(value: unknown, line: number): unknown {
    this.line = line
    if (value instanceof Unknown) throw this.giveUp('needs it as a plain number')
    return value
  }

  /** The collection of a `for…of` over `entries()`, `keys()` or `values()`. */
  container(value: unknown, line: number): unknown {
    return Array.isArray(value) || value instanceof Map ? value : this.release(value, line)
  }

  /** A value that is about to be put where plain code can see it. */
  release(value: unknown, line: number = this.line): unknown {
    this.line = line
    if (!this.boundary.release(value))
      throw this.giveUp('puts it where code that is not compiled could see it')
    return value
  }

  /** Whether plain code has seen an object. */
  isShared(value: object): boolean {
    return this.boundary.hasSeen(value)
  }

  storing(target: unknown, value: unknown): void {
    if ((isObject(value) || typeof value === 'function') && this.boundary.isExposed(Object(target) as object))
      this.release(value)
  }

  set(target: Fields, key: PropertyKey, value: unknown, line: number): unknown {
    this.line = line
    this.storing(target, value)
    return (target[key] = value)
  }

  /** A field as the target of a pattern. */
  slot(target: Fields, key: PropertyKey, line: number): { value: unknown } {
    return Object.defineProperty({ value: undefined }, 'value', {
      set: (value) => void this.set(target, key, value, line)
    })
  }

  /** The operand of a `yield*`. A generator that is not a twin must be sent only plain outcomes. */
  delegate(operand: unknown, line: number = this.line): unknown {
    if (operand instanceof Measure || this.twinGenerators.has(operand as object)) return operand
    const body = (this.plain(operand, line) as Iterable<unknown>)[Symbol.iterator]() as Body
    const guarded: Body = { next: (outcome) => body.next(this.release(outcome, line)) }
    return { [Symbol.iterator]: () => guarded }
  }

  override same(a: unknown, b: unknown): boolean {
    if (typeof a !== 'function' || typeof b !== 'function') return super.same(a, b)
    return (this.originalOf(a) ?? a) === (this.originalOf(b) ?? b)
  }

  /** Told before the twin of a function runs. What plain code gave it stays within the reach of plain code. */
  enter(mark: Mark): void {
    const { code } = mark
    if (code.file) this.running = code
    if (!(mark instanceof InnerMark) && !(mark instanceof TwinMark) && code.file)
      for (const value of mark.captured) this.boundary.adopt(value)
    if (this.met.has(code) || !code.file) return
    this.met.add(code)
    this.boundary.adopt(code.outer?.())
    if (this.met.has(code.file)) return
    this.met.add(code.file)
    for (const value of code.file.transparent()) this.trust(value)
  }

  protected converting(value: unknown): void {
    if (!this.boundary.release(value)) throw this.giveUp('combines it with something that is not a number')
  }

  private trust(value: unknown): void {
    if (typeof value === 'function') this.transparent.add(value)
    else if (isObject(value) && !(value instanceof Measure) && !this.transparent.has(value)) {
      this.transparent.add(value)
      for (const member of Object.values(value)) this.trust(member)
    }
  }

  private standInFor(f: unknown, mark: Mark | undefined): AnyFunction {
    const twin = mark && this.twinOf(mark)
    if (twin) return withMark(twin, new TwinMark(mark.code, mark.captured, this, f))
    const guarded = this.guarded(f)
    this.originals.set(guarded, f)
    return guarded
  }

  /** The function that one of the stand-ins made here stands for. */
  private originalOf(f: unknown): unknown {
    const mark = markOf(f)
    if (!mark) return this.originals.get(f as object)
    return mark instanceof TwinMark && mark.operators === this ? mark.original : undefined
  }

  private twinOf(mark: Mark): AnyFunction | undefined {
    const { code, captured } = mark
    if (!code.file) {
      const made = close(
        code,
        captured.map((part) => this.follow(part))
      ) as (...args: Args) => unknown
      return (...args: Args) => made(...args)
    }
    if (!code.twin || !mark.isReady) return undefined
    this.enter(mark)
    const twin = code.twin(this, ...captured) as (...args: Args) => unknown
    return (...args: Args) => {
      const caller = this.running
      this.running = code
      const result = twin(...args)
      if (code.isGenerator) this.twinGenerators.add(result as object)
      else this.running = caller ?? code
      return result
    }
  }

  private guarded(f: unknown): AnyFunction {
    const apply = (receiver: unknown, args: Args): unknown => this.apply(f, receiver, args)
    return function (this: unknown, ...args: Args): unknown {
      return apply(this, args)
    }
  }

  private checkCallee(f: unknown, given: Args): void {
    if (this.boundary.release(f) && given.every((value) => this.boundary.release(value))) return
    const code = markOf(f)?.code
    if (code?.noTwin) throw new NotFollowed(`${whereIs(code, code.noTwin.line)} has ${code.noTwin.what}.`)
    throw this.giveUp(`passes it to ${nameOf(f)}, which is not compiled`)
  }

  private giveUp(what: string): NotFollowed {
    const { running, line } = this
    return new NotFollowed(`${running && line > 0 ? whereIs(running, line) : 'the program'} ${what}.`)
  }
}
