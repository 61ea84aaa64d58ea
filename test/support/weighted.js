// Generated weighted programs, each with its posterior mean from plain enumeration or from a quadrature of its
// formulas. The library is passed in, so that tests and benchmarks can each use their own build of it.

const STATES = [0, 1, 2, 3]
const GRID = 20_000
const UNITS = [1, 1, 1e-3, 1e3, 1e-12, 1e12, 1e-100, 1e100]

/** The Park-Miller generator, so that a seed names one program in every release. */
const choicesOf = (seed) => {
  let state = ((seed * 2654435761) % 2147483646) + 1
  const below = (count) => Math.floor(((state = (state * 48271) % 2147483647) / 2147483647) * count)
  below(1)
  return { below, among: (options) => options[below(options.length)] }
}

const total = (xs) => xs.reduce((a, b) => a + b, 0)

/** A kernel on the states, as a function to a measure and as a function to the mass of each state. */
const kernelOf = (M, choices, depth) => {
  const { below, among } = choices
  const k = below(4)
  if (depth === 0) {
    const masses = (x) => STATES.map((y) => (y === (x + k) % 4 ? 0.55 : 0.15))
    return { masses, measure: (x) => M.categorical(STATES.map((y) => [y, masses(x)[y]])) }
  }
  const [f, g] = [kernelOf(M, choices, depth - 1), kernelOf(M, choices, depth - 1)]
  const composed = (x) => STATES.map((z) => total(STATES.map((y) => f.masses(x)[y] * g.masses(y)[z])))
  const weighed = (weight, evidence) => ({
    masses: (x) => f.masses(x).map((mass, y) => mass * weight(y)),
    measure: (x) => M.tap(evidence)(f.measure(x))
  })
  const offset = among([0, 0, -700, 700])
  return among([
    { masses: composed, measure: (x) => M.flatMap(g.measure)(f.measure(x)) },
    {
      masses: composed,
      measure: (x) => M.map(({ z }) => z)(M.bind('z', ({ y }) => g.measure(y))(M.bindTo('y')(f.measure(x))))
    },
    {
      masses: composed,
      measure: (x) =>
        M.gen(function* () {
          const drawn = yield* M.map((state) => ({ state }))(f.measure(x))
          drawn.state = yield* g.measure(drawn.state)
          return drawn.state
        })
    },
    {
      masses: (x) => STATES.map((y) => (f.masses(x)[y] + 2 * g.masses(x)[y]) / 3),
      measure: (x) =>
        M.mixture([
          [f.measure(x), 1],
          [g.measure(x), 2]
        ])
    },
    {
      masses: (x) => f.masses(x).map((mass) => mass / total(f.masses(x))),
      measure: (x) => M.normalize(f.measure(x))
    },
    weighed(
      (y) => Number(y !== k),
      (y) => M.condition(y !== k)
    ),
    weighed(
      (y) => (1 + y) / 5,
      (y) => M.observe(M.bernoulli((1 + y) / 5), true)
    ),
    weighed(
      (y) => Math.exp(y === k ? 1 : 0),
      (y) => M.flatMap(() => M.score(-offset))(M.score(offset + (y === k ? 1 : 0)))
    )
  ])
}

const discrete = (M, choices) => {
  const { measure, masses } = kernelOf(M, choices, 3)
  const weights = masses(0)
  return { model: measure(0), mean: total(weights.map((w, y) => w * y)) / total(weights), isSmooth: false }
}

/** Each is a measure in the given unit, with its quantile function in units of 1. */
const PRIORS = [
  [(M, unit) => M.uniform(0, 3 * unit), (u) => 3 * u],
  [(M, unit) => M.exponential(1 / unit), (u) => -Math.log1p(-u)],
  [(M, unit) => M.logistic(0, unit), (u) => Math.log(u / (1 - u))],
  [(M, unit) => M.cauchy(0, unit), (u) => Math.tan(Math.PI * (u - 0.5))],
  [(M, unit) => M.pareto(unit, 0.8), (u) => (1 - u) ** -1.25]
]

/** Each is a family with a location and a scale, with its density up to a constant. */
const NOISES = [
  ['normal', (z) => Math.exp(-(z * z) / 2)],
  ['cauchy', (z) => 1 / (1 + z * z)],
  ['logistic', (z) => 1 / Math.cosh(z / 2) ** 2]
]

/** The outcome is bounded, so that its mean exists under every prior. */
const continuous = (M, { below, among }) => {
  const [[prior, quantile], [family, density], unit] = [among(PRIORS), among(NOISES), among(UNITS)]
  const scale = among([0.3, 1, 2])
  const data = Array.from({ length: 1 + below(3) }, () => 1.2 + below(100) / 100)
  const drawn = below(2) === 0 ? prior(M, unit) : M.symbolic(prior(M, unit))
  const observed = (x) => M.traverseArray((y) => M.observe(M[family](x, scale * unit), y * unit))(data)
  const points = Array.from({ length: GRID }, (_, i) => quantile((i + 0.5) / GRID))
  const weights = points.map((x) => data.reduce((weight, y) => weight * density((y - x) / scale), 1))
  return {
    model: M.map((x) => Math.atan(x / unit))(M.concrete(M.tap(observed)(drawn))),
    mean: total(points.map((x, i) => weights[i] * Math.atan(x))) / total(weights),
    isSmooth: true
  }
}

/** The program of a seed. `isSmooth` says whether 'nuts' applies. */
export const weightedProgram = (M, seed) => (seed % 2 === 0 ? discrete : continuous)(M, choicesOf(seed))

/**
 * How many standard errors a method's mean lies from the truth, where the error is read from its interval.
 * It is undefined if the method does not apply, or warns. `options` are passed on to `infer`.
 */
export const standardScore = (M, { model, mean, isSmooth }, options) => {
  if (options.method === 'nuts' && !isSmooth) return undefined
  const posterior = M.infer(model, options)
  if (posterior.warnings.length > 0) return undefined
  const { value, lower, upper } = posterior.expectation((x) => x)
  return (value - mean) / ((value > mean ? value - lower : upper - value) / 1.96 + 1e-9)
}
