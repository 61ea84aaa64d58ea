import { attempt } from '../errors/giry-error.js'
import { sorted } from '../laws/discrete/order.js'
import { BoundedLaw } from '../laws/mixed/bounded-law.js'
import { LawOfKnownMoments, meanAndVariance, type MomentOrder } from '../laws/mixed/known-moments.js'
import { MixedLaw } from '../laws/mixed/law.js'
import { momentsOfParts, type PartMoments } from '../laws/mixed/moments.js'
import type { LawParts } from '../laws/mixed/parts.js'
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
import { deepened, integrating, type Job, jobFor, renewed, withAllRetries, withRetries } from './plan.js'
import { type Solution, solutionOf } from './solution.js'
import { BY_MOMENTS } from './solvers/chains/index.js'

const shared = <P extends { readonly weight: Weight }>(
  parts: ReadonlyArray<P>,
  { share }: Solution<LawResults>
): P[] =>
  parts.map((part) => ({ ...part, weight: share(part.weight) })).filter(({ weight }) => !weight.isZero)

const partsOf = (solution: Solution<LawResults>): LawParts => {
  const { tally, integerParts, pieces } = solution.results
  const atoms = shared(
    tally.values.map((value, i) => ({ value: value as number, weight: tally.weights[i] })),
    solution
  )
  return {
    atoms: sorted({ values: atoms.map(({ value }) => value), weights: atoms.map(({ weight }) => weight) }),
    integerParts: shared(integerParts, solution),
    pieces: shared(pieces, solution)
  }
}

const mixedLaw = (job: Job, solution: Solution<LawResults>): MixedLaw =>
  new MixedLaw(partsOf(solution), solution.doubt, solution.exact, job.request.budget)

const deeperLaw = (job: Job): Attempt<MixedLaw> => {
  const solution = solutionOf(job, (pass) => new LawResults(pass))
  return 'solved' in solution ? { solved: mixedLaw(job, solution.solved) } : solution
}

/** The law of a program that ends in totals, of which `solution` has only the moments. */
const lawOfTotals = (job: Job, solution: Solution<LawResults>): LawBase => {
  const { results, doubt, exact } = solution
  const whole = (): LawBase => lawFor(renewed(job, job.node))
  const totals = shared(results.totals, solution)
  const isEndless = totals.some(({ moments }) => moments.limit !== undefined)
  // Moments say nothing of how much the part that is in doubt could matter.
  if (!isEndless && (doubt.unresolved > 0 || doubt.numeric)) return whole()
  const others = (): ReadonlyArray<PartMoments> =>
    momentsOfParts(partsOf(solution), exact, job.request.budget)
  return new LawOfKnownMoments(meanAndVariance(totals, others, exact, doubt), whole)
}

/** A law whose atoms and density are written down. */
const writtenLaw = (job: Job, order: MomentOrder | undefined): Attempt<LawBase> => {
  const solution = solutionOf(job, (pass) => new LawResults(pass, order))
  if (!('solved' in solution)) {
    // A cycle that is too large to solve may still be stepped through.
    const mayStep = order && 'declined' in solution && job.request.report.techniques.delete(BY_MOMENTS)
    return mayStep ? { solved: lawFor(renewed(job, job.node)) } : solution
  }
  if (solution.solved.results.totals.length > 0) return { solved: lawOfTotals(job, solution.solved) }
  const found = mixedLaw(job, solution.solved)
  if (found.unexplored === 0) return { solved: found }
  const deepen = (tolerance: number): MixedLaw | undefined => {
    // The program may fail on outcomes so far out, as when they overflow. What was found still stands.
    const deeper = attempt(() => withRetries(deepened(job, tolerance), deeperLaw))
    return deeper._tag === 'Right' ? deeper.right : undefined
  }
  return { solved: new BoundedLaw(found, job.request.tolerance, deepen) }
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

const lawFor = (first: Job, order?: MomentOrder): LawBase =>
  withAllRetries(first, (job) => {
    if (job.strategy.integrates) return integratedLaw(job)
    return job.strategy.asksQuestions
      ? { solved: new NumericLaw(job, 'closed-form') }
      : writtenLaw(job, order)
  })

/** With `order`, the moments up to that are what is likely to be asked for, and the rest of the law may be put off. */
export const lawOf = (node: Node, request: Request, order?: MomentOrder): LawBase =>
  lawFor(jobFor(node, request), order)

/**
 * The distribution function, atoms and density of a program whose outcome is a number.
 * @example
 * const capped = pipe(M.symbolic(M.uniform(0, 4)), M.map((x) => M.R.min(x, 3)))
 * assert.equal(M.law(capped).mass(3), 0.25)
 */
export const law = (m: Measure<Real>, options: ExactOptions = {}): Law =>
  lawOf(nodeOf(m, 'law'), requestOf('law', options), 2)
