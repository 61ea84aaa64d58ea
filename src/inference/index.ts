export {
  sampledExpectation,
  sampledProbability,
  sampledQuantile,
  type WeightedDraws,
  weightedDraws
} from './draws.js'
export type { Component } from './components.js'
export { type AsyncInferOptions, countParts, infer, inferAsync, inferPart, mergeParts } from './infer.js'
export type { ChainReport, Findings, Part } from './part.js'
export type { Posterior, PosteriorChain } from './posterior.js'
export type { InferOptions, Method } from './settings.js'
export type { Summary } from './summary.js'
