export {
  all,
  complement,
  difference,
  empty,
  equals,
  has,
  icc,
  ico,
  intersection,
  interval,
  ioc,
  ioo,
  isEmpty,
  point,
  union
} from './borel.js'
