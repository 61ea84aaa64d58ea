import { printable, show } from '../../errors/show.js'
import { containerKind, isObject } from '../../measure/containers.js'
import { ArrayVec } from '../../measure/vector.js'
import { Rational } from '../../numeric/rational.js'
import { asNumber, MAX_CATEGORIES } from '../components.js'

/** A number's name, and its value in each draw. */
export type NamedColumn = readonly [name: string, values: Float64Array]

/** A part of a value: how a path goes on to it, and how to read it from another value of that shape. */
type Member = readonly [step: string, read: (value: object) => unknown]

const itemsOf = (value: object): ArrayLike<unknown> =>
  value instanceof ArrayVec ? value.items : (value as ArrayLike<unknown>)

const membersOf = (value: object): Member[] => {
  const kind = containerKind(value)
  if (kind === 'array' || kind === 'typed array' || value instanceof ArrayVec)
    return Array.from({ length: itemsOf(value).length }, (_, i) => [`[${i}]`, (other) => itemsOf(other)[i]])
  const isLike = (other: object): boolean => containerKind(other) === kind
  if (kind === 'map')
    return Array.from((value as Map<unknown, unknown>).keys(), (key) => [
      `.get(${show(key)})`,
      (other) => (isLike(other) ? (other as Map<unknown, unknown>).get(key) : undefined)
    ])
  if (kind === 'set')
    return [['.values()', (other) => (isLike(other) ? [...(other as Set<unknown>)] : undefined)]]
  return Object.keys(value).map((key) => [
    `.${printable(key)}`,
    (other) => (other as Record<string, unknown>)[key]
  ])
}

const isContainer = (value: unknown): value is object => isObject(value) && !(value instanceof Rational)

/** Chains are compared by ranks, so where a draw has no finite number, one beyond all the others will do. */
const withStandIns = (xs: Float64Array): Float64Array => {
  const largest = xs.reduce((most, x) => (Number.isFinite(x) ? Math.max(most, Math.abs(x)) : most), 1)
  const beyond = Math.min(2 * largest, Number.MAX_VALUE)
  return xs.map((x) => (Number.isFinite(x) ? x : x === Infinity ? beyond : -beyond))
}

/**
 * Each number that varies between these outcomes, as a column with an entry for each. It is found at any depth,
 * in any container or class, and even if some outcomes lack it. Names are those of `componentsOf`.
 */
export function* varyingColumns(outcomes: ReadonlyArray<unknown>): Generator<NamedColumn> {
  const entered = new Set<object>()
  const waiting: Array<readonly [path: string, values: () => ReadonlyArray<unknown>]> = [['', () => outcomes]]
  for (let next = waiting.pop(); next !== undefined; next = waiting.pop()) {
    const [path, values] = [next[0], next[1]()]
    if (values.every((value) => Object.is(value, values[0]))) continue
    const name = path.replace(/^\./, '') || 'value'

    const numbers = Float64Array.from(values.map(asNumber))
    if (numbers.some((x) => !Number.isNaN(x))) yield [name, withStandIns(numbers)]

    const texts = [...new Set(values.filter((value) => typeof value === 'string'))]
    for (const text of texts.slice(0, MAX_CATEGORIES))
      yield [`${name} = ${show(text)}`, Float64Array.from(values, (value) => Number(value === text))]

    // One container stands for all at its path. Each is entered once, which ends a cycle.
    const container = values.find(isContainer)
    if (container === undefined || entered.has(container)) continue
    entered.add(container)
    for (const [step, read] of membersOf(container).reverse())
      waiting.push([path + step, () => values.map((value) => (isContainer(value) ? read(value) : undefined))])
  }
}
