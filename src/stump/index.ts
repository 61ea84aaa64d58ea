/**
 * The decision stump, its error, and the PAC theorem about it.
 * @module giry-ts/stump
 */
export { error, errorSet, successSet, theta } from './error.js'
export { success, successCurve, type SuccessCurve } from './success.js'
export { choose, denot, type Example, filter, label, labelSample } from './learner.js'
export { complexity, leastIndex, pac, type PacProblem, type PacReport, sampleIndex } from './pac.js'
