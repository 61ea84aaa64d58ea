import { MAX_CSV_LENGTH } from '../codec/csv/rows.js'
import { decodeMeasure, readColumn } from '../codec/index.js'
import { MAX_SPEC_LENGTH } from '../codec/measure-spec.js'
import { show } from '../errors/show.js'
import { GiryError, type Measure, ratio, type Scalar } from '../index.js'
import { learningCurve } from '../plot/index.js'
import { leastIndex, pac, type PacProblem, type PacReport, sampleIndex } from '../stump/index.js'
import { condense } from './condense.js'
import { csvOptionsOf, orThrow } from './data.js'
import { readBytes } from './files.js'
import type { PacOptions, Typed } from './options.js'
import { describeAnswer, note, noteLines, render } from './output.js'
import { withProgress } from './progress.js'

interface Examples {
  readonly mu: Measure<number>
  readonly source: string
}

const scalarOf = ([numerator, denominator]: Typed): Scalar =>
  denominator === undefined ? numerator : ratio(numerator, denominator)

const examplesOf = (given: PacOptions): Examples => {
  const { mu, data = '', column = '', target, epsilon } = given
  if (mu !== undefined) {
    const spec = /\.json$/i.test(mu) ? readBytes(mu, MAX_SPEC_LENGTH) : mu
    return {
      mu: orThrow(decodeMeasure(spec)),
      source: mu.replace(/\s+/g, ' ').replace(/^(.{100}).+/u, '$1…')
    }
  }
  const values = orThrow(readColumn(readBytes(data, MAX_CSV_LENGTH), column, csvOptionsOf(given)))
  const { length } = values.skipped
  if (length > 0)
    note(
      `skipped ${length} empty ${length === 1 ? 'cell, in row' : 'cells, in rows'} ${show(values.skipped).slice(1, -1)}`
    )
  const negative = values.find((x) => x < 0)
  if (negative !== undefined)
    throw new GiryError(
      'invalid-input',
      `pac: the column ${show(column)} holds ${negative}, but examples must be at least 0. Shift it and the target.`
    )
  return {
    mu: condense(values, target, epsilon[0] / (epsilon[1] ?? 1)),
    source: `the ${values.length} values of ${column} in ${data}`
  }
}

const counted = (n: number): string => `${n + 1} ${n === 0 ? 'example' : 'examples'} (n = ${n})`

const linesOf = (source: string, { mu, target, epsilon, delta }: PacProblem, report: PacReport): string[] => [
  `Learning the threshold ${target} from ${source},`,
  `to an error of at most ${String(epsilon)} with probability at least ${report.bound}.`,
  '',
  `The theorem asks for     ${counted(sampleIndex(epsilon, delta))}, whatever the distribution.`,
  `This distribution needs  ${counted(leastIndex(mu, target, epsilon, delta))}.`,
  `Success with ${counted(report.n)} has probability ${describeAnswer(report.success)},`,
  `which ${report.holds ? 'meets' : 'falls short of'} the bound ${report.bound}.`,
  ...noteLines(report.success)
]

/** `giry pac`. */
export const pacCommand = async (options: PacOptions): Promise<void> => {
  const { mu, source } = examplesOf(options)
  const { target, n } = options
  const problem = { mu, target, n, epsilon: scalarOf(options.epsilon), delta: scalarOf(options.delta) }
  await withProgress(({ begin }) => {
    begin('working out the chance of success')
    const report = pac(problem)
    return render(
      {
        json: () => report,
        lines: () => linesOf(source, problem, report),
        chart: () => learningCurve(problem)
      },
      options
    )
  })
}
