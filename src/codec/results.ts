import * as t from 'io-ts'
import {
  type Answer,
  isTable,
  type Kind,
  type Rational,
  type Table,
  tableFromData,
  tableToData
} from '../index.js'
import { at, checked, fail, listOf } from './decoding.js'
import { NumberCodec, type NumberJson, RationalCodec } from './numbers.js'

const VERSION = 1
const KINDS: ReadonlyArray<unknown> = ['exact', 'closed-form', 'bounded', 'numeric', 'sampled']
/** How far the floats of a table may sum from 1. */
const SLACK = 1e-6

/** An `Answer` in JSON. */
export interface AnswerJson {
  /** The version of this format. */
  readonly version: 1
  /** How the answer was obtained. */
  readonly kind: Kind
  /** The answer as a double. */
  readonly value: NumberJson
  /** The fraction, such as "1/3", when the answer is exact. */
  readonly rational?: string
  /** The start of its interval, as in `Answer`. */
  readonly lower: NumberJson
  /** The end of its interval. */
  readonly upper: NumberJson
  /** The answer's notes, if it has any. */
  readonly notes?: ReadonlyArray<string>
}

/** A `Table` in JSON, with outcomes written as `O`. */
export interface TableJson<O> {
  /** The version of this format. */
  readonly version: 1
  /** How its probabilities were obtained. */
  readonly kind: Kind
  /** The outcomes of positive probability. */
  readonly entries: ReadonlyArray<{
    /** The outcome. */
    readonly value: O
    /** Its probability. */
    readonly probability: number
    /** The same as a fraction, such as "1/3", when the table is exact. */
    readonly rational?: string
  }>
  /** The log of the program's mass before normalising. */
  readonly logEvidence: NumberJson
  /** The share of the mass that was not explored, or never terminates. */
  readonly unresolved: number
  /** In a numeric table, an estimate of the absolute error of any probability. */
  readonly error?: number
}

const optional = <A, O>(codec: t.Type<A, O>): t.Type<A | undefined, O | undefined> =>
  new t.Type<A | undefined, O | undefined>(
    codec.name,
    (value): value is A | undefined => value === undefined || codec.is(value),
    (value, context) => (value === undefined ? t.success(undefined) : codec.validate(value, context)),
    (value) => (value === undefined ? undefined : codec.encode(value))
  )

const header = (kinds: ReadonlyArray<unknown>): { version: t.Type<1>; kind: t.Type<Kind> } => ({
  version: checked(`the format version ${VERSION}`, (value) => value === VERSION),
  kind: checked(`one of ${kinds.join(', ')}`, (value) => kinds.includes(value))
})

const share = (): t.Type<number> =>
  checked('a number from 0 to 1', (value) => typeof value === 'number' && value >= 0 && value <= 1)

const within = (context: t.Context, ...keys: string[]): t.Context =>
  keys.reduce((outer, key) => at(outer, key), context)

/** What a `rational` should have been, if it does not go with its kind and its double. */
const fractionFault = (kind: Kind, rational: Rational | undefined, value: number): string | undefined => {
  if (kind !== 'exact') return rational && `no fraction, since the kind is ${kind}`
  if (!rational) return 'a fraction, since the kind is exact'
  const near = rational.toNumber()
  const agrees = near === value || Math.abs(near - value) <= 1e-12 * Math.abs(near) + 1e-300
  return agrees ? undefined : `a fraction equal to ${value}`
}

