import { invalid } from '../../errors/checks.js'
import type { Distribution } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import { compareScalars } from '../../numeric/rational.js'
import { BorelSet } from '../../sets/borel.js'
import { primitive } from '../core/build.js'
import { CustomContinuous } from './continuous.js'
import { CUSTOM, type LineDefinition, type ListDefinition, operationOf } from './definition.js'
import { CustomInteger } from './integer.js'
import { CustomList } from './list.js'

export type { IntegerRange, LineDefinition, ListDefinition, Random } from './definition.js'

type Definition = LineDefinition | ListDefinition<unknown>

const SUPPORTS =
  'one interval, such as sets.ico(0, Infinity); a range of whole numbers, such as { integers: [0, Infinity] }; ' +
  'or an array of one or more values'

const isRange = (ends: unknown): ends is readonly [number, number] => {
  if (!Array.isArray(ends) || ends.length !== 2) return false
  const [lo, hi] = ends as number[]
  return (
    (Number.isSafeInteger(lo) || lo === -Infinity) &&
    (Number.isSafeInteger(hi) || hi === Infinity) &&
    lo <= hi
  )
}

const checkFunction = (name: string, field: string, value: unknown): void => {
  if (typeof value !== 'function') throw invalid(operationOf(name), field, value, 'a function')
}

/** A copy, so that the measure keeps these fields if they are replaced. The functions keep their `this`. */
const checkedCopy = (given: unknown): Definition => {
  if (typeof given !== 'object' || given === null)
    throw invalid(CUSTOM, 'the definition', given, 'an object with name, support, logDensity and draw')
  const { name, support, logDensity, draw, cdf } = given as LineDefinition
  if (typeof name !== 'string') throw invalid(CUSTOM, 'name', name, 'a text')
  checkFunction(name, 'logDensity', logDensity)
  checkFunction(name, 'draw', draw)
  if (cdf !== undefined) checkFunction(name, 'cdf', cdf)
  return { name, support, logDensity: logDensity.bind(given), draw: draw.bind(given), cdf: cdf?.bind(given) }
}

const lawOf = (definition: Definition): Distribution => {
  const support: unknown = definition.support
  if (Array.isArray(support) && support.length > 0)
    return new CustomList(definition as ListDefinition<unknown>)
  if (support instanceof BorelSet && support.intervals.length === 1) {
    const [interval] = support.intervals
    if (compareScalars(interval.lo, interval.hi) < 0)
      return new CustomContinuous(definition as LineDefinition, interval)
  }
  const ends = (support as { readonly integers?: unknown } | null | undefined)?.integers
  if (isRange(ends)) return new CustomInteger(definition as LineDefinition, ends[0], ends[1])
  throw invalid(operationOf(definition.name), 'support', support, SUPPORTS)
}

/**
 * A distribution of your own, which every interpreter accepts. A family is a function that returns one.
 * @example
 * const ramp = M.distribution({
 *   name: 'ramp',
 *   support: M.sets.icc(0, 1),
 *   logDensity: (x) => Math.log(2 * x),
 *   draw: (random) => Math.sqrt(random())
 * })
 * assert.equal(M.law(ramp).cdf(0.5).toFixed(9), '0.250000000')
 */
export function distribution(definition: LineDefinition): Measure<number>
/** A distribution of your own on a list of values. */
export function distribution<const A>(definition: ListDefinition<A>): Measure<A>
export function distribution(definition: unknown): Measure<unknown> {
  return primitive(lawOf(checkedCopy(definition)))
}
