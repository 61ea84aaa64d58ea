/**
 * The language of measures, the distributions, and the interpreters that answer questions about them.
 * @module giry-ts
 */
export * from './distributions/index.js'
export { explode } from './distributions/explode.js'
export * as vec from './distributions/vec.js'
export { attempt, type ErrorCode, GiryError } from './errors/giry-error.js'
export type { Answer, Atom, Entry, Event, ExpectationOptions, Kind, Law, Table } from './laws/results.js'
export * from './measure/index.js'
export { type Seed, splitSeed } from './numeric/random.js'
export { ratio, Rational, type Scalar, written as writtenRatio } from './numeric/rational.js'
export { leastWhere } from './numeric/roots.js'
export type { BorelSet, Interval } from './sets/borel.js'
export * as sets from './sets/index.js'
export { sample, type SampleOptions, sampler, type SamplerOptions } from './sampling/index.js'
export {
  type AsyncInferOptions,
  type ChainReport,
  type Component,
  componentsOf,
  countParts,
  type Findings,
  type FitReport,
  infer,
  inferAsync,
  type InferOptions,
  inferPart,
  mergeParts,
  type Method,
  optimize,
  type OptimizeOptions,
  type Optimum,
  type Part,
  type Posterior,
  type PosteriorChain,
  type Rank,
  type Summary,
  type Transitions
} from './inference/index.js'
export { enumerate, type EnumerateOptions, type ExactOptions, law } from './exact/index.js'
export { type Compilation, explain, type Explanation } from './query/explain.js'
export { expectation, probability, quantile, type QueryOptions } from './query/queries.js'
export { expectationOnRanks, type Ranks, ranksOf } from './query/ranks/index.js'
export {
  type ByOutcome,
  byOutcome,
  isTable,
  roughQuantile,
  type TableData,
  tableFromData,
  tableToData
} from './query/results.js'
export * from './risk/index.js'
