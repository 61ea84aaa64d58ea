import type { Rng } from '../../numeric/random.js'
import { logPoissonTerm } from '../../numeric/special/terms.js'

/** Below this rate, walking up from 0 is quicker than rejection. */
const WALK_BELOW = 15

const walk = (rng: Rng, rate: number): number => {
  const first = Math.exp(-rate)
  // Rounding can leave a uniform above the sum of the masses, and then it is drawn again.
  for (;;)
    for (let k = 0, mass = first, u = rng.unit(); mass > 0; mass *= rate / ++k) {
      if (u <= mass) return k
      u -= mass
    }
}

/** Hörmann's transformed rejection with a squeeze, PTRS. */
const reject = (rng: Rng, rate: number): number => {
  const b = 0.931 + 2.53 * Math.sqrt(rate)
  const a = -0.059 + 0.02483 * b
  const whole = Math.floor(rate)
  for (;;) {
    const u = rng.unit() - 0.5
    const v = rng.unit()
    const margin = 0.5 - Math.abs(u)
    const k = whole + Math.floor(((2 * a) / margin + b) * u + (rate - whole) + 0.43)
    if (margin >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return k
    if (k < 0 || (margin < 0.013 && v > margin)) continue
    const height = (v * (1.1239 + 1.1328 / (b - 3.4))) / (a / (margin * margin) + b)
    if (Math.log(height) <= logPoissonTerm(k, rate)) return k
  }
}

/** A Poisson count with a finite rate. */
export const drawPoisson = (rng: Rng, rate: number): number =>
  rate < WALK_BELOW ? walk(rng, rate) : reject(rng, rate)
