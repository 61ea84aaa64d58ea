import type { Support } from '../../measure/distribution.js'
import type { Fold, MultisetFold } from '../../measure/vector.js'
import { Weight } from '../../numeric/weight.js'
import { atLeast, binomialMasses, fewerThan, type Odds } from './binomial.js'
import type { Effort } from './effort.js'
import { Gather, overOneDenominator, sharesOf } from './gather.js'
import { extremesLaw, rankLaw } from './order.js'
import { repeated, sumLaw } from './repeat.js'

/** A fold whose law is computed. `atLeast` asks whether that many elements are true. */
export type FoldQuestion =
  | Exclude<Fold, { readonly kind: 'list' | 'some' } | MultisetFold>
  | { readonly kind: 'atLeast'; readonly count: number }

/** Any fold that has a law. Those about how often values occur have one only by a sweep. */
export type Question = FoldQuestion | MultisetFold

export const isMultiset = (question: Question): question is MultisetFold =>
  question.kind === 'counts' ||
  question.kind === 'matches' ||
  question.kind === 'distinct' ||
  question.kind === 'longestRun'

/** The law of one draw's input to a fold, from inputs that may repeat and weights that need not sum to 1. */
export const inputLaw = (
  inputs: ReadonlyArray<unknown>,
  weights: ReadonlyArray<Weight>
): Support<unknown> => {
  const gathered = new Gather<unknown>()
  inputs.forEach((input, i) => gathered.add(input, weights[i]))
  if (gathered.values.length === 1) return { values: gathered.values, weights: [Weight.ONE] }
  const common = overOneDenominator(gathered.weights)
  return { values: gathered.values, weights: sharesOf(common, Weight.sum(common)) }
}

const oddsOf = ({ values, weights }: Support<unknown>): Odds => ({
  yes: weights[values.indexOf(true)] ?? Weight.ZERO,
  no: weights[values.indexOf(false)] ?? Weight.ZERO
})

/** The law of a fold of `length` ≥ 1 independent draws from `one`, which is an `inputLaw`. */
export const foldLaw = (
  question: FoldQuestion,
  length: number,
  one: Support<unknown>,
  effort: Effort
): Support<unknown> => {
  const numbers = one as Support<number>
  switch (question.kind) {
    case 'sum':
      return sumLaw(numbers, length, effort)
    case 'rank':
      return rankLaw(numbers, { count: length, rank: question.rank }, effort)
    case 'extremes':
      return extremesLaw(numbers, length, Math.min(length, question.count), question.highest, effort)
    case 'monoid':
      return repeated(one, length, question.monoid.concat, effort)
    case 'atLeast': {
      const odds = oddsOf(one)
      return {
        values: [false, true],
        weights: [fewerThan(length, question.count, odds), atLeast(length, question.count, odds)]
      }
    }
    case 'count': {
      if (one.values.length === 1) return { values: [one.values[0] ? length : 0], weights: [Weight.ONE] }
      effort.reserve(length + 1, `a count of ${length} draws`, 280)
      effort.spend(5 * length)
      const weights = binomialMasses(length, oddsOf(one))
      return { values: [...weights.keys()], weights }
    }
  }
}

/** A fold as a running state. `join` is present where the order of the elements does not matter. */
export interface Reducer {
  readonly empty: unknown
  add(state: unknown, input: unknown): unknown
  finish(state: unknown): unknown
  /** The question whose answer for part of a vector is that part's state, and how two states combine. */
  readonly parts?: {
    readonly question: (length: number) => FoldQuestion
    readonly join: (a: never, b: never) => unknown
  }
}

const itself = (state: unknown): unknown => state

const keeping = (
  count: number,
  highest: boolean,
  finish: (kept: ReadonlyArray<number>) => unknown
): Reducer => {
  const join = (a: ReadonlyArray<number>, b: ReadonlyArray<number>): number[] =>
    [...a, ...b].sort((x, y) => (x < y === highest ? 1 : -1)).slice(0, count)
  return {
    empty: [],
    add: (kept: number[], x: number) => join(kept, [x]),
    finish,
    parts: { question: () => ({ kind: 'extremes', count, highest }), join }
  }
}

const counting = (limit: number, finish: (count: number) => unknown): Reducer => ({
  empty: 0,
  add: (count: number, holds: boolean) => Math.min(limit, count + Number(holds)),
  finish,
  parts: { question: () => ({ kind: 'count' }), join: (a: number, b: number) => Math.min(limit, a + b) }
})

/** `isExactSum` says whether a sum is free of rounding. */
export const reducerOf = (question: FoldQuestion, length: number, isExactSum: boolean): Reducer => {
  switch (question.kind) {
    case 'sum': {
      const join = (a: number, b: number): number => a + b
      return {
        empty: 0,
        add: join,
        finish: itself,
        parts: isExactSum ? { question: () => question, join } : undefined
      }
    }
    case 'count':
      return counting(length, itself)
    case 'atLeast':
      return counting(question.count, (count) => count >= question.count)
    case 'extremes':
      return keeping(question.count, question.highest, itself)
    case 'monoid':
      return { empty: question.monoid.empty, add: question.monoid.concat, finish: itself }
    case 'rank': {
      const fromTop = length - question.rank + 1
      if (fromTop > 1 && question.rank > 1)
        return keeping(Math.min(question.rank, fromTop), fromTop < question.rank, (kept) => kept.at(-1))
      const highest = question.rank > 1
      const join = (a: number, b: number): number => (highest ? Math.max(a, b) : Math.min(a, b))
      const parts = {
        question: (part: number): FoldQuestion => ({ kind: 'rank', rank: highest ? part : 1 }),
        join
      }
      return { empty: highest ? -Infinity : Infinity, add: join, finish: itself, parts }
    }
  }
}
