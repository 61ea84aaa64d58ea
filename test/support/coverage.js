// Families of queries whose answers are known by formula, for measuring how often stated intervals hold them.
// The tests and the benchmark share it, so the library arrives as an argument.

const sumTo = (last, term) => Array.from({ length: last + 1 }, (_, k) => term(k)).reduce((a, b) => a + b)
const poissonMass = (rate, k) => Math.exp(k * Math.log(rate) - rate - sumTo(k, (i) => Math.log(i || 1)))

/** No grid finds every sliver of an opaque event, so this family is measured but held to no share. */
export const UNPROMISED = 'a narrow interval beside a wide one'

/** Each family takes `between(lo, hi)`, a random number, and the query's options. It gives [answer, truth]. */
export const families = (M) => {
  const unit = M.uniform(0, 1)
  const cube = (dimensions) => M.replicate(dimensions, unit)
  const failures = (p) =>
    M.loop(0, (k) =>
      M.map((stop) => (stop ? { _tag: 'Right', right: k } : { _tag: 'Left', left: k + 1 }))(M.bernoulli(p))
    )
  const scale = (between, lo, hi) => Math.exp(between(Math.log(lo), Math.log(hi)))
  const loose = (between) => ({ tolerance: scale(between, 1e-12, 1e-3) })
  const ball = (dimensions, volume) => (between, options) => {
    const r = scale(between, 0.003, 0.25)
    const centre = Array.from({ length: dimensions }, () => between(0.25, 0.75))
    const isInside = (xs) => xs.reduce((sum, x, i) => sum + (x - centre[i]) ** 2, 0) < r * r
    return [M.probability(cube(dimensions), isInside, options), volume * r ** dimensions]
  }
  const peak = (dimensions, narrowest) => (between, options) => {
    const [centre, width] = [between(0.4, 0.6), scale(between, narrowest, 0.05)]
    const height = (xs) => Math.exp(-xs.reduce((sum, x) => sum + ((x - centre) / width) ** 2, 0))
    return [M.expectation(cube(dimensions), height, options), (width * Math.sqrt(Math.PI)) ** dimensions]
  }
  /** The sum of standard normal draws, given a noisy reading of it, with its posterior mean. */
  const reading = (between, dimensions, leastNoise) => {
    const [y, noise] = [between(-2, 2), scale(between, leastNoise, 2)]
    const total = M.map((xs) => xs.reduce((a, b) => a + b))(M.replicate(dimensions, M.normal(0, 1)))
    return [
      M.tap((x) => M.observe(M.normal(x, noise), y))(total),
      (y * dimensions) / (dimensions + noise ** 2)
    ]
  }
  const posteriorMean = (dimensions, leastNoise) => (between, options) => {
    const [m, mean] = reading(between, dimensions, leastNoise)
    return [M.expectation(m, (x) => x, options), mean]
  }
  const posteriorHalf = (dimensions, leastNoise) => (between, options) => {
    const [m, mean] = reading(between, dimensions, leastNoise)
    return [M.probability(m, (x) => x < mean, options), 0.5]
  }
  const posteriorMedian = (dimensions, leastNoise) => (between, options) => {
    const [m, mean] = reading(between, dimensions, leastNoise)
    return [M.quantile(m, 0.5, options), mean]
  }
  const maximumQuantile = (dimensions) => (between, options) => {
    const p = between(0.01, 0.99)
    return [M.quantile(M.map((xs) => Math.max(...xs))(cube(dimensions)), p, options), p ** (1 / dimensions)]
  }
  const productMean = (dimensions) => (between, options) => {
    const power = between(0.2, 3)
    const product = (xs) => xs.reduce((a, b) => a * b) ** power
    return [M.expectation(cube(dimensions), product, options), (1 + power) ** -dimensions]
  }

  return {
    bounded: {
      'an even Poisson count': (between) => {
        const rate = scale(between, 0.1, 50)
        return [
          M.probability(M.poisson(rate), (k) => k % 2 === 0, loose(between)),
          (1 + Math.exp(-2 * rate)) / 2
        ]
      },
      'the far tail of a loop': (between) => {
        const [p, k] = [between(0.1, 0.9), Math.floor(between(0, 60))]
        return [M.probability(failures(p), (n) => n >= k, loose(between)), (1 - p) ** k]
      },
      'a thinned Poisson count': (between) => {
        const [rate, p, k] = [between(1, 8), between(0.1, 0.9), Math.floor(between(0, 8))]
        const kept = M.flatMap((n) => M.binomial(n, p))(M.poisson(rate))
        return [M.probability(kept, (n) => n === k, loose(between)), poissonMass(rate * p, k)]
      },
      'a count given that it is large': (between) => {
        const [p, k] = [between(0.2, 0.8), Math.floor(between(1, 40))]
        const large = M.filter((n) => n >= k)(M.geometric(p))
        return [M.probability(large, (n) => n === k, loose(between)), p]
      },
      'a generating function': (between) => {
        const [p, z] = [between(0.1, 0.9), between(-1, 1)]
        const options = { ...loose(between), range: [-1, 1] }
        return [M.expectation(failures(p), (k) => z ** k, options), p / (1 - (1 - p) * z)]
      },
      'a quantile of a loop': (between) => {
        const [p, level] = [between(0.1, 0.9), 1 - scale(between, 1e-5, 0.9)]
        const truth = Math.ceil(Math.log1p(-level) / Math.log1p(-p)) - 1
        return [M.quantile(failures(p), level, loose(between)), truth]
      }
    },
    numeric: {
      'a narrow interval': (between, options) => {
        const [a, width] = [between(0, 6), scale(between, 1e-7, 0.3)]
        const answer = M.probability(M.exponential(1), (x) => x > a && x < a + width, options)
        return [answer, -Math.exp(-a) * Math.expm1(-width)]
      },
      [UNPROMISED]: (between, options) => {
        const [a, width] = [between(0.6, 0.9), scale(between, 1e-6, 0.05)]
        return [M.probability(unit, (x) => x < 0.5 || (x > a && x < a + width), options), 0.5 + width]
      },
      stripes: (between, options) => {
        const [count, share] = [Math.round(scale(between, 2, 3000)), between(0.05, 0.95)]
        return [M.probability(unit, (x) => (x * count) % 1 < share, options), share]
      },
      'a peak': peak(1, 1e-5),
      'an unbounded function': (between, options) => {
        const power = between(0.05, 0.9)
        return [M.expectation(unit, (x) => x ** -power, options), 1 / (1 - power)]
      },
      'a growing function': (between, options) => {
        const t = between(0.2, 3)
        return [M.expectation(M.normal(0, 1), (x) => Math.exp(t * x), options), Math.exp((t * t) / 2)]
      },
      'the mean after a sharp reading': posteriorMean(1, 1e-3),
      'an event after a sharp reading': posteriorHalf(1, 1e-3),
      'a quantile of one draw': maximumQuantile(1),
      'a disc': ball(2, Math.PI),
      'a peak in the plane': peak(2, 1e-3),
      'the mean of two draws after a reading': posteriorMean(2, 0.05),
      'a ball': ball(3, (4 * Math.PI) / 3),
      'a product of three draws': productMean(3)
    },
    sampled: {
      'a maximum of five': (between, options) => {
        const c = between(0.15, 0.99)
        return [M.probability(cube(5), (xs) => Math.max(...xs) < c, options), c ** 5]
      },
      'a small ball': ball(4, Math.PI ** 2 / 2),
      'a skewed product': productMean(5),
      'a quantile of five draws': maximumQuantile(5),
      'a weighted mean': posteriorMean(4, 0.5),
      'a weighted event': posteriorHalf(4, 0.5),
      'a weighted median': posteriorMedian(4, 0.5)
    }
  }
}

/** Asks `count` queries of a family. An interval may miss by 1e-12 of the truth, the formula's own rounding. */
export const measureCoverage = (M, name, family, count, options = {}) => {
  const unit = M.sampler(M.uniform(0, 1), { seed: name })
  const result = { covered: 0, refused: 0, misses: [], kinds: {} }
  for (let i = 0; i < count; i++) {
    const seed = `${name} ${i}`
    const asked = M.attempt(() => family((lo, hi) => lo + (hi - lo) * unit(), { ...options, seed }))
    if (asked._tag === 'Left') {
      if (!['unsupported', 'budget-exceeded'].includes(asked.left.code)) throw asked.left
      result.refused++
      continue
    }
    const [{ kind, lower, upper }, truth] = asked.right
    const slack = 1e-12 * Math.abs(truth)
    result.kinds[kind] = (result.kinds[kind] ?? 0) + 1
    if (lower - slack <= truth && truth <= upper + slack) result.covered++
    else result.misses.push(`${name}: ${truth} is outside the ${kind} [${lower}, ${upper}]`)
  }
  return result
}
