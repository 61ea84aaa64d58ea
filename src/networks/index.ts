/**
 * Bayesian networks, read from files and turned into measures.
 * @module giry-ts/networks
 */
export { parseBif } from './bif.js'
export { fromJson } from './json.js'
export type { Assignment, Network, NetworkNode } from './network.js'
export { parseNetwork } from './parse-network.js'
export { type Evidence, type NetworkOptions, toMeasure } from './to-measure.js'
