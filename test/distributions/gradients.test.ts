// Each family's formula, against its own log density on plain numbers, which the reference values test.
import * as M from 'giry-ts'
import { expect, it } from 'vitest'
import { expectAgreement, formsOf, pointOf } from '../density/support.js'
import { open } from './support.js'

const { R, sets } = M

type Build = (...params: M.Real[]) => M.Measure<unknown>

// A family of its real parameters, a value for each, and outcomes.
const LINE: Array<[string, Build, number[], number[]]> = [
  ['uniform', M.uniform, [-1, 3], [0.5, 1]],
  ['normal', M.normal, [1, 2], [-3, 1.5]],
  ['logNormal', M.logNormal, [0.3, 1.2], [0.2, 4]],
  ['exponential', M.exponential, [1.5], [0.7, 2]],
  ['gamma', M.gamma, [2.5, 1.5], [0.4, 6]],
  ['gamma of a large shape', M.gamma, [300, 2], [140, 160]],
  ['inverseGamma', M.inverseGamma, [3, 2], [0.4, 6]],
  ['chiSquared', M.chiSquared, [3.3], [0.4, 6]],
  ['beta', M.beta, [0.6, 4], [0.1, 0.8]],
  ['studentT', M.studentT, [4.5, 1, 2], [-7, 1.3]],
  ['cauchy', M.cauchy, [1, 2], [-7, 1.3]],
  ['laplace', M.laplace, [1, 2], [-7, 1.3]],
  ['logistic', M.logistic, [1, 2], [-7, 1.3]],
  ['gumbel', M.gumbel, [1, 2], [-2, 4]],
  ['weibull', M.weibull, [1.7, 2], [0.3, 4]],
  ['pareto', M.pareto, [2, 3], [2.5, 4]],
  ['pert', M.pert, [-1, 2, 4], [0, 3]],
  ['triangular', M.triangular, [-1, 2, 4], [0, 3]],
  ['halfNormal', M.halfNormal, [2], [0.3, 4]],
  ['halfCauchy', M.halfCauchy, [2], [0.3, 4]]
]
const WHOLE: typeof LINE = [
  ['binomial', (p) => M.binomial(10, p), [0.3], [1, 4, 9]],
  ['poisson', M.poisson, [3.5], [1, 14]],
  ['poissonLog', M.poissonLog, [1.2], [1, 14]],
  ['geometric', M.geometric, [0.3], [1, 4]],
  ['negativeBinomial', M.negativeBinomial, [2.5, 0.3], [1, 4]],
  ['betaBinomial', (a, b) => M.betaBinomial(10, a, b), [2, 0.7], [1, 4, 9]],
  ['orderedLogistic', (x, ...cuts) => M.orderedLogistic(x, cuts), [0.4, -1, 1, 2, 3], [1, 2, 3]]
]
const spread = (sd: M.Real, rho: M.Real, size: number) =>
  Array.from({ length: size }, (_, i) =>
    Array.from({ length: size }, (_, j) => R.mul(sd, R.pow(rho, Math.abs(i - j))))
  )
const OTHER: Array<[string, Build, number[], unknown[]]> = [
  ['bernoulli', M.bernoulli, [0.3], [true, false]],
  ['bernoulliLogit', M.bernoulliLogit, [0.3], [true, false]],
  [
    'categorical',
    (a, b, c) =>
      M.categorical([
        [5, a],
        [6, b],
        [5, c]
      ]),
    [1, 2, 0.5],
    [5, 6]
  ],
  ['multinomial', (...ps) => M.multinomial(6, ps), [1, 2, 0.5], [[1, 5, 0]]],
  ['dirichlet', (...alphas) => M.dirichlet(alphas), [1, 2, 0.5], [[0.2, 0.5, 0.3]]],
  [
    'lkj',
    (eta) => M.lkj(3, eta),
    [2],
    [
      [
        [1, 0.3, -0.2],
        [0.3, 1, 0.5],
        [-0.2, 0.5, 1]
      ]
    ]
  ],
  ['ordered', (a, b) => M.ordered(Array(3).fill(M.gamma(a, b))), [2, 1], [[0.2, 1, 3]]],
  ['ordered, unlike', (a, b) => M.ordered([M.uniform(-2, a), M.normal(b, 1)]), [2, 1], [[0.2, 1]]],
  ...[2, 15, 18].map((size): (typeof OTHER)[number] => [
    `multivariateNormal of ${size}`,
    (mean, sd, rho) => M.multivariateNormal(Array(size).fill(mean), spread(sd, rho, size)),
    [1, 2, 0.6],
    [Array.from({ length: size }, (_, i) => Math.sin(i))]
  ])
]

