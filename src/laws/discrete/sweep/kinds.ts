import { OutcomeMap } from '../../../measure/outcome.js'
import type { Weight } from '../../../numeric/weight.js'
import { isMultiset, type Question } from '../folds.js'
import { overOneDenominator } from '../gather.js'
import type { Column, Pool } from './pool.js'

/** The elements that give the same input to every fold. */
export interface Kind {
  /** For each fold, the place of its input among that fold's distinct values. */
  readonly places: ReadonlyArray<number>
  /** Its weight in each group, over that group's denominator. In a deck, its number of copies. */
  readonly weights: ReadonlyArray<Weight>
}

/** A pool as its folds see it. */
export interface Kinds {
  readonly kinds: ReadonlyArray<Kind>
  /** The distinct values of each fold. */
  readonly values: ReadonlyArray<ReadonlyArray<unknown>>
}

/** Merges the kinds that no fold tells apart. */
export const kindsOf = (pool: Pool, columns: ReadonlyArray<Column>): Kinds => {
  const values = columns.map((): unknown[] => [])
  const places = columns.map(({ question, inputs }, column) => {
    const known = new OutcomeMap<number>(isMultiset(question))
    return inputs.map((input) => known.obtain(input, () => values[column].push(input) - 1))
  })
  const groups = pool.weights.map(overOneDenominator)
  const merged = new Map<string, Kind>()
  columns[0].inputs.forEach((_, kind) => {
    const own = places.map((column) => column[kind])
    const key = own.join()
    const before = merged.get(key)?.weights
    merged.set(key, {
      places: own,
      weights: groups.map((weights, group) => (before ? before[group].add(weights[kind]) : weights[kind]))
    })
  })
  return { kinds: [...merged.values()], values }
}

/** How much a fold gains from meeting each of its values all at once, and in order. */
const gainFromOrder = ({ kind }: Question): number =>
  kind === 'rank' || kind === 'extremes' || kind === 'longestRun'
    ? 2
    : kind === 'matches' || kind === 'distinct'
      ? 1
      : 0

/** The kinds in the order of the fold that would otherwise have the most to remember. */
export const inSweepOrder = (
  { kinds, values }: Kinds,
  columns: ReadonlyArray<Column>,
  length: number
): Kind[] => {
  const needs = columns.map(({ question }, column) => {
    const gain = gainFromOrder(question)
    return gain && values[column].length + gain / 4
  })
  const leader = needs.indexOf(Math.max(...needs))
  const { question } = columns[leader]
  const descends =
    question.kind === 'extremes' ? question.highest : question.kind === 'rank' && 2 * question.rank > length
  const keyOf = ({ places }: Kind): number => {
    const value = values[leader][places[leader]]
    return typeof value === 'number' && !Number.isNaN(value) ? value : places[leader]
  }
  return kinds.toSorted((a, b) => (keyOf(a) === keyOf(b) ? 0 : keyOf(a) < keyOf(b) === descends ? 1 : -1))
}

/** 1 if the numbers ascend, -1 if they descend, and otherwise 0. */
export const directionOf = (numbers: ReadonlyArray<number>): number =>
  [1, -1].find((sign) => numbers.every((x, i) => i === 0 || sign * x >= sign * numbers[i - 1])) ?? 0
