'use giry'
// Polynomials, polygons, order statistics and normals in plain operators, mixed with Do, evidence and loops. Each is
// held to a formula, or to quadrature over the same program at plain numbers.
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { expect, it } from 'vitest'
import { expectClosedForm } from '../support/answers.js'
import { picker } from '../support/picker.js'

const SEEDS = Number(process.env.SEEDS ?? 40)
const EXACT = { sampling: false }
const sum = (xs) => xs.reduce((a, b) => a + b, 0)
const range = (length) => Array.from({ length }, (_, i) => i)
const choose = (n, k) => range(k).reduce((product, i) => (product * (n - i)) / (i + 1), 1)

/** Gauss's three points in each of some equal cells of (0, 1), with their weights. */
const nodes = (cells) =>
  range(cells).flatMap((cell) =>
    [-1, 0, 1].map((side) => [
      (cell + 0.5 + side * Math.sqrt(0.15)) / cells,
      (side === 0 ? 8 : 5) / 18 / cells
    ])
  )

/** A count that starts at 0 and goes through some steps, as a generator, a Do chain or an iterate. */
const FORMS = [
  (steps) =>
    M.gen(function* () {
      let count = 0
      for (const step of steps) count = yield* step(count)
      return count
    }),
  (steps) =>
    pipe(
      steps.reduce((m, step, i) => M.bind(`c${i}`, (scope) => step(scope[`c${i - 1}`] ?? 0))(m), M.Do),
      M.map((scope) => scope[`c${steps.length - 1}`])
    ),
  (steps) => M.iterate(steps.length, 0, (count, i) => steps[i](count))
]
const keeping = (count) => M.map(() => count)

const expectFraction = (answer, truth, digits, seed) => {
  expect(answer.kind, `seed ${seed}`).toBe('exact')
  expect(answer.value, `seed ${seed}`).toBeCloseTo(truth, digits)
}

it('gives fractions for a whole beta under polynomial chances and cuts', () => {
  for (let seed = 0; seed < SEEDS; seed++) {
    const { int, oneOf, list } = picker(seed)
    const [a, b] = [int(1, 3), int(1, 3)]
    const steps = list(int(1, 4), () => {
      const chance = oneOf([
        (p) => p,
        (p) => 1 - p,
        (p) => p * p,
        (p) => p * (1 - p),
        (p) => 0.25 + p ** 3 / 2
      ])
      const [low, high, seen] = [int(1, 4) / 10, int(5, 9) / 10, int(0, 2)]
      return oneOf([
        (p, count) => M.map((flip) => count + Number(flip))(M.bernoulli(chance(p))),
        (p, count) => keeping(count)(M.observe(M.binomial(2 + count, chance(p)), seen)),
        (p, count) => keeping(count)(M.score(Math.log(chance(p)))),
        (p, count) => keeping(count)(M.condition(count > 0 || (p - low) * (p - high) < 0)),
        (p, count) => M.of(p * (p - low) * (p - high) > 0 ? count + 1 : count)
      ])
    })
    const form = oneOf(FORMS)
    const given = (p) => M.map((count) => count + p * p)(form(steps.map((step) => (count) => step(p, count))))
    const terms = nodes(40).map(([p, weight]) => {
      const found = M.attempt(() => M.enumerate(given(p), { weights: 'float' }))
      if (found._tag === 'Left') return [0, 0]
      const mass = weight * p ** (a - 1) * (1 - p) ** (b - 1) * Math.exp(found.right.logEvidence)
      return [mass, mass * found.right.expectation((x) => x).value]
    })
    const truth = sum(terms.map(([, part]) => part)) / sum(terms.map(([mass]) => mass))
    expectFraction(M.expectation(M.flatMap(given)(M.beta(a, b)), EXACT), truth, 7, seed)
  }
})

it('gives fractions for conditions that are linear in two uniforms', () => {
  for (let seed = 0; seed < SEEDS; seed++) {
    const { int, oneOf, list } = picker(seed)
    // Each line keeps the centre on its lower side, so that the evidence is possible.
    const lines = list(int(2, 3), () => [int(-3, 3), oneOf([-2, -1, 1, 2]), int(1, 4) / 8])
    const isBelow = ([a, b, c], x, y, count) => a * (x - 0.5) + b * (y - 0.5) < c + count / 4
    const form = oneOf(FORMS)
    const model = M.gen(function* () {
      const [x, y] = [yield* M.uniform(0, 1), yield* M.uniform(0, 1)]
      const flip = () => M.map(Number)(M.bernoulli(0.25))
      const cuts = lines.map((line) => (count) => keeping(count)(M.condition(isBelow(line, x, y, count))))
      return x + (yield* form([flip, ...cuts]))
    })
    const height = (x, count) => {
      const ends = (sign) =>
        lines.filter(([, b]) => sign * b > 0).map(([a, b, c]) => 0.5 + (c + count / 4 - a * (x - 0.5)) / b)
      return Math.max(0, Math.min(1, ...ends(1)) - Math.max(0, ...ends(-1)))
    }
    const total = (f) =>
      sum(nodes(1500).map(([x, weight]) => weight * (3 * height(x, 0) * f(x) + height(x, 1) * f(x + 1))))
    expectFraction(M.expectation(model, EXACT), total((z) => z) / total(() => 1), 6, seed)
  }
})

