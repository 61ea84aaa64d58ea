import type { Support } from '../../measure/distribution.js'
import { Weight } from '../../numeric/weight.js'
import type { Asked } from './conditional.js'
import type { Effort } from './effort.js'
import { inputLaw, reducerOf } from './folds.js'
import { convolve } from './repeat.js'

/** The joint law of several folds of one vector, element by element. Each value lists their answers. */
export const jointLaw = (
  folds: ReadonlyArray<Asked>,
  length: number,
  weights: ReadonlyArray<Weight>,
  effort: Effort
): Support<ReadonlyArray<unknown>> => {
  const reducers = folds.map(({ question }) => reducerOf(question, length, false))
  const rows = weights.map((_, kind) => folds.map(({ inputs }) => inputs[kind]))
  const one = inputLaw(rows, weights) as Support<ReadonlyArray<unknown>>
  const add = (states: ReadonlyArray<unknown>, row: ReadonlyArray<unknown>): unknown[] =>
    reducers.map((reducer, i) => reducer.add(states[i], row[i]))
  let law: Support<ReadonlyArray<unknown>> = {
    values: [reducers.map(({ empty }) => empty)],
    weights: [Weight.ONE]
  }
  for (let done = 0; done < length; done++) law = convolve(law, one, add, effort)
  return {
    values: law.values.map((states) => reducers.map((reducer, i) => reducer.finish(states[i]))),
    weights: law.weights
  }
}
