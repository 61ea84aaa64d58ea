import { categorical, type Measure } from '../index.js'

/** Ranks kept on either side of ε × size, so that its rounding does not matter. */
const MARGIN = 2

/**
 * A measure of a few points on which learning `target` to within `epsilon` succeeds exactly as often as on the
 * data, with the same θ. A hypothesis's error is the share of the data between it and the target, so only the
 * values about that far below the target are close calls. Those nearer all succeed, and those further all fail.
 */
export const condense = (values: ReadonlyArray<number>, target: number, epsilon: number): Measure<number> => {
  const falling = Float64Array.from(values.filter((x) => x <= target))
    .sort()
    .reverse()
  const rank = Math.floor(epsilon * values.length)
  const highest = falling.at(Math.max(0, rank - MARGIN)) ?? target
  const lowest = falling.at(rank + MARGIN) ?? 0
  const negative = values.find((x) => x > target) ?? target
  const counts = new Map<number, number>()
  for (const x of values) {
    const kept = x > target ? negative : x < lowest ? 0 : Math.min(x, highest)
    counts.set(kept, (counts.get(kept) ?? 0) + 1)
  }
  return categorical([...counts])
}