it('gives fractions for the gap between two order statistics', () => {
  for (let seed = 0; seed < SEEDS; seed++) {
    const { int, oneOf, list } = picker(seed)
    const rounds = list(int(1, 3), () => {
      const length = int(2, 9)
      const low = int(1, length - 1)
      return {
        length,
        low,
        high: int(low + 1, length),
        width: int(1, 3),
        share: int(1, 9) / 10,
        isSeen: int(0, 1) === 1
      }
    })
    const steps = rounds.map(
      ({ length, low, high, width, share, isSeen }) =>
        (count) =>
          M.flatMap((xs) => {
            const isNear =
              M.vec.orderStatistic(xs, high) - M.vec.orderStatistic(xs, low) <= (width * 10 * share) / 10
            return isSeen
              ? keeping(count + Number(isNear))(M.observe(M.bernoulli(isNear ? 0.5 : 0.25), true))
              : M.of(count + Number(isNear))
          })(M.vec.iid(length + count, M.uniform(1, 1 + width)))
    )
    // The gap has the law of one order statistic, which is below a share if enough draws are.
    const atLeast = (least, n, p) =>
      sum(
        range(n + 1)
          .slice(least)
          .map((k) => choose(n, k) * p ** k * (1 - p) ** (n - k))
      )
    const total = (f, i = 0, count = 0) => {
      if (i === rounds.length) return f(count)
      const { length, low, high, share, isSeen } = rounds[i]
      const near = atLeast(high - low, length + count, share)
      return (isSeen ? 2 : 1) * near * total(f, i + 1, count + 1) + (1 - near) * total(f, i + 1, count)
    }
    expectFraction(
      M.expectation(oneOf(FORMS)(steps), EXACT),
      total((count) => count) / total(() => 1),
      11,
      seed
    )
  }
})

it('gives fractions for a running minimum and maximum of the draws that are kept', () => {
  for (let seed = 0; seed < SEEDS; seed++) {
    const { int, oneOf } = picker(seed)
    const [length, from, to, share] = [int(2, 9), int(0, 4) / 10, int(6, 10) / 10, int(1, 9) / 10]
    const keeps = oneOf([1, 0.5])
    const stretched = ([lo, hi], x) => (x > from && x < to ? [Math.min(lo, x), Math.max(hi, x)] : [lo, hi])
    const step = (ends) =>
      M.gen(function* () {
        const x = yield* M.uniform(0, 1)
        if (yield* M.bernoulli(keeps)) return stretched(ends, x)
        yield* M.observe(M.bernoulli(0.5), true)
        return ends
      })
    const ends = oneOf([
      M.iterate(length, [Infinity, -Infinity], step),
      M.gen(function* () {
        let found = [Infinity, -Infinity]
        for (let i = 0; i < length; i++) found = yield* step(found)
        return found
      })
    ])
    const isNarrow = ([lo, hi]) => hi < lo || (hi - lo) / (Math.round(10 * (to - from)) / 10) <= share
    const kept = (keeps * (to - from)) / (keeps + (1 - keeps) / 2)
    const narrow = (k) => (k < 2 ? 1 : k * share ** (k - 1) - (k - 1) * share ** k)
    const truth = sum(
      range(length + 1).map((k) => choose(length, k) * kept ** k * (1 - kept) ** (length - k) * narrow(k))
    )
    expectFraction(M.probability(ends, isNarrow, EXACT), truth, 11, seed)
  }
})

it('takes the range of draws from different laws for no span', () => {
  const rangeOf = (xs) => Math.max(...xs) - Math.min(...xs)
  const [flat, rising] = [M.beta(1, 1), M.beta(2, 1)]
  // The maximum has the cdf x^7, and the minimum the tail (1 - x)^3 (1 - x^2)^2. Six standard errors are allowed.
  const truth = 7 / 8 - sum(nodes(20).map(([x, weight]) => weight * (1 - x) ** 3 * (1 - x * x) ** 2))
  const { value } = M.expectation(M.sequenceArray([flat, flat, rising, flat, rising]), rangeOf, { n: 20_000 })
  expect(Math.abs(value - truth)).toBeLessThan(0.008)
  const tails = [M.normal(0, 1), M.normal(0, 1), M.laplace(0, 1), M.laplace(0, 1), M.laplace(0, 1)]
  expect(M.expectation(M.sequenceArray(tails), rangeOf, { n: 100 }).kind).toBe('sampled')
})

it('keeps a regression in closed form, whatever form its observations take', () => {
  for (const form of FORMS) {
    const line = M.flatMap(([a, b]) => {
      const steps = [-1, 0, 1].map(
        (x) => (count) => keeping(count)(M.observe(M.normal(a + b * x, 1), 2 * x + 1))
      )
      return M.map(() => ({ a, b }))(form(steps))
    })(M.replicate(2, M.normal(0, 1)))
    // The inputs are centred, so the two are independent, with means 3/4 and 4/3.
    expectClosedForm(
      M.expectation(line, ({ a, b }) => a - 3 * b),
      -3.25
    )
  }
})

it('keeps a filter in closed form', () => {
  const steady = M.gen(function* () {
    let x = 0
    for (let t = 0; t < 500; t++) {
      x += yield* M.normal(0, 1)
      yield* M.observe(M.normal(x, 1), 0)
    }
    return x
  })
  expect(M.law(steady).variance()).toBeCloseTo((Math.sqrt(5) - 1) / 2, 12)
})
