import type { Either } from 'fp-ts/lib/Either.js'
import { invalid, wholeNumber } from '../errors/checks.js'
import { marking } from './compiled.js'
import { Measure, nodeOf, type OutcomeOf } from './measure.js'

/** Forgets the type of a function's input, for storing it in a node. */
export const erase = <B>(f: (a: never) => B, operation: string): ((a: unknown) => B) => {
  if (typeof f !== 'function') throw invalid(operation, 'the argument', f, 'a function, such as () => m')
  return f as (a: unknown) => B
}

/** The function that always gives `value`. */
export const always = /* @__PURE__ */ marking((value: unknown) => () => value) as <A>(value: A) => () => A

/** The identity function. */
export const itself = /* @__PURE__ */ marking(() => (value: unknown) => value)() as <A>(value: A) => A

const eitherOf = /* @__PURE__ */ marking(
  (first: Measure<unknown>, second: Measure<unknown>) => (index: number) => (index === 0 ? first : second)
)

const itemOf = /* @__PURE__ */ marking(
  (f: (a: never, index: number) => Measure<unknown>, items: ReadonlyArray<unknown>) => (index: number) =>
    f(items[index] as never, index)
)

/** The point mass at `value`: the monad's unit, Lean's `ret`. */
export const of = <A>(value: A): Measure<A> => new Measure({ kind: 'pure', value })

/** The point mass at `value`. The same as `of`. */
export const dirac: <A>(value: A) => Measure<A> = of

/** Calls `build` at once if the measure came first, or else when it comes. */
export const inEitherOrder = (
  build: (m: unknown, f: never) => Measure<unknown>,
  first: unknown,
  second: unknown
): unknown =>
  second === undefined || typeof first === 'function'
    ? (m: unknown) => build(m, first as never)
    : build(first, second as never)

const bound = (m: unknown, f: never): Measure<unknown> =>
  new Measure({ kind: 'flatMap', source: nodeOf(m, 'flatMap'), f: erase(f, 'flatMap') })

/** The law of `f` of a draw: the pushforward. */
export const map =
  <A, B>(f: (a: A) => B) =>
  (m: Measure<A>): Measure<B> =>
    new Measure({ kind: 'map', source: nodeOf(m, 'map'), f: erase(f, 'map') })

/** Draws `a`, then draws from `f(a)`: the monad's bind. */
export function flatMap<A, B>(f: (a: A) => Measure<B>): (m: Measure<A>) => Measure<B>
/** Branches with outcomes of different types give their union. */
export function flatMap<A, R extends Measure<unknown>>(
  f: (a: A) => R
): (m: Measure<A>) => Measure<OutcomeOf<R>>
/** The same, with the measure first. */
export function flatMap<A, B>(m: Measure<A>, f: (a: A) => Measure<B>): Measure<B>
/** With the measure first, and branches of different types. */
export function flatMap<A, R extends Measure<unknown>>(m: Measure<A>, f: (a: A) => R): Measure<OutcomeOf<R>>
export function flatMap(first: unknown, second?: unknown): unknown {
  return inEitherOrder(bound, first, second)
}

/** `flatMap` under its older fp-ts name. It has one signature, so it keeps its types in `flow(f, chain)`. */
export const chain: <A, B>(f: (a: A) => Measure<B>) => (m: Measure<A>) => Measure<B> = flatMap

/** Draws a measure, then draws from it. */
export const flatten = <A>(mm: Measure<Measure<A>>): Measure<A> => flatMap(itself<Measure<A>>)(mm)

/** Applies a drawn function to an independent draw from `fa`. */
export const ap =
  <A>(fa: Measure<A>) =>
  <B>(fab: Measure<(a: A) => B>): Measure<B> =>
    flatMap((f: (a: A) => B) => map(f)(fa))(fab)

const array = <A>(count: number, item: (index: number) => Measure<unknown>): Measure<A> =>
  new Measure({ kind: 'array', count, item })

/** A pair of independent draws. */
export const product = <A, B>(ma: Measure<A>, mb: Measure<B>): Measure<readonly [A, B]> =>
  array(2, eitherOf(ma, mb))

/** One independent draw for each item, from the measure that `f` gives it. */
export const traverseArray =
  <A, B, R extends Measure<B> = Measure<B>>(f: (a: A, index: number) => R) =>
  (items: ReadonlyArray<A>): Measure<ReadonlyArray<OutcomeOf<R> & B>> => {
    const kept = Array.from(items)
    return array(kept.length, itemOf(f, kept))
  }

/** One independent draw from each measure. */
export const sequenceArray = <A>(ms: ReadonlyArray<Measure<A>>): Measure<ReadonlyArray<A>> =>
  traverseArray(itself<Measure<A>>)(ms)

/** An array of `count` independent draws. Exact interpreters list every such array; `vec.iid` does not. */
export const replicate = <A>(count: number, m: Measure<A>): Measure<ReadonlyArray<A>> =>
  array(wholeNumber('replicate', 'count', count), always(m))

/**
 * A program written as a generator, where `yield* m` draws from `m`. The body may be run many times, so it
 * must not change anything outside itself.
 * @example
 * const two = M.gen(function* () {
 *   return (yield* M.uniformInt(1, 6)) + (yield* M.uniformInt(1, 6))
 * })
 * assert.equal(String(M.probability(two, (total) => total === 7).rational), '1/6')
 */
export const gen = <A>(body: () => Generator<Measure<unknown>, A, unknown>): Measure<A> => {
  erase(body, 'gen')
  return new Measure({ kind: 'gen', body })
}

/** Runs `step` a fixed number of times. Exact interpreters merge equal states after each step. */
export const iterate = <S>(
  steps: number,
  initial: S,
  step: (state: S, index: number) => Measure<S>
): Measure<S> =>
  new Measure({
    kind: 'iterate',
    steps: wholeNumber('iterate', 'steps', steps),
    initial,
    step: erase(step as (state: S) => Measure<S>, 'iterate')
  })

/** Runs `step` until it gives a `Right`. With finitely many reachable states it is solved exactly. */
export const loop = <S, B>(initial: S, step: (state: S) => Measure<Either<S, B>>): Measure<B> =>
  new Measure({ kind: 'loop', initial, step: erase(step, 'loop') })

/** Checks what the step of a `loop` drew. */
export const asEither = (outcome: unknown): Either<unknown, unknown> => {
  const tag = (outcome as { readonly _tag?: unknown } | null | undefined)?._tag
  if (tag === 'Left' || tag === 'Right') return outcome as Either<unknown, unknown>
  throw invalid('loop', 'the outcome of a step', outcome, 'left(state) to go on, or right(result) to stop')
}
