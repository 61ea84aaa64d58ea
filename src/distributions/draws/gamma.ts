import type { Rng } from '../../numeric/random.js'
import { deviance } from '../../numeric/special/terms.js'
import { drawNormal } from './normal.js'

/** Marsaglia and Tsang's method, for a shape of at least 1. */
const drawLargeShape = (rng: Rng, shape: number): number => {
  const d = shape - 1 / 3
  const c = 1 / (3 * Math.sqrt(d))
  for (;;) {
    const z = drawNormal(rng)
    const t = c * z
    if (t <= -1) continue
    const x = d * (1 + t) * (1 + t) * (1 + t)
    const u = rng.unit()
    if (u < 1 - 0.0331 * z * z * z * z) return x
    if (Math.log(u) < 0.5 * z * z - deviance(d, x, -d * t * (3 + t * (3 + t)))) return x
  }
}

/** The log of a gamma of rate 1. It is finite also for tiny shapes, whose draws underflow. */
export const drawLogGamma = (rng: Rng, shape: number): number =>
  shape >= 1
    ? Math.log(drawLargeShape(rng, shape))
    : Math.log(drawLargeShape(rng, shape + 1)) + Math.log(rng.unit()) / Math.max(shape, 1e-306)

/** A gamma of rate 1. */
export const drawGamma = (rng: Rng, shape: number): number =>
  shape >= 1
    ? drawLargeShape(rng, shape)
    : drawLargeShape(rng, shape + 1) * Math.exp(Math.log(rng.unit()) / shape)

/** X / (1 − X) for a beta X, from which X and 1 − X both follow to full precision. */
export const drawBetaOdds = (rng: Rng, a: number, b: number): number =>
  a >= 1 && b >= 1
    ? drawLargeShape(rng, a) / drawLargeShape(rng, b)
    : Math.exp(drawLogGamma(rng, a) - drawLogGamma(rng, b))
