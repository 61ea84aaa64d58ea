import { Measure, nodeOf, type OutcomeOf } from './measure.js'
import { always, erase, inEitherOrder, of } from './monad.js'
import type { StepNode } from './node.js'

/** The scope `A` with one more field. */
export type With<A, N extends string, B> = {
  readonly [K in keyof A | N]: K extends keyof A ? (string extends N ? A[K] | B : A[K]) : B
}

/** A name that the scope does not have yet. A name computed at run time is any `string`. */
export type Fresh<N extends string, A> = string extends N
  ? N
  : string extends keyof A
    ? N
    : Exclude<N, keyof A>

const step = <B>(mode: StepNode['mode'], name: string, f: (a: never) => unknown, m: unknown): Measure<B> =>
  new Measure({ kind: 'step', source: nodeOf(m, mode), mode, name, f: erase(f, mode) })

/** The outcome of `Do`. */
export const EMPTY_SCOPE: object = /* @__PURE__ */ Object.freeze({})

/** The empty scope, which starts a do-style program. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- a scope with no fields is just that
export const Do: Measure<{}> = /* @__PURE__ */ of(EMPTY_SCOPE)

/**
 * Draws from `f(scope)`, and adds the outcome to the scope as `name`.
 * @example
 * const roll = pipe(
 *   M.Do,
 *   M.bind('sides', () => M.uniformFrom([4, 6])),
 *   M.bind('face', ({ sides }) => M.uniformInt(1, sides))
 * )
 * assert.equal(String(M.probability(roll, ({ face }) => face === 1).rational), '5/24')
 */
export const bind =
  <N extends string, A, B, R extends Measure<B> = Measure<B>>(name: Fresh<N, A>, f: (scope: A) => R) =>
  (m: Measure<A>): Measure<With<A, N, OutcomeOf<R>>> =>
    step('bind', name, f, m)

/** Adds the plain value `f(scope)` to the scope as `name`. */
export const let_ =
  <N extends string, A, B>(name: Fresh<N, A>, f: (scope: A) => B) =>
  (m: Measure<A>): Measure<With<A, N, B>> =>
    step('let', name, f, m)

/** Starts a scope whose one field, `name`, is a draw from the measure. */
export const bindTo =
  <N extends string>(name: N) =>
  <A>(m: Measure<A>): Measure<{ readonly [K in N]: A }> =>
    step('bind', name, always(m), Do)

/** Adds a draw that does not depend on the scope. */
export const apS =
  <N extends string, A, B>(name: Fresh<N, A>, drawn: Measure<B>) =>
  (m: Measure<A>): Measure<With<A, N, B>> =>
    step('bind', name, always(drawn), m)

const tapped = (m: unknown, f: never): Measure<unknown> => step('tap', '', f, m)

/** Runs `f` for its weight, as with `condition` or `observe`, and keeps the outcome as it was. */
export function tap<A>(f: (a: A) => Measure<unknown>): (m: Measure<A>) => Measure<A>
/** The same, with the measure first. */
export function tap<A>(m: Measure<A>, f: (a: A) => Measure<unknown>): Measure<A>
export function tap(first: unknown, second?: unknown): unknown {
  return inEitherOrder(tapped, first, second)
}
