import * as M from 'giry-ts'
import { call } from './support.js'

const { sets } = M

/** Members of every family on the line, with parameters that reach each branch of its sampler. */
const PARAMETERS: Record<string, number[][]> = {
  uniform: [[-2, 5]],
  normal: [
    [0, 1],
    [1e6, 0.01]
  ],
  logNormal: [[0.5, 3]],
  exponential: [[1e-4]],
  gamma: [
    [0.001, 1],
    [0.3, 2],
    [1, 1],
    [2.5, 1.5],
    [1e12, 8]
  ],
  inverseGamma: [
    [0.01, 2],
    [3.5, 2]
  ],
  chiSquared: [[3]],
  beta: [
    [0.001, 0.001],
    [0.5, 20],
    [2, 5],
    [50000, 50000],
    [1e9, 2]
  ],
  studentT: [
    [0.05, 0, 1],
    [1.5, 0, 1],
    [5, 1, 2],
    [1e12, 0, 1]
  ],
  cauchy: [[1, 2]],
  laplace: [[1, 2]],
  logistic: [[1, 2]],
  gumbel: [[1, 2]],
  weibull: [
    [0.05, 1],
    [200, 3]
  ],
  pareto: [[2, 0.5]],
  triangular: [
    [-1, 2, 4],
    [0, 0, 1],
    [0, 1, 1]
  ],
  uniformInt: [
    [1, 6],
    [0, 1500000],
    [0, 3 * 2 ** 51]
  ],
  binomial: [
    [10, 0.3],
    [39, 0.5],
    [41, 0.5],
    [500, 0.93],
    [1e15, 1e-15],
    [1e12, 0.4]
  ],
  poisson: [[0.01], [14.9], [15], [604800], [1e14]],
  geometric: [[0.2], [1e-12]],
  negativeBinomial: [
    [0.05, 0.1],
    [5, 0.4],
    [1e4, 0.3]
  ],
  hypergeometric: [
    [50, 20, 12],
    [70, 35, 35],
    [1000, 960, 900],
    [1e6, 40, 50],
    [1e7, 3e6, 5e5]
  ],
  betaBinomial: [
    [50, 0.05, 0.5],
    [1000, 3, 7]
  ]
}

export const catalogue: Array<[string, M.Measure<number>]> = [
  ...Object.entries(PARAMETERS).flatMap(([name, rows]) =>
    rows.map((args): [string, M.Measure<number>] => [`${name}(${args.join(', ')})`, call(name, args)])
  ),
  ...(
    [
      [M.normal(0, 1), sets.ico(0, Infinity)],
      [M.normal(0, 1), sets.ico(35, Infinity)],
      [M.normal(3, 2), sets.icc(-230, -200)],
      [M.normal(0, 1), sets.icc(-0.1, 0.2)],
      [M.normal(0, 1), sets.icc(0.5, 0.7)],
      [M.normal(0, 1), sets.complement(sets.icc(-3, 3.2))],
      [M.gamma(3, 1), sets.union(sets.icc(0, 0.1), sets.ico(10, Infinity))],
      [M.cauchy(0, 1), sets.ico(1e6, Infinity)],
      [M.poisson(3), sets.ioo(0, Infinity)],
      [M.poisson(3), sets.ico(500, Infinity)],
      [M.binomial(10000, 0.5), sets.complement(sets.icc(4880, 5130))],
      [M.uniformInt(1, 1000), sets.union(sets.ioo(3, 9), sets.point(500))]
    ] as const
  ).map(([m, set]): [string, M.Measure<number>] => [`truncation to ${set}`, M.truncate(m, set)])
]
