// The table of each kind of result.
import { inspect } from 'node-inspect-extracted'
import { unlessRefused } from '../../../src/errors/giry-error.js'
import { printable } from '../../../src/errors/show.js'
import * as M from '../../../src/index.js'
import type { LawBase } from '../../../src/laws/mixed/summary.js'
import { MAX_BARS } from '../../../src/plot/outcomes.js'
import { tally } from '../../../src/plot/tally.js'
import type { Sheet } from '../protocol.js'

const LEVELS = [0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99]
const MAX_LAW_ROWS = 100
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

/** A mean may be numeric where the law is closed form, so each row has its own kind. */
export const lawSheet = (law: LawBase, isRough: boolean): Sheet => {
  const rows: Sheet['rows'] = []
  const add = (name: string, ask: () => M.Answer): void => {
    const answer = unlessRefused(ask)
    if (answer) rows.push([name, answer.value, answer.kind])
  }
  add('mean', () => law.meanAnswer())
  add('variance', () => law.varianceAnswer())
  for (const p of LEVELS) {
    const name = `${100 * p}% quantile`
    if (isRough) rows.push([name, Number(law.roughQuantile(p).toPrecision(3)), 'rough'])
    else add(name, () => law.quantileAnswer(p))
  }
  if (law.kind !== 'unknown')
    for (const { value, probability } of law.atoms)
      if (rows.push([`probability of ${value}`, probability, law.method]) >= MAX_LAW_ROWS) break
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
  return { columns: chains.length > 0 ? [...columns, 'R-hat'] : columns, rows }
}

/** A row for each draw, unless that takes more than `most` cells. */
export const drawSheet = ({ draws, weights }: M.Posterior<unknown>, most: number): Sheet | undefined => {
  const room = Math.floor(most / draws.length) - 1
  if (room < 1) return undefined
  const components = typeof draws[0] === 'object' ? M.componentsOf(draws, room + 1) : []
  if (components.length > room) return undefined
  if (components.length === 0)
    return { columns: ['weight', 'outcome'], rows: cellsOf(draws).map((cell, i) => [weights[i], cell]) }
  return {
    columns: ['weight', ...components.map(({ name }) => name)],
    rows: draws.map((draw, i) => [weights[i], ...components.map(({ of }) => of(draw))])
  }
}
