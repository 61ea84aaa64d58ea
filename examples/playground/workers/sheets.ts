// The table of each kind of result.
import { inspect } from 'node-inspect-extracted'
import { unlessRefused } from '../../../src/errors/giry-error.js'
import { printable } from '../../../src/errors/show.js'
import type * as M from '../../../src/index.js'
import { asNumber } from '../../../src/inference/components.js'
import type { LawBase } from '../../../src/laws/mixed/summary.js'
import { elementsOf } from '../../../src/measure/contents.js'
import { isRecord } from '../../../src/measure/outcome.js'
import { MAX_BARS } from '../../../src/plot/outcomes.js'
import { tally } from '../../../src/plot/tally.js'
import type { Sheet } from '../protocol.js'

const LEVELS = [0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99]
const MAX_NESTING = 20
const SAMPLED_DIGITS = 4
const WHOLE = { depth: 20, maxArrayLength: null, maxStringLength: null, breakLength: Infinity, compact: true }

/** Outcomes as cells. Texts have quotes only beside outcomes of other kinds, which they could be taken for. */
const cellsOf = (outcomes: ReadonlyArray<unknown>): Array<string | number> => {
  if (outcomes.every((outcome) => typeof outcome === 'string')) return outcomes.map(printable)
  return outcomes.map((outcome) =>
    typeof outcome === 'number' ? outcome : printable(inspect(outcome, WHOLE))
  )
}

export const entrySheet = (entries: ReadonlyArray<M.Entry<unknown>>, title = 'probability'): Sheet => {
  const outcomes = cellsOf(entries.map(({ value }) => value))
  const isExact = entries.every(({ rational }) => rational)
  return {
    columns: ['outcome', title, ...(isExact ? ['fraction'] : [])],
    rows: entries.map(({ probability, rational }, i) => [
      outcomes[i],
      probability,
      ...(isExact ? [String(rational)] : [])
    ])
  }
}

export const answerSheet = ({ value, lower, upper, rational }: M.Answer): Sheet =>
  rational
    ? { columns: ['value', 'fraction'], rows: [[value, String(rational)]] }
    : { columns: ['value', 'lower', 'upper'], rows: [[value, lower, upper]] }

const quantileName = (p: number): string => `${Number((100 * p).toPrecision(12))}% quantile`

/** A mean may be numeric where the law is closed form, so each row has its own kind. */
export const lawSheet = (law: LawBase, atoms: ReadonlyArray<M.Atom>, isRough: boolean): Sheet => {
  const rows: Sheet['rows'] = []
  const add = (name: string, ask: () => M.Answer): void => {
    const answer = unlessRefused(ask)
    if (answer) rows.push([name, answer.value, answer.kind])
  }
  add('mean', () => law.meanAnswer())
  add('variance', () => law.varianceAnswer())
  for (const p of LEVELS) {
    const name = quantileName(p)
    if (isRough) rows.push([name, Number(law.roughQuantile(p).toPrecision(3)), 'rough'])
    else add(name, () => law.quantileAnswer(p))
  }
  for (const { value, probability } of atoms) rows.push([`probability of ${value}`, probability, law.method])
  return { columns: ['quantity', 'value', 'kind'], rows }
}

/** Each outcome's share, if there are few or they hold no numbers. Otherwise a summary of each number. */
export const posteriorSheet = (posterior: M.Posterior<unknown>): Sheet => {
  const { draws, weights, components, chains } = posterior
  const entries = tally(draws, weights)
  if (
    entries.length <= Math.min(MAX_BARS, draws.length / 2) ||
    components.length === 0 ||
    typeof draws[0] === 'string'
  ) {
    const isNumeric = entries.every(({ value }) => typeof value === 'number')
    entries.sort((a, b) => (isNumeric ? Number(a.value) - Number(b.value) : b.probability - a.probability))
    return entrySheet(entries, 'estimated probability')
  }
  const rows = components.map(({ name, of }) => {
    const { mean, sd, mcse, ess, rhat, quantile } = posterior.summary(of)
    const spread = [0.05, 0.5, 0.95].map(quantile)
    return [name, mean, sd, ...spread, mcse, Math.round(ess), ...(rhat === undefined ? [] : [rhat])]
  })
  const columns = ['name', 'mean', 'sd', '5%', '50%', '95%', 'standard error', 'effective size']
  return { columns: chains.length > 0 ? [...columns, 'R-hat'] : columns, rows, digits: SAMPLED_DIGITS }
}

export const descriptionSheet = ({ mean, sd, quantiles }: M.Description): Sheet => {
  const row = (name: string, { value, kind, lower, upper }: M.Answer): Sheet['rows'][number] => [
    name,
    value,
    kind,
    lower,
    upper
  ]
  return {
    columns: ['quantity', 'value', 'kind', 'lower', 'upper'],
    rows: [row('mean', mean), row('sd', sd), ...quantiles.map((each) => row(quantileName(each.p), each))]
  }
}

export const driverSheet = ({ drivers }: M.Sensitivity): Sheet => ({
  columns: ['input', 'share of variance', 'rank correlation', 'mean if low', 'mean if high'],
  rows: drivers.map(({ name, share, correlation, low, high }) => [name, share, correlation, low, high]),
  digits: SAMPLED_DIGITS
})

/** What a value holds at the end of each path through its records and arrays. */
function* leavesOf(value: unknown, path: string, depth: number): Generator<[string, unknown]> {
  const isOpen = typeof value === 'object' && value !== null && depth < MAX_NESTING
  const elements = isOpen && elementsOf(value)
  if (elements)
    for (let i = 0; i < elements.length; i++) yield* leavesOf(elements[i], `${path}[${i}]`, depth + 1)
  else if (isOpen && isRecord(value))
    for (const [key, member] of Object.entries(value)) {
      // Such a key could be taken for another path.
      const step = /^$|[.[]/.test(key) ? `[${JSON.stringify(key)}]` : `${path && '.'}${key}`
      yield* leavesOf(member, path + step, depth + 1)
    }
  else yield [path, value]
}

const leafCell = (leaf: unknown): string | number => {
  if (typeof leaf === 'bigint' && !Number.isSafeInteger(Number(leaf))) return String(leaf)
  return Number.isNaN(asNumber(leaf)) ? cellsOf([leaf])[0] : asNumber(leaf)
}

/** A row for each draw and a column for each leaf, unless that takes more than `most` cells. */
export const drawSheet = ({ draws, weights }: M.Posterior<unknown>, most: number): Sheet | undefined => {
  const room = Math.floor(most / draws.length) - 1
  if (room < 1) return undefined
  if (draws.every((draw) => typeof draw !== 'object'))
    return { columns: ['weight', 'outcome'], rows: cellsOf(draws).map((cell, i) => [weights[i], cell]) }
  const columns = new Map<string, Sheet['rows'][number]>()
  for (const [i, draw] of draws.entries())
    for (const [path, leaf] of leavesOf(draw, '', 0)) {
      const cells = columns.get(path) ?? []
      cells[i] = leafCell(leaf)
      if (columns.set(path, cells).size > room) return undefined
    }
  const names = [...columns.keys()].map((path) => printable(path) || 'outcome')
  return {
    columns: [columns.has('weight') ? 'weight of the draw' : 'weight', ...names],
    rows: draws.map((_, i) => [weights[i], ...Array.from(columns.values(), (cells) => cells[i] ?? '')])
  }
}
