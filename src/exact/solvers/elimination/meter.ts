import { type GiryError, Refusal } from '../../../errors/giry-error.js'
import type { Host } from './host.js'

/** Why an elimination has no answer. */
export type Decline =
  | { readonly status: 'inapplicable'; readonly reason: string }
  | { readonly status: 'too-large'; readonly error: GiryError; readonly cells: number; readonly step: string }

/** A computation that yields nothing to pause, when it has spent its allowance, or a `Decline` to give up. */
export type Task<A> = Generator<Decline | undefined, A, undefined>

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

/** Gives up for good: whoever runs the task is told why, and does not resume it. */
function* decline(why: Decline): Task<never> {
  for (;;) yield why
}

export const inapplicable = (reason: string): Task<never> => decline({ status: 'inapplicable', reason })

const count = (n: number): string => (n < 1e15 ? Math.round(n).toLocaleString('en-US') : n.toPrecision(2))

export const tooLarge = (step: string, size: number, limit: number): Task<never> => {
  const cells = Math.min(size, Number.MAX_VALUE)
  const error = new Refusal('enumerate', {
    code: 'budget-exceeded',
    reason: `variable elimination needs a table of ${count(cells)} cells at ${step}, and has room for ${count(limit)}.`,
    rewrite: 'Let each step read fewer fields (keep a running summary with let).',
    otherwise: 'Or use sample or infer.'
  })
  return decline({ status: 'too-large', error, cells, step })
}
