import type { Weight } from '../../../../numeric/weight.js'
import { type Field, withRoom } from './field.js'

/** The largest primes below 2^26, so that a product of two residues is exact in a double. */
export const PRIMES: ReadonlyArray<number> = [67108859, 67108837, 67108819, 67108777]

/** Whole numbers modulo a prime. */
export class Residues implements Field {
  values: Float64Array = new Float64Array(0)
  /** Whether a denominator was a multiple of the prime, so that another prime is needed. */
  isUnlucky: boolean = false
  readonly modulus: bigint
  private readonly reciprocal: number
  private readonly inverses: Map<number, number> = new Map()

  constructor(private readonly prime: number) {
    this.modulus = BigInt(prime)
    this.reciprocal = 1 / prime
  }

  reserve(count: number): void {
    this.values = withRoom(this.values, count)
  }

  of(whole: bigint): number {
    return this.reduced(Number(whole % this.modulus))
  }

  /** The residue of a whole number below 2^53. The operator `%` is several times slower on doubles. */
  reduced(x: number): number {
    const { prime } = this
    const rest = x - Math.floor(x * this.reciprocal) * prime
    return rest < 0 ? rest + prime : rest >= prime ? rest - prime : rest
  }

  /** The inverse of a denominator. Most come many times. */
  inverseOf(denominator: bigint): number {
    const residue = this.of(denominator)
    let inverse = this.inverses.get(residue)
    if (inverse === undefined) this.inverses.set(residue, (inverse = this.inverse(residue)))
    return inverse
  }

  set(slot: number, { numerator, denominator }: Weight): void {
    this.values[slot] = this.reduced(this.of(numerator) * this.inverseOf(denominator))
  }

  add(to: number, from: number): void {
    this.values[to] = this.reduced(this.values[to] + this.values[from])
  }

  addProduct(to: number, a: number, b: number): void {
    const { values } = this
    values[to] = this.reduced(values[to] + values[a] * values[b])
  }

  multiply(to: number, by: number): void {
    this.values[to] = this.reduced(this.values[to] * this.values[by])
  }

  invert(slot: number, less: number): number {
    this.values[slot] = this.inverse(this.reduced(this.values[slot] - this.values[less]))
    return this.isUnlucky ? 0 : 1
  }

  private inverse(residue: number): number {
    if (residue === 0) this.isUnlucky = true
    let [a, b, x, y] = [this.prime, residue, 0, 1]
    while (b !== 0) {
      const quotient = Math.floor(a / b)
      const rest = a - quotient * b
      const next = x - quotient * y
      a = b
      b = rest
      x = y
      y = next
    }
    return this.reduced(x)
  }
}
