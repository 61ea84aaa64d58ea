/**
 * What comes before and after a fit: predictions from the model itself, comparison of models, and draws for other tools.
 * @module giry-ts/bayes
 */
export { compare, type Comparison, type ComparedModel } from './compare.js'
export { toCsv } from './csv.js'
export { logLikelihood, type Loo, loo } from './loo.js'
export type { ObservationOptions } from './observations.js'
export { observed, predictive, type PredictiveOptions } from './predictive.js'
export { priorPredictive } from './prior.js'
