/**
 * Learners, their guarantees, the capacity of a class, and the theorems that bound one by the other.
 * @module giry-ts/learning
 */
export {
  type Bound,
  bound,
  finiteAgnosticBound,
  finiteBound,
  massartBound,
  rademacherBound,
  sauerBound,
  vcAgnosticBound,
  vcBound
} from './bounds.js'
export { growth } from './capacity/growth.js'
export { rademacher } from './capacity/rademacher.js'
export { type VcDimension, vcDimension } from './capacity/vc-dimension.js'
export { intervals, rectangles, type Span, thresholds } from './classes/boxes.js'
export { type HypothesisClass, realizable } from './classes/class.js'
export { type Conjunction, conjunctions } from './classes/conjunctions.js'
export { finiteClass } from './classes/finite.js'
export { erm, type Hypothesis } from './erm.js'
export { guarantee, type GuaranteeCurve, guaranteeCurve } from './guarantee.js'
export { type Example, learn, type Learner, type Loss, zeroOne } from './learn.js'
export { leastDraws } from './least-draws.js'
export type { Problem, Task } from './problem.js'
export { risk } from './risk.js'
