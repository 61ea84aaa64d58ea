import fc from 'fast-check'
import * as M from 'giry-ts'
import * as L from 'giry-ts/learning'
import * as stump from 'giry-ts/stump'
import { arbitraryMeasure } from 'giry-ts/testing'
import { describe, expect, test } from 'vitest'
import { hypothesesOf, sequences, sumOf, tables, upTo } from './support.js'

const check = (numRuns, ...property) => fc.assert(fc.property(...property), { numRuns, seed: 16 })

/** The positive points miss over ε of the target just when their span is short: a beta tail. */
const intervalSuccess = (epsilon, m) => 1 - (1 - epsilon) ** m - m * epsilon * (1 - epsilon) ** (m - 1)

const plainThreshold = (mu, target) => {
  const examples = M.map((x) => [x, x <= target])(mu)
  const learner = (sample) => M.vec.max(M.vec.map(sample, ([x, positive]) => (positive ? x : 0)))
  return { examples, learner, risk: (h) => L.risk(examples, (x) => x <= h) }
}

describe('the stump is one instance', () => {
  test.each(['discrete', 'continuous', 'mixed'])('on %s distributions', (kind) => {
    const levels = fc.constantFrom(0.05, 0.2, 0.25, 0.5)
    const cases = [arbitraryMeasure({ kind, nonNegative: true, fc }), fc.nat(6), levels, fc.nat(12)]
    check(25, ...cases, (mu, halves, epsilon, n) => {
      const expected = stump.success(mu, halves / 2, n, epsilon)
      const actual = L.guarantee({ ...L.realizable(L.thresholds(0), mu, halves / 2), epsilon, draws: n + 1 })
      expect(actual.kind).not.toBe('sampled')
      expect(actual.value).toBeCloseTo(expected.value, 11)
      if (actual.rational && expected.rational)
        expect(String(actual.rational)).toBe(String(expected.rational))
    })
  })

  test('learn is denot, with draws for draws', () => {
    const mu = M.uniformInt(1, 6)
    const learned = L.learn(M.map(stump.label(4))(mu), 3, stump.choose)
    expect(M.enumerate(learned).entries).toEqual(M.enumerate(stump.denot(mu, 4, 2)).entries)
  })

  test('leastDraws is the least index and one', () => {
    for (const mu of [
      M.uniformInt(1, 6),
      M.exponential(0.5),
      M.mixture([
        [M.uniform(0, 5), 3],
        [M.of(3.9), 1]
      ])
    ])
      expect(L.leastDraws({ ...L.realizable(L.thresholds(0), mu, 4), epsilon: 0.1, delta: 0.05 })).toBe(
        stump.leastIndex(mu, 4, 0.1, 0.05) + 1
      )
  })
})

describe('erm against every sample', () => {
  const labelled = fc.array(fc.tuple(fc.tuple(fc.nat(2), fc.boolean()), fc.integer({ min: 1, max: 3 })), {
    minLength: 1,
    maxLength: 4
  })
  const lopsided = (predicted, actual) => (predicted === actual ? 0 : actual ? 3 : 1)

  test.each([
    ['0-1 loss', undefined],
    ['another loss', lopsided]
  ])('with %s', (_, loss) => {
    check(
      40,
      tables(3, 4),
      labelled,
      fc.nat(4),
      fc.constantFrom(0, 0.2, 0.5),
      (table, items, draws, epsilon) => {
        const cost = loss ?? ((a, b) => Number(a !== b))
        const risks = table.map((row) =>
          sumOf(sequences(items, 1).map(([[[x, y]], p]) => p.mul(cost(row[x], y))))
        )
        const level = risks.reduce((a, b) => (a.compare(b) < 0 ? a : b)).add(epsilon)
        const succeeds = ([sample]) => {
          const totals = table.map((row) => sample.reduce((sum, [x, y]) => sum + cost(row[x], y), 0))
          return risks[totals.indexOf(Math.min(...totals))].compare(level) <= 0
        }
        const expected = sumOf(
          sequences(items, draws)
            .filter(succeeds)
            .map(([, p]) => p)
        )
        const [hypotheses, examples] = [hypothesesOf(table), M.categorical(items)]
        const risk = (h) => L.risk(examples, h, loss)
        const answer = L.guarantee({
          examples,
          learner: L.erm(hypotheses, loss),
          risk,
          hypotheses,
          epsilon,
          draws
        })
        expect(String(answer.rational)).toBe(String(expected))
      }
    )
  })
})

