/** A number plus multiples of independent standard normals, which are known by ascending whole numbers. */
export interface Terms {
  readonly mean: number
  readonly axes: ReadonlyArray<number>
  readonly factors: ReadonlyArray<number>
}

/** What rounding may leave of a sum that should be 0: as a share of its first term, and of the values that it is part of. */
const MOSTLY_CANCELLED = 1e-6
const ROUNDING = 1e-13

const NONE: ReadonlyArray<number> = []

export const constant = (mean: number): Terms => ({ mean, axes: NONE, factors: NONE })

export const largestOf = (factors: ReadonlyArray<number>): number => {
  let largest = 0
  for (let i = 0; i < factors.length; i++)
    if (!(Math.abs(factors[i]) <= largest)) largest = Math.abs(factors[i])
  return largest
}

/** The length of a vector, whose squares need not fit a double. */
export const normOf = (factors: ReadonlyArray<number>): number => {
  const largest = largestOf(factors)
  let squares = 0
  for (let i = 0; i < factors.length; i++) squares += (factors[i] / largest) * (factors[i] / largest)
  return largest && largest * Math.sqrt(squares)
}

/**
 * a + b, or 0 where only rounding is left of it. `size` is the largest factor of the values that the two are part
 * of. Without this, a value that an observation has determined would keep a tiny variance, and so a huge density.
 */
export const cancelling = (a: number, b: number, size: number): number => {
  const sum = a + b
  const rest = Math.abs(sum)
  return rest <= MOSTLY_CANCELLED * Math.abs(a) && rest <= ROUNDING * size ? 0 : sum
}

/** The terms times one number, and over another. */
export const scaled = ({ mean, axes, factors }: Terms, times: number, over: number): Terms => {
  const images = factors.slice()
  for (let i = 0; i < images.length; i++) images[i] = (images[i] * times) / over
  const image = (mean * times) / over
  if (!images.includes(0)) return { mean: image, axes, factors: images }
  const isKept = (_: number, i: number): boolean => images[i] !== 0
  return { mean: image, axes: axes.filter(isKept), factors: images.filter(isKept) }
}

/** a + b, or with a `sign` of -1, a − b. */
export const added = (a: Terms, b: Terms, sign: number): Terms => {
  const mean = a.mean + sign * b.mean
  if (b.axes.length === 0) return { mean, axes: a.axes, factors: a.factors }
  const size = Math.max(largestOf(a.factors), largestOf(b.factors))
  const axes: number[] = []
  const factors: number[] = []
  for (let i = 0, j = 0; i < a.axes.length || j < b.axes.length;) {
    const first = i < a.axes.length ? a.axes[i] : Infinity
    const second = j < b.axes.length ? b.axes[j] : Infinity
    const factor = cancelling(
      first <= second ? a.factors[i++] : 0,
      second <= first ? sign * b.factors[j++] : 0,
      size
    )
    if (factor === 0) continue
    axes.push(Math.min(first, second))
    factors.push(factor)
  }
  return { mean, axes, factors }
}

/** The terms on the axes that pass a test. */
export const within = (terms: Terms, test: (axis: number) => boolean): Terms => {
  const { mean, axes, factors } = terms
  if (axes.every(test)) return terms
  return { mean, axes: axes.filter(test), factors: factors.filter((_, i) => test(axes[i])) }
}
