import { GiryError, isRefusal } from '../errors/giry-error.js'
import { INSPECT, printable } from '../errors/show.js'
import { type ExactOptions, lawOf, requestOf, tableOf } from '../exact/index.js'
import type { Kind } from '../laws/results.js'
import { type Measure, nodeOf } from '../measure/measure.js'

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
    readonly refusal: string | undefined
  ) {}

  /** A few lines of plain text. */
  toString(): string {
    const lines = [
      `method: ${this.method} (${this.kind})`,
      this.techniques.length > 0 ? `using: ${this.techniques.join(', ')}` : '',
      this.costlyStep ? `largest table: ${this.largestTable} entries, from ${this.costlyStep}` : '',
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
  const explanation = (method: Explanation['method'], kind: Kind, refusal?: string): Explanation =>
    new Explanation(method, kind, [...report.techniques], report.largestTable, report.costlyStep, refusal)
  let refusal: GiryError
  try {
    return explanation('enumerate', tableOf(node, request).kind)
  } catch (error) {
    if (!isRefusal(error)) throw error
    refusal = error
  }
  try {
    if (refusal.code === 'unsupported' || node.kind === 'primitive')
      return explanation('law', lawOf(node, request).method)
  } catch (error) {
    // Outcomes that are not numbers have no law on the line.
    if (!(error instanceof GiryError)) throw error
  }
  return explanation('sample', 'sampled', refusal.message)
}
