// Maps from the whole line onto supports. The plain run and the recorded one use the same maps.
import { correlationsFrom } from '../distributions/vector/lkj.js'
import type { Algebra, Ends } from '../measure/algebra.js'
import type { ContinuousDistribution, VectorDistribution } from '../measure/distribution.js'
import type { Real } from '../measure/unknown.js'
import { sigmoid, softplus } from '../numeric/special/logs.js'

/** What a density is of: the `coordinates` on the whole line, or the `draws` that they are mapped to. */
export type DensityOver = 'coordinates' | 'draws'

/** A point of a support, and the log of how much the map onto the support stretches there. */
export interface Mapped<A> {
  readonly value: A
  readonly logJacobian: Real
}

type Arithmetic = Pick<
  Algebra,
  'add' | 'sub' | 'mul' | 'max' | 'min' | 'exp' | 'log' | 'sqrt' | 'logistic' | 'softplus'
>

export const PLAIN: Arithmetic = {
  add: (a: number, b: number) => a + b,
  sub: (a: number, b: number) => a - b,
  mul: (a: number, b: number) => a * b,
  max: Math.max,
  min: Math.min,
  exp: Math.exp,
  log: Math.log,
  sqrt: Math.sqrt,
  logistic: sigmoid,
  softplus
}

/** The log of the slope of the logistic function. */
const logSlope = (f: Arithmetic, q: Real): Real => f.sub(q, f.mul(2, f.softplus(q)))

/** Maps the whole line onto the interval from `lo` to `hi`, either of which may be infinite. */
export const onInterval = (q: Real, lo: Real, hi: Real, f: Arithmetic = PLAIN): Mapped<Real> => {
  if (hi === Infinity)
    return lo === -Infinity ? { value: q, logJacobian: 0 } : { value: f.add(lo, f.exp(q)), logJacobian: q }
  if (lo === -Infinity) return { value: f.sub(hi, f.exp(q)), logJacobian: q }
  const width = f.sub(hi, lo)
  return { value: f.add(lo, f.mul(width, f.logistic(q))), logJacobian: f.add(f.log(width), logSlope(f, q)) }
}

/** The inverse of `onInterval`. */
export const toLine = (x: number, lo: number, hi: number): number => {
  if (hi === Infinity) return lo === -Infinity ? x : Math.log(x - lo)
  return lo === -Infinity ? Math.log(hi - x) : Math.log(x - lo) - Math.log(hi - x)
}

/** Gives the next coordinate. Where it stands for one member of a vector, it is told which, and between what ends. */
export type Coordinates = (member?: number, lo?: Real, hi?: Real) => Real

/** Breaks a stick. The origin goes to the centre. */
const onSimplex = (f: Arithmetic, length: number, next: Coordinates): Mapped<Real[]> => {
  const value: Real[] = []
  let [rest, logRest, logJacobian]: Real[] = [1, 0, 0]
  for (let left = length - 1; left > 0; left--) {
    const q = f.sub(next(), Math.log(left))
    value.push(f.mul(rest, f.logistic(q)))
    logJacobian = f.add(logJacobian, f.add(logRest, logSlope(f, q)))
    rest = f.mul(rest, f.logistic(f.mul(q, -1)))
    logRest = f.sub(logRest, f.softplus(q))
  }
  return { value: [...value, rest], logJacobian }
}

/** Puts each member above the last, and below the least upper end of those to come. */
const onOrdered = (
  f: Arithmetic,
  bounds: ReadonlyArray<readonly [Real, Real]>,
  next: Coordinates
): Mapped<Real[]> => {
  const ceilings = bounds.map(([, hi]) => hi)
  for (let i = ceilings.length - 2; i >= 0; i--)
    if (ceilings[i] !== ceilings[i + 1]) ceilings[i] = f.min(ceilings[i], ceilings[i + 1])
  const value: Real[] = []
  let logJacobian: Real = 0
  bounds.forEach(([lo], i) => {
    const floor = i === 0 ? lo : lo === bounds[i - 1][0] ? value[i - 1] : f.max(lo, value[i - 1])
    const mapped = onInterval(next(i, floor, ceilings[i]), floor, ceilings[i], f)
    value.push(mapped.value)
    logJacobian = f.add(logJacobian, mapped.logJacobian)
  })
  return { value, logJacobian }
}

/** Each coordinate is the log odds of a partial correlation. */
const onCorrelations = (f: Arithmetic, size: number, next: Coordinates): Mapped<Real[][]> => {
  let logJacobian: Real = 0
  const value = correlationsFrom(f, size, (column) => {
    const q = next()
    const logRest = f.add(logSlope(f, q), 2 * Math.LN2)
    logJacobian = f.add(logJacobian, f.sub(f.mul(logRest, (size - column) / 2), Math.LN2))
    return [f.sub(f.mul(2, f.logistic(q)), 1), f.mul(4, f.mul(f.logistic(q), f.logistic(f.mul(q, -1))))]
  })
  return { value, logJacobian }
}

/** A point of the law's support. `moving` has the ends that are not those of `law` at every point. */
export const onSupport = (
  f: Arithmetic,
  law: ContinuousDistribution | VectorDistribution,
  next: Coordinates,
  moving: ReadonlyArray<Ends> = []
): Mapped<unknown> => {
  const ends = (lo: number, hi: number, i: number): [Real, Real] => [
    moving.at(i)?.[0] ?? lo,
    moving.at(i)?.[1] ?? hi
  ]
  if (law.kind === 'continuous') {
    const [lo, hi] = ends(law.lo, law.hi, 0)
    return onInterval(next(0, lo, hi), lo, hi, f)
  }
  switch (law.domain) {
    case 'real':
      return {
        value: Array.from({ length: law.length }, (_, i) => next(i, -Infinity, Infinity)),
        logJacobian: 0
      }
    case 'simplex':
      return onSimplex(f, law.length, next)
    case 'ordered':
      return onOrdered(
        f,
        (law.bounds ?? []).map(([lo, hi], i) => ends(lo, hi, i)),
        next
      )
    case 'correlation':
      return onCorrelations(f, law.length, next)
  }
}
