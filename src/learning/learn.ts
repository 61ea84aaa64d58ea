import { invalid, wholeNumber } from '../errors/checks.js'
import * as M from '../index.js'

/** A point with its label. */
export type Example<X, Y> = readonly [point: X, label: Y]

/** Chooses a hypothesis from a sample. One that reads it through the folds of `vec` can be evaluated exactly. */
export type Learner<X, Y, H> = (examples: M.Vec<Example<X, Y>>) => H

/** What it costs to predict `P` when the true label is `Y`. */
export type Loss<Y, P = Y> = (predicted: P, actual: Y) => M.Real

const isBooleanAndNumber = (a: unknown, b: unknown): boolean =>
  typeof a === 'boolean' && typeof b === 'number'

const wrongLabel = (predicted: unknown, actual: unknown): number => {
  if (M.isMeasure(predicted))
    throw invalid('learning', 'a prediction', predicted, 'a label. Draw its randomness as part of the point')
  // One of these is never the other, so every prediction would count as wrong.
  if (isBooleanAndNumber(predicted, actual) || isBooleanAndNumber(actual, predicted))
    throw invalid(
      'learning',
      'a prediction',
      predicted,
      `a ${typeof actual}, as the label ${String(actual)} is`
    )
  return M.sameOutcome(predicted, actual) ? 0 : 1
}

/** The 0-1 loss: 1 for a wrong label. */
export const zeroOne: Loss<unknown> = /* @__PURE__ */ M.combinator(
  () => (predicted: unknown, actual: unknown) => (predicted === actual ? 0 : wrongLabel(predicted, actual))
)()

export const checkedFunction = <F>(operation: string, name: string, f: F): F => {
  if (typeof f === 'function') return f
  throw invalid(operation, name, f, 'a function')
}

/**
 * The law of the hypothesis that `learner` chooses from `draws` independent examples. This is the stump's `denot`
 * for any learner, except that `denot` takes n for n + 1 draws.
 * @example
 * const { learn } = await import('giry-ts/learning')
 * const examples = M.map((x: number) => [x, x <= 4] as const)(M.uniformInt(1, 6))
 * const learned = learn(examples, 2, (sample) => M.vec.max(M.vec.map(sample, ([x, y]) => (y ? x : 0))))
 * assert.equal(String(M.probability(learned, (h) => h === 4).rational), '11/36')
 */
export const learn = <X, Y, H>(
  examples: M.Measure<Example<X, Y>>,
  draws: number,
  learner: Learner<X, Y, H>
): M.Measure<H> =>
  M.map(checkedFunction('learn', 'the learner', learner))(
    M.vec.iid(wholeNumber('learn', 'draws', draws), checkedExamples('learn', examples))
  )

export const checkedExamples = <E>(operation: string, examples: E): E => {
  if (M.isMeasure(examples)) return examples
  throw invalid(operation, 'examples', examples, 'a Measure of [point, label] pairs')
}

/** The loss of a predictor, as a function of one example. */
export const lossAt: <X, Y, P>(predict: (x: X) => P, loss: Loss<Y, P>) => (example: Example<X, Y>) => M.Real =
  /* @__PURE__ */ M.combinator(
    <X, Y, P>(predict: (x: X) => P, loss: Loss<Y, P>) =>
      (example: Example<X, Y>) => {
        if (!Array.isArray(example)) throw invalid('learning', 'an example', example, 'a pair [point, label]')
        return loss(predict(example[0]), example[1])
      }
  )