const answerCodec = (): t.Type<Answer, AnswerJson> => {
  const numbers = { value: NumberCodec, lower: NumberCodec, upper: NumberCodec }
  const extras = { rational: optional(RationalCodec), notes: optional(listOf(t.string, 'an array of texts')) }
  const fields = t.type({ ...header(KINDS), ...numbers, ...extras }, 'an object')
  return new t.Type<Answer, AnswerJson>(
    'Answer',
    (value): value is Answer =>
      t.UnknownRecord.is(value) &&
      fields.is({ rational: undefined, notes: undefined, ...value, version: VERSION }),
    (json, context) => {
      const result = fields.validate(json, context)
      if (result._tag === 'Left') return result
      const { kind, value, rational, lower, upper, notes } = result.right
      const fault = fractionFault(kind, rational, value)
      if (fault) return fail(rational, within(context, 'rational'), fault)
      if (!(lower <= value && value <= upper))
        return fail(value, within(context, 'value'), `a number from lower to upper, ${lower} to ${upper}`)
      return t.success({ value, kind, ...(rational && { rational }), lower, upper, ...(notes && { notes }) })
    },
    ({ kind, value, rational, lower, upper, notes }) => ({
      version: VERSION,
      kind,
      value: NumberCodec.encode(value),
      ...(rational && { rational: String(rational) }),
      lower: NumberCodec.encode(lower),
      upper: NumberCodec.encode(upper),
      ...(notes && { notes })
    })
  )
}

/**
 * An `Answer` to and from JSON. Fractions stay whole, and infinite bounds stay infinite.
 * @example
 * const { AnswerCodec } = await import('giry-ts/codec')
 * assert.equal(AnswerCodec.encode(M.probability(M.uniformInt(1, 3), (x) => x > 1)).rational, '2/3')
 */
export const AnswerCodec: t.Type<Answer, AnswerJson> = /* @__PURE__ */ answerCodec()

/** A `Table` to and from JSON, given a codec for its outcomes. A decoded table answers queries as before. */
export const TableCodec = <A, O>(valueCodec: t.Type<A, O>): t.Type<Table<A>, TableJson<O>> => {
  const entry = t.type(
    { value: valueCodec, probability: share(), rational: optional(RationalCodec) },
    'an object'
  )
  const fields = t.type(
    {
      ...header(KINDS.filter((kind) => kind !== 'sampled')),
      entries: listOf(entry, 'an array of entries'),
      logEvidence: NumberCodec,
      unresolved: share(),
      error: optional(share())
    },
    'an object'
  )
  return new t.Type<Table<A>, TableJson<O>>(
    'Table',
    (value): value is Table<A> =>
      isTable(value) && value.entries.every((entry) => valueCodec.is(entry.value)),
    (json, context) => {
      const result = fields.validate(json, context)
      if (result._tag === 'Left') return result
      const { kind, entries, logEvidence, unresolved, error } = result.right
      for (const [i, { rational, probability }] of entries.entries()) {
        const fault = fractionFault(kind, rational, probability)
        if (fault) return fail(rational, within(context, 'entries', String(i), 'rational'), fault)
      }
      const numeric = kind === 'numeric'
      if (numeric && error === undefined) return fail(error, within(context, 'error'), 'an error estimate')
      if (!numeric && unresolved > 0 !== (kind === 'bounded'))
        return fail(unresolved, within(context, 'unresolved'), kind === 'bounded' ? 'more than 0' : '0')
      const table = tableFromData({ entries, logEvidence, unresolved, error: numeric ? error : undefined })
      const total = entries.reduce((sum, { probability }) => sum + probability, unresolved)
      const isWhole =
        kind === 'exact' ? table.probability(() => true).rational?.equals(1) : Math.abs(total - 1) <= SLACK
      return isWhole
        ? t.success(table)
        : fail(total, within(context, 'entries'), 'probabilities that sum to 1')
    },
    (table) => ({
      version: VERSION,
      kind: table.kind,
      entries: table.entries.map(({ value, probability, rational }) => ({
        value: valueCodec.encode(value),
        probability,
        ...(rational && { rational: String(rational) })
      })),
      logEvidence: NumberCodec.encode(table.logEvidence),
      unresolved: table.unresolved,
      ...(table.kind === 'numeric' && { error: tableToData(table).error })
    })
  )
}
