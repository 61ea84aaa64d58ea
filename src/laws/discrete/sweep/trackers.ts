import type { Monoid } from 'fp-ts/lib/Monoid.js'
import { valueOrder } from '../../../measure/multiset.js'
import type { Question } from '../folds.js'

/** Stands for a value that only one step brings, in a fold that cannot tell one value from another. */
export const NAMELESS = -1

/** What a step of a sweep tells a fold. Values are known by their places in the fold's list of them. */
export interface Sight {
  /** The value that the step brings copies of. */
  readonly place: number
  /** For each value, how many later steps may bring it. */
  readonly later: Int32Array
}

/** As methods, these let a tracker of any state pass for one of `unknown`. */
interface Advance<S> {
  next(state: S, copies: number): S
  isSettled(state: S): boolean
}

/** A fold as a state, which keeps no more than its answer and the steps still to come need. */
export interface Tracker<S = unknown> {
  readonly start: S
  /** Whether its states are the user's values. All others are numbers, or lists of them. */
  readonly isOpaque?: boolean
  /** More copies than this, in one step, do no more than so many. */
  readonly mostCopies?: number
  /** What a step does to a state, given the number of copies that it brings. */
  step(sight: Sight): Advance<S>['next']
  /** Whether no later step can change the answer of a state. */
  settled?(sight: Sight): Advance<S>['isSettled']
  finish(state: S): unknown
}

type Numbers = ReadonlyArray<number>

const itself = (state: unknown): unknown => state

const adding = (values: Numbers): Tracker<number> => ({
  start: 0,
  step:
    ({ place }) =>
    (total, copies) =>
      copies === 0 ? total : total + copies * values[place],
  finish: itself
})

const reaching = (values: Numbers, least: number): Tracker<number> => ({
  start: 0,
  step:
    ({ place }) =>
    (count, copies) =>
      Math.min(least, count + copies * values[place]),
  settled: () => (count) => count >= least,
  finish: (count) => count >= least
})

/** It is given one element at a time, in order. */
const concatenating = (values: ReadonlyArray<unknown>, { empty, concat }: Monoid<unknown>): Tracker => ({
  start: empty,
  isOpaque: true,
  step:
    ({ place }) =>
    (total) =>
      concat(total, values[place]),
  finish: itself
})

/** The `count` most extreme elements. With `lastOnly`, those that can no longer come last are not told apart. */
const keeping = (values: Numbers, count: number, highest: boolean, lastOnly: boolean): Tracker<Numbers> => {
  const sign = highest ? 1 : -1
  const order = [...values.keys()].sort((i, j) => (values[i] < values[j] === highest ? 1 : -1))
  const frontierOf = ({ later }: Sight): number =>
    sign * (values[order.find((place) => later[place] > 0) ?? -1] ?? -sign * Infinity)
  // A state is how many elements are not told apart, and then the others.
  return {
    start: [0],
    mostCopies: count,
    step: (sight) => {
      const [value, frontier] = [values[sight.place], lastOnly ? frontierOf(sight) : NaN]
      return (state, copies) => {
        const room = count - state[0]
        let at = 1
        while (at < state.length && sign * state[at] >= sign * value) at++
        const next = state.slice(0, at)
        for (let i = 0; i < copies && next.length <= room; i++) next.push(value)
        for (; at < state.length && next.length <= room; at++) next.push(state[at])
        let passed = 0
        while (passed + 1 < room && sign * next[passed + 1] >= frontier) passed++
        if (passed > 0) next.splice(0, passed + 1, state[0] + passed)
        return next
      }
    },
    settled: (sight) => {
      const frontier = frontierOf(sight)
      return (state) => state[0] + state.length > count && sign * state[state.length - 1] >= frontier
    },
    finish: (state) => (lastOnly ? state.at(-1) : state.slice(1))
  }
}

/** Pairs of a place and a count, by ascending place, with more copies of one. */
const withCopies = (pairs: Numbers, from: number, place: number, copies: number, most: number): number[] => {
  const next = pairs.slice()
  let at = from
  while (at < next.length && next[at] < place) at += 2
  if (next[at] === place) next[at + 1] = Math.min(most, next[at + 1] + copies)
  else if (copies > 0) next.splice(at, 0, place, Math.min(most, copies))
  return next
}

