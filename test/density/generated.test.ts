// Generated programs: the recording, its simplified form and its machine code against runs on plain numbers.
import * as M from 'giry-ts'
import { expect, it } from 'vitest'
import { createRng } from '../../src/numeric/random.js'
import { expectAgreement, formsOf, pointOf } from './support.js'

const { R } = M

interface Row {
  readonly data: ReadonlyArray<number>
  readonly group: number
}
type Expression = (draws: ReadonlyArray<M.Real>, row: Row) => M.Real

const positive = (x: M.Real) => R.add(R.mul(x, x), 0.5)
const small = (x: M.Real) => R.mul(R.tanh(R.mul(x, 0.3)), 3)

const UNARY: Array<(x: M.Real) => M.Real> = [
  R.neg,
  R.abs,
  R.sin,
  R.cos,
  R.tanh,
  R.logistic,
  (x) => R.exp(small(x)),
  (x) => R.expm1(small(x)),
  (x) => R.log(positive(x)),
  (x) => R.log1p(R.exp(small(x))),
  (x) => R.log(R.sub(1, R.logistic(small(x)))),
  (x) => R.log(R.sub(1, R.exp(R.neg(positive(x))))),
  (x) => R.div(3, R.add(2, R.mul(5, R.exp(small(x))))),
  (x) => R.div(R.exp(small(x)), R.add(1, R.exp(small(x)))),
  (x) => R.pow(R.sqrt(positive(x)), 2),
  (x) => R.pow(small(x), 3),
  (x) => R.pow(positive(x), -1.5),
  (x) => R.pow(2, small(x)),
  (x) => R.max(x, 0),
  (x) => R.add(R.mul(x, 0), 1)
]
const BINARY: Array<(a: M.Real, b: M.Real) => M.Real> = [
  R.add,
  R.add,
  R.sub,
  R.mul,
  R.mul,
  R.max,
  R.min,
  (a, b) => R.div(a, positive(b)),
  (a, b) => R.pow(R.add(R.sin(a), 1.5), small(b)),
  (a, b) => R.logSumExp([a, b, 0.5]),
  (a, b) => R.div(R.mul(2, R.exp(small(a))), R.add(R.exp(small(b)), R.mul(3, R.exp(small(a))))),
  (a, b) => R.log(R.add(R.mul(R.logistic(a), R.exp(small(b))), R.exp(small(a)))),
  (a, b) => (R.lt(a, R.add(b, 0.123)) ? R.mul(a, b) : b)
]
const OBSERVATIONS: Array<(a: M.Real, b: M.Real, y: number) => M.Measure<void>> = [
  (a, b, y) => M.observe(M.normal(a, positive(b)), y),
  (a, _, y) => M.observe(M.normal(a, 2), y),
  (a, _, y) => M.observe(M.bernoulli(R.div(1, R.add(1, R.exp(R.neg(small(a)))))), y > 0),
  (a, _, y) => M.observe(M.bernoulliLogit(a), y > 0),
  (a, _, y) => M.observe(M.poisson(R.exp(small(a))), Math.round(y * y)),
  (a, b, y) => M.observe(M.studentT(4, a, positive(b)), y),
  (a, b, y) =>
    M.observe(
      M.categorical([
        [-1, R.exp(small(a))],
        [0, 1],
        [1, R.exp(small(b))]
      ]),
      Math.round(y / 2) + 0
    ),
  (a, b, y) =>
    M.observe(
      M.mixture([
        [M.normal(a, 1), R.logistic(b)],
        [M.uniform(-5, positive(a)), 0.5]
      ]),
      y
    ),
  (a, b) => M.observe(M.laplace(b, 2), a),
  (a) => M.score(small(a))
]