describe('classes', () => {
  test.each([
    ['uniform', M.uniform(0, 1), [0.2, 0.7], 'exact'],
    ['normal', M.normal(0, 1), [-1, 0.5], 'closed-form']
  ])('intervals on a %s law', (_, mu, target, kind) => {
    const answer = L.guarantee({ ...L.realizable(L.intervals(), mu, target), epsilon: 0.1, draws: 30 })
    expect(answer.kind).toBe(kind)
    expect(answer.value).toBeCloseTo(intervalSuccess(0.1, 30), 12)
  })

  test('leastDraws inverts the formula for intervals', () => {
    const task = L.realizable(L.intervals(), M.exponential(1), [0.5, 2])
    expect(L.leastDraws({ ...task, epsilon: 0.1, delta: 0.05 })).toBe(
      upTo(100).find((m) => intervalSuccess(0.1, m) >= 0.95)
    )
  })

  test('conjunctions: the target is found once each free variable has taken both values', () => {
    const [variables, draws] = [5, 12]
    const task = L.realizable(L.conjunctions(variables), M.replicate(variables, M.bernoulli(0.5)), {
      true: [0],
      false: []
    })
    const positives = M.law(M.binomial(draws, 0.5))
    const expected = upTo(draws).reduce((sum, k) => sum + positives.mass(k + 1) * (1 - 2 ** -k) ** 4, 0)
    const answer = L.guarantee({ ...task, epsilon: 0, draws })
    expect(answer.kind).toBe('exact')
    expect(answer.value).toBeCloseTo(expected, 13)
  })

  test('rectangles on a grid, against every sample', () => {
    const grid = upTo(9).map((i) => [[i % 3, Math.floor(i / 3)], 1])
    const succeeds = ([sample]) => {
      const inside = sample.filter(([x, y]) => x <= 2 && y <= 1)
      const side = (axis) =>
        Math.max(...inside.map((p) => p[axis])) - Math.min(...inside.map((p) => p[axis])) + 1
      return inside.length > 0 && 6 - side(0) * side(1) <= 2
    }
    const task = L.realizable(L.rectangles(), M.categorical(grid), [
      [0, 2],
      [0, 1]
    ])
    expect(String(L.guarantee({ ...task, epsilon: M.ratio(2, 9), draws: 3 }).rational)).toBe(
      String(
        sumOf(
          sequences(grid, 3)
            .filter(succeeds)
            .map(([, p]) => p)
        )
      )
    )
  })

  test('a finite class on a continuous law', () => {
    const cuts = [0.1, 0.3, 0.5, 0.9].map((cut) => (x) => M.R.le(x, cut))
    const task = L.realizable(L.finiteClass(cuts), M.symbolic(M.uniform(0, 1)), cuts[2])
    // The learner stops short unless a point falls between 0.3 and 0.5.
    expect(String(L.guarantee({ ...task, epsilon: 0.1, draws: 20 }).rational)).toBe(
      String(M.ratio(1).sub(M.ratio(4, 5).pow(20)))
    )
  })

  test('a million atoms', () => {
    const task = L.realizable(L.thresholds(), M.uniformInt(1, 1e6), 5e5)
    // The threshold may fall 10,000 short, which 10,001 points achieve.
    expect(String(L.guarantee({ ...task, epsilon: 0.01, draws: 40 }).rational)).toBe(
      String(M.ratio(1).sub(M.ratio(989_999, 1e6).pow(40)))
    )
  })
})