const counting = (values: ReadonlyArray<unknown>): Tracker<Numbers> => {
  const order = valueOrder()
  return {
    start: [],
    step:
      ({ place }) =>
      (pairs, copies) =>
        copies === 0 ? pairs : withCopies(pairs, 0, place, copies, Infinity),
    finish: (pairs) =>
      Array.from({ length: pairs.length / 2 }, (_, i) => [values[pairs[2 * i]], pairs[2 * i + 1]]).sort(
        ([a], [b]) => order(a, b)
      )
  }
}

/**
 * A fold of the counts alone, each capped at `most`. A state is the length of a summary of the values that are
 * complete, that summary, and then the pairs of the others.
 */
const summarising = (
  most: number,
  include: (summary: Numbers, count: number) => Numbers,
  finish: (summary: Numbers) => unknown
): Tracker<Numbers> => {
  const completed = (state: Numbers, isOpen: (place: number) => boolean): Numbers => {
    let summary: Numbers = state.slice(1, 1 + state[0])
    const open: number[] = []
    for (let at = 1 + state[0]; at < state.length; at += 2)
      if (isOpen(state[at])) open.push(state[at], state[at + 1])
      else summary = include(summary, state[at + 1])
    return [summary.length, ...summary, ...open]
  }
  return {
    start: [0],
    mostCopies: most,
    step: ({ place, later }) => {
      const isOpen = (other: number): boolean => other !== NAMELESS && later[other] > 0
      return (state, copies) => completed(withCopies(state, 1 + state[0], place, copies, most), isOpen)
    },
    finish: (state) => finish(completed(state, () => false).slice(1))
  }
}

/** A state is the longest run so far, and then the two ends of each run that may still grow, in ascending order. */
const running = (values: Numbers): Tracker<Numbers> => {
  const places = new Map(values.map((value, place) => [value, place]))
  return {
    start: [0],
    mostCopies: 1,
    step: ({ place, later }) => {
      const mayCome = (value: number): boolean => later[places.get(value) ?? -1] > 0
      const value = values[place]
      return (state, copies) => {
        const next = [state[0]]
        const keep = (from: number, to: number): void => {
          next[0] = Math.max(next[0], to - from + 1)
          if (mayCome(from - 1) || mayCome(to + 1)) next.push(from, to)
        }
        let at = 1
        if (copies > 0) {
          let from = value
          let to = value
          for (; at < state.length && state[at + 1] < value - 1; at += 2) keep(state[at], state[at + 1])
          for (; at < state.length && state[at] <= value + 1; at += 2) {
            from = Math.min(from, state[at])
            to = Math.max(to, state[at + 1])
          }
          keep(from, to)
        }
        for (; at < state.length; at += 2) keep(state[at], state[at + 1])
        return next
      }
    },
    finish: ([longest]) => longest
  }
}

/**
 * The tracker of a fold of `length` elements with these distinct values. `direction` is 1 if the sweep meets them
 * in ascending order, -1 if in descending order, and otherwise 0.
 */
export const trackerOf = (
  question: Question,
  values: ReadonlyArray<unknown>,
  length: number,
  direction: number
): Tracker => {
  const numbers = values as Numbers
  switch (question.kind) {
    case 'sum':
    case 'count':
      return adding(values.map(Number))
    case 'atLeast':
      return reaching(values.map(Number), question.count)
    case 'monoid':
      return concatenating(values, question.monoid)
    case 'extremes':
      return keeping(numbers, question.count, question.highest, false)
    case 'rank': {
      const fromTop = length - question.rank + 1
      const highest = direction === 0 ? fromTop < question.rank : direction < 0
      return keeping(numbers, highest ? fromTop : question.rank, highest, true)
    }
    case 'counts':
      return counting(values)
    case 'matches':
      return summarising(
        Infinity,
        (counts, count) => [...counts, count].sort((a, b) => b - a).slice(0, question.count),
        itself
      )
    case 'distinct':
      return summarising(
        1,
        ([seen = 0]) => [seen + 1],
        ([seen = 0]) => seen
      )
    case 'longestRun':
      return running(numbers)
  }
}
