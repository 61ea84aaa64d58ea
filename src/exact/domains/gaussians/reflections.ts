import { cancelling, largestOf, normOf, type Terms } from './terms.js'

/**
 * A change of the axes by a Householder reflection, after which one value lies along the pivot alone. An
 * observation then fixes that axis. Since variances are never subtracted, this is a square-root form: it keeps its
 * digits under a vague prior, and needs no covariance to be invertible.
 */
export interface Reflection {
  /** The reflection before it on its path, and how many there are up to this one. */
  readonly past: Reflection | undefined
  readonly count: number
  readonly axes: ReadonlyArray<number>
  /** The reflection takes x to x − `scale` (normal · x) normal. */
  readonly normal: ReadonlyArray<number>
  readonly scale: number
  readonly pivot: number
  /** The factor that the value then has on the pivot. */
  readonly length: number
  readonly fixedAt: number | undefined
}

/** A smaller factor adds nothing to a variance, and would only slow the arithmetic. */
const NEGLIGIBLE = 1e-300

/** The reflection that puts a value along one axis. If it `isZero`, that axis is fixed to make it so. */
export const reflectionOnto = (
  { mean, axes, factors }: Terms,
  past: Reflection | undefined,
  isZero: boolean
): Reflection => {
  // With the largest factor as the pivot, the small ones keep their own digits.
  const largest = largestOf(factors)
  const place = factors.findIndex((factor) => Math.abs(factor) === largest)
  const length = -Math.sign(factors[place]) * normOf(factors)
  const lead = factors[place] / length - 1
  return {
    past,
    count: (past?.count ?? 0) + 1,
    axes,
    normal: factors.map((factor, i) => (i === place ? 1 : factor / length / lead)),
    scale: -lead,
    pivot: axes[place],
    length,
    fixedAt: isZero ? -mean / length : undefined
  }
}

/** The reflections after `from` up to `to`, last first. Nothing if `to` is on another path. */
export const reflectionsBetween = (
  from: Reflection | undefined,
  to: Reflection | undefined
): Reflection[] | undefined => {
  const reflections: Reflection[] = []
  let reflection = to
  for (; reflection && reflection.count > (from?.count ?? 0); reflection = reflection.past)
    reflections.push(reflection)
  return reflection === from ? reflections : undefined
}

/** Takes terms through reflections, each at the cost of its own axes however many the terms have. */
export class Reflector {
  /** The products that the last call took. */
  work: number = 0
  /** The factor on each axis, and whether it is listed. Both are zero between calls. */
  private dense: Float64Array = new Float64Array(64)
  private isListed: Uint8Array = new Uint8Array(64)

  /** Makes room for this many axes. */
  widen(axes: number): void {
    if (axes <= this.dense.length) return
    this.dense = new Float64Array(2 * axes)
    this.isListed = new Uint8Array(2 * axes)
  }

  /** `reflections` come last first. */
  through(terms: Terms, reflections: ReadonlyArray<Reflection>): Terms {
    const { dense, isListed } = this
    const listed = terms.axes.slice()
    let { mean } = terms
    let isSorted = true
    for (let i = 0; i < listed.length; i++) {
      dense[listed[i]] = terms.factors[i]
      isListed[listed[i]] = 1
    }
    this.work = listed.length
    for (let t = reflections.length - 1; t >= 0; t--) {
      const { axes, normal, scale, pivot, fixedAt } = reflections[t]
      let product = 0
      let size = 0
      for (let i = 0; i < axes.length; i++) {
        product += normal[i] * dense[axes[i]]
        size = Math.max(size, Math.abs(dense[axes[i]]))
      }
      this.work += 2 * axes.length
      if (size === 0) continue
      for (let i = 0; i < axes.length && product !== 0; i++) {
        const axis = axes[i]
        const factor = cancelling(dense[axis], -scale * product * normal[i], size)
        dense[axis] = Math.abs(factor) < NEGLIGIBLE ? 0 : factor
        if (isListed[axis]) continue
        isSorted &&= axis > listed[listed.length - 1]
        isListed[axis] = 1
        listed.push(axis)
      }
      if (fixedAt === undefined) continue
      mean = cancelling(mean, dense[pivot] * fixedAt, Math.abs(mean) / 100)
      dense[pivot] = 0
    }
    const axes: number[] = []
    const factors: number[] = []
    for (const axis of isSorted ? listed : Int32Array.from(listed).sort()) {
      if (dense[axis] !== 0) factors[axes.push(axis) - 1] = dense[axis]
      dense[axis] = isListed[axis] = 0
    }
    return { mean, axes, factors }
  }
}
