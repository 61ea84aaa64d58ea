// What the compiler leaves on a function, for interpreters to find. Nothing else can see a mark.

export type AnyFunction = (...args: never[]) => unknown

/** Something in the source that an interpreter cannot follow. */
export interface SourceObstacle {
  readonly line: number
  /** A noun phrase, such as "a try statement". */
  readonly what: string
}

/** A compiled file. */
export interface SourceFile {
  readonly name: string
  /** The `CompiledMethods` of exact evaluation, which only such a file needs. */
  readonly methods: object
  /** What it imports from giry-ts and fp-ts: all that may be given undecided values, and the rest. */
  transparent(): ReadonlyArray<unknown>
  opaque(): ReadonlyArray<unknown>
}

/** A generator that is paused: the number of its place, and then its live locals. It starts as [0, captured, arguments]. */
export type Saved = readonly [place: number, ...locals: unknown[]]

/** What a generator does with a local, from a draw up to the next pause. */
export type Role = 'read' | 'added to' | 'passed on'

/** Where a generator may pause. */
export interface Place {
  readonly line: number
  /** The names of the saved locals. An intermediate value has none. */
  readonly locals: ReadonlyArray<string>
  /** The index in `Saved` of a local that is only added to and returned, or 0. */
  readonly counter: number
  /** A number for each saved local, which is the same at every place. */
  readonly ids: ReadonlyArray<number>
  /** Of a place after a draw, unless every local is read. */
  readonly roles?: ReadonlyArray<Role>
  /** Whether it is at the start of a turn of a loop. */
  readonly isTurn?: boolean
  /** The indexes in `Saved` of the sets and maps whose order the generator cannot see. */
  readonly unordered?: ReadonlyArray<number>
}

/** What a resumable generator runs against. Each way to hand over a `yield*` says whether `value` is its outcome already. */
export interface Driver {
  readonly value: unknown
  /** Whether to pause before each `yield*` too, where equal runs can merge. */
  readonly merges: boolean
  readonly pausesAtTurns: boolean
  draw(operand: unknown): boolean
  call(callee: unknown, args: unknown[], line?: number): boolean
  method(receiver: unknown, key: PropertyKey, args: unknown[], line?: number): boolean
  finish(result: unknown): undefined
}

/** A generator as a function from one pause to the next. It returns nothing once it has no more to do. */
export interface Resumable {
  readonly places: ReadonlyArray<Place>
  /** Whether it draws in a loop. */
  readonly loops: boolean
  resume(driver: Driver, saved: Saved, operators: unknown): Saved | undefined
}

/** One function of the source. Its copies are given what it captured: a value, or a box for a variable that changes. */
export interface Code {
  /** Absent for a function of the library itself, which only calls what it captured. */
  readonly file?: SourceFile
  readonly line: number
  /** The top-level values that it uses. Absent if it could not be copied. */
  readonly outer?: () => ReadonlyArray<unknown>
  readonly isGenerator?: boolean
  readonly usesGlobals?: boolean
  readonly setsOuter?: SourceObstacle
  readonly make?: (...captured: never[]) => AnyFunction
  /** The function with operators that also work on undecided values. */
  readonly twin?: (operators: unknown, ...captured: unknown[]) => AnyFunction
  readonly noTwin?: SourceObstacle
  readonly machine?: Resumable
  readonly noMachine?: SourceObstacle
  readonly twinMachine?: Resumable
}

type Captured = ReadonlyArray<unknown>

const NOTHING: Captured = []

/** What identifies a function: its code, and what it captured. */
export class Mark {
  constructor(
    readonly code: Code,
    private values: Captured | (() => Captured) = NOTHING
  ) {}

  get captured(): Captured {
    if (typeof this.values === 'function') this.values = this.values()
    return this.values
  }

  /** Whether all that it captured exists yet. If not, only the function itself can tell whether that matters. */
  get isReady(): boolean {
    try {
      return this.captured.length >= 0
    } catch {
      return false
    }
  }

  /** A function of the same kind, with other captured values. */
  with(captured: Captured): AnyFunction {
    return close(this.code, captured)
  }
}

/** A constructor that returns its argument lets a subclass add a private field to any object. */
// eslint-disable-next-line @typescript-eslint/no-extraneous-class
class Returning {
  constructor(target: object) {
    return target
  }
}

class Marked extends Returning {
  readonly #mark: Mark

  constructor(target: object, mark: Mark) {
    super(target)
    this.#mark = mark
  }

  static readonly markOf = (value: unknown): Mark | undefined =>
    typeof value === 'function' && #mark in value ? (value as Marked).#mark : undefined
}

export const markOf: (value: unknown) => Mark | undefined = Marked.markOf

/** Marks a function that has no mark yet. */
export const withMark = <F extends object>(fn: F, mark: Mark): F => new Marked(fn, mark) as unknown as F

/** Makes a marked function from its code. */
export const close = (code: Code, captured: Captured): AnyFunction =>
  withMark((code.make as (...values: Captured) => AnyFunction)(...captured), new Mark(code, captured))

const noValues = (): Captured => NOTHING

/**
 * For authors of libraries: declares that the function which `make` builds looks at numbers only through `R`, and
 * calls no code of the user's but the functions among its arguments. Draws then stay undecided through it, if they
 * do through those.
 * @typeParam F - The function that is built.
 * @example
 * const not = M.combinator((test: (x: number) => boolean) => (x: number) => !test(x))
 * assert.equal(not((x) => x > 1)(0), true)
 */
export const marking = <P extends unknown[], F extends (...args: never[]) => unknown>(
  make: (...parts: P) => F
): ((...parts: P) => F) => {
  const code: Code = { line: 0, outer: noValues, make: make as unknown as Code['make'] }
  return (...parts) => withMark(make(...parts), new Mark(code, parts))
}

/** The file of a function that was compiled, or that is one of the library's around one that was. */
export const compiledFileOf = (f: unknown): SourceFile | undefined => {
  const mark = markOf(f)
  if (!mark || mark.code.file) return mark?.code.file
  for (const part of mark.captured) {
    const file = compiledFileOf(part)
    if (file) return file
  }
  return undefined
}

/** A place in the source, for messages. */
export const whereIs = ({ file }: Code, line: number): string =>
  `line ${line} of ${file?.name ?? 'the library'}`
