// Rare events whose probabilities are known by formula. The tests and the benchmark share them, so the library
// arrives as an argument. Each draws four or more plain numbers, and so has no exact answer.

const sum = (xs) => xs.reduce((a, b) => a + b)
const range = (length) => Array.from({ length }, (_, i) => i)
const factorial = (n) => range(n).reduce((product, i) => product * (i + 1), 1)

/** P(Z > z) for z above 1, by Laplace's continued fraction. */
const tail = (z) =>
  Math.exp((-z * z) / 2) /
  Math.sqrt(2 * Math.PI) /
  range(2000).reduceRight((rest, k) => z + (k + 1) / rest, z)
/** The chance that a Poisson count is among `counts`. */
const poisson = (rate, counts) => sum(counts.map((k) => (Math.exp(-rate) * rate ** k) / factorial(k)))

/** Each takes a query's options, and gives [answer, truth]. */
export const rareEvents = (M) => {
  const normals = (count) => M.replicate(count, M.normal(0, 1))
  const event = (m, holds, truth) => (options) => [M.probability(m, holds, options), truth]
  const squares = (xs) => sum(xs.map((x) => x * x))
  const walk = M.iterate(40, 0, (x) => M.normal(0.9 * x, 1))
  const read = M.tap((xs) => M.observe(M.normal(xs[0], 1), 1))(normals(15))
  const shifted = M.flatMap((isHigh) => M.replicate(9, M.normal(isHigh ? 0.5 : 0, 1)))(M.bernoulli(0.01))
  const z = 20 / Math.sqrt(15)
  return {
    'a sum of 15 normals': event(normals(15), (xs) => sum(xs) > 20, tail(z)),
    'a sum of 100 normals': event(normals(100), (xs) => sum(xs) > 60, tail(6)),
    'both tails': event(normals(15), (xs) => Math.abs(sum(xs)) > 20, 2 * tail(z)),
    'two unequal parts': event(
      normals(8),
      (xs) => sum(xs.slice(4)) > 10 || xs[0] - xs[1] < -7.5,
      tail(5) + tail(7.5 / Math.SQRT2)
    ),
    'the greatest of 20': event(normals(20), (xs) => Math.max(...xs) > 5.5, 1 - (1 - tail(5.5)) ** 20),
    'any of 12 pairs': event(
      normals(24),
      (xs) => range(12).some((i) => xs[i] + xs[i + 12] > 7.5),
      1 - (1 - tail(7.5 / Math.SQRT2)) ** 12
    ),
    'the longest of 60 waits': event(
      M.replicate(60, M.exponential(1)),
      (xs) => Math.max(...xs) > 20,
      -Math.expm1(60 * Math.log1p(-Math.exp(-20)))
    ),
    'the least of 8': event(normals(8), (xs) => Math.min(...xs) > 1.2, tail(1.2) ** 8),
    'far from the centre': event(normals(10), (xs) => squares(xs) > 56, poisson(28, range(5))),
    'near the centre': event(normals(10), (xs) => squares(xs) < 0.2, poisson(0.1, range(20).slice(5))),
    'a band': event(normals(16), (xs) => sum(xs) > 20 && sum(xs) < 21, tail(5) - tail(5.25)),
    'a sum of gammas': event(M.replicate(10, M.gamma(2, 1)), (xs) => sum(xs) > 52, poisson(52, range(20))),
    'a sum of uniforms': event(M.replicate(12, M.uniform(0, 1)), (xs) => sum(xs) < 1, 1 / factorial(12)),
    'the end of a walk': event(walk, (x) => x > 12, tail(12 / Math.sqrt((1 - 0.81 ** 40) / 0.19))),
    'after an observation': event(read, (xs) => sum(xs) > 20, tail(19.5 / Math.sqrt(14.5))),
    'with a discrete draw': event(shifted, (xs) => sum(xs) > 17, 0.01 * tail(12.5 / 3) + 0.99 * tail(17 / 3)),
    'a mean excess': (options) => [
      M.expectation(normals(16), (xs) => Math.max(0, sum(xs) - 20), options),
      4 * (Math.exp(-12.5) / Math.sqrt(2 * Math.PI) - 5 * tail(5))
    ]
  }
}
