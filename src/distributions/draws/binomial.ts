import type { Rng } from '../../numeric/random.js'
import { logBinomialTerm } from '../../numeric/special/terms.js'

/** Below this mean, walking up from 0 is quicker than rejection. */
const WALK_BELOW = 20

const walk = (rng: Rng, n: number, p: number, q: number): number => {
  const first = Math.exp(n * Math.log1p(-p))
  const odds = p / q
  // Rounding can leave a uniform above the sum of the masses, and then it is drawn again.
  for (;;)
    for (let k = 0, mass = first, u = rng.unit(); mass > 0; k++) {
      if (u <= mass) return k
      u -= mass
      mass *= (odds * (n - k)) / (k + 1)
    }
}

/** Hörmann's transformed rejection with a squeeze, BTRS. */
const reject = (rng: Rng, n: number, p: number, q: number): number => {
  const sd = Math.sqrt(n * p * q)
  const b = 1.15 + 2.53 * sd
  const a = -0.0873 + 0.0248 * b + 0.01 * p
  const whole = Math.floor(n * p)
  for (;;) {
    const u = rng.unit() - 0.5
    const v = rng.unit()
    const margin = 0.5 - Math.abs(u)
    const k = whole + Math.floor(((2 * a) / margin + b) * u + (n * p - whole) + 0.5)
    if (k < 0 || k > n) continue
    if (margin >= 0.07 && v <= 0.92 - 4.2 / b) return k
    const mode = Math.floor((n + 1) * p)
    const height = (v * (2.83 + 5.1 / b) * sd) / (a / (margin * margin) + b)
    if (Math.log(height) <= logBinomialTerm(k, n - k, p, q) - logBinomialTerm(mode, n - mode, p, q)) return k
  }
}

/** The successes in `n` trials, where q is 1 − p. */
export const drawBinomial = (rng: Rng, n: number, p: number, q: number): number => {
  if (p > q) return n - drawBinomial(rng, n, q, p)
  return n * p < WALK_BELOW ? walk(rng, n, p, q) : reject(rng, n, p, q)
}
