import { gcd } from '../../../../numeric/bigint.js'
import { Weight } from '../../../../numeric/weight.js'
import type { Meter } from '../meter.js'
import type { WeightField } from './field.js'

/** Fractions in lowest terms. Each operation takes a gcd, so they suit cycles that need few operations. */
export class Fractions implements WeightField {
  private readonly slots: Weight[] = []

  constructor(private readonly meter: Meter) {}

  reserve(count: number): void {
    while (this.slots.length < count) this.slots.push(Weight.ZERO)
  }

  set(slot: number, weight: Weight): void {
    this.slots[slot] = weight
  }

  get(slot: number): Weight {
    return this.slots[slot]
  }

  add(to: number, from: number): void {
    this.slots[to] = this.slots[to].add(this.slots[from])
  }

  addProduct(to: number, a: number, b: number): void {
    const { slots } = this
    if (!slots[a].isZero && !slots[b].isZero) slots[to] = this.lowest(slots[to].add(slots[a].mul(slots[b])))
  }

  multiply(to: number, by: number): void {
    const { slots } = this
    if (!slots[to].isZero) slots[to] = this.lowest(slots[to].mul(slots[by]))
  }

  invert(slot: number, less: number): number {
    const difference = this.slots[slot].sub(this.slots[less])
    if (!difference.isZero) this.slots[slot] = this.lowest(Weight.ONE.div(difference))
    return difference.sign
  }

  private lowest(weight: Weight): Weight {
    if (!weight.exact) return weight
    const { numerator, denominator, bits } = weight
    // A gcd with a short denominator is one division.
    const shorter = Math.min(bits, Math.log2(Number(denominator)))
    this.meter.spendOnDigits(3 + shorter / 4 + (bits * (shorter + 64)) / 20_000)
    const common = gcd(numerator, denominator)
    return common === 1n ? weight : Weight.fraction(numerator / common, denominator / common)
  }
}
