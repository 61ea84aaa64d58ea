/** A point between two doubles that halves their ratio where it is large, and their difference otherwise. */
const between = (lo: number, hi: number): number => {
  if (lo < 0 && hi > 0) return 0
  if (hi <= 0) return 0 - between(-hi + 0, -lo)
  if (hi <= 4 * lo) return lo + (Math.min(hi, Number.MAX_VALUE) - lo) / 2
  if (hi === Infinity) return Math.min(Number.MAX_VALUE, Math.max(1, 16 * lo, lo * lo))
  if (lo === 0) return Math.max(Number.MIN_VALUE, Math.min(hi / 16, hi * hi, Math.sqrt(hi)))
  return Math.sqrt(lo) * Math.sqrt(hi)
}

/** The least double of [lo, hi] at which `holds`, which is false and then true; `hi` if there is none. */
export const leastWhere = (holds: (x: number) => boolean, lo: number, hi: number): number => {
  if (lo > -Infinity && holds(lo)) return lo
  let below = lo
  let above = hi
  for (let x = between(below, above); below < x && x < above; x = between(below, above))
    if (holds(x)) above = x
    else below = x
  return above
}

/**
 * Where an increasing `f` crosses 0 in [lo, hi], to the last few digits. `f` is called only strictly inside,
 * and may be infinite. This is false position with the Illinois rule, and bisection where that stalls.
 */
export const solveIncreasing = (f: (x: number) => number, lo: number, hi: number): number => {
  let [below, above, atBelow, atAbove] = [lo, hi, -Infinity, Infinity]
  let lastSide = 0
  let width = Infinity
  for (let round = 0; ; round++) {
    const isStalled = round % 3 === 2 && above - below > width / 4
    if (round % 3 === 0) width = above - below
    const margin = Number.EPSILON * Math.min(Math.abs(below), Math.abs(above))
    if (above - below <= 2 * margin && margin < Infinity) return above
    let x = below + (above - below) * (atBelow / (atBelow - atAbove))
    x = Math.min(above - margin, Math.max(below + margin, x))
    if (isStalled || !Number.isFinite(atAbove - atBelow) || !(below < x && x < above))
      x = between(below, above)
    if (!(below < x && x < above)) return above
    const value = f(x)
    if (value === 0) return x
    if (value < 0) {
      if (lastSide < 0) atAbove /= 2
      ;[below, atBelow, lastSide] = [x, value, -1]
    } else {
      if (lastSide > 0) atBelow /= 2
      ;[above, atAbove, lastSide] = [x, value, 1]
    }
  }
}
