import { scaleByPowerOfTwo, scaledQuotient } from '../../../numeric/bigint.js'
import { MAX_EXACT_BITS, Weight } from '../../../numeric/weight.js'
import { type Denominator, Denominators } from './denominators.js'
import { FIRST_FREE_SLOT, type Moves } from './graph.js'
import type { Meter } from './meter.js'

const STEP = 256
const HIGH = 2 ** STEP
const LOW = 2 ** -STEP
/** Adding two fractions of this length takes one unit of work. */
const BITS_PER_UNIT = 3000
const MOVES_PER_UNIT = 4

/** A weight that is added to in place: a fraction over a shared denominator, or else a scaled float. */
export class Mass {
  numerator: bigint = 0n
  denominator: Denominator | undefined = undefined
  // These two start as fractions so that V8 lays them out as doubles from the first. Both are set before use.
  /** About the length of the longer term of a fraction. */
  bits: number = 0.5
  mantissa: number = 0.5
  exponent: number = 0
  densities: number = 0

  get weight(): Weight {
    const { denominator, densities } = this
    return denominator
      ? Weight.fraction(this.numerator, denominator.value, undefined, densities)
      : Weight.float(this.mantissa, this.exponent, densities)
  }

  become(other: Mass): this {
    this.numerator = other.numerator
    this.denominator = other.denominator
    this.bits = other.bits
    this.mantissa = other.mantissa
    this.exponent = other.exponent
    this.densities = other.densities
    return this
  }

  /** Itself if it is a float, and otherwise a new mass. */
  toFloat(): Mass {
    if (!this.denominator) return this
    const float = new Mass()
    float.setFloat(...scaledQuotient(this.numerator, this.denominator.value))
    float.densities = this.densities
    return float
  }

  setFloat(mantissa: number, exponent: number): void {
    let m = mantissa
    let e = exponent
    for (; Math.abs(m) < LOW && m !== 0; e -= STEP) m *= HIGH
    for (; Math.abs(m) > HIGH; e += STEP) m *= LOW
    this.denominator = undefined
    this.bits = 0
    this.mantissa = m
    this.exponent = e
  }

  addFloat({ mantissa, exponent }: Mass): void {
    const gap = exponent - this.exponent
    if (gap === 0 || this.mantissa === 0) this.setFloat(this.mantissa + mantissa, exponent)
    else if (mantissa === 0) return
    else if (gap < 0) this.setFloat(this.mantissa + scaleByPowerOfTwo(mantissa, gap), this.exponent)
    else this.setFloat(mantissa + scaleByPowerOfTwo(this.mantissa, -gap), exponent)
  }
}

/** The mass that has reached each slot of a graph, and has not been sent on. */
export type Masses = Array<Mass | undefined>

/** Sends masses along moves. */
export class Carrier {
  private readonly denominators: Denominators
  private readonly part: Mass = new Mass()
  /** The length of the fractions that have arrived somewhere and not left. */
  private heldBits: number = 0

  /** `overflow` gives the error for holding over `maxBits`. */
  constructor(
    private readonly meter: Meter,
    private readonly maxBits: number,
    private readonly overflow: () => Error
  ) {
    this.denominators = new Denominators(meter)
  }

  /** Weights as masses. Neighbours that have one denominator share it. */
  massesOf(weights: ReadonlyArray<Weight>): Masses {
    let shared: Denominator | undefined
    return weights.map((weight) => {
      if (weight.isZero) return undefined
      const mass = new Mass()
      mass.densities = weight.densities
      if (weight.exact) {
        if (shared?.value !== weight.denominator) shared = this.denominators.of(weight.denominator)
        mass.numerator = weight.numerator
        mass.denominator = shared
        mass.bits = weight.bits
      } else mass.setFloat(weight.mantissa, weight.exponent)
      return mass
    })
  }

  /** Removes the mass of a slot, and gives it. */
  take(masses: Masses, slot: number): Mass | undefined {
    const mass = masses[slot]
    masses[slot] = undefined
    if (mass) this.heldBits -= mass.bits
    return mass
  }

  /** Adds `mass` times the weight of each of the moves from `first` up to `end` to the mass of its target. */
  send(mass: Mass, { targets, weights }: Moves, first: number, end: number, into: Masses): void {
    const { part } = this
    if (mass.bits > 0) this.meter.spendOnDigits(((end - first + 1) * mass.bits) / BITS_PER_UNIT)
    this.meter.spend((end - first) / MOVES_PER_UNIT)
    let last: Weight | undefined
    let float: Mass | undefined
    for (let move = first; move < end; move++) {
      const weight = weights[move]
      if (weight !== last) {
        last = weight
        if (mass.denominator && weight.exact && mass.bits + weight.bits <= MAX_EXACT_BITS) {
          part.numerator = weight.numerator === 1n ? mass.numerator : mass.numerator * weight.numerator
          part.denominator = this.denominators.times(mass.denominator, weight.denominator)
          part.bits = mass.bits + weight.bits
          if (weight.bits > 64) this.meter.spendOnDigits((mass.bits * weight.bits) / (64 * BITS_PER_UNIT))
        } else {
          const { mantissa, exponent } = weight.toFloat()
          float ??= mass.toFloat()
          part.setFloat(float.mantissa * mantissa, float.exponent + exponent)
        }
      }
      const target = targets[move]
      // Unresolved mass is never outranked.
      part.densities = target < FIRST_FREE_SLOT ? 0 : mass.densities + weight.densities
      const held = into[target]
      if (held && held.densities === part.densities) this.add(held, part)
      else if (!held || held.densities > part.densities) {
        this.heldBits += part.bits - (held?.bits ?? 0)
        into[target] = new Mass().become(part)
      }
    }
    if (this.heldBits > this.maxBits) throw this.overflow()
  }

  private add(to: Mass, part: Mass): void {
    const own = to.denominator
    const other = part.denominator
    if (own === other) {
      if (own) to.numerator += part.numerator
      else to.addFloat(part)
      return
    }
    this.heldBits -= to.bits
    if (own && other) {
      const join = this.denominators.join(own, other, Math.max(to.bits, part.bits))
      to.numerator =
        (join.own === 1n ? to.numerator : to.numerator * join.own) +
        (join.other === 1n ? part.numerator : part.numerator * join.other)
      to.denominator = join.common
      to.bits = Math.max(to.bits + join.ownBits, part.bits + join.otherBits)
      this.meter.spendOnDigits(
        (to.bits * (1 + Math.min(join.ownBits + join.otherBits, 4096) / 128)) / BITS_PER_UNIT
      )
    } else to.become(to.toFloat()).addFloat(part.toFloat())
    this.heldBits += to.bits
  }
}
