// Expressions on two doubles at once. One that is used twice is computed twice, unless it is kept.
import { type Code, type Definition, get, I32, integer, set, unsigned, V128 } from './encoding.js'

const simd = (opcode: number): Code => [0xfd, unsigned(opcode)]
const unary =
  (opcode: number) =>
  (x: Code): Code => [x, simd(opcode)]
const binary =
  (opcode: number) =>
  (a: Code, b: Code): Code => [a, b, simd(opcode)]

export const add = /* @__PURE__ */ binary(240)
export const sub = /* @__PURE__ */ binary(241)
export const mul = /* @__PURE__ */ binary(242)
export const div = /* @__PURE__ */ binary(243)
export const min = /* @__PURE__ */ binary(244)
export const max = /* @__PURE__ */ binary(245)
/** The first operand, NaN included, unless the second is less. It is one instruction, where `min` is several. */
export const atMost = /* @__PURE__ */ binary(246)
export const atLeast = /* @__PURE__ */ binary(247)
export const abs = /* @__PURE__ */ unary(236)
export const neg = /* @__PURE__ */ unary(237)
export const sqrt = /* @__PURE__ */ unary(239)
export const equal = /* @__PURE__ */ binary(71)
export const unequal = /* @__PURE__ */ binary(72)
export const less = /* @__PURE__ */ binary(73)
export const and = /* @__PURE__ */ binary(78)
export const andNot = /* @__PURE__ */ binary(79)
export const or = /* @__PURE__ */ binary(80)
export const addBits = /* @__PURE__ */ binary(206)
export const subBits = /* @__PURE__ */ binary(209)
export const splat = /* @__PURE__ */ unary(20)
export const shiftLeft = (x: Code, bits: number): Code => [x, integer(bits), simd(203)]
export const shiftRight = (x: Code, bits: number): Code => [x, integer(bits), simd(205)]
export const select = (mask: Code, yes: Code, no: Code): Code => [yes, no, mask, simd(82)]
export const lane = (x: Code, index: number): Code => [x, simd(33), index]
export const pair = (first: Code, second: Code): Code => [splat(first), second, simd(34), 1]

export const load = (address: Code, offset: number): Code => [address, simd(0), 3, unsigned(offset)]
export const store = (address: Code, offset: number, x: Code): Code => [
  address,
  x,
  simd(11),
  3,
  unsigned(offset)
]
/** One double, in both lanes. */
export const loadOne = (address: Code, offset: number): Code => [address, simd(10), 3, unsigned(offset)]
/** Two doubles that lie apart. */
export const gather = (first: Code, second: Code, offset: number, secondOffset: number = offset): Code => [
  second,
  loadOne(first, offset),
  [simd(87), 3, unsigned(secondOffset), 1]
]

/** Joins the items as a balanced tree, whose branches the processor can work on at once. */
export const joined = (join: (a: Code, b: Code) => Code, items: ReadonlyArray<Code>): Code => {
  const half = items.length >> 1
  return half === 0 ? items[0] : join(joined(join, items.slice(0, half)), joined(join, items.slice(half)))
}

/** The constants of a module. V8 loads one from memory in less time than it builds one in a register. */
export class Pool {
  readonly items: Array<number | bigint> = []
  private readonly places: Map<number | bigint, number> = new Map()

  constructor(readonly address: number) {}

  /** A double, or the bits of one, in both lanes. */
  of(constant: number | bigint): Code {
    const place = this.places.get(constant) ?? this.items.push(constant) - 1
    this.places.set(constant, place)
    return load(integer(0), this.address + 16 * place)
  }
}

/** The body of a function with one parameter, as it is being written. The `integers` locals come next. */
export class Body {
  private statements: Code[] = []
  private vectors: number = 0

  constructor(
    readonly pool: Pool,
    private readonly integers: number = 0
  ) {}

  do(statement: Code): void {
    this.statements.push(statement)
  }

  /** A new vector local, which starts at 0. */
  local(): number {
    return 1 + this.integers + this.vectors++
  }

  /** Computes `value` now, for use any number of times. */
  keep(value: Code): Code {
    const local = this.local()
    this.do(set(local, value))
    return get(local)
  }

  /** The statements that `write` makes, which are left out of the body. */
  apart(write: () => void): Code {
    const outer = this.statements
    const inner = (this.statements = [])
    write()
    this.statements = outer
    return inner
  }

  define(type: number, result: Code = []): Definition {
    const locals = [
      [this.integers, I32],
      [this.vectors, V128]
    ] as const
    return { type, locals, body: [this.statements, result] }
  }
}
