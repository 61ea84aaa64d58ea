import type { Weight } from '../../../../numeric/weight.js'

/** Numbered slots that hold one kind of number, each 0 at first. Elimination is written once, for all kinds. */
export interface Field {
  /** Makes room for the slots below `count`. */
  reserve(count: number): void
  set(slot: number, weight: Weight): void
  add(to: number, from: number): void
  addProduct(to: number, a: number, b: number): void
  multiply(to: number, by: number): void
  /** Replaces x in `slot` by 1 / (x − y), where y is in `less`, and gives the sign of x − y. */
  invert(slot: number, less: number): number
}

/** A field whose numbers can be read back. */
export interface WeightField extends Field {
  get(slot: number): Weight
}

/** `items`, or a longer copy if it has fewer than `count`. */
export const withRoom = <A extends Int32Array | Float64Array>(items: A, count: number): A => {
  if (count <= items.length) return items
  const longer = new (items.constructor as new (length: number) => A)(
    Math.max(count, Math.ceil(1.5 * items.length))
  )
  longer.set(items)
  return longer
}
