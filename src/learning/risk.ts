import * as M from '../index.js'
import { checkedExamples, checkedFunction, type Example, type Loss, lossAt, zeroOne } from './learn.js'
import { testSetOf } from './test-set.js'

export const isAnswer = (value: unknown): value is M.Answer =>
  typeof value === 'object' && value !== null && 'kind' in value && 'lower' in value

/**
 * The mean loss of `predict` on a fresh example. By default that is the probability of a wrong label.
 * @example
 * const { risk } = await import('giry-ts/learning')
 * const examples = M.map((x: number) => [x, 2 * x] as const)(M.uniformInt(1, 3))
 * assert.equal(String(risk(examples, () => 4).rational), '2/3')
 * assert.equal(String(risk(examples, () => 4, (guess, y) => (guess - y) ** 2).rational), '8/3')
 */
export function risk<X, Y>(
  examples: M.Measure<Example<X, Y>>,
  predict: (x: X) => NoInfer<Y>,
  loss?: undefined,
  options?: M.QueryOptions & M.ExpectationOptions
): M.Answer
/** The mean of any loss. A prediction need not be a label: it can be a probability, for example. */
export function risk<X, Y, P>(
  examples: M.Measure<Example<X, Y>>,
  predict: (x: X) => P,
  loss: Loss<Y, P> | undefined,
  options?: M.QueryOptions & M.ExpectationOptions
): M.Answer
export function risk<X, Y, P>(
  examples: M.Measure<Example<X, Y>>,
  predict: (x: X) => P,
  loss: Loss<Y, P> = zeroOne,
  options?: M.QueryOptions & M.ExpectationOptions
): M.Answer {
  const f = lossAt(checkedFunction('risk', 'predict', predict), checkedFunction('risk', 'the loss', loss))
  const isRate = loss === zeroOne
  const inFull = (limits?: M.QueryOptions): M.Answer =>
    M.expectation(examples, f, { ...(isRate && { range: [0, 1] }), ...options, ...limits })
  const lent = testSetOf(checkedExamples('risk', examples))
  if (lent) return lent.meanOf(f as (example: unknown) => number, isRate, inFull)
  const mean = M.expectationOnRanks(examples, f)
  if (mean === undefined) return inFull()
  if (isAnswer(mean)) return mean
  // Only inside `guarantee`: the hypothesis is undecided, and so is its risk.
  const value = mean as number
  return { value, kind: 'closed-form', lower: value, upper: value }
}
