import * as M from '../../index.js'
import { erm, type Hypothesis } from '../erm.js'
import type { HypothesisClass } from './class.js'

/** Any finite class, with `erm` as its learner. */
export const finiteClass = <X, Y>(
  hypotheses: ReadonlyArray<Hypothesis<X, Y>>
): HypothesisClass<X, Y, Hypothesis<X, Y>> => ({
  learner: erm(hypotheses),
  predict: M.combinator(() => (h: Hypothesis<X, Y>) => h)()
})
