import * as t from 'io-ts'
import { Rational } from '../index.js'
import { fail } from './decoding.js'

/** The most characters in a fraction. Reducing a longer one takes too long. */
const MAX_FRACTION = 200_000
const FRACTION = /^-?\d+(\/0*[1-9]\d*)?$/

/** Whether a value is a fraction's text, such as '-2/3' or '4'. */
export const isFraction = (value: unknown): value is string =>
  typeof value === 'string' && value.length <= MAX_FRACTION && FRACTION.test(value)

export const fractionOf = (text: string): Rational => {
  const [numerator, denominator = '1'] = text.split('/')
  return Rational.of(BigInt(numerator), BigInt(denominator))
}

/** A `Rational` as text, such as "211/243", since JSON has no long integers. */
export const RationalCodec: t.Type<Rational, string> = /* @__PURE__ */ new t.Type<Rational, string>(
  'Rational',
  (value) => value instanceof Rational,
  (value, context) =>
    isFraction(value)
      ? t.success(fractionOf(value))
      : fail(value, context, `a fraction such as "2/3", of at most ${MAX_FRACTION} characters`),
  String
)

/** A number in JSON, which has no infinity of its own. */
export type NumberJson = number | 'Infinity' | '-Infinity'

/** Any number but NaN. The infinite ones are written "Infinity" and "-Infinity". */
export const NumberCodec: t.Type<number, NumberJson> = /* @__PURE__ */ new t.Type<number, NumberJson>(
  'number',
  (value): value is number => typeof value === 'number' && !Number.isNaN(value),
  (value, context) =>
    (typeof value === 'number' && !Number.isNaN(value)) || value === 'Infinity' || value === '-Infinity'
      ? t.success(Number(value))
      : fail(value, context, 'a number, "Infinity" or "-Infinity"'),
  (x) => (Number.isFinite(x) ? x : (String(x) as NumberJson))
)
