import { type BorelSet, has } from '../sets/borel.js'

/** The operations of a tape. `lessHalfSquare` is b − a²/2, and `call` runs the `Call` numbered a. */
export const Op = {
  add: 0,
  sub: 1,
  mul: 2,
  lessHalfSquare: 3,
  div: 4,
  neg: 5,
  abs: 6,
  exp: 7,
  log: 8,
  sqrt: 9,
  pow: 10,
  max: 11,
  min: 12,
  logAdd: 13,
  call: 14
} as const
export type Op = (typeof Op)[keyof typeof Op]

/** A function of several slots that supplies its own partial derivatives. */
export interface Call {
  readonly inputs: ReadonlyArray<number>
  /** By each input, as of the last `evaluate`. */
  readonly partials: Float64Array
  evaluate(values: Float64Array): number
}

/** An answer that the program was given. The tape holds only while each would be the same. */
export type Comparison =
  | { readonly a: number; readonly b: number; readonly sign: number }
  | { readonly a: number; readonly set: BorelSet; readonly inside: boolean }

const grown = <T extends Float64Array | Int32Array>(old: T, larger: T): T => {
  larger.set(old)
  return larger
}

/**
 * A record of the arithmetic of one run, which gives the log density and its gradient at other points
 * without the program. The first slots hold the point; the others hold constants and results.
 */
export class Tape {
  values: Float64Array
  /** The constant part of the log density. */
  offset: number = 0
  readonly comparisons: Comparison[] = []
  /** Four numbers an instruction: the operation, its result's slot and its operands' slots. */
  private code: Int32Array = new Int32Array(256)
  /** The derivatives of each instruction by its operands, at its operands' places in `code`. */
  private partials: Float64Array = new Float64Array(256)
  private adjoints: Float64Array = new Float64Array(0)
  private end: number = 0
  private slots: number
  private readonly calls: Call[] = []
  /** The slots whose sum is the log density. */
  private readonly terms: number[] = []
  /** Normal terms of that sum, three slots each: the value, the mean and the reciprocal of the scale. */
  private readonly normals: number[] = []

  constructor(point: Float64Array) {
    this.values = grown(point, new Float64Array(point.length + 64))
    this.slots = point.length
  }

  constant(value: number): number {
    if (this.slots === this.values.length) this.values = grown(this.values, new Float64Array(2 * this.slots))
    this.values[this.slots] = value
    return this.slots++
  }

  /** Appends an instruction and runs it. Returns the slot of its result. */
  record(op: Op, a: number, b: number): number {
    const { end } = this
    if (end === this.code.length) {
      this.code = grown(this.code, new Int32Array(2 * end))
      this.partials = grown(this.partials, new Float64Array(2 * end))
    }
    const slot = this.constant(0)
    this.code[end] = op
    this.code[end + 1] = slot
    this.code[end + 2] = a
    this.code[end + 3] = b
    this.forward(end, (this.end += 4))
    return slot
  }

  recordCall(call: Call): number {
    return this.record(Op.call, this.calls.push(call) - 1, 0)
  }

  addTerm(slot: number): void {
    this.terms.push(slot)
  }

  /** Adds the term −z²/2, where z = (x − mean) × precision. */
  addNormal(x: number, mean: number, precision: number): void {
    this.normals.push(x, mean, precision)
  }

  /** Fills `values` for this point. Returns whether the program would take the recorded path there. */
  replay(point: Float64Array): boolean {
    const { values } = this
    for (let i = 0; i < point.length; i++) values[i] = point[i]
    this.forward(0, this.end)
    return this.comparisons.length === 0 || this.comparisons.every((comparison) => this.holds(comparison))
  }

