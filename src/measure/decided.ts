import type { Unknown } from './unknown.js'
import type { Vec } from './vector.js'

/** Whether a `Real` may be in a value of this type, at most five levels down. The limit ends recursive types. */
export type HoldsReal<A, Path extends 0[] = []> = 0 extends 1 & A
  ? false
  : A extends Unknown
    ? true
    : Path['length'] extends 5
      ? false
      : A extends Vec<infer B> | ReadonlyArray<infer B>
        ? HoldsReal<B, [0, ...Path]>
        : A extends object
          ? { [K in keyof A]-?: HoldsReal<A[K], [0, ...Path]> }[keyof A]
          : false

/** An outcome as a posterior holds it: each `Real` of its arrays, vectors and records is a number. */
export type Decided<A> = A extends Unknown
  ? number
  : true extends HoldsReal<A>
    ? A extends Vec<infer B>
      ? Vec<Decided<B>>
      : { [K in keyof A]: Decided<A[K]> }
    : A

/** Only a type that is known to hold a `Real` passes this, so a generic caller still gets its own type back. */
export type IfHoldsReal<A> = true extends HoldsReal<A> ? unknown : never
