import { invalid } from '../../errors/checks.js'
import * as M from '../../index.js'
import { checkedFunction, type Example, type Learner } from '../learn.js'
import type { Task } from '../problem.js'
import { risk } from '../risk.js'

/** Hypotheses of type `H` that give points `X` a label `Y`, with a learner for them. */
export interface HypothesisClass<X, Y, H, P = X> {
  /** Chooses a hypothesis from a sample. */
  readonly learner: Learner<X, Y, H>
  /** How a hypothesis labels points. */
  readonly predict: (hypothesis: H) => (x: X) => Y
  /** Turns a law of plain points `P` into the one to draw from: `symbolic`, for a class that is written with `R`. */
  readonly points?: (mu: M.Measure<P>) => M.Measure<X>
}

const labelling = /* @__PURE__ */ M.combinator(<X, Y>(label: (x: X) => Y) => (x: X): Example<X, Y> => [
  x,
  label(x)
])

const scoring = /* @__PURE__ */ M.combinator(
  <X, Y, H>(examples: M.Measure<Example<X, Y>>, predict: (hypothesis: H) => (x: X) => Y) =>
    (hypothesis: H): M.Answer =>
      risk(examples, predict(hypothesis))
)

/**
 * The task of learning `target`, a member of the class, from points of μ that it labels without noise.
 * @example
 * const { guarantee, intervals, realizable } = await import('giry-ts/learning')
 * const task = realizable(intervals(), M.uniform(0, 1), [0.2, 0.7])
 * assert.equal(guarantee({ ...task, epsilon: 0.1, draws: 30 }).value.toFixed(6), '0.816305')
 */
export const realizable = <X, Y, H, P = X>(
  { learner, predict, points }: HypothesisClass<X, Y, H, P>,
  mu: M.Measure<P>,
  target: NoInfer<H>
): Task<X, Y, H> => {
  if (!M.isMeasure(mu)) throw invalid('realizable', 'mu', mu, 'a Measure')
  if ((target as unknown) === undefined)
    throw invalid('realizable', 'the target', target, 'a member of the class')
  const labelOf = checkedFunction('realizable', 'predict', predict)(target)
  checkedFunction('realizable', 'predict(target)', labelOf)
  const examples = M.map(labelling(labelOf))(points ? points(mu) : (mu as M.Measure<unknown> as M.Measure<X>))
  return { examples, learner, risk: scoring(examples, predict) }
}
