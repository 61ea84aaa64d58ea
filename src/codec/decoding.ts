import * as t from 'io-ts'
import { GiryError } from '../errors/giry-error.js'
import { printable, show } from '../errors/show.js'
import type { Either } from 'fp-ts/lib/Either.js'

/** Where in the input a context points, such as `$[1][0].value`. */
export const pathOf = (context: t.Context): string =>
  context
    .slice(1)
    .reduce((path, { key }) => (/^\d+$/.test(key) ? `${path}[${key}]` : `${path}.${printable(key)}`), '$')

const mismatch = (value: unknown, context: t.Context, expected: string): string =>
  `at ${pathOf(context)}, found ${value === undefined ? 'nothing' : show(value)}, but expected ${expected}`

/** A failure whose message has the path, the value and what was expected. */
export const fail = <A>(value: unknown, context: t.Context, expected: string): t.Validation<A> =>
  t.failure(value, context, mismatch(value, context, expected))

/** The values that pass a test, as they are. */
export const checked = <A>(expected: string, is: (value: unknown) => boolean): t.Type<A> =>
  new t.Type<A>(
    expected,
    (value): value is A => is(value),
    (value, context) => (is(value) ? t.success(value as A) : fail(value, context, expected)),
    t.identity
  )

/** Reads a part of the input, and builds what it stands for. */
export type Reader<A> = t.Validate<unknown, A>

/** The context of a member. */
export const at = (
  context: t.Context,
  key: number | string,
  type: t.Decoder<unknown, unknown> = t.unknown
): t.Context => t.appendContext(context, String(key), type)

/** Unlike `t.array` it stops at the first fault, since a long list may hold a million. */
export const list =
  <A>(read: Reader<A>, expected: string, type?: t.Decoder<unknown, unknown>): Reader<ReadonlyArray<A>> =>
  (value, context) => {
    if (!Array.isArray(value)) return fail(value, context, expected)
    const items: A[] = []
    for (let i = 0; i < value.length; i++) {
      const result = read(value[i], at(context, i, type))
      if (result._tag === 'Left') return result
      items.push(result.right)
    }
    return t.success(items)
  }

/** The codec of such a list. */
export const listOf = <A, O>(
  item: t.Type<A, O>,
  expected: string
): t.Type<ReadonlyArray<A>, ReadonlyArray<O>> =>
  new t.Type<ReadonlyArray<A>, ReadonlyArray<O>>(
    expected,
    (value): value is A[] => Array.isArray(value) && value.every(item.is),
    list(item.validate, expected, item),
    (items) => items.map(item.encode)
  )

/**
 * Decodes with any codec, and reports the first fault with its path, its value and what was expected.
 * @example
 * const { AnswerCodec, decode } = await import('giry-ts/codec')
 * const decoded = decode(AnswerCodec, { version: 2 })
 * assert.ok(decoded._tag === 'Left')
 * assert.match(decoded.left.message, /at \$\.version, found 2/)
 */
export const decode = <A>(
  codec: Pick<t.Decoder<unknown, A>, 'name' | 'decode'>,
  json: unknown
): Either<GiryError, A> => {
  const result = codec.decode(json)
  if (result._tag === 'Right') return result
  const [{ value, context, message }] = result.left
  const problem = message ?? mismatch(value, context, context[context.length - 1].type.name)
  return { _tag: 'Left', left: new GiryError('invalid-input', `${codec.name}: ${problem}.`) }
}
