import { Weight } from '../../../numeric/weight.js'

/** For each combination of some variables, the sum of their values times their strides. */
class OffsetMap {
  offsets: Int32Array = new Int32Array(16)
  length: number = 1

  /** Adds a variable that varies more slowly than those before. */
  extend(size: number, stride: number): void {
    const { length } = this
    if (length * size > this.offsets.length) {
      const larger = new Int32Array(length * size)
      larger.set(this.offsets)
      this.offsets = larger
    }
    const { offsets } = this
    for (let at = length; at < length * size; at++) offsets[at] = offsets[at - length] + stride
    this.length = length * size
  }
}

/**
 * Multiplies two tables into a third. It walks the cells of the driver that are not zero. Each meets a run of
 * the other table's cells, and adds to a contiguous run of the result. A driver's offset splits into a high and
 * a low part, so that the maps from it to the other offsets stay small.
 */
export class Multiplier {
  private readonly run: OffsetMap = new OffsetMap()
  private readonly lowOther: OffsetMap = new OffsetMap()
  private readonly lowResult: OffsetMap = new OffsetMap()
  private readonly highOther: OffsetMap = new OffsetMap()
  private readonly highResult: OffsetMap = new OffsetMap()

  constructor(private readonly sizes: ReadonlyArray<number>) {}

  /** Prepares for tables over these variables. The result lists those of the driver first. */
  align(driver: ReadonlyArray<number>, other: ReadonlyArray<number>, result: ReadonlyArray<number>): void {
    const { sizes, run, lowOther, lowResult, highOther, highResult } = this
    run.length = lowOther.length = lowResult.length = highOther.length = highResult.length = 1
    let rest = 1
    for (const variable of driver) rest *= sizes[variable]
    for (let axis = driver.length - 1; axis >= 0; axis--) {
      const variable = driver[axis]
      const isLow = lowOther.length < rest && highOther.length === 1
      ;(isLow ? lowOther : highOther).extend(sizes[variable], this.strideIn(other, variable))
      ;(isLow ? lowResult : highResult).extend(sizes[variable], this.strideIn(result, variable))
      rest /= sizes[variable]
    }
    for (let axis = result.length - 1; axis >= 0 && !driver.includes(result[axis]); axis--)
      run.extend(sizes[result[axis]], this.strideIn(other, result[axis]))
  }

  /** `at` gives the offsets of the driver's cells, unless it has them all. */
  floats(
    driver: Float64Array,
    at: ReadonlyArray<number> | undefined,
    other: Float64Array,
    size: number
  ): Float64Array {
    const result = new Float64Array(size)
    const { offsets: run, length } = this.run
    const { offsets: lowOther, length: lows } = this.lowOther
    const [lowResult, highOther, highResult] = [
      this.lowResult.offsets,
      this.highOther.offsets,
      this.highResult.offsets
    ]
    for (let cell = 0; cell < driver.length; cell++) {
      const value = driver[cell]
      if (value === 0) continue
      const offset = at === undefined ? cell : at[cell]
      const high = (offset / lows) | 0
      const low = offset - high * lows
      const from = highOther[high] + lowOther[low]
      const to = highResult[high] + lowResult[low]
      for (let i = 0; i < length; i++) result[to + i] += value * other[from + run[i]]
    }
    return result
  }

  wholes(driver: bigint[], at: ReadonlyArray<number> | undefined, other: bigint[], size: number): bigint[] {
    const result = new Array<bigint>(size).fill(0n)
    this.walk(
      driver,
      at,
      other,
      (value) => value === 0n,
      (to, a, b) => (result[to] += a * b)
    )
    return result
  }

  weights(
    driver: ReadonlyArray<Weight>,
    at: ReadonlyArray<number> | undefined,
    other: ReadonlyArray<Weight>,
    size: number
  ): Weight[] {
    const result = new Array<Weight>(size).fill(Weight.ZERO)
    this.walk(
      driver,
      at,
      other,
      ({ isZero }) => isZero,
      (to, a, b) => (result[to] = result[to].add(a.mul(b)))
    )
    return result
  }

  private walk<A>(
    driver: ReadonlyArray<A>,
    at: ReadonlyArray<number> | undefined,
    other: ReadonlyArray<A>,
    isZero: (value: A) => boolean,
    accumulate: (to: number, a: A, b: A) => unknown
  ): void {
    const { run, lowOther, lowResult, highOther, highResult } = this
    for (let cell = 0; cell < driver.length; cell++) {
      if (isZero(driver[cell])) continue
      const offset = at === undefined ? cell : at[cell]
      const high = (offset / lowOther.length) | 0
      const low = offset - high * lowOther.length
      const from = highOther.offsets[high] + lowOther.offsets[low]
      const to = highResult.offsets[high] + lowResult.offsets[low]
      for (let i = 0; i < run.length; i++) {
        const value = other[from + run.offsets[i]]
        if (!isZero(value)) accumulate(to + i, driver[cell], value)
      }
    }
  }

  private strideIn(variables: ReadonlyArray<number>, variable: number): number {
    let stride = 1
    for (let axis = variables.length - 1; axis >= 0; axis--) {
      if (variables[axis] === variable) return stride
      stride *= this.sizes[variables[axis]]
    }
    return 0
  }
}
