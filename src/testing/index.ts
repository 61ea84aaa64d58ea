/**
 * Assertions about probabilities, and generators of measures, for any test runner.
 * @module giry-ts/testing
 */
export {
  arbitraryKernel,
  arbitraryMeasure,
  type ArbitraryOptions,
  arbitrarySet,
  type MeasureKind
} from './arbitraries.js'
export type { FastCheckOptions } from './fast-check.js'
export { type LawOptions, type MeasureInstance, monadLaws } from './monad-laws.js'
export { assertPac, type PacClaim, type PacOptions } from './pac.js'
export { assertProbability, type ProbabilityClaim } from './probability.js'
export { assertSameLaw, type SameLawOptions } from './same-law.js'
export { assertSamplesFrom, type SamplesOptions } from './samples.js'
