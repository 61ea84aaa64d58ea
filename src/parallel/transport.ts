import { GiryError } from '../errors/giry-error.js'
import { show } from '../errors/show.js'
import { mapParts } from '../measure/contents.js'
import { ArrayVec } from '../measure/vector.js'
import { Rational } from '../numeric/rational.js'

/** Marks a record that stands for a `Vec` or a `Rational`, whose classes a structured clone would lose. */
const TAG = '\0giry'
const MAX_NESTING = 500

/** Outcomes in a form that crosses threads. */
export interface Packed {
  readonly values: Float64Array | ReadonlyArray<unknown>
  readonly tagged: boolean
}

const cannotCross = (what: string): GiryError =>
  new GiryError(
    'unsupported',
    `An outcome holds ${what}, which cannot cross threads. End the model with a map to plain data.`
  )

export const pack = (outcomes: ReadonlyArray<unknown>): Packed => {
  if (outcomes.every((outcome) => typeof outcome === 'number'))
    return { values: new Float64Array(outcomes), tagged: false }
  let tagged = false
  const encode = (value: unknown, depth: number): unknown => {
    if (typeof value === 'function' || typeof value === 'symbol') throw cannotCross(show(value))
    if (typeof value !== 'object' || value === null || value instanceof Date || ArrayBuffer.isView(value))
      return value
    if (depth > MAX_NESTING) throw cannotCross(`data nested more than ${MAX_NESTING} deep`)
    const members = mapParts(value, (member) => encode(member, depth + 1))
    if (members !== undefined) return members
    tagged = true
    if (value instanceof Rational) return { [TAG]: 'rational', parts: [value.numerator, value.denominator] }
    if (value instanceof ArrayVec) return { [TAG]: 'vec', parts: encode(value.toJSON(), depth + 1) }
    throw cannotCross(`the class instance ${show(value)}`)
  }
  const values = outcomes.map((outcome) => encode(outcome, 0))
  return { values, tagged }
}

const decode = (value: unknown): unknown => {
  if (typeof value !== 'object' || value === null) return value
  if (!(TAG in value && 'parts' in value)) return mapParts(value, decode) ?? value
  const parts = value.parts as unknown[]
  return value[TAG] === 'vec' ? new ArrayVec(parts.map(decode)) : Rational.of(...(parts as [bigint, bigint]))
}

/** The outcomes of several packets, end to end. */
export const unpack = <A>(packets: ReadonlyArray<Packed>): A[] => {
  const outcomes = new Array<unknown>(packets.reduce((sum, { values }) => sum + values.length, 0))
  let next = 0
  for (const { values, tagged } of packets)
    for (let i = 0; i < values.length; i++) outcomes[next++] = tagged ? decode(values[i]) : values[i]
  return outcomes as A[]
}