describe('what is not exact says so', () => {
  // Each interval is widened to 5 standard errors, so a right answer fails less than once in a million seeds.
  const holds = ({ value, lower, upper }, truth) => Math.abs(value - truth) < 1.3 * (upper - lower)

  test('plain code on a continuous law is sampled, with its risks', () => {
    const answer = L.guarantee(
      { ...plainThreshold(M.uniform(0, 1), 0.5), epsilon: 0.1, draws: 12 },
      { n: 500 }
    )
    expect(answer.kind).toBe('sampled')
    expect(answer.notes.join()).toContain("'use giry'")
    expect(holds(answer, 1 - 0.9 ** 12)).toBe(true)
    expect(holds(answer, 1 - 0.9 ** 6)).toBe(false)
  })

  test('a risk within rounding of epsilon gives bounds', () => {
    const task = { ...plainThreshold(M.uniformInt(1, 10), 4), risk: (h) => 0.4 - h / 10 }
    const answer = L.guarantee({ ...task, epsilon: 0.1, draws: 1 })
    expect(answer).toMatchObject({ kind: 'bounded', lower: 0.1, value: 0.2, upper: 0.2 })
  })

  test('a sampled count is refused with its range, unless it is asked for', () => {
    const task = { ...plainThreshold(M.uniform(0, 1), 0.5), risk: (h) => 0.5 - h, epsilon: 0.05, delta: 0.3 }
    expect(() => L.leastDraws(task, { n: 300 })).toThrow(/between \d+ and \d+.*sampling: true/)
    expect(Math.abs(L.leastDraws(task, { n: 300, sampling: true }) - 24)).toBeLessThan(16)
    expect(() => L.guarantee({ ...task, draws: 9 }, { sampling: false })).toThrow(M.GiryError)
  })

  test('a learner that never succeeds', () => {
    const task = { ...plainThreshold(M.uniformInt(1, 6), 4), learner: () => 0 }
    expect(() => L.leastDraws({ ...task, epsilon: 0.1, delta: 0.1 })).toThrow(/succeed with probability 0/)
  })

  test('a tie with 1 − δ counts', () => {
    const task = L.realizable(L.thresholds(), M.uniform(0, 1), 0.9)
    expect(L.leastDraws({ ...task, epsilon: 0.1, delta: 0.729 })).toBe(3)
  })

  test('a count that is enough before one that is not', () => {
    const examples = M.of([0, true])
    const task = { examples, learner: (sample) => sample.length, risk: (m) => (m === 5 || m >= 9 ? 0 : 1) }
    expect(L.leastDraws({ ...task, epsilon: 0, delta: 0.5 })).toBe(5)
  })
})

test.each([
  [{ epsilon: -1 }, /epsilon is -1/],
  [{ draws: 2.5 }, /draws is 2.5/],
  [{ learner: undefined }, /the learner/],
  [{ examples: [1] }, /examples/],
  [{ risk: () => NaN }, /a risk is NaN/],
  [{ risk: () => 'low' }, /a risk/],
  [{ hypotheses: [] }, /hypotheses/]
])('guarantee refuses %o', (change, message) => {
  const problem = { ...plainThreshold(M.uniformInt(1, 6), 4), epsilon: 0.1, draws: 3, ...change }
  expect(() => L.guarantee(problem)).toThrow(message)
})

test('=== that is not compiled is given plain atoms', () => {
  for (const [mu, chance] of [
    [M.poisson(4), (Math.exp(-4) * 4 ** 3) / 6],
    [M.uniformInt(1, 2000), 1 / 2000]
  ]) {
    const task = { ...L.realizable(L.thresholds(0), mu, 3), risk: (h) => (h === 3 ? 0 : 1) }
    expect(L.guarantee({ ...task, epsilon: 0.1, draws: 5 }).value).toBeCloseTo(1 - (1 - chance) ** 5, 10)
  }
})

test('a learner in R on a million atoms says what it takes on trust', () => {
  const task = { ...L.realizable(L.thresholds(0), M.uniformInt(1, 1e6), 5e5), learner: stump.choose }
  const answer = L.guarantee({ ...task, epsilon: 0.01, draws: 4 })
  expect(String(answer.rational)).toBe(String(M.ratio(1).sub(M.ratio(989_999, 1e6).pow(4))))
  expect(answer.notes.join()).toContain('R.eq')
})

test('erm does not break a tie by rounding', () => {
  const [costs, hypotheses] = [{ a: [0.1, 0.2], b: [0.3, 0] }, [() => 'a', () => 'b']]
  const learned = L.learn(
    M.map((y) => [0, y])(M.uniformInt(0, 1)),
    2,
    L.erm(hypotheses, (guess, y) => costs[guess][y])
  )
  expect(String(M.probability(learned, (h) => h === hypotheses[0]).rational)).toBe('3/4')
})

test('a δ too small for doubles is refused, unless there are fractions', () => {
  const least = (mu) => L.leastDraws({ ...L.realizable(L.thresholds(), mu, 0.5), epsilon: 0.1, delta: 1e-20 })
  expect(() => least(M.normal(0, 1))).toThrow(/doubles cannot tell/)
  expect(least(M.uniform(0, 1))).toBe(Math.ceil(Math.log(1e-20) / Math.log(0.9)))
})

test('likely slips are named', () => {
  const task = { ...plainThreshold(M.uniformInt(1, 6), 4), epsilon: 0.1, draws: 3 }
  expect(() => L.guarantee({ ...task, learner: (sample) => sample[0][0] })).toThrow(/vec.toArray/)
  expect(() => L.guarantee({ ...task, risk: () => ({ v: 1 }) })).toThrow(/a number or an Answer/)
  expect(() => L.risk(task.examples, () => 1)).toThrow(/must be a boolean/)
  expect(() => L.risk(task.examples, () => M.bernoulli(0.5))).toThrow(/a prediction/)
})
