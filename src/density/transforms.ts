import { add, exp, log, mul, neg, sub } from '../measure/real.js'
import type { Real } from '../measure/unknown.js'
import { logAdd } from '../numeric/special/logs.js'

/** A point of a support, and the log of how much the map onto the support stretches there. */
export interface Mapped<A> {
  readonly value: A
  readonly logJacobian: Real
}

/** The log of the logistic function. */
export type LogSigmoid = (x: Real) => Real

const plainLogSigmoid: LogSigmoid = (x) => -logAdd(0, -(x as number))

/** Maps the whole line onto the interval from `lo` to `hi`, either of which may be infinite. */
export const onInterval = (
  q: Real,
  lo: Real,
  hi: Real,
  logSigmoid: LogSigmoid = plainLogSigmoid
): Mapped<Real> => {
  if (hi === Infinity)
    return lo === -Infinity ? { value: q, logJacobian: 0 } : { value: add(lo, exp(q)), logJacobian: q }
  if (lo === -Infinity) return { value: sub(hi, exp(q)), logJacobian: q }
  const width = sub(hi, lo)
  const logShare = logSigmoid(q)
  return {
    value: add(lo, mul(width, exp(logShare))),
    logJacobian: add(log(width), add(logShare, sub(logShare, q)))
  }
}

/** The inverse of `onInterval`. */
export const toLine = (x: number, lo: number, hi: number): number => {
  if (hi === Infinity) return lo === -Infinity ? x : Math.log(x - lo)
  return lo === -Infinity ? Math.log(hi - x) : Math.log(x - lo) - Math.log(hi - x)
}

/** Maps k − 1 numbers onto the simplex of k by breaking a stick. The origin goes to the centre. */
export const onSimplex = (
  qs: ReadonlyArray<Real>,
  logSigmoid: LogSigmoid = plainLogSigmoid
): Mapped<Real[]> => {
  const value: Real[] = []
  let logRest: Real = 0
  let logJacobian: Real = 0
  qs.forEach((q, i) => {
    const shifted = sub(q, Math.log(qs.length - i))
    const logPiece = add(logRest, logSigmoid(shifted))
    const logLeft = logSigmoid(neg(shifted))
    value.push(exp(logPiece))
    logJacobian = add(logJacobian, add(logPiece, logLeft))
    logRest = add(logRest, logLeft)
  })
  value.push(exp(logRest))
  return { value, logJacobian }
}
