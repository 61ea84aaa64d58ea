// The `vec` namespace. `deal` is a distribution, which the language itself cannot import.
export {
  count,
  counts,
  distinct,
  every,
  type Extremes,
  foldMap,
  fromArray,
  highest,
  iid,
  independent,
  length,
  longestRun,
  lowest,
  map,
  matches,
  max,
  min,
  orderStatistic,
  probMeasure,
  some,
  sum,
  type Test,
  toArray
} from '../measure/vec.js'
export { deal } from './finite/deal.js'