const programOf = (seed: number): M.Measure<unknown> => {
  const rng = createRng(seed)
  const below = (count: number) => Math.floor(count * rng.unit())
  const any = <A>(items: ReadonlyArray<A>) => items[below(items.length)]
  const size = any([1, 3, 8, 60])
  const expression = (depth: number): Expression => {
    const [place, column, constant] = [below(size + 1), below(size), 2 * rng.unit() - 1]
    if (depth === 0)
      return any<Expression>([
        (draws) => draws[place],
        (draws) => draws[size],
        (draws, { group }) => draws[group],
        (draws, { data }) => R.mul(R.dot(draws.slice(0, size), data), 1 / size),
        (_, { data }) => data[column],
        () => constant
      ])
    const [a, b, unary, binary] = [expression(depth - 1), expression(below(depth)), any(UNARY), any(BINARY)]
    return below(2) === 0
      ? (draws, row) => unary(a(draws, row))
      : (draws, row) => binary(a(draws, row), b(draws, row))
  }
  const datum = any([() => 4 * rng.unit() - 2, () => below(2)])
  const rows = Array.from({ length: any([1, 2, 5, 31, 120]) }, () => ({
    data: Array.from({ length: size }, datum),
    group: below(Math.min(size, 3)),
    y: datum() - 0.25
  }))
  const parts = [0, 1].map(() => [any(OBSERVATIONS), expression(below(4)), expression(below(2))] as const)
  const recurrence = below(2) === 0 ? expression(2) : undefined
  const priors = [M.normal(0, 1), M.uniform(-1, 2), M.halfNormal(1), M.beta(2, 3)]
  const prior = Array.from({ length: size }, () => any(priors))
  return M.gen(function* () {
    const draws: M.Real[] = [...(yield* M.symbolicArray(M.sequenceArray(prior))), 0.3]
    for (const row of rows) {
      for (const [observe, a, b] of parts) yield* observe(a(draws, row), b(draws, row), row.y)
      if (recurrence) draws[size] = R.mul(R.sin(recurrence(draws, row)), 0.2)
    }
  })
}

it.for(Array.from({ length: 6 }, (_, i) => 25 * i))(
  'agrees with plain runs on 25 programs from seed %d',
  (first) => {
    for (let seed = first; seed < first + 25; seed++) {
      const m = programOf(seed)
      expect(expectAgreement(m, pointOf(m, seed), { label: `seed ${seed}` })).toBeGreaterThan(-Infinity)
    }
  }
)

const regression = (rows: number, width: number, offset: number) =>
  M.gen(function* () {
    const slopes = yield* M.symbolicArray(M.replicate(width, M.normal(0, 1)))
    const sd = yield* M.symbolic(M.halfNormal(1))
    for (let i = 0; i < rows; i++) {
      // The first two columns are the same, and the rest nearly so.
      const row = slopes.map((_, k) => offset + Math.sin(i * Math.max(k, 1)))
      yield* M.observe(M.normal(R.dot(slopes, row), sd), Math.cos(i))
    }
  })

it.for([
  [400, 5, 0],
  [400, 5, 1e4],
  [300, 70, 0]
])('keeps only a triangle of %d rows by %d, centred on %d', ([rows, width, offset]) => {
  const m = regression(rows, width, offset)
  const point = pointOf(m, 1)
  expectAgreement(m, point, { recordedAt: pointOf(m, 2) })
  expect(formsOf(m, point).simplified['sum'].terms.length).toBeLessThan(2 * width + 5)
})

it('takes the logarithm of a product of more rows than a double could hold', () => {
  const m = M.gen(function* () {
    const slope = yield* M.symbolic(M.normal(0, 1))
    for (let i = 0; i < 5001; i++)
      yield* M.observe(M.bernoulliLogit(R.mul(slope, 1e-6 * (i + 1))), i % 3 === 0)
  })
  expectAgreement(m, Float64Array.of(0.7))
})

it('is finite where the plain formula rounds to a probability of 0 or 1', () => {
  const links: Array<(x: M.Real) => M.Real> = [
    R.logistic,
    (x) => R.div(1, R.add(1, R.exp(R.neg(x)))),
    (x) => R.div(R.exp(x), R.add(R.exp(x), 1)),
    (x) => R.sub(1, R.div(1, R.add(1, R.exp(x))))
  ]
  for (const link of links)
    for (const x of [-800, -50, 50, 800]) {
      const m = M.tap((b: M.Real) => M.observe(M.bernoulli(link(R.mul(b, x))), x < 0))(
        M.symbolic(M.normal(0, 1))
      )
      const reference = ([b]: Float64Array) => -Math.abs(x) * b - (b * b + Math.log(2 * Math.PI)) / 2
      expectAgreement(m, Float64Array.of(1), { reference, recordedAt: Float64Array.of(0) })
    }
})

it('ignores the infinite slope of a part that counts for nothing', () => {
  const m = M.tap((x: M.Real) => M.score(R.pow(R.max(x, 0), 1.5)))(M.symbolic(M.normal(0, 1)))
  expectAgreement(m, Float64Array.of(-1))
})
