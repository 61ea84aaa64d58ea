import type { Measure } from './measure.js'
import { flatMap, of, product as pair } from './monad.js'

/** A Markov kernel: a random function from `A` to `B`. */
export type Kernel<A, B> = (a: A) => Measure<B>

export { stable } from './stable.js'

/** The kernel that changes nothing. */
export const id: <A>(a: A) => Measure<A> = of

/** A plain function as a kernel. */
export const deterministic =
  <A, B>(f: (a: A) => B): Kernel<A, B> =>
  (a) =>
    of(f(a))

/** `f`, then `g` on its outcome: Kleisli composition. */
export const andThen =
  <A, B, C>(f: Kernel<A, B>, g: Kernel<B, C>): Kernel<A, C> =>
  (a) =>
    // Calling `f` from inside the program keeps a long composition off the call stack.
    flatMap(g)(flatMap(f)(of(a)))

/** `f` and `g` side by side, independently, on the two halves of a pair. */
export const product =
  <A, B, C, D>(f: Kernel<A, B>, g: Kernel<C, D>): Kernel<readonly [A, C], readonly [B, D]> =>
  ([a, c]) =>
    pair(f(a), g(c))
