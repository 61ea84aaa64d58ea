// Simulation-based calibration (Talts and others, 2018): if parameters are drawn from the prior and data from
// them, the rank of each parameter among its posterior draws is uniform. `M` is the library.
const BINS = 5
const DRAWS = 19
/** Chi-squared on 4 degrees of freedom passes this with probability 1e-5. */
export const CRITICAL = 28.47

/** Each has a prior on an array of parameters, and the measure of the data given them. */
export const calibrationModels = (M) => ({
  'location and scale': {
    prior: M.sequenceArray([M.symbolic(M.normal(0, 2)), M.symbolic(M.gamma(3, 2))]),
    data: ([mean, sd]) => M.replicate(4, M.normal(mean, sd))
  },
  'chance and rate': {
    prior: M.sequenceArray([M.symbolic(M.beta(2, 2)), M.symbolic(M.exponential(0.5))]),
    data: ([p, rate]) => M.product(M.binomial(8, p), M.poisson(M.R.mul(rate, p)))
  }
})

/** The chi-squared statistic of the ranks of each parameter. `bias` is added to every posterior draw. */
export const calibrate = (M, { prior, data }, { method, runs, thin, bias = 0 }) => {
  const counts = []
  for (let seed = 0; seed < runs; seed++) {
    const [truth] = M.sample(prior, { n: 1, seed: `truth ${seed}` })
    const [seen] = M.sample(data(truth), { n: 1, seed: `data ${seed}` })
    const model = M.tap((parameters) => M.observe(data(parameters), seen))(prior)
    const { draws } = M.infer(model, { method, seed, chains: 1, warmup: 100, n: DRAWS * thin })
    truth.forEach((value, k) => {
      const rank = draws.filter((draw, i) => i % thin === 0 && draw[k] + bias < value).length
      counts[k] ??= Array(BINS).fill(0)
      counts[k][Math.floor((rank * BINS) / (DRAWS + 1))]++
    })
  }
  return counts.map((bins) =>
    bins.reduce((sum, count) => sum + (count - runs / BINS) ** 2 / (runs / BINS), 0)
  )
}
