import type { Question } from '../bayes/questions.js'
import { type ErrorCode, GiryError } from '../errors/giry-error.js'
import type { Recipe } from '../inference/origin.js'
import type { Part } from '../inference/part.js'
import type { Settings } from '../inference/settings.js'
import type { SampleOptions } from '../sampling/index.js'
import type { Arguments } from './arguments.js'
import type { Packed } from './transport.js'

/** Where a worker finds the model. */
export interface Source {
  readonly url: string
  readonly name: string
  readonly args: Arguments
}

/** A block of draws out of `total`, a part of an inference, or a question about a whole one. */
export type Work =
  | { readonly kind: 'sample'; readonly options: SampleOptions; readonly total: number }
  | { readonly kind: 'infer'; readonly options: Settings }
  | { readonly kind: 'study'; readonly recipe: Recipe; readonly question: Question }

export interface Job {
  readonly source: Source
  readonly work: Work
  readonly index: number
}

export interface Done {
  readonly draws: Packed
  readonly part?: Omit<Part<unknown>, 'draws'>
}

/** An error's class does not cross threads, so a worker returns its code and message. */
export type Reply =
  Done | { readonly code: ErrorCode; readonly message: string; readonly cause: string | undefined }

/** What a worker posts while it runs. */
export interface Progress {
  readonly job: number
  readonly fraction: number
}

/** The result in a reply. An error in one is thrown, after the name of the `operation` if that is given. */
export const doneOrThrow = (reply: Reply, operation?: string): Done => {
  if (!('code' in reply)) return reply
  const message = operation === undefined ? reply.message : `${operation}: ${reply.message}`
  throw Object.assign(new GiryError(reply.code, message), { cause: reply.cause })
}
