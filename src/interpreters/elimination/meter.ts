import { GiryError } from '../../errors/giry-error.js'
import type { Host } from '../host.js'

/** A computation that pauses, by yielding, when it has spent its allowance. */
export type Task<A> = Generator<undefined, A, undefined>

/** Counts work against the allowances given so far. */
export class Meter {
  /** The sum of all allowances. */
  granted: number = 0
  private deadline: number = 0

  constructor(readonly host: Host) {}

  grant(allowance: number): void {
    this.granted += allowance
    this.deadline = this.host.work() + allowance
  }

  /** Counts work, and tells whether it is time to pause. */
  spend(units: number): boolean {
    this.host.spend(Math.ceil(units))
    return this.host.work() >= this.deadline
  }

  /** Pauses until `units` have been allowed in all. */
  *afford(units: number): Task<void> {
    while (this.granted < units) yield
  }
}

/** Ends an elimination without an answer. It never passes through a user's function. */
export class Declined extends Error {
  constructor(
    readonly progress:
      | { readonly status: 'inapplicable'; readonly reason: string }
      | { readonly status: 'too-large'; readonly error: GiryError },
    /** The table that was too large, if one was. */
    readonly table?: { readonly cells: number; readonly step: string }
  ) {
    super(progress.status)
  }
}

export const inapplicable = (reason: string): Declined => new Declined({ status: 'inapplicable', reason })

const count = (n: number): string => (n < 1e15 ? Math.round(n).toLocaleString('en-US') : n.toPrecision(2))

export const tooLarge = (step: string, size: number, limit: number): Declined => {
  const cells = Math.min(size, Number.MAX_VALUE)
  const message =
    `enumerate: variable elimination needs a table of ${count(cells)} cells at ${step}, and has room for ` +
    `${count(limit)}. Let each step read fewer fields (keep a running summary with let), or use sample or infer.`
  return new Declined(
    { status: 'too-large', error: new GiryError('budget-exceeded', message) },
    { cells, step }
  )
}
