import { GiryError } from '../../errors/giry-error.js'

/**
 * What a pass can find that it lacks, by name. A domain or a solver adds its own with `declare module`, and the
 * compiler then makes `plan.ts` answer it.
 */
export interface Needs {
  /** Fractions have grown too slow. */
  readonly floats: object
  /** A recursion has gone so deep that it may be endless. */
  readonly pruning: object
  /** An `iterate` has too many states to keep them all. */
  readonly fewerStates: object
  /** The program changed a value that its paths share. */
  readonly lessSharing: object
}

export type Need = { [K in keyof Needs]: { readonly kind: K } & Needs[K] }[keyof Needs]

/** Why an evaluation has no result: another with other settings might have, or none would. */
export type Failure = { readonly needs: Need } | { readonly declined: GiryError }

export type Attempt<A> = { readonly solved: A } | Failure

/** The end of one call's path, all of whose answers are impossible or pruned. */
export interface DeadEnd {
  readonly call: object
}

/**
 * Unwinds a user's function, which nothing else can do. It is the only exception that steers the evaluator,
 * and `Pass.attempt` turns it back into a value.
 */
export class Interruption extends GiryError {
  constructor(override readonly cause: Failure | DeadEnd) {
    super(
      'declined' in cause ? cause.declined.code : 'unsupported',
      'declined' in cause
        ? cause.declined.message
        : 'The interpreter is leaving this run of the program. Do not catch this error.'
    )
  }
}
