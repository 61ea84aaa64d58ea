// What the stored files were made from. Each function takes the library, since two releases of it run them.

const sum = (xs) => xs.reduce((a, b) => a + b, 0)

/** An answer of each kind, and some with awkward numbers. */
export const answers = (M) => ({
  exact: M.probability(M.uniformInt(1, 3), (x) => x > 1),
  'exact and long': M.probability(M.binomial(200, 0.3), (k) => k > 70),
  'exact and negative': M.expectation(M.uniformInt(-4, 1), (x) => x),
  'exact zero': M.probability(M.uniformInt(1, 3), (x) => x > 5),
  'closed-form': M.law(M.normal(0, 1)).measure(M.sets.ioc(-1, 2)),
  bounded: M.enumerate(M.geometric(0.5), { tolerance: 1e-3 }).probability((k) => k % 2 === 0),
  'bounded by infinities': M.enumerate(M.geometric(0.5), { tolerance: 1e-3 }).expectation((k) => k),
  numeric: M.probability(M.uniform(0, 1), (x) => Math.sin(x) < 0.5),
  sampled: M.probability(M.replicate(5, M.normal(0, 1)), (xs) => Math.sin(sum(xs)) > 0.5, { seed: 1 })
})

/** A table of each kind. */
export const tables = (M) => ({
  exact: M.enumerate(M.binomial(6, 0.3)),
  'exact with evidence': M.enumerate(M.filter((x) => x > 2)(M.uniformInt(1, 6))),
  'closed-form': M.enumerate(M.tap((k) => M.observe(M.normal(k, 1), 2.5))(M.uniformInt(1, 4))),
  bounded: M.enumerate(M.geometric(0.5), { tolerance: 1e-3 }),
  numeric: M.enumerate(M.map(Math.round)(M.uniform(0, 3))),
  records: M.enumerate(M.map((k) => ({ face: `é${k}`, high: [k > 1] }))(M.uniformInt(1, 3)))
})

const normal = ['normal', 0, 1]
const sets = [
  ['ioo', '-Infinity', '1/2'],
  ['ioc', null, 1],
  ['ico', 0, 'Infinity'],
  ['icc', -1, null],
  ['all'],
  ['complement', ['point', 0]],
  ['union', ['empty'], ['icc', 0, 1]],
  ['intersection', ['icc', -1, 1], ['icc', 0, 2]],
  ['difference', ['icc', -2, 2], ['ioo', -1, 1]]
]

/** Every distribution of numbers and every set, as JSON and as text. */
export const numberSpecs = [
  ['bernoulli', '1/3'],
  ['beta', 2, 3],
  ['betaBinomial', 5, 2, 3],
  ['binomial', 4, 0.3],
  [
    'categorical',
    [
      [1, '1/4'],
      [2, 0.75]
    ]
  ],
  ['cauchy', 1, 2],
  ['chiSquared', 3],
  ['dirac', 0.5],
  ['exponential', '3/2'],
  ['fromInterval', 1, 10],
  ['fromInterval', 1, 10, { family: 'normal', mass: '4/5' }],
  ['fromInterval', 1, 10, { family: 'logNormal' }],
  ['gamma', 2, 3],
  ['geometric', 0.25],
  ['gumbel', 1, 2],
  ['hypergeometric', 10, 4, 3],
  ['inverseGamma', 3, 2],
  ['laplace', 1, 2],
  ['logistic', 1, 2],
  ['logNormal', 0, 0.5],
  [
    'mixture',
    [
      [['dirac', 0], 0.3],
      [
        [
          'mixture',
          [
            [['uniform', 0, 1], 1],
            [normal, 2]
          ]
        ],
        '7/10'
      ]
    ]
  ],
  ['negativeBinomial', 3, 0.4],
  normal,
  ['pareto', 1, 3],
  ['poisson', 2.5],
  ['studentT', 4, 1, 2],
  ['triangular', 0, 1, 3],
  ['uniform', '1/3', 2],
  ['uniformFrom', [1, 1, 2.5]],
  ['uniformInt', -1, 4],
  ['weibull', 2, 3],
  ['truncate', ['poisson', 2], ['point', 1]],
  ...sets.map((set) => ['truncate', normal, set]),
  '["gamma", 2, 3]',
  'exponential(1)',
  'bernoulli(1/3)',
  'truncate(normal(0, 1), ico(0, Infinity))',
  'mixture([[dirac(0), 0.3], [uniform(0, 1), 0.7]])'
]

/** The points at which a distribution function is stored. */
export const points = [-1.5, 0, 0.5, 1, 2, 3.5]

/** Every distribution of vectors, each with a value that it can take. */
export const vectorSpecs = [
  [
    ['dirichlet', [1, 2, '5/2']],
    [0.25, 0.25, 0.5]
  ],
  [
    ['multinomial', 3, ['1/2', 0.3, 0.2]],
    [1, 2, 0]
  ],
  [
    [
      'multivariateNormal',
      [0, 1],
      [
        [2, 0.5],
        [0.5, 1]
      ]
    ],
    [0.3, 0.4]
  ],
  [
    ['shuffle', [1, 2, 2]],
    [2, 1, 2]
  ]
]

/** The log mass or density of a measure at a value. */
export const logLikelihood = (M, measure, value) =>
  M.infer(M.observe(measure, value), { method: 'importance', seed: 1, n: 1 }).logEvidence

export const bif = `network garden {}
variable wet { type discrete [3] { dry, damp, >=soaked }; }
variable rain { type discrete [2] { yes, no }; }
variable hose { type discrete [2] { on, off }; }
probability (rain) { table 0.2, 0.8; }
probability (hose | rain) { (yes) 0.01, 0.99; (no) 0.4, 0.6; }
probability (wet | rain, hose) {
  (yes, on) 0, 0.1, 0.9; (yes, off) 0.1, 0.6, 0.3; (no, on) 0.2, 0.5, 0.3; (no, off) 1, 0, 0;
}`

/** The chance of rain in that network, given damp grass. */
export const rainGivenDamp = (M, { toMeasure }, network) =>
  String(
    M.probability(toMeasure(network, { evidence: { wet: 'damp' } }), ({ rain }) => rain === 'yes').rational
  )

export const model = (M) =>
  M.gen(function* () {
    const mean = yield* M.normal(0, 1)
    yield* M.observe(M.normal(mean, 1), 0.5)
    return { mean, positive: mean > 0 }
  })

/** Options for each method of inference. */
export const runs = [
  { method: 'importance', seed: 1, n: 20 },
  { method: 'smc', seed: 'two', n: 20, chains: 2 },
  { method: 'mh', seed: 3, n: 20, warmup: 50, chains: 2, budget: 100_000 },
  { method: 'nuts', seed: 4, n: 20, warmup: 50, chains: 2, targetAcceptance: 0.9 }
]
