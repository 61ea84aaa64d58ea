import { bitLength, gcd } from '../../../numeric/bigint.js'
import type { Meter } from './meter.js'

/** How two denominators become one: each is multiplied by its factor, which has about that many bits. */
export interface Join {
  readonly common: Denominator
  readonly own: bigint
  readonly other: bigint
  readonly ownBits: number
  readonly otherBits: number
}

/** A denominator that many masses share, so that adding two of them is one addition. */
export class Denominator {
  // Most are multiplied by only one factor, which is quicker to compare than to look up.
  firstFactor: bigint = 1n
  firstProduct: Denominator | undefined = undefined
  products: Map<bigint, Denominator> | undefined = undefined
  joins: Map<Denominator, Join> | undefined = undefined

  constructor(
    readonly value: bigint,
    /** Of two that are equal, the earlier stands for both. */
    readonly birth: number
  ) {}
}

/** An old denominator would keep all its multiples alive, so results are forgotten after this many. */
const MAX_REMEMBERED = 2048

const bitsOf = (factor: bigint): number => {
  const size = Number(factor)
  return size < Infinity ? Math.log2(size) : bitLength(factor)
}

/** Works out each product and common multiple of denominators once. */
export class Denominators {
  private births: number = 0
  private remembering: Denominator[] = []

  constructor(private readonly meter: Meter) {}

  of(value: bigint): Denominator {
    return new Denominator(value, this.births++)
  }

  times(denominator: Denominator, factor: bigint): Denominator {
    if (denominator.firstProduct && denominator.firstFactor === factor) return denominator.firstProduct
    if (factor === 1n) return denominator
    let product = denominator.products?.get(factor)
    if (product) return product
    product = this.of(denominator.value * factor)
    this.remember(denominator)
    if (denominator.firstProduct) (denominator.products ??= new Map()).set(factor, product)
    else [denominator.firstFactor, denominator.firstProduct] = [factor, product]
    return product
  }

  /** `bits` is the length of the longer. */
  join(own: Denominator, other: Denominator, bits: number): Join {
    let join = own.joins?.get(other)
    if (join) return join
    join = this.joined(own, other, bits)
    this.remember(own)
    ;(own.joins ??= new Map()).set(other, join)
    return join
  }

  private joined(a: Denominator, b: Denominator, bits: number): Join {
    if (a.value === b.value)
      return { common: a.birth < b.birth ? a : b, own: 1n, other: 1n, ownBits: 0, otherBits: 0 }
    const [small, large] = a.value < b.value ? [a, b] : [b, a]
    const quotient = large.value / small.value
    const rest = large.value - quotient * small.value
    const shared = rest === 0n ? small.value : gcd(small.value, rest)
    const [forSmall, forLarge] = rest === 0n ? [quotient, 1n] : [large.value / shared, small.value / shared]
    const common = rest === 0n ? large : this.of(large.value * forLarge)
    const [own, other] = a === small ? [forSmall, forLarge] : [forLarge, forSmall]
    const [ownBits, otherBits] = [bitsOf(own), bitsOf(other)]
    this.meter.spendOnDigits(5 + (bits * (64 + Math.min(ownBits, otherBits))) / 20_000)
    return { common, own, other, ownBits, otherBits }
  }

  private remember(denominator: Denominator): void {
    if (this.remembering.length >= MAX_REMEMBERED) {
      for (const old of this.remembering) old.firstProduct = old.products = old.joins = undefined
      this.remembering = []
    }
    this.remembering.push(denominator)
  }
}
