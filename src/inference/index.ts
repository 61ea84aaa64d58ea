export {
  sampledExpectation,
  sampledProbability,
  sampledQuantile,
  type WeightedDraws,
  weightedDraws
} from './draws.js'
