import { INSPECT, printable } from '../errors/show.js'
import { type ExactOptions, lawOf, requestOf, tableOf } from '../exact/index.js'
import type { Kind } from '../laws/results.js'
import { type Measure, nodeOf } from '../measure/measure.js'
import { choose, refusingOtherOutcomes } from './choose.js'

/** What `explain` says of a program's use of the compiler. */
export interface Compilation {
  /** Whether any of its functions comes from a file that starts with 'use giry', and was compiled. */
  readonly isCompiled: boolean
  /** The lines that could not be followed, and why. */
  readonly obstacles: ReadonlyArray<string>
  /** Where a compiled generator has the most states, and the locals that vary there. */
  readonly largestState: string | undefined
}

/** How a program would be solved, and what it costs. */
export class Explanation {
  constructor(
    /** The interpreter that handles it: 'sample' stands for `sample`, `infer` and the queries' fallback. */
    readonly method: 'enumerate' | 'law' | 'sample',
    /** The kind of answer that it gives. */
    readonly kind: Kind,
    /** What the exact evaluator used or tried, such as 'variable elimination'. */
    readonly techniques: ReadonlyArray<string>,
    /** The number of entries in the largest table that was built, or that would have been needed. */
    readonly largestTable: number,
    /** The step of the program that the largest table comes from. */
    readonly costlyStep: string | undefined,
    /** Why the exact interpreters refuse it, if they do. */
    readonly refusal: string | undefined,
    /** What came of compiling it. */
    readonly compilation: Compilation = { isCompiled: false, obstacles: [], largestState: undefined }
  ) {}

  /** A few lines of plain text. */
  toString(): string {
    const { isCompiled, obstacles, largestState } = this.compilation
    const lines = [
      `method: ${this.method} (${this.kind})`,
      `compiled: ${isCompiled ? 'yes' : 'no'}`,
      this.techniques.length > 0 ? `using: ${this.techniques.join(', ')}` : '',
      this.costlyStep ? `largest table: ${this.largestTable} entries, from ${this.costlyStep}` : '',
      largestState ? `largest state: ${largestState}` : '',
      ...obstacles.map((obstacle) => `not followed: ${obstacle}`),
      this.refusal ? `not exact because: ${this.refusal}` : ''
    ]
    return lines.filter(Boolean).map(printable).join('\n')
  }

  /** How `console.log` prints it. */
  [INSPECT](): string {
    return this.toString()
  }
}

/**
 * Says which method would be used, the largest table, and which step makes a program expensive. Functions
 * are opaque, so this runs the exact evaluator, and takes as long as it does. Explain a `Do` program with the
 * `map` that picks the fields you want, since only those are kept.
 */
export const explain = (m: Measure<unknown>, options: ExactOptions = {}): Explanation => {
  const node = nodeOf(m, 'explain')
  const request = requestOf('explain', options)
  const { report } = request
  report.isExplaining = true
  const { compiled } = report
  const explanation = (method: Explanation['method'], kind: Kind, refusal?: string): Explanation =>
    new Explanation(method, kind, [...report.techniques], report.largestTable, report.costlyStep, refusal, {
      isCompiled: compiled.isUsed,
      obstacles: [...compiled.obstacles],
      largestState: compiled.describeStates?.()
    })
  const { best, refusals } = choose([() => explanation('enumerate', tableOf(node, request).kind)])
  if (best) return best
  const [{ code, message }] = refusals
  // A program that used up the budget of a table would use up that of a law too, unless it is one primitive.
  const isWorthLaw = code === 'unsupported' || node.kind === 'primitive'
  const byLaw = refusingOtherOutcomes(() => explanation('law', lawOf(node, request).method))
  return choose(isWorthLaw ? [byLaw] : []).best ?? explanation('sample', 'sampled', message)
}
