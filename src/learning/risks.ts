// The risks that one attempt at a guarantee has worked out.
import * as M from '../index.js'

type Risk = M.Answer | M.Real

const MOST_KEPT = 100_000

/** Whether a hypothesis is sure to hold no undecided value, which would mean another thing on each path. */
const isPlain = (value: unknown, depth: number = 0): boolean => {
  if (typeof value !== 'object' || value === null) return typeof value !== 'function'
  const isData = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype
  return isData && depth < 8 && Object.values(value).every((part) => isPlain(part, depth + 1))
}

/** Remembers the risk of each hypothesis, and refuses to go on once they have taken too long. */
export class Risks {
  private readonly ofData: M.ByOutcome<Risk> = M.byOutcome()
  /** A closure over undecided values is made anew on each path, so it is never found here. */
  private readonly ofFunctions: WeakMap<object, Risk> = new WeakMap()
  /** What `risk` last threw. */
  error: unknown = undefined
  private count: number = 0
  private milliseconds: number = 0

  constructor(
    private readonly operation: string,
    /** The evaluator's budget cannot see the work inside a call of `risk`, so the clock limits it. */
    private readonly seconds: number
  ) {}

  of<H>(hypothesis: H, risk: (hypothesis: H) => Risk): Risk {
    const work = (): Risk => this.timed(() => risk(hypothesis))
    if (typeof hypothesis === 'function') {
      const known = this.ofFunctions.get(hypothesis) ?? work()
      this.ofFunctions.set(hypothesis, known)
      return known
    }
    if (!isPlain(hypothesis)) return work()
    return this.count < MOST_KEPT ? this.ofData.obtain(hypothesis, work) : work()
  }

  private timed(work: () => Risk): Risk {
    if (this.milliseconds > 1000 * this.seconds)
      throw new M.GiryError(
        'budget-exceeded',
        `${this.operation}: the risks of ${this.count} hypotheses took over ${this.seconds} seconds, and more ` +
          'are needed. Give risk as a formula, or set n, the number of runs, to wait for that many.'
      )
    const start = Date.now()
    try {
      return work()
    } catch (error) {
      this.error = error
      throw error
    } finally {
      this.milliseconds += Date.now() - start
      this.count++
    }
  }
}