  /** The log density at `point`, with its gradient; or nothing, if the program would take another path. */
  evaluate(point: Float64Array, gradient: Float64Array): number | undefined {
    if (!this.replay(point)) return undefined
    if (this.adjoints.length !== this.slots) this.adjoints = new Float64Array(this.slots)
    const { values, adjoints, terms, normals } = this
    for (let i = 0; i < adjoints.length; i++) adjoints[i] = 0
    let total = this.offset
    for (let i = 0; i < terms.length; i++) {
      total += values[terms[i]]
      adjoints[terms[i]] += 1
    }
    for (let i = 0; i < normals.length; i += 3) {
      const gap = values[normals[i]] - values[normals[i + 1]]
      const precision = values[normals[i + 2]]
      const z = gap * precision
      total -= 0.5 * z * z
      adjoints[normals[i]] -= z * precision
      adjoints[normals[i + 1]] += z * precision
      adjoints[normals[i + 2]] -= z * gap
    }
    this.backward()
    for (let i = 0; i < point.length; i++) gradient[i] = adjoints[i]
    return total
  }

  private holds(comparison: Comparison): boolean {
    const a = this.values[comparison.a]
    if ('set' in comparison) return has(comparison.set, a) === comparison.inside
    return (
      (a === this.values[comparison.b] ? 0 : Math.sign(a - this.values[comparison.b])) === comparison.sign
    )
  }

  private forward(start: number, end: number): void {
    const { code, values, partials } = this
    for (let i = start; i < end; i += 4) {
      const op = code[i] as Op
      const a = values[code[i + 2]]
      const b = values[code[i + 3]]
      let result: number
      let byA = 1
      let byB = 0
      // Only literal cases compile to a jump table.
      switch (op) {
        case 0 satisfies typeof Op.add:
          result = a + b
          byB = 1
          break
        case 1 satisfies typeof Op.sub:
          result = a - b
          byB = -1
          break
        case 2 satisfies typeof Op.mul:
          result = a * b
          byA = b
          byB = a
          break
        case 3 satisfies typeof Op.lessHalfSquare:
          result = b - 0.5 * a * a
          byA = -a
          byB = 1
          break
        case 4 satisfies typeof Op.div:
          byA = 1 / b
          result = a / b
          byB = -result * byA
          break
        case 5 satisfies typeof Op.neg:
          result = -a
          byA = -1
          break
        case 6 satisfies typeof Op.abs:
          result = Math.abs(a)
          byA = Math.sign(a)
          break
        case 7 satisfies typeof Op.exp:
          result = byA = Math.exp(a)
          break
        case 8 satisfies typeof Op.log:
          result = Math.log(a)
          byA = 1 / a
          break
        case 9 satisfies typeof Op.sqrt:
          result = Math.sqrt(a)
          byA = 0.5 / result
          break
        case 10 satisfies typeof Op.pow:
          result = a ** b
          byA = b === 0 ? 0 : b * a ** (b - 1)
          byB = a > 0 ? result * Math.log(a) : 0
          break
        case 11 satisfies typeof Op.max:
        case 12 satisfies typeof Op.min:
          result = op === Op.max ? Math.max(a, b) : Math.min(a, b)
          byA = result === a ? 1 : 0
          byB = 1 - byA
          break
        case 13 satisfies typeof Op.logAdd: {
          const ratio = a === b ? 1 : Math.exp(-Math.abs(a - b))
          result = Math.max(a, b) + Math.log1p(ratio)
          byA = (a >= b ? 1 : ratio) / (1 + ratio)
          byB = (a >= b ? ratio : 1) / (1 + ratio)
          break
        }
        case 14 satisfies typeof Op.call:
          result = this.calls[code[i + 2]].evaluate(values)
      }
      values[code[i + 1]] = result
      partials[i + 2] = byA
      partials[i + 3] = byB
    }
  }

  private backward(): void {
    const { code, adjoints, partials } = this
    for (let i = this.end - 4; i >= 0; i -= 4) {
      const adjoint = adjoints[code[i + 1]]
      if (adjoint === 0) continue
      if (code[i] === Op.call) {
        const call = this.calls[code[i + 2]]
        for (let k = 0; k < call.inputs.length; k++) adjoints[call.inputs[k]] += adjoint * call.partials[k]
      } else {
        adjoints[code[i + 2]] += adjoint * partials[i + 2]
        adjoints[code[i + 3]] += adjoint * partials[i + 3]
      }
    }
  }
}
