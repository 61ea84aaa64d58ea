// The text of a state's key. It is gathered as code units and made a string once, since joining many short
// strings, and then flattening them to find the hash, costs several times as much.

/** Each part of a key starts with a tag, or is a small whole number, so that no two lists of parts read the same. */
export const TAG = {
  frame: 0,
  end: 1,
  text: 2,
  double: 3,
  /** Any other primitive, or a constant, by its own key. */
  constant: 4,
  true: 5,
  false: 6,
  hole: 7,
  /** An object of the run that is met for the first time, and one that has been met. */
  own: 8,
  ownAgain: 9,
  surrounding: 10,
  opaque: 11,
  unordered: 12,
  array: 13,
  record: 14,
  box: 15,
  cursor: 16,
  vector: 17,
  closure: 18,
  container: 19,
  frozen: 20
} as const

export type Tag = (typeof TAG)[keyof typeof TAG]

/** The unit of 0. Most keys then have only units below 256, which take one byte each. */
const ZERO = 64
const LEAST = 21 - ZERO
const GREATEST = 0xffff - ZERO
const UNITS_PER_CALL = 4096

const double = /* @__PURE__ */ new Float64Array(1)
const unitsOfDouble = /* @__PURE__ */ (() => new Uint16Array(double.buffer))()

export class KeyText {
  private units: number[] = []

  tag(tag: Tag): void {
    this.units.push(tag)
  }

  number(value: number): void {
    if ((value | 0) === value && value >= LEAST && value <= GREATEST && (value !== 0 || 1 / value > 0))
      this.units.push(ZERO + (value | 0))
    else if (Number.isNaN(value)) this.text(TAG.constant, 'NaN')
    else {
      double[0] = value
      this.units.push(TAG.double, unitsOfDouble[0], unitsOfDouble[1], unitsOfDouble[2], unitsOfDouble[3])
    }
  }

  numbered(tag: Tag, number: number): void {
    this.tag(tag)
    this.number(number)
  }

  text(tag: Tag, text: string): void {
    this.numbered(tag, text.length)
    for (let i = 0; i < text.length; i++) this.units.push(text.charCodeAt(i))
  }

  clear(): void {
    this.units = []
  }

  toString(): string {
    const { units } = this
    if (units.length <= UNITS_PER_CALL) return String.fromCharCode.apply(undefined, units)
    let text = ''
    for (let start = 0; start < units.length; start += UNITS_PER_CALL)
      text += String.fromCharCode(...units.slice(start, start + UNITS_PER_CALL))
    return text
  }
}
