// A result as plain data for the page: its kind, its notes, a table and a picture.
import { inspect } from 'node-inspect-extracted'
import * as M from '../../../src/index.js'
import { asPosterior } from '../../../src/inference/independent.js'
import { Pooled } from '../../../src/inference/posterior.js'
import { LawBase } from '../../../src/laws/mixed/summary.js'
import { short } from '../../../src/plot/figure.js'
import { type Figure, type Plottable, tornado } from '../../../src/plot/index.js'
import type { Report } from '../protocol.js'
import { listedAtoms } from './atoms.js'
import { chartOf } from './chart.js'
import type { Progress } from './progress.js'
import {
  answerSheet,
  descriptionSheet,
  drawSheet,
  driverSheet,
  entrySheet,
  lawSheet,
  posteriorSheet
} from './sheets.js'
import { solve } from './solve.js'

/** A longer table would keep the page busy while it arrives. */
const MAX_CELLS = 600_000

const isAnswer = (value: unknown): value is M.Answer =>
  value instanceof Object && ['value', 'kind', 'lower', 'upper'].every((key) => key in value)

const isDescription = (value: unknown): value is M.Description => {
  const { mean, sd, quantiles } = Object(value) as Partial<M.Description>
  return Array.isArray(quantiles) && [mean, sd, ...quantiles].every(isAnswer)
}

const isSensitivity = (value: unknown): value is M.Sensitivity => {
  const { mean, drivers } = Object(value) as Partial<M.Sensitivity>
  return (
    typeof mean === 'number' && Array.isArray(drivers) && drivers.every((each) => 'share' in Object(each))
  )
}

const isFigure = (value: unknown): value is Figure => (value as Figure | undefined)?.type === 'figure'

/** Whether a printed value is worth showing in full. */
export const isResult = (value: unknown): boolean =>
  M.isTable(value) ||
  value instanceof LawBase ||
  value instanceof Pooled ||
  isFigure(value) ||
  isAnswer(value) ||
  isDescription(value) ||
  isSensitivity(value)

const ofTable = (table: M.Table<unknown>): Report => {
  const { kind, entries, unresolved, logEvidence } = table
  const hasMean = unresolved === 0 && entries.every(({ value }) => Number.isFinite(value))
  const mean = hasMean ? table.expectation(Number) : undefined
  const facts = [
    `${entries.length} ${entries.length === 1 ? 'outcome' : 'outcomes'}`,
    ...(mean ? [`mean ${short(mean.value, 7)}${mean.kind === kind ? '' : ` (${mean.kind})`}`] : []),
    ...(Math.abs(logEvidence) > 1e-9 ? [`log evidence ${short(logEvidence, 7)}`] : [])
  ]
  const { notes = [] } = table.probability(() => true)
  return { kind, heading: facts.join(', '), notes: [...notes], table: entrySheet(entries) }
}

const ofLaw = (law: LawBase): Report => {
  const isRough = law.kind === 'unknown' && law.method === 'numeric'
  const { notes = [] } = law.measure(M.sets.ioc(-Infinity, M.roughQuantile(law, 0.5)))
  const { atoms, notes: leftOut } = listedAtoms(law)
  return {
    kind: law.method,
    heading: law.kind === 'unknown' ? 'The law of a number' : `A ${law.kind} law`,
    notes: [
      ...notes,
      ...leftOut,
      ...(isRough ? ['The quantiles are rough. M.quantile gives one with its error.'] : [])
    ],
    table: lawSheet(law, atoms, isRough)
  }
}

const ofDraws = (posterior: M.Posterior<unknown>, heading: string, notes: ReadonlyArray<string>): Report => ({
  kind: 'sampled',
  heading,
  notes: [...notes],
  table: posteriorSheet(posterior),
  draws: drawSheet(posterior, MAX_CELLS)
})

const ofDescription = (description: M.Description): Report => {
  const { mean, sd, quantiles } = description
  const answers = [mean, sd, ...quantiles]
  return {
    kind: [...new Set(answers.map(({ kind }) => kind))].join(', '),
    heading: 'The summary of a number',
    notes: answers.flatMap(({ notes = [] }) => notes),
    table: descriptionSheet(description)
  }
}

const describe = (result: unknown): Report => {
  if (M.isTable(result)) return ofTable(result)
  if (result instanceof LawBase) return ofLaw(result)
  if (result instanceof Pooled) {
    const { draws, method, warnings, notes } = result
    const doubts = warnings.map((warning) => `Warning: ${warning}`)
    return ofDraws(result, `${draws.length} draws by ${method}`, [...doubts, ...notes])
  }
  if (Array.isArray(result) && result.length > 0)
    return ofDraws(asPosterior(result), `${result.length} draws`, [])
  if (isFigure(result))
    return { kind: 'figure', heading: result.title, notes: [], table: { columns: [], rows: [] } }
  if (isAnswer(result)) {
    const { kind, value, notes = [] } = result
    return { kind, heading: String(value), notes: [...notes], table: answerSheet(result) }
  }
  if (isDescription(result)) return ofDescription(result)
  if (isSensitivity(result)) {
    const heading = `The inputs of an outcome with mean ${short(result.mean)}`
    return { kind: 'sampled', heading, notes: [], table: driverSheet(result) }
  }
  throw new M.GiryError(
    'invalid-input',
    `The default export is ${inspect(result, { depth: 0 })}. Export a Measure, or a table, law, posterior, answer, ` +
      'description, sensitivity, figure or array of draws.'
  )
}

const cutShort = (report: Report): Report => {
  const { table, draws } = report
  const most = Math.floor(MAX_CELLS / table.columns.length)
  const notes = [...report.notes]
  if (table.rows.length > most) notes.push(`The table and its file hold the first ${most} rows only.`)
  if (report.kind === 'sampled' && 'draws' in report && !draws)
    notes.push('The draws are too many to save here.')
  return { ...report, notes, table: { ...table, rows: table.rows.slice(0, most) } }
}

const plottableOf = (result: unknown): Plottable | undefined => {
  if (isSensitivity(result)) return result.drivers.length > 0 ? tornado(result) : undefined
  return isAnswer(result) || isDescription(result) ? undefined : (result as Plottable)
}

export const reportOn = async (shown: unknown, width: number, progress: Progress): Promise<Report> => {
  const { result, notes } = M.isMeasure(shown) ? solve(shown, progress) : { result: shown, notes: [] }
  progress('Drawing', 0)
  const report = cutShort(describe(result))
  const plottable = plottableOf(result)
  const chart = plottable && (await chartOf(plottable, width))
  return {
    ...report,
    notes: [...new Set([...report.notes, ...notes, ...(chart?.notes ?? [])])],
    picture: chart?.picture
  }
}
