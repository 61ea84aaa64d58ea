import { Measure, nodeOf } from './measure.js'
import type { Real } from './unknown.js'

/**
 * Leaves a continuous draw undecided, so that the program looks at it through `R`. Exact interpreters then
 * find closed forms, and `nuts` gets exact gradients.
 */
export const symbolic = (m: Measure<Real>): Measure<Real> =>
  new Measure({ kind: 'symbolic', source: nodeOf(m, 'symbolic') })

/** Turns a `Real` result back into a plain number. As the last step of a program it keeps the closed form. */
export const concrete = (m: Measure<Real>): Measure<number> =>
  new Measure({ kind: 'concrete', source: nodeOf(m, 'concrete') })

/**
 * As `symbolic`, for each number of a vector draw, such as `dirichlet`, `multivariateNormal`, `lkj` or a
 * `replicate` of a continuous law. It gives `nuts` exact gradients, and changes no answer.
 */
export const symbolicArray: {
  (m: Measure<ReadonlyArray<ReadonlyArray<Real>>>): Measure<ReadonlyArray<ReadonlyArray<Real>>>
  (m: Measure<ReadonlyArray<Real>>): Measure<ReadonlyArray<Real>>
} = (m: Measure<unknown>): Measure<never> =>
  new Measure({ kind: 'symbolic', source: nodeOf(m, 'symbolicArray') })
