import type { Rng } from '../../numeric/random.js'

/** A standard normal given that it is in [start, start + length], less `start` ≥ 0: Robert's method. */
const drawExcess = (rng: Rng, start: number, length: number): number => {
  const lead = 2 / (start + Math.hypot(start, 2))
  const rate = start + lead
  const reach = Math.expm1(-rate * length)
  const best = Math.min(lead, length) - lead
  for (;;) {
    const excess = -Math.log1p(rng.unit() * reach) / rate
    if (2 * Math.log(rng.unit()) <= best * best - (excess - lead) ** 2) return excess
  }
}

/** A normal given that it is in [from, to], which is to one side of the mean or else is short. */
export const drawNormalBetween = (rng: Rng, mean: number, sd: number, from: number, to: number): number => {
  if (from >= mean) return from + sd * drawExcess(rng, (from - mean) / sd, (to - from) / sd)
  if (to <= mean) return to - sd * drawExcess(rng, (mean - to) / sd, (to - from) / sd)
  for (;;) {
    const x = from + (to - from) * rng.unit()
    if (2 * Math.log(rng.unit()) <= -(((x - mean) / sd) ** 2)) return x
  }
}
