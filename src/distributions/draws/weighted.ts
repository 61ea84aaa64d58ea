/**
 * Finds where a point falls among running sums in constant expected time: Chen and Asau's guide table. It
 * picks just what a scan from the left picks, so a seed gives the same draws before and after it is built,
 * which an alias table would not.
 */
export class GuideTable {
  private readonly sums: Float64Array
  private readonly guide: Uint32Array

  /** `total` is the sum of `weights`, added from the left. */
  constructor(
    weights: ArrayLike<number>,
    private readonly total: number
  ) {
    const count = weights.length
    this.sums = new Float64Array(count)
    for (let i = 0, sum = 0; i < count; i++) this.sums[i] = sum += weights[i]
    // A power of two makes a uniform's cell exact.
    const cells = 2 ** Math.ceil(Math.log2(count))
    this.guide = new Uint32Array(cells)
    for (let cell = 0, i = 0; cell < cells; cell++) {
      while (this.sums[i] < (cell / cells) * total) i++
      this.guide[cell] = i
    }
  }

  /** The index that the uniform `u` picks. */
  pick(u: number): number {
    const point = u * this.total
    let index = this.guide[(u * this.guide.length) | 0]
    while (this.sums[index] < point) index++
    return index
  }
}

/** The index that the uniform `u` picks, by a scan from the left. */
export const scan = (weights: ArrayLike<number>, total: number, u: number): number => {
  const point = u * total
  let index = 0
  for (let sum = weights[0]; sum < point;) sum += weights[++index]
  return index
}
