import type { Either } from 'fp-ts/lib/Either.js'
import * as t from 'io-ts'
import { attempt, type GiryError, type Measure } from '../index.js'
import { isFile, textOf } from '../io/input.js'
import { namesVector, numberReader, vectorReader } from './catalogue.js'
import { at, decode, type Reader } from './decoding.js'
import { MAX_NESTING, parseNotation } from './notation.js'
import { mapped } from './readers.js'
import type { NumberSpec, VectorSpec } from './spec-types.js'

/** The most characters or bytes in the text of a specification. */
export const MAX_SPEC_LENGTH = 20_000_000
const MAX_ITEMS = 4_000_000

/** A distribution as JSON: its name, then its arguments, as in `["normal", 0, 1]`. */
export type MeasureSpec = NumberSpec | VectorSpec

/** Looks level by level, so that a cycle, or an array shared many times, is refused without recursion. */
const limitPassed = (spec: unknown): string | undefined => {
  let items = 0
  for (let depth = 0, level = [spec]; level.length > 0; depth++) {
    if (depth > MAX_NESTING) return `it nests deeper than the limit of ${MAX_NESTING} levels`
    const arrays = level.filter((item): item is unknown[] => Array.isArray(item))
    for (const { length } of arrays) items += length
    if (items > MAX_ITEMS) return `it holds more than the limit of ${MAX_ITEMS} items`
    level = arrays.flat()
  }
  return undefined
}

const limited =
  <A>(read: Reader<A>): Reader<A> =>
  (spec, context) => {
    const problem = limitPassed(spec)
    return problem === undefined ? read(spec, context) : t.failure(spec, context, problem)
  }

const validate: Reader<MeasureSpec> = (spec, context) => {
  const read: Reader<unknown> = namesVector(spec) ? vectorReader() : numberReader()
  return mapped(limited(read), () => spec as MeasureSpec)(spec, context)
}

/** The codec of specifications. It checks the parameters too, so whatever it accepts is a distribution. */
export const MeasureSpec: t.Type<MeasureSpec> = /* @__PURE__ */ new t.Type<MeasureSpec>(
  'MeasureSpec',
  (spec): spec is MeasureSpec => validate(spec, [])._tag === 'Right',
  validate,
  (spec) => spec
)

const decodeWith = <A>(read: Reader<A>, input: unknown): Either<GiryError, A> => {
  const isText = isFile(input)
  const spec = attempt(() => (isText ? parseNotation(textOf('MeasureSpec', input, MAX_SPEC_LENGTH)) : input))
  if (spec._tag === 'Left') return spec
  return decode({ name: 'MeasureSpec', decode: (json) => limited(read)(json, at([], '')) }, spec.right)
}

/**
 * The distribution of numbers that a `MeasureSpec` names. It takes the value, or its text or bytes. Text may also
 * be written as calls, such as 'exponential(1)', which are parsed and never run.
 * @example
 * const { decodeMeasure } = await import('giry-ts/codec')
 * const mu = decodeMeasure(['mixture', [[['dirac', 0], 0.3], [['uniform', 0, 1], 0.7]]])
 * assert.equal(mu._tag === 'Right' && M.law(mu.right).mass(0), 0.3)
 */
export const decodeMeasure = (json: unknown): Either<GiryError, Measure<number>> =>
  decodeWith(numberReader(), json)

/** As `decodeMeasure`, for `dirichlet`, `multinomial`, `multivariateNormal` and `shuffle`. */
export const decodeVectorMeasure = (json: unknown): Either<GiryError, Measure<ReadonlyArray<number>>> =>
  decodeWith(vectorReader(), json)
