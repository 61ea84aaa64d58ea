import { invalid } from '../errors/checks.js'
import { inColumns, rounded } from '../errors/columns.js'
import { printingAs } from '../errors/show.js'
import { Refusal } from '../errors/giry-error.js'
import { lawOf, requestOf } from '../exact/index.js'
import { sampledNumbers } from '../inference/draws.js'
import { expectationOf, quantileOf } from '../inference/estimate.js'
import { withNotes } from '../laws/answer.js'
import { checkedLevel } from '../laws/mixed/summary.js'
import type { Answer } from '../laws/results.js'
import { type Measure, nodeOf } from '../measure/measure.js'
import type { Real } from '../measure/unknown.js'
import { judgeMean, judgeQuantile } from '../query/best.js'
import { bestOf, choose } from '../query/choose.js'
import type { QueryOptions } from '../query/queries.js'

const LEVELS: ReadonlyArray<number> = [0.05, 0.5, 0.95]

/** Options of `describe`. */
export interface DescribeOptions extends QueryOptions {
  /** The levels of the quantiles. By default 0.05, 0.5 and 0.95. */
  readonly quantiles?: ReadonlyArray<number>
}

/** A quantile, with its level. */
export interface QuantileAnswer extends Answer {
  /** The level. */
  readonly p: number
}

/** The centre, the spread and some quantiles of a number. It prints as a table. */
export interface Description {
  /** The mean. */
  readonly mean: Answer
  /** The standard deviation. */
  readonly sd: Answer
  /** The quantiles, in the order asked for. */
  readonly quantiles: ReadonlyArray<QuantileAnswer>
  /** The table. */
  toString(): string
}

interface Found extends Omit<Description, 'toString'> {
  readonly isLoose: boolean
}

const rootOf = ({ value, kind, lower, upper }: Answer): Answer => ({
  value: Math.sqrt(value),
  kind: kind === 'exact' ? 'closed-form' : kind,
  lower: Math.sqrt(Math.max(lower, 0)),
  upper: Math.sqrt(upper)
})

const exactly = (m: Measure<Real>, levels: ReadonlyArray<number>, options: QueryOptions): Found => {
  const law = lawOf(nodeOf(m, 'describe'), requestOf('describe', options), 2)
  const [mean, ...quantiles] = [judgeMean(law, undefined), ...levels.map((p) => judgeQuantile(law, p))]
  return {
    mean: mean.answer,
    sd: rootOf(law.varianceAnswer()),
    quantiles: quantiles.map(({ answer }, i) => ({ ...answer, p: levels[i] })),
    isLoose: [mean, ...quantiles].some(({ isLoose }) => isLoose)
  }
}

const bySampling = (m: Measure<Real>, levels: ReadonlyArray<number>, options: QueryOptions): Found => {
  const { mean, xs, design } = sampledNumbers('describe', m, options)
  // In units of the largest deviation, squares neither overflow nor vanish.
  const unit = xs.reduce((most, x) => Math.max(most, Math.abs(x - mean.value)), Number.MIN_VALUE)
  const squares = xs.map((x) => ((x - mean.value) / unit) ** 2)
  const { value, lower, upper } = rootOf(expectationOf(squares, design))
  return {
    mean,
    sd: { value: value * unit, kind: 'sampled', lower: lower * unit, upper: upper * unit },
    quantiles: levels.map((p) => ({ ...quantileOf(xs, design, p), p })),
    isLoose: false
  }
}

const tableOf = ({ mean, sd, quantiles }: Omit<Description, 'toString'>): string => {
  const row = (name: string, { value, kind, lower, upper }: Answer): string[] => {
    const [from, to] = [rounded(lower, 6), rounded(upper, 6)]
    return [name, rounded(value, 6), kind, from === to ? '' : `${from} to ${to}`]
  }
  const rows = [
    row('mean', mean),
    row('sd', sd),
    ...quantiles.map((each) => row(`${rounded(100 * each.p, 12)}%`, each))
  ]
  return inColumns(rows).join('\n')
}

/**
 * The mean, the standard deviation and some quantiles of a measure on the line, from one evaluation by the best
 * method that applies.
 * @example
 * const { mean, sd, quantiles } = M.describe(M.binomial(16, 0.5), { quantiles: [0.5] })
 * assert.deepEqual([mean.value, sd.value, quantiles[0].value], [8, 2, 8])
 */
export const describe = (m: Measure<Real>, options: DescribeOptions = {}): Description => {
  if (Array.isArray(options))
    throw invalid('describe', 'the options', options, 'a record such as { quantiles: [0.1, 0.9] }')
  const { quantiles: given = LEVELS, ...query } = options
  if (!Array.isArray(given)) throw invalid('describe', 'quantiles', given, 'an array such as [0.1, 0.9]')
  const levels = given.map(checkedLevel)
  const methods = query.sampling === false ? [exactly] : [exactly, bySampling]
  const choice = choose(
    methods.map((method) => () => method(m, levels, query)),
    ({ isLoose }) => isLoose
  )
  const { mean, sd, quantiles } = bestOf(choice)
  const notes = choice.refusals.map((refusal) => Refusal.noteOn(refusal))
  return printingAs({ mean: mean.kind === 'sampled' ? withNotes(mean, notes) : mean, sd, quantiles }, tableOf)
}
