/** A tail that falls more slowly than x^(-1/this) leaves the mean without a usable standard error. */
const HEAVY_TAIL = 0.7
/** Fewer effective draws than this say too little of a tail. */
const LEAST_SIZE = 1000
/** The centre is the median of about this many draws. */
const CENTRE_DRAWS = 1000

/** The weighted median of draws that are picked at even steps of the total weight. */
const centreOf = (xs: Float64Array, weights: Float64Array): number => {
  const picked: number[] = []
  for (let i = 0, reach = 0; i < xs.length; i++)
    for (reach += weights[i] * CENTRE_DRAWS; picked.length + 0.5 < reach;) picked.push(xs[i])
  return Float64Array.from(picked).sort()[picked.length >> 1]
}

/** For each of the rising `shares`, the distance beyond which that share of the weight lies. */
const tailPoints = (distances: Float64Array, weights: Float64Array, shares: number[]): number[] => {
  // Draws so near that much weight lies beyond them need no sorting.
  const middle = centreOf(distances, weights)
  const far = Array.from(distances.keys()).filter((i) => distances[i] > middle)
  far.sort((a, b) => distances[b] - distances[a])
  let [place, beyond] = [0, 0]
  return shares.map((share) => {
    while (place < far.length && beyond + weights[far[place]] < share) beyond += weights[far[place++]]
    return place < far.length ? distances[far[place]] : middle
  })
}

/**
 * Whether weighted draws of this effective size have a tail too heavy for their mean to have an interval. It
 * compares distances only by their ratios, so the units do not matter. It judges by two stretches of the tail,
 * so that one rare large value does not pass for a power law.
 */
export const hasHeavyTail = (xs: Float64Array, weights: Float64Array, size: number): boolean => {
  if (size < LEAST_SIZE - 0.5) return false
  const centre = centreOf(xs, weights)
  const share = Math.min(1 / 5, 4 / Math.sqrt(size))
  const distances = xs.map((x) => Math.abs(x / 2 - centre / 2))
  const [far, middle, near] = tailPoints(distances, weights, [share / 16, share / 4, share])
  return near > 0 && Math.min(middle / near, far / middle) > 4 ** HEAVY_TAIL
}
