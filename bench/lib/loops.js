// Sampling by hand: plain loops on the library's own generator.
import tychei from 'seedrandom/lib/tychei.js'
import * as M from '../../dist/index.js'

// The loop gets the library's own ziggurat, which is quicker than the usual Box-Muller.
const standard = M.normal(0, 1).node.distribution
const drawNormal = (rng) => standard.draw(rng)

export const loops = {
  dice: (rng) => {
    let total = 0
    for (let i = 0; i < 20; i++) total += 1 + Math.floor(6 * rng.unit())
    return total
  },
  sprinkler: (rng) => {
    const cloudy = rng.unit() < 0.5
    const rain = rng.unit() < (cloudy ? 0.8 : 0.2)
    const on = rng.unit() < (cloudy ? 0.1 : 0.5)
    const wet = rng.unit() < (rain && on ? 0.99 : rain || on ? 0.9 : 0)
    return rng.unit() < (wet ? 0.7 : 0) ? 1 : 0
  },
  continuous: (rng) =>
    drawNormal(rng) + drawNormal(rng) - Math.log(rng.unit()) * rng.unit() + drawNormal(rng),
  stump: (rng) => {
    let best = 0
    for (let i = 0; i < 22; i++) {
      const x = -Math.log(rng.unit())
      if (x <= 1 && x > best) best = x
    }
    return best
  }
}

/** The library's generator, read as the library reads it: quicker than its own `double`. */
class Stream {
  constructor(seed) {
    this.int32 = tychei(`loop ${seed}`).int32
  }

  unit() {
    return ((this.int32() >>> 11) + (this.int32() >>> 0) / 2 ** 32) / 2 ** 21
  }
}

export const byHand = (draw, n, seed) => {
  const rng = new Stream(seed)
  const draws = new Array(n)
  for (let i = 0; i < n; i++) draws[i] = draw(rng)
  return draws
}
