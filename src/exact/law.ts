import { attempt } from '../errors/giry-error.js'
import { sorted } from '../laws/discrete/order.js'
import { BoundedLaw } from '../laws/mixed/bounded-law.js'
import { MixedLaw } from '../laws/mixed/law.js'
import type { LawBase } from '../laws/mixed/summary.js'
import type { Law } from '../laws/results.js'
import { type Measure, nodeOf } from '../measure/measure.js'
import type { Node } from '../measure/node.js'
import * as R from '../measure/real.js'
import type { Real } from '../measure/unknown.js'
import type { Weight } from '../numeric/weight.js'
import type { Attempt } from './core/attempt.js'
import { LawResults, onTheLine } from './domains/reals/index.js'
import { NumericLaw } from './numeric-law.js'
import { type ExactOptions, type Request, requestOf } from './options.js'
import { deepened, integrating, type Job, jobFor, withRetries } from './plan.js'
import { solutionOf } from './solution.js'

const mixedLaw = (job: Job): Attempt<MixedLaw> => {
  const solution = solutionOf(job, (pass) => new LawResults(pass))
  if (!('solved' in solution)) return solution
  const { results, doubt, exact, share } = solution.solved
  const shared = <P extends { readonly weight: Weight }>(parts: ReadonlyArray<P>): P[] =>
    parts.map((part) => ({ ...part, weight: share(part.weight) })).filter(({ weight }) => !weight.isZero)
  const { values, weights } = results.tally
  const atoms = shared(values.map((value, i) => ({ value: value as number, weight: weights[i] })))
  const parts = {
    atoms: sorted({ values: atoms.map(({ value }) => value), weights: atoms.map(({ weight }) => weight) }),
    integerParts: shared(results.integerParts),
    pieces: shared(results.pieces)
  }
  return { solved: new MixedLaw(parts, doubt, exact, job.request.budget) }
}

/** A law whose atoms and density are written down. */
const writtenLaw = (job: Job): Attempt<LawBase> => {
  const found = mixedLaw(job)
  if (!('solved' in found) || found.solved.unexplored === 0) return found
  const deepen = (tolerance: number): MixedLaw | undefined => {
    // The program may fail on outcomes so far out, as when they overflow. What was found still stands.
    const deeper = attempt(() => withRetries(deepened(job, tolerance), mixedLaw))
    return deeper._tag === 'Right' ? deeper.right : undefined
  }
  return { solved: new BoundedLaw(found.solved, job.request.tolerance, deepen) }
}

const integratedLaw = (job: Job): Attempt<LawBase> => {
  const { operation, report } = job.request
  // Trying one question now refuses a program that no question could be asked of.
  const source: Node = { kind: 'symbolic', source: job.node }
  const node: Node = { kind: 'map', source, f: (x) => R.le(onTheLine(operation, x), 0) }
  return integrating({ ...job, node }, ({ dimensions }) => {
    report.techniques.add(`${dimensions} continuous ${dimensions > 1 ? 'draws' : 'draw'} as plain numbers`)
    return { solved: new NumericLaw(job, 'numeric') }
  })
}

export const lawOf = (node: Node, request: Request): LawBase =>
  withRetries(jobFor(node, request), (job) => {
    if (job.strategy.integrates) return integratedLaw(job)
    return job.strategy.asksQuestions ? { solved: new NumericLaw(job, 'closed-form') } : writtenLaw(job)
  })

/**
 * The distribution function, atoms and density of a program whose outcome is a number.
 * @example
 * const capped = pipe(M.symbolic(M.uniform(0, 4)), M.map((x) => M.R.min(x, 3)))
 * assert.equal(M.law(capped).mass(3), 0.25)
 */
export const law = (m: Measure<Real>, options: ExactOptions = {}): Law =>
  lawOf(nodeOf(m, 'law'), requestOf('law', options))
