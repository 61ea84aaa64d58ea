export { Cloud } from './cloud.js'
export { type Integrand, Integration } from './integration.js'
export { integratedMean } from './mean.js'
export { integratedTable } from './table.js'
