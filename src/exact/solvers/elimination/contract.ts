import { MAX_EXACT_BITS, Weight } from '../../../numeric/weight.js'
import { type Cells, cellsOf, floatCells, SMALLEST, spread, unitOf, weightsOf } from './cells.js'
import { type Task, tooLarge } from './meter.js'
import { Multiplier } from './multiply.js'
import { type Context, labelOf, type Product, type Schedule } from './schedule.js'

const FLOAT_CELLS_PER_UNIT = 30
const UNITS_PER_WIDE_CELL = 2
const UNITS_PER_PRODUCT = 6

/** How to contract in fractions: each slice's unit, and the cost of each product. */
interface Fractions {
  readonly units: ReadonlyArray<Weight>
  readonly costs: ReadonlyArray<number>
  readonly total: number
}

/** Returns nothing where a weight is a float, or fractions would be too long or too slow. */
function* planFractions(
  { pruned, products, peak, largest }: Schedule,
  context: Context
): Task<Fractions | undefined> {
  const { meter } = context
  const { insistsOnFractions, limits } = meter.host
  const limit = insistsOnFractions ? Infinity : limits.fractionWork
  if (products.reduce((sum, { multiplications }) => sum + multiplications, 0) / 2 > limit) return undefined
  if (!pruned.slices.every(({ weights }) => weights.every(({ exact }) => exact))) return undefined
  const units: Weight[] = []
  for (const { weights } of pruned.slices) {
    const unit = unitOf(weights)
    if (unit === undefined) return undefined
    units.push(unit)
    if (meter.spend(weights.length * unit.cost)) yield
  }
  const bits = units.map((unit) => unit.bits)
  let [total, bytes] = [0, 8 * peak]
  const costs = products.map(({ driver, other, multiplications, cells }) => {
    const [a, b] = [bits[driver], other < 0 ? 0 : bits[other]]
    const cost = multiplications * (0.5 + (a + b) / 2000 + (a * b) / 200_000) + cells / 10
    bits.push(a + b)
    total += cost
    bytes = Math.max(bytes, 2 * Math.min(cells, multiplications) * (32 + (a + b) / 8))
    return cost
  })
  if (total > limit || bits[bits.length - 1] > MAX_EXACT_BITS) return undefined
  if (bytes <= limits.fractionBytes) return { units, costs, total }
  if (!insistsOnFractions) return undefined
  const room = Math.floor((largest.cells * limits.fractionBytes) / bytes)
  return yield* tooLarge(`${labelOf(largest.cause, pruned, context)}, in fractions`, largest.cells, room)
}

/** Carries out a schedule, in fractions if `exact` and they are affordable. Returns the cells of its last table. */
export function* contract(schedule: Schedule, exact: boolean, context: Context): Task<ReadonlyArray<Weight>> {
  const { meter } = context
  const { pruned, products } = schedule
  const { slices, sizes } = pruned
  const fractions = exact ? yield* planFractions(schedule, context) : undefined
  yield* meter.afford(fractions?.total ?? schedule.work / FLOAT_CELLS_PER_UNIT)

  const multiplier = new Multiplier(sizes)
  const one = cellsOf([Weight.ONE], fractions && Weight.ONE)
  const made: Array<Cells | undefined> = []
  const variablesOf = (table: number): ReadonlyArray<number> =>
    table < 0 ? [] : (table < slices.length ? slices[table] : products[table - slices.length]).variables
  /** Each table is used once, and then let go. */
  const take = (table: number): Cells => {
    if (table < 0) return one
    if (table < slices.length) return cellsOf(slices[table].weights, fractions?.units[table])
    const cells = made[table - slices.length] as Cells
    made[table - slices.length] = undefined
    return cells
  }
  const takeFull = (table: number): Cells => {
    if (table < 0 || table >= slices.length) return take(table)
    const { cells: size, offsets } = slices[table]
    const isFull = offsets.length === size && offsets.every((offset, cell) => offset === cell)
    return isFull ? take(table) : spread(take(table), offsets, size)
  }

  function* widely(a: Cells, at: ReadonlyArray<number> | undefined, b: Cells, product: Product): Task<Cells> {
    const cells = Math.max(product.cells, a.values.length, b.values.length)
    const { wideCells } = meter.host.limits
    if (cells > wideCells) return yield* tooLarge(labelOf(product.cause, pruned, context), cells, wideCells)
    const cost = UNITS_PER_WIDE_CELL * (product.multiplications + cells)
    yield* meter.afford(cost)
    meter.spend(cost)
    const weights = multiplier.weights(weightsOf(a), at, weightsOf(b), product.cells)
    return cellsOf(
      weights,
      fractions && weights.every((weight) => weight.exact) ? unitOf(weights) : undefined
    )
  }

  for (let i = 0; i < products.length; i++) {
    const product = products[i]
    const { driver, other, cells, multiplications } = product
    const [a, b] = [take(driver), takeFull(other)]
    const at = driver < slices.length ? slices[driver].offsets : undefined
    multiplier.align(variablesOf(driver), variablesOf(other), product.variables)
    if (a.kind === 'float' && b.kind === 'float' && a.least * b.least > SMALLEST)
      made.push(floatCells(multiplier.floats(a.values, at, b.values, cells), a.scale.mul(b.scale)))
    else if (a.kind === 'whole' && b.kind === 'whole')
      made.push({
        kind: 'whole',
        values: multiplier.wholes(a.values, at, b.values, cells),
        scale: a.scale.mul(b.scale)
      })
    else made.push(yield* widely(a, at, b, product))
    const cost = fractions?.costs[i] ?? (multiplications + cells + b.values.length) / FLOAT_CELLS_PER_UNIT
    if (meter.spend(UNITS_PER_PRODUCT + cost) && i < products.length - 1) yield
  }
  return weightsOf(take(slices.length + products.length - 1))
}
