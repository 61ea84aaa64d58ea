// Pareto-smoothed importance sampling (Vehtari, Simpson, Gelman, Yao and Gabry, 2024).

/** Above this shape, an importance sample of any practical size is unreliable. */
export const MAX_PARETO_K = 0.7
const LEAST_TAIL = 5
/** Log weights that are this close differ only by rounding. */
const FLAT = 1e-7

/** A generalised Pareto law for some rising excesses, by the method of Zhang and Stephens (2009). */
const fitPareto = (excesses: Float64Array): { readonly k: number; readonly scale: number } => {
  const count = excesses.length
  const shapeFor = (rate: number): number => {
    let sum = 0
    for (let i = 0; i < count; i++) sum += Math.log1p(-rate * excesses[i])
    return sum / count
  }
  // A chain that stays put repeats a weight, and the quartile must not be 0.
  const quartile = excesses[Math.floor(count / 4 + 0.5) - 1] || (excesses.find((x) => x > 0) as number)
  const tries = 30 + Math.floor(Math.sqrt(count))
  const rates = Array.from(
    { length: tries },
    (_, j) => 1 / excesses[count - 1] + (1 - Math.sqrt(tries / (j + 0.5))) / (3 * quartile)
  )
  const logLikelihoods = rates.map((rate) => {
    const shape = shapeFor(rate)
    const log = count * (Math.log(-rate / shape) - shape - 1)
    return Number.isNaN(log) ? -Infinity : log
  })
  const best = Math.max(...logLikelihoods)
  const weights = logLikelihoods.map((log) => Math.exp(log - best))
  const rate = rates.reduce((sum, each, j) => sum + each * weights[j], 0) / weights.reduce((a, b) => a + b)
  const shape = shapeFor(rate)
  // Ten imagined points pull the shape towards 1/2.
  return { k: (count * shape + 5) / (count + 10), scale: -shape / rate }
}

/** The value that has `rank` others below it. It reorders `xs`. */
const select = (xs: Float64Array, rank: number): number => {
  for (let lo = 0, hi = xs.length - 1; lo < hi;) {
    const pivot = xs[rank]
    let [left, right] = [lo, hi]
    while (left <= right) {
      while (xs[left] < pivot) left++
      while (xs[right] > pivot) right--
      if (left > right) break
      const held = xs[left]
      xs[left++] = xs[right]
      xs[right--] = held
    }
    if (right < rank) lo = left
    if (rank < left) hi = right
  }
  return xs[rank]
}

/**
 * Replaces the largest of some finite log weights by the quantiles of a Pareto law that is fitted to them, and returns
 * its shape k. That is infinite if there are too few, and 0 if the largest are equal.
 */
export const smoothTail = (logWeights: Float64Array): number => {
  const count = logWeights.length
  const length = Math.ceil(Math.min(count / 5, 3 * Math.sqrt(count)))
  if (length < LEAST_TAIL) return Infinity
  const cutoff = select(logWeights.slice(), count - length - 1)
  const tail: number[] = []
  for (let i = 0; i < count; i++) if (logWeights[i] > cutoff) tail.push(i)
  tail.sort((a, b) => logWeights[a] - logWeights[b])
  const top = tail.length > 0 ? logWeights[tail[tail.length - 1]] : cutoff
  // Ties leave too little to fit. A few weights that stand far above the rest are then all that counts.
  if (tail.length < LEAST_TAIL) return top - cutoff > 1 ? Infinity : 0
  if (top - logWeights[tail[0]] <= FLAT) return 0
  const floor = Math.exp(cutoff - top)
  const { k, scale } = fitPareto(Float64Array.from(tail, (i) => Math.exp(logWeights[i] - top) - floor))
  if (!Number.isFinite(k) || !(scale > 0)) return Infinity
  tail.forEach((place, rank) => {
    const excess = (scale * Math.expm1(-k * Math.log1p(-(rank + 0.5) / tail.length))) / k
    logWeights[place] = top + Math.min(Math.log(floor + excess), 0)
  })
  return k
}
