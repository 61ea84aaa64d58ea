// A value that has lost all its variance is a plain number, which the program may compare or round. The reflections
// leave it a few roundings off, and that would make `a + b >= 1` false after a + b was observed to be 1.

/** As a share of the numbers that the value was worked out from. */
const ROUNDING = 32 * Number.EPSILON
const MAX_REMEMBERED = 64

/** Takes the rounding out of determined values. */
export class Determined {
  private readonly observed: number[] = []

  /** Told of each value that is observed with no noise. */
  remember(value: number): void {
    if (!this.observed.includes(value) && this.observed.push(value) > MAX_REMEMBERED) this.observed.shift()
  }

  /** The observed value that is within rounding of `mean`, or else the shortest decimal that is. */
  valueOf(mean: number, size: number): number {
    const isNear = (x: number): boolean => Math.abs(x - mean) <= ROUNDING * size
    const known = this.observed.findLast(isNear) ?? [0].find(isNear)
    if (known !== undefined) return known
    for (let digits = 1; digits < 16; digits++)
      if (isNear(Number(mean.toPrecision(digits)))) return Number(mean.toPrecision(digits))
    return mean
  }
}
