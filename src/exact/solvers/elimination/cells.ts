import { lcm, scaleByPowerOfTwo } from '../../../numeric/bigint.js'
import { Weight } from '../../../numeric/weight.js'

/** Doubles that share a scale. `least` is the smallest above zero. */
export interface FloatCells {
  readonly kind: 'float'
  readonly values: Float64Array
  readonly scale: Weight
  readonly least: number
}

/** Numerators over one denominator, which is that of `scale`. */
export interface WholeCells {
  readonly kind: 'whole'
  readonly values: bigint[]
  readonly scale: Weight
}

/** The slow form that holds anything: cells that differ in their densities, or by more than a double's range. */
export interface WideCells {
  readonly kind: 'wide'
  readonly values: ReadonlyArray<Weight>
}

/** The numbers in a table. */
export type Cells = FloatCells | WholeCells | WideCells

/** Floats are rescaled when their largest strays this far from 1. */
const DRIFT = 2 ** 50
/** No product below this is made in doubles, which leaves room to rescale without underflow. */
export const SMALLEST = 2 ** -850

/** Takes over `values`, whose largest is below 2^300. */
export const floatCells = (values: Float64Array, scale: Weight): FloatCells => {
  let least = Infinity
  let most = 0
  for (let i = 0; i < values.length; i++) {
    const value = values[i]
    if (value > most) most = value
    if (value < least && value > 0) least = value
  }
  if (most === 0 || (most < DRIFT && most > 1 / DRIFT)) return { kind: 'float', values, scale, least }
  const exponent = Math.round(Math.log2(most))
  const factor = 2 ** -exponent
  for (let i = 0; i < values.length; i++) values[i] *= factor
  return { kind: 'float', values, scale: scale.mul(Weight.float(1, exponent)), least: least * factor }
}

const asFloats = (weights: ReadonlyArray<Weight>, densities: number): Cells => {
  const values = new Float64Array(weights.length)
  let isScaled = false
  for (let i = 0; i < weights.length; i++) {
    const { mantissa, exponent } = weights[i].toFloat()
    values[i] = mantissa
    isScaled ||= exponent !== 0
  }
  if (!isScaled) return floatCells(values, Weight.FLOAT_ONE.withDensities(densities))
  const floats = weights.map((weight) => weight.toFloat())
  let top = -Infinity
  for (const { mantissa, exponent } of floats) top = Math.max(top, exponent + Math.ceil(Math.log2(mantissa)))
  for (const [i, { mantissa, exponent }] of floats.entries()) {
    values[i] = scaleByPowerOfTwo(mantissa, exponent - top)
    if (mantissa > 0 && values[i] < SMALLEST) return { kind: 'wide', values: floats }
  }
  return floatCells(values, Weight.float(1, top, densities))
}

/** One over the least common denominator of some fractions, or nothing if that is too long. */
export const unitOf = (weights: ReadonlyArray<Weight>): Weight | undefined => {
  let unit = Weight.ONE
  let previous = 1n
  for (const { denominator } of weights) {
    if (denominator === previous) continue
    previous = denominator
    if (unit.denominator % denominator !== 0n) unit = Weight.fraction(1n, lcm(unit.denominator, denominator))
    if (!unit.exact) return undefined
  }
  return unit
}

/** The fastest form that loses nothing. With a `unit`, which divides every weight, they stay fractions. */
export const cellsOf = (weights: ReadonlyArray<Weight>, unit: Weight | undefined): Cells => {
  const densities = weights.find(({ isZero }) => !isZero)?.densities ?? 0
  if (weights.some((weight) => weight.densities !== densities && !weight.isZero))
    return { kind: 'wide', values: unit ? weights : weights.map((weight) => weight.toFloat()) }
  if (unit === undefined) return asFloats(weights, densities)
  const values = weights.map(({ numerator, denominator }) =>
    denominator === unit.denominator ? numerator : numerator * (unit.denominator / denominator)
  )
  return { kind: 'whole', values, scale: unit.withDensities(densities) }
}

export const weightsOf = (cells: Cells): ReadonlyArray<Weight> => {
  if (cells.kind === 'wide') return cells.values
  const { mantissa, exponent, denominator, bits, densities } = cells.scale
  return cells.kind === 'whole'
    ? cells.values.map((value) => Weight.fraction(value, denominator, bits, densities))
    : Array.from(cells.values, (value) => Weight.float(value * mantissa, exponent, densities))
}

const scatter = <A, T extends Record<number, A>>(
  values: ArrayLike<A>,
  offsets: ReadonlyArray<number>,
  full: T
): T => {
  const target: Record<number, A> = full
  for (let i = 0; i < offsets.length; i++) target[offsets[i]] = values[i]
  return full
}

/** The full table, with zeros, of cells that lie at `offsets`. */
export const spread = (cells: Cells, offsets: ReadonlyArray<number>, size: number): Cells => {
  switch (cells.kind) {
    case 'float':
      return { ...cells, values: scatter(cells.values, offsets, new Float64Array(size)) }
    case 'whole':
      return { ...cells, values: scatter(cells.values, offsets, new Array<bigint>(size).fill(0n)) }
    case 'wide':
      return { ...cells, values: scatter(cells.values, offsets, new Array<Weight>(size).fill(Weight.ZERO)) }
  }
}
