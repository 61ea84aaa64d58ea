import type { Distribution } from '../../measure/distribution.js'
import type { Rng } from '../../numeric/random.js'

const FEW = 64

/**
 * The choices of a trial run. Options are taken with even odds, so that rare branches are met. It is a counter
 * put through a hash: starting a real generator would cost more than the run.
 */
export class Dice implements Rng {
  /** The product of the numbers of options so far, which estimates how many paths the program has. */
  paths: number = 1

  constructor(private counter: number) {}

  int32(): number {
    let bits = (this.counter = (this.counter + 0x9e3779b9) | 0)
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b)
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35)
    return bits ^ (bits >>> 16)
  }

  unit(): number {
    return ((this.int32() >>> 0) + 0.5) / 2 ** 32
  }

  below(count: number): number {
    this.paths *= count
    return Math.floor(this.unit() * count)
  }

  /** Any outcome that has a positive probability or density. */
  draw(distribution: Distribution): unknown {
    if (distribution.kind === 'finite' && distribution.drawBy)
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
