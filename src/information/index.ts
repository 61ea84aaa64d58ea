/**
 * Entropy, distances between programs, dependence, and the privacy of a mechanism.
 * @module giry-ts/information
 */
export { type Independence, independence, mutualInformation } from './dependence.js'
export { hellinger, jensenShannon, klDivergence, totalVariation } from './divergences.js'
export { type Dominance, kolmogorov, stochasticDominance } from './dominance.js'
export { entropy } from './entropy.js'
export { type Privacy, privacy, privacyDelta, type PrivacyOptions, type PrivacyWitness } from './privacy.js'
export { wasserstein } from './wasserstein.js'
