import { scaleByPowerOfTwo } from '../../../../numeric/bigint.js'
import { Weight } from '../../../../numeric/weight.js'
import { type WeightField, withRoom } from './field.js'

const STEP = 256
const HIGH = 2 ** STEP
const LOW = 2 ** -STEP
const CANCELLATION = 1e-13

/** Floats with a scale of their own, since the far end of a long cycle may be rarer than any double. */
export class Floats implements WeightField {
  private mantissas: Float64Array = new Float64Array(0)
  private exponents: Float64Array = new Float64Array(0)

  reserve(count: number): void {
    this.mantissas = withRoom(this.mantissas, count)
    this.exponents = withRoom(this.exponents, count)
  }

  set(slot: number, weight: Weight): void {
    const { mantissa, exponent } = weight.toFloat()
    this.store(slot, mantissa, exponent)
  }

  get(slot: number): Weight {
    return Weight.float(this.mantissas[slot], this.exponents[slot])
  }

  add(to: number, from: number): void {
    this.increase(to, this.mantissas[from], this.exponents[from])
  }

  addProduct(to: number, a: number, b: number): void {
    const { mantissas, exponents } = this
    this.increase(to, mantissas[a] * mantissas[b], exponents[a] + exponents[b])
  }

  multiply(to: number, by: number): void {
    const { mantissas, exponents } = this
    this.store(to, mantissas[to] * mantissas[by], exponents[to] + exponents[by])
  }

  invert(slot: number, less: number): number {
    const { mantissas, exponents } = this
    if (mantissas[less] !== 0) {
      this.increase(slot, -mantissas[less], exponents[less])
      if (Math.abs(this.get(slot).div(this.get(less)).toNumber()) <= CANCELLATION) return 0
    }
    const sign = Math.sign(mantissas[slot])
    if (sign !== 0) this.store(slot, 1 / mantissas[slot], -exponents[slot])
    return sign
  }

  private increase(slot: number, mantissa: number, exponent: number): void {
    const held = this.mantissas[slot]
    const scale = this.exponents[slot]
    if (scale === exponent || held === 0) this.store(slot, held + mantissa, exponent)
    else if (mantissa === 0) return
    else if (scale > exponent) this.store(slot, held + scaleByPowerOfTwo(mantissa, exponent - scale), scale)
    else this.store(slot, mantissa + scaleByPowerOfTwo(held, scale - exponent), exponent)
  }

  private store(slot: number, mantissa: number, exponent: number): void {
    let m = mantissa
    let e = exponent
    for (; Math.abs(m) < LOW && m !== 0; e -= STEP) m *= HIGH
    for (; Math.abs(m) > HIGH; e += STEP) m *= LOW
    this.mantissas[slot] = m
    this.exponents[slot] = m === 0 ? 0 : e
  }
}
