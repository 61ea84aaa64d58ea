import type { Either } from 'fp-ts/lib/Either.js'

/** Why the library refused. */
export type ErrorCode =
  'invalid-parameter' | 'impossible-evidence' | 'unsupported' | 'budget-exceeded' | 'invalid-input'

/** The one error that the library throws. Its message names the operation, the value and the remedy. */
export class GiryError extends Error {
  /** Always 'GiryError'. */
  override readonly name: string = 'GiryError'

  constructor(
    /** Why the library refused, for a program to branch on. */
    readonly code: ErrorCode,
    message: string
  ) {
    super(message)
  }
}

/** Runs `compute`, and returns a `GiryError` as a `Left`. Any other error is thrown on. */
export const attempt = <A>(compute: () => A): Either<GiryError, A> => {
  try {
    return { _tag: 'Right', right: compute() }
  } catch (error) {
    if (error instanceof GiryError) return { _tag: 'Left', left: error }
    throw error
  }
}

/** Whether one method gave up on a program that another method may still handle. */
export const isRefusal = (error: unknown): error is GiryError =>
  error instanceof GiryError && (error.code === 'unsupported' || error.code === 'budget-exceeded')

/** The result of `compute`, or nothing if it refuses. Any other error is thrown on. */
export const unlessRefused = <A>(compute: () => A): A | undefined => {
  try {
    return compute()
  } catch (error) {
    if (isRefusal(error)) return undefined
    throw error
  }
}

/** Why one method cannot answer, in parts, since a note on another method's answer needs only some of them. */
export interface Obstacle {
  readonly code: 'unsupported' | 'budget-exceeded'
  /** What is wrong, as a sentence that starts in lower case. */
  readonly reason: string
  /** What to write instead, if anything would help. */
  readonly rewrite?: string
  /** What to call instead. */
  readonly otherwise?: string
}

/** The error for an `Obstacle`. */
export class Refusal extends GiryError {
  readonly #operation: string
  readonly #obstacle: Obstacle

  constructor(operation: string, obstacle: Obstacle) {
    const { code, reason, rewrite, otherwise } = obstacle
    super(code, [`${operation}: ${reason}`, rewrite, otherwise].filter(Boolean).join(' '))
    this.#operation = operation
    this.#obstacle = obstacle
  }

  /** The same refusal, with more sentences of reason. */
  static adding(error: GiryError, reasons: ReadonlyArray<string>): GiryError {
    if (reasons.length === 0 || !(#obstacle in error)) return error
    return new Refusal(error.#operation, {
      ...error.#obstacle,
      reason: [error.#obstacle.reason, ...reasons].join(' ')
    })
  }

  /** Why an answer is not exact, given the error with which exact evaluation ended. */
  static noteOn(error: GiryError): string {
    if (!(#obstacle in error)) return `Exact evaluation failed. ${error.message}`
    const { reason, rewrite } = error.#obstacle
    return [`Exact evaluation failed: ${reason}`, rewrite].filter(Boolean).join(' ')
  }
}
