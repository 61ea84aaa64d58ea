// Families of queries whose answers are known by formula, for measuring how often stated intervals hold them.
// The tests and the benchmark share it, so the library arrives as an argument.

const sumTo = (last, term) => Array.from({ length: last + 1 }, (_, k) => term(k)).reduce((a, b) => a + b)
const poissonMass = (rate, k) => Math.exp(k * Math.log(rate) - rate - sumTo(k, (i) => Math.log(i || 1)))

/** No grid finds every sliver of an opaque event. These families are held to no share, but must carry a note. */
export const isUnpromised = (name) => name.startsWith('a sliver beside a wide part')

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
  const { R, symbolic } = M
  const sum = (xs) => xs.reduce((a, b) => a + b)
  const both = (a, b, f) =>
    M.gen(function* () {
      return f(yield* a, yield* b)
    })
  const anyUnit = (between) => 10 ** between(-150, 150)
  const corner = (dimensions, factorial) => (between, options) => {
    const [c, u] = [between(0.05, 1), anyUnit(between)]
    const draws = M.replicate(dimensions, M.uniform(0, u))
    return [M.probability(draws, (xs) => sum(xs) < c * u, options), c ** dimensions / factorial]
  }
  const sliver = (dimensions) => (between, options) => {
    const [a, side] = [between(0.6, 0.7), scale(between, 1e-6, 0.02) ** (1 / dimensions)]
    const isInside = (xs) => xs[0] < 0.5 || xs.every((x) => x > a && x < a + side)
    return [M.probability(cube(dimensions), isInside, options), 0.5 + side ** dimensions]
  }
  /** One of two explanations of a reading has a narrow likelihood, and the other a flat one. */
  const narrowBesideFlat = (dimensions, narrowest) => (between, options) => {
    const [p, y, noise] = [between(0.1, 0.9), between(0.35, 0.65), scale(between, narrowest, 0.04)]
    const m = M.gen(function* () {
      const isSharp = yield* M.bernoulli(p)
      const xs = yield* cube(dimensions)
      yield* M.observe(isSharp ? M.normal(xs[dimensions - 1], noise) : unit, y)
      return isSharp
    })
    return [M.probability(m, (isSharp) => isSharp, options), p]
  }
  /** The mean is infinite for an index up to 1, where only a refusal or an unbounded interval is right. */
  const heavyMean = (dimensions) => (between, options) => {
    const [index, u] = [between(0.7, 4), anyUnit(between)]
    const truth = index > 1 ? (dimensions * u * index) / (index - 1) : Infinity
    return [M.expectation(M.replicate(dimensions, M.pareto(u, index)), sum, options), truth]
  }
  const scaledMean = (dimensions) => (between, options) => {
    const u = anyUnit(between)
    const draws = M.replicate(dimensions, M.exponential(1 / u))
    return [M.expectation(draws, (xs) => Math.min(...xs), options), u / dimensions]
  }
  const inEach = (name, family) => ({
    [`${name}, one draw`]: family(1),
    [`${name}, two draws`]: family(2),
    [`${name}, three draws`]: family(3)
  })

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
      stripes: (between, options) => {
        const [count, share] = [Math.round(scale(between, 2, 3000)), between(0.05, 0.95)]
        return [M.probability(unit, (x) => (x * count) % 1 < share, options), share]
      },
      'an unbounded function': (between, options) => {
        const power = between(0.05, 0.9)
        return [M.expectation(unit, (x) => x ** -power, options), 1 / (1 - power)]
      },
      'a growing function': (between, options) => {
        const t = between(0.2, 3)
        return [M.expectation(M.normal(0, 1), (x) => Math.exp(t * x), options), Math.exp((t * t) / 2)]
      },
      'two roots of a sharp reading': (between, options) => {
        const [mean, root, noise] = [between(-1, 1), between(0.1, 2), scale(between, 1e-9, 1e-7)]
        const m = M.tap((x) => M.observe(M.normal(x * x, noise * root), root * root))(M.normal(mean, 1))
        return [M.probability(m, (x) => x > 0, options), 1 / (1 + Math.exp(-2 * mean * root))]
      },
      'a reading through a narrow window': (between, options) => {
        const [y, half] = [between(1, 99), scale(between, 1e-7, 0.5)]
        const m = M.gen(function* () {
          const k = yield* M.uniformInt(1, 3)
          const x = k * (yield* M.uniform(0, 100))
          yield* M.observe(M.uniform(x - half, x + half), y)
          return k
        })
        return [M.probability(m, (k) => k === 1, options), 6 / 11]
      },
      'a rounded reading': (between, options) => {
        const [step, k] = [scale(between, 1e-3, 1), Math.floor(between(0, 5))]
        const rounded = (rate) => M.map((x) => Math.floor(x / step))(M.exponential(rate))
        const mass = (rate) => -Math.exp(-rate * k * step) * Math.expm1(-rate * step)
        const m = M.tap((rate) => M.observe(rounded(rate), k))(M.uniformInt(1, 2))
        return [M.probability(m, (rate) => rate === 1, options), mass(1) / (mass(1) + mass(2))]
      },
      'mass beside an end': (between, options) => {
        const b = scale(between, 0.01, 2)
        return [M.expectation(M.beta(1, b), (x) => Math.log1p(-x), options), -1 / b]
      },
      'a pole inside': (between, options) => {
        const [c, power] = [between(0.1, 0.9), between(0.05, 1.2)]
        const truth = power < 1 ? (c ** (1 - power) + (1 - c) ** (1 - power)) / (1 - power) : Infinity
        return [M.expectation(unit, (x) => Math.abs(x - c) ** -power, options), truth]
      },
      'the mean of a power, by R': (between, options) => {
        const [index, power, u] = [between(0.5, 4), between(0.2, 1.9), anyUnit(between)]
        const truth = power < index ? (u ** power * index) / (index - power) : Infinity
        return [M.expectation(symbolic(M.pareto(u, index)), (x) => R.pow(x, power), options), truth]
      },
      'the mean of odds, by R': (between, options) => {
        const [a, b] = [between(0.5, 5), between(0.8, 4)]
        const odds = (p) => R.div(p, R.sub(1, p))
        return [M.expectation(symbolic(M.beta(a, b)), odds, options), b > 1 ? a / (b - 1) : Infinity]
      },
      'the exponential of a sum, by R': (between, options) => {
        const sd = scale(between, 0.1, 15)
        const total = both(symbolic(unit), symbolic(M.normal(0, sd)), R.add)
        return [M.expectation(total, R.exp, options), (Math.E - 1) * Math.exp((sd * sd) / 2)]
      },
      'a sum outside a closed family, by R': (between, options) => {
        const [rate, t, u] = [between(1.2, 20), between(0.05, 8), anyUnit(between)]
        const total = both(symbolic(M.exponential(1 / u)), symbolic(M.exponential(rate / u)), R.add)
        const truth = (rate * Math.exp(-t) - Math.exp(-rate * t)) / (rate - 1)
        return [M.probability(total, (x) => R.gt(x, t * u), options), truth]
      },
      ...inEach('an event at any scale', (count) => corner(count, [1, 2, 6][count - 1])),
      ...inEach('a small ball', (count) => ball(count, [2, Math.PI, (4 * Math.PI) / 3][count - 1])),
      ...inEach('a sliver beside a wide part', sliver),
      ...inEach('a peak', (count) => peak(count, [1e-5, 1e-3, 0.02][count - 1])),
      ...inEach('a narrow likelihood beside a flat one', (count) =>
        narrowBesideFlat(count, [1e-9, 1e-7, 1e-5][count - 1])
      ),
      ...inEach('the mean after a reading', (count) => posteriorMean(count, [1e-6, 1e-3, 0.02][count - 1])),
      ...inEach('an event after a reading', (count) => posteriorHalf(count, [1e-6, 1e-3, 0.02][count - 1])),
      ...inEach('a product', productMean),
      ...inEach('a mean at any scale', scaledMean),
      ...inEach('a heavy tail', heavyMean),
      ...inEach('a quantile', maximumQuantile)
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
  const result = { covered: 0, refused: 0, misses: [], missesWithoutNote: 0, kinds: {} }
  for (let i = 0; i < count; i++) {
    const seed = `${name} ${i}`
    const asked = M.attempt(() => family((lo, hi) => lo + (hi - lo) * unit(), { ...options, seed }))
    if (asked._tag === 'Left') {
      if (!['unsupported', 'budget-exceeded', 'invalid-parameter'].includes(asked.left.code)) throw asked.left
      result.refused++
      continue
    }
    const [{ kind, lower, upper, notes }, truth] = asked.right
    const slack = Number.isFinite(truth) ? 1e-12 * Math.abs(truth) : 0
    result.kinds[kind] = (result.kinds[kind] ?? 0) + 1
    if (lower - slack <= truth && truth <= upper + slack) result.covered++
    else {
      result.misses.push(`${name}: ${truth} is outside the ${kind} [${lower}, ${upper}]`)
      if (!notes?.length) result.missesWithoutNote++
    }
  }
  return result
}
