export { marking as combinator } from './compiled.js'
export { apS, bind, bindTo, Do, type Fresh, let_ as let, tap, type With } from './do.js'
export {
  condition,
  filter,
  normalize,
  observe,
  observeAll,
  type Observed,
  type ObserveOptions,
  score
} from './evidence.js'
export { Applicative, Apply, Chain, ChainRec, Functor, Monad, Pointed, URI } from './instances.js'
export * as kernel from './kernel.js'
export type { Kernel } from './kernel.js'
export { loopSteps, loopTotal } from './loop-total.js'
export { isMeasure, type Measure, type OutcomeOf } from './measure.js'
export { memo } from './memo.js'
export {
  ap,
  chain,
  dirac,
  flatMap,
  flatten,
  gen,
  iterate,
  loop,
  map,
  of,
  product,
  replicate,
  sequenceArray,
  traverseArray
} from './monad.js'
export { sameOutcome } from './same.js'
export * as R from './real.js'
export { concrete, symbolic, symbolicArray } from './symbolic.js'
export type { Real, Unknown } from './unknown.js'
export type { Decided } from './decided.js'
export type { Vec } from './vector.js'
