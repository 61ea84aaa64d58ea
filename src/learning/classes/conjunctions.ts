import { invalid, wholeNumber } from '../../errors/checks.js'
import * as M from '../../index.js'
import type { HypothesisClass } from './class.js'

/** The places in a point that must be true, and those that must be false. */
export interface Conjunction {
  /** The places that must be true. */
  readonly true: ReadonlyArray<number>
  /** The places that must be false. */
  readonly false: ReadonlyArray<number>
}

type Point = ReadonlyArray<boolean>

const bit = (place: number, value: boolean): bigint => 1n << BigInt(2 * place + Number(value))

/**
 * A conjunction labels a point of booleans positive if all its literals hold. The learner keeps each literal that
 * no positive point breaks. There are 3^variables + 1 different ones.
 * @example
 * const { conjunctions } = await import('giry-ts/learning')
 * const sample = M.vec.fromArray([[[true, false, true], true], [[true, false, false], true]])
 * assert.deepEqual(conjunctions(3).learner(sample), { true: [0], false: [1] })
 */
export const conjunctions = (
  variables: number
): HypothesisClass<ReadonlyArray<boolean>, boolean, Conjunction> => {
  const places = [...Array<undefined>(wholeNumber('conjunctions', 'variables', variables, 1, 10_000)).keys()]
  /** One bit for each place and value. */
  const valuesIn = (point: Point): bigint => {
    if (point.length !== variables || point.some((value) => typeof value !== 'boolean'))
      throw invalid('conjunctions', 'a point', point, `an array of ${variables} booleans`)
    return point.reduce((bits, value, place) => bits | bit(place, value), 0n)
  }
  const union = { empty: 0n, concat: (a: bigint, b: bigint): bigint => a | b }
  return {
    learner: (sample) => {
      const seen = M.vec.foldMap(sample, union, ([point, positive]) => (positive ? valuesIn(point) : 0n))
      const never = (value: boolean): number[] => places.filter((place) => (seen & bit(place, value)) === 0n)
      return { true: never(false), false: never(true) }
    },
    predict: (h) => {
      const isPlaces = (list: unknown): boolean =>
        Array.isArray(list) && list.every((place: number) => places[place] === place)
      if (!isPlaces(h.true) || !isPlaces(h.false))
        throw invalid(
          'conjunctions',
          'a conjunction',
          h,
          `{ true: [], false: [] }, with places below ${variables}`
        )
      return (point) => h.true.every((place) => point[place]) && h.false.every((place) => !point[place])
    }
  }
}
