export { parseBif } from './bif.js'
export { fromJson } from './json.js'
export type { Network, NetworkNode } from './network.js'
export { type Evidence, type NetworkOptions, toMeasure } from './to-measure.js'
