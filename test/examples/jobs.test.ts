import seedrandom from 'seedrandom'
import { expect, it } from 'vitest'
import { answersOf } from '../support/examples.js'

const range = (count: number, from = 0) => Array.from({ length: count }, (_, i) => from + i)
const sum = (terms: number[]) => terms.reduce((a, b) => a + b, 0)
const choose = (n: number, k: number) => range(k).reduce((ways, i) => (ways * (n - i)) / (i + 1), 1)
const binomial = (n: number, k: number, p: number) => choose(n, k) * p ** k * (1 - p) ** (n - k)
const simpson = (f: (x: number) => number, lo: number, hi: number, cells = 2000) =>
  (sum(range(cells + 1).map((i) => (i % cells === 0 ? 1 : i % 2 ? 4 : 2) * f(lo + ((hi - lo) * i) / cells))) *
    (hi - lo)) /
  (3 * cells)
const gauss = (z: number) => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI)
const phi = (z: number) => 0.5 + simpson(gauss, 0, z, 200)
const numbersIn = (answer = '') => (answer.match(/-?\d+(\.\d+)?(e-\d+)?/g) ?? []).map(Number)

it('train-and-test', async () => {
  const scores = [18, 19, 20]
  const die = scores.map((k) =>
    sum(
      range(5).map(
        (h) => (((h + 2) / 6) ** 10 - (h > 0 ? ((h + 1) / 6) ** 10 : 0)) * binomial(20, k, 1 - (4 - h) / 6)
      )
    )
  )
  // The error e of the learned threshold has P(error > e) = (1 − e)^10, up to the mass below the target.
  const continuous = (mass: number) =>
    scores.map(
      (k) =>
        simpson((e) => 10 * (1 - e) ** 9 * binomial(20, k, 1 - e), 0, mass) +
        (1 - mass) ** 10 * binomial(20, k, 1 - mass)
    )
  expect(await answersOf('train-and-test')).toEqual([
    ...[...die, ...continuous(0.5)].map((p) => `${p.toFixed(8)} (exact)`),
    ...continuous(1 - Math.exp(-1)).map((p) => `${p.toFixed(8)} (closed-form)`)
  ])
})

it('rectangles', async () => {
  const onGrid = (draws: number) =>
    sum(
      range(6, 1).flatMap((w) =>
        range(6, 1).map((h) => {
          // Inclusion and exclusion over the four sides that the points must touch.
          const signs = [1, -2, 1]
          const tight = sum(
            range(3).flatMap((i) =>
              range(3).map((j) => signs[i] * signs[j] * (0.64 + ((w - i) * (h - j)) / 100) ** draws)
            )
          )
          return w * h >= 26 ? (7 - w) * (7 - h) * tight : 0
        })
      )
    )
  const random = seedrandom('rectangles')
  const trial = () => {
    const inside = range(40)
      .map(() => [random(), random()])
      .filter(([x, y]) => x < 0.6 && y < 0.6)
    const side = (axis: number) =>
      Math.max(...inside.map((p) => p[axis])) - Math.min(...inside.map((p) => p[axis]))
    return Number(inside.length > 0 && side(0) * side(1) >= 0.26)
  }
  const [, grid, square, gridAtBound, squareAtBound] = await answersOf('rectangles')
  expect([grid, gridAtBound]).toEqual([40, 176].map((draws) => `${onGrid(draws).toFixed(8)} (exact)`))
  // Five standard errors of the difference: a false alarm in under one run in a million.
  expect(Math.abs(sum(numbersIn(square)) / 2 - sum(range(10_000).map(trial)) / 10_000)).toBeLessThan(
    5 * 0.0123
  )
  expect(numbersIn(squareAtBound)[0]).toBeGreaterThan(0.95)
})

it('noisy-labels', async () => {
  const law = [0, 0, 0]
  const leads = (count: number, p: number) =>
    range(count + 1).map((k) => [count - 2 * k, binomial(count, k, p)])
  for (const a of range(26))
    for (const b of range(26 - a)) {
      const ways = binomial(25, a, 1 / 3) * binomial(25 - a, b, 0.5)
      for (const [x, p] of leads(a, 0.8))
        for (const [y, q] of leads(b, 0.8))
          for (const [z, r] of leads(25 - a - b, 0.2)) {
            const errors = [0, x, x + y, x + y + z]
            law[Math.abs(errors.indexOf(Math.min(...errors)) - 2)] += ways * p * q * r
          }
    }
  const [mean, none] = await answersOf('noisy-labels')
  expect([mean, none]).toEqual([0.2 * law[1] + 0.4 * law[2], law[0]].map((x) => `${x.toFixed(8)} (exact)`))
})

it('fairness', async () => {
  const rate = (degree: number, years: number) =>
    degree * (1 - phi(1) + phi(1) * Math.exp(-3 / years)) +
    (1 - degree) * (1 - phi(2) + (phi(2) - 0.5) * Math.exp(-8 / years))
  const [minority, majority] = [rate(0.3, 5), rate(0.45, 6)]
  expect(await answersOf('fairness')).toEqual([
    minority.toFixed(8),
    majority.toFixed(8),
    `${(minority / majority).toFixed(8)} (closed-form)`
  ])
})

