import type { Distribution } from '../../measure/distribution.js'
import type { Rng } from '../../numeric/random.js'

/** Up to this many options are taken with even odds. */
const FEW = 128
/** A dozen runs are likely to take each of so few options by chance. */
const VERY_FEW = 6
const LONGEST_CHOSEN = 1e6

const GOLDEN = 0x9e3779b9

const hashed = (counter: number): number => {
  let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b)
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35)
  return bits ^ (bits >>> 16)
}

/**
 * The choices of a trial run. Options are taken with even odds, so that rare branches are met. It is a counter
 * put through a hash: starting a real generator would cost more than the run.
 */
export class Dice implements Rng {
  /** The product of the numbers of options so far, which estimates how many paths the program has. */
  paths: number = 1
  /** The most options that any one choice had, of those that are taken in turn. */
  widest: number = 0
  private choices: number = 0
  private counter: number

  /** `run` is the number of the trial run, which fixes all its choices. */
  constructor(private readonly run: number) {
    this.counter = Math.imul(run + 1, 0x3c6ef35f)
  }

  int32(): number {
    return hashed((this.counter = (this.counter + GOLDEN) | 0))
  }

  unit(): number {
    return ((this.int32() >>> 0) + 0.5) / 2 ** 32
  }

  below(count: number): number {
    this.paths *= count
    if (count <= VERY_FEW || count > FEW) return Math.floor(this.unit() * count)
    // Successive runs take the options in turn, from a start that differs from choice to choice.
    this.widest = Math.max(this.widest, count)
    return ((this.run >>> 0) + (hashed(Math.imul(++this.choices, GOLDEN)) >>> 0)) % count
  }

  /** Any outcome that has a positive probability or density. */
  draw(distribution: Distribution): unknown {
    // A long shuffle is slow to make choice by choice.
    const isLong = distribution.kind === 'finite' && distribution.size > LONGEST_CHOSEN
    if (distribution.kind === 'finite' && distribution.drawBy && !isLong)
      return distribution.drawBy((weights) => this.below(weights.length), false)
    if (distribution.kind === 'finite' && distribution.size <= FEW) {
      const { values } = distribution.support(false)
      return values[this.below(values.length)]
    }
    if (distribution.kind === 'integer') {
      const { lo, hi } = distribution
      const value = lo + this.below(hi - lo + 1)
      if (hi - lo < FEW && distribution.logDensity(value) > -Infinity) return value
    } else this.paths *= distribution.kind === 'finite' ? distribution.size : Infinity
    return distribution.draw(this)
  }
}