/** Draws parameters within a tenth of these, and goes on with them. */
const near = (params: number[], rest: (...drawn: M.Real[]) => M.Measure<unknown>) =>
  M.flatMap((shifts: ReadonlyArray<M.Real>) =>
    rest(...params.map((param, i) => R.mul(param, R.add(1, R.mul(shifts[i], 0.1)))))
  )(M.symbolicArray(M.replicate(params.length, M.normal(0, 1))))

const check = (m: M.Measure<unknown>) =>
  expect(expectAgreement(m, pointOf(m, 1), { recordedAt: pointOf(m, 2) })).toBeGreaterThan(-Infinity)

it.for([...LINE, ...WHOLE, ...OTHER])(
  '%s has its density and gradient when it is observed',
  ([, build, params, xs]) => check(near(params, (...drawn) => M.observeAll(build(...drawn), xs)))
)

it.for([...LINE, ...OTHER.slice(4)])('%s has them when it is drawn', ([name, build, params]) => {
  const withDrawnParameters = near(params, (...drawn) => M.symbolic(build(...drawn) as never))
  if (name === 'ordered, unlike') expect(() => check(withDrawnParameters)).toThrow(/need an integral/)
  else check(withDrawnParameters)
  check(M.symbolic(build(...params) as never))
})

it.for([...LINE, ...WHOLE])('%s has them when it is truncated or censored', ([, build, params, xs]) => {
  const [lo, hi] = [xs[0], xs.at(-1)]
  const numbers = (...drawn: M.Real[]) => build(...drawn) as M.Measure<number>
  for (const set of [
    sets.icc(lo, hi),
    sets.ico(lo, Infinity),
    sets.union(sets.ioc(-Infinity, lo), sets.ico(hi, Infinity))
  ])
    check(near(params, (...drawn) => M.observeAll(M.truncate(numbers(...drawn), set), [lo, hi])))
  check(near(params, (...drawn) => M.observeAll(M.censor(numbers(...drawn), lo, hi), [...xs, hi])))
  check(near(params, (...drawn) => M.symbolic(M.truncate(numbers(...drawn), sets.ioc(lo, hi)))))
})

it.for([...LINE, ...WHOLE])(
  '%s has weight 0 outside its support, also at a value that moves',
  ([, build, params, xs]) => {
    for (const x of [-1e3, 0, 0.5, 10, 1e3, 'text', Infinity]) {
      const m = near(params, (...drawn) => M.observe(build(...drawn), x))
      const { distribution } = open(build(...params))
      if (x !== 0 || distribution.logDensity(0 as never) < Infinity)
        expectAgreement(m, pointOf(m, 1), { label: String(x) })
    }
    if (Number.isInteger(xs[0]) && open(build(...params)).distribution.kind === 'integer') return
    const m = near([1], (x) => M.observe(build(...params), R.mul(R.sub(x, 1), 100)))
    for (const q of [-1, -0.03, 0.04, 1])
      expectAgreement(m, Float64Array.of(q), { recordedAt: Float64Array.of(0.01) })
  }
)

it.for([...LINE, ...WHOLE, ...OTHER])(
  '%s is NaN just where its parameters are invalid',
  ([, build, params, xs]) => {
    const m = near(params, (...drawn) => M.observe(build(...drawn), xs[0]))
    const { compiled } = formsOf(m, new Float64Array(params.length))
    params.forEach((param, i) => {
      const isValid = M.attempt(() => build(...params.with(i, -2 * param)))._tag === 'Right'
      const found = compiled.evaluate(
        new Float64Array(params.length).with(i, -30),
        new Float64Array(params.length)
      )
      expect(Number.isNaN(found), `parameter ${i}`).toBe(!isValid)
    })
  }
)

it('names the parameter that shifts a law, and those that are its ends', () => {
  for (const [name, build, params, [x]] of LINE) {
    const { distribution, family } = open(build(...params))
    const { location, ends } = family as Partial<typeof family>
    if (location !== undefined) {
      const shifted = family.make(params.with(location, params[location] + 8))
      expect(shifted.logDensity((x + 8) as never), name).toBeCloseTo(distribution.logDensity(x as never), 12)
    }
    for (const [side, index] of Object.entries(ends ?? {}))
      expect(distribution).toHaveProperty(side, params[index])
  }
  expect(open(M.studentT(3, 0, 1)).family.location).toBe(1)
})