it('privacy', async () => {
  const answers = await answersOf('privacy')
  expect(answers.slice(0, 3)).toEqual(['ln 3', '0.500000', '2.000000'])
  const epsilon = Number(answers[3])
  const tail = (z: number) => simpson(gauss, z, z + 8)
  expect(tail(epsilon - 0.5) - Math.exp(epsilon) * tail(epsilon + 0.5)).toBeCloseTo(1e-5, 10)
})

it('loot', async () => {
  // A renewal argument: there are at least k rare items when k waits fit into 500 pulls.
  const chances = range(30).map((misses) => Math.min(1, 0.02 + 0.1 * Math.max(0, misses - 19)))
  const wait = chances.map((p, i) => chances.slice(0, i).reduce((all, q) => all * (1 - q), p))
  let total = range(501).map((t) => Number(t === 0))
  const atLeast = range(41).map(() => {
    const reached = sum(total)
    total = total.map((_, t) => sum(wait.map((p, i) => p * (total[t - i - 1] ?? 0))))
    return reached
  })
  expect(await answersOf('loot')).toEqual([
    ...[22, 25, 28].map((k) => `${(atLeast[k] - atLeast[k + 1]).toFixed(8)} (exact)`),
    ...[1, 10, 50, 90, 99].map((p) => `${atLeast.findIndex((tail) => 1 - tail >= p / 100) - 1} (exact)`)
  ])
})

it('ab-test', async () => {
  const step = 4e-6
  const grid = range(3500).map((i) => 0.044 + i * step)
  const posterior = (k: number) => {
    const shape = grid.map((p) => Math.exp(k * Math.log(p / 0.05) + (1e5 - k) * Math.log((1 - p) / 0.95)))
    const total = sum(shape)
    return shape.map((x) => x / total)
  }
  const [a, b] = [posterior(5000), posterior(5150)]
  let [better, loss] = [0, 0]
  a.forEach((p, i) =>
    b.forEach((q, j) => {
      better += p * q * (j > i ? 1 : j === i ? 0.5 : 0)
      loss += p * q * Math.max(0, i - j) * step
    })
  )
  let below = 0
  const lowEnd = grid[a.findIndex((p) => (below += p) >= 0.025)]
  const answers = await answersOf('ab-test')
  expect(answers.map((answer) => /\((.*)\)/.exec(answer ?? '')?.[1])).toEqual([
    'numeric',
    'numeric',
    'closed-form',
    'closed-form',
    'numeric'
  ])
  expect(numbersIn(answers[0])[0]).toBeCloseTo(better, 5)
  expect(numbersIn(answers[1])[0] / loss).toBeCloseTo(1, 3)
  expect(numbersIn(answers[2])[0]).toBeCloseTo(lowEnd, 5)
})

it('schedule', async () => {
  const task = (low: number, high: number) => ({
    mu: Math.log(low * high) / 2,
    sigma: Math.log(high / low) / (2 * 1.6448536269514722)
  })
  const cdf = ({ mu, sigma }, x: number) => (x > 0 ? phi(Math.max(-8, (Math.log(x) - mu) / sigma)) : 0)
  const over = ({ mu, sigma }, f: (x: number) => number) =>
    simpson((z) => gauss(z) * f(Math.exp(mu + sigma * z)), -6, 6, 40)
  const doneBy = (day: number) =>
    over(task(3, 8), (a) =>
      over(task(1, 4), (b) => cdf(task(5, 20), day - a - b) * cdf(task(6, 15), day - a - b))
    )
  const answers = (await answersOf('schedule')).map((answer) => numbersIn(answer)[0])
  ;[0.5, 0.85, 0.95].forEach((p, i) => expect(doneBy(answers[i])).toBeCloseTo(p, 4))
  expect(answers[3]).toBeCloseTo(doneBy(25), 4)
})

it('bandit', async () => {
  const random = seedrandom.tychei('bandit')
  const normal = () => Math.sqrt(-2 * Math.log(random.double())) * Math.cos(2 * Math.PI * random.double())
  const gamma = (shape: number) => {
    for (const d = shape - 1 / 3; ;) {
      const z = normal()
      const v = (1 + z / Math.sqrt(9 * d)) ** 3
      if (v > 0 && Math.log(random.double()) < (z * z) / 2 + d - d * v + d * Math.log(v)) return d * v
    }
  }
  const play = () => {
    const arms = [0.3, 0.5, 0.6].map((rate) => ({ rate, wins: 1, losses: 1 }))
    return sum(
      range(1000).map(() => {
        const odds = arms.map(({ wins, losses }) => gamma(wins) / gamma(losses))
        const arm = arms[odds.indexOf(Math.max(...odds))]
        arm[random.double() < arm.rate ? 'wins' : 'losses']++
        return 0.6 - arm.rate
      })
    )
  }
  const [answer] = await answersOf('bandit')
  expect(answer).toContain('(sampled)')
  // Regret has an sd of about 13, so this is five standard errors: a false alarm under once in a million.
  expect(Math.abs(numbersIn(answer)[0] - sum(range(500).map(play)) / 500)).toBeLessThan(4.2)
})
