export { gaussianCopula } from './copula.js'
export { describe, type DescribeOptions, type Description, type QuantileAnswer } from './describe.js'
export { type Driver, type Sensitivity, sensitivity, type SensitivityOptions } from './sensitivity.js'
export { expectedShortfall, type ShortfallOptions } from './shortfall.js'
