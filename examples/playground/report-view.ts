// Shows a report: its kind, notes, chart and table, and the files to download.
import Papa from 'papaparse'
import { byId, html, write } from '../site/dom.js'
import { plainPicture } from './picture.js'
import type { Report, Sheet } from './protocol.js'

const MAX_ROWS = 200
const MAX_COLUMNS = 12
const DIGITS = 7
const MAX_NOTES = 50
const LONGEST_CELL = 120
const LONGEST_NOTE = 2000

export const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length)}…` : text

const cellOf = (value: string | number, digits: number): HTMLElement => {
  if (typeof value === 'string') {
    const text = clipped(value, LONGEST_CELL)
    const [, above, below] = /^(-?\d+\/)(\d+…?)$/.exec(text) ?? []
    // A fraction that ran past the edge would read as another one, so it may break at its stroke.
    return above ? html('td', { class: 'fraction' }, above, html('wbr', {}), below) : html('td', {}, text)
  }
  const isWhole = Number.isInteger(value) || Math.abs(value) >= 1e7
  // No digit before the point is rounded away.
  const kept = Math.max(digits, Math.abs(value).toFixed(0).length)
  return html('td', {}, String(isWhole ? value : Number(value.toPrecision(kept))))
}

const showTable = ({ columns, rows, digits: few }: Sheet): void => {
  const titles = columns.slice(0, MAX_COLUMNS).map((title) => clipped(title, LONGEST_CELL))
  const shown = rows
    .slice(0, MAX_ROWS)
    .map((row) => html('tr', {}, ...row.slice(0, MAX_COLUMNS).map((cell) => cellOf(cell, few ?? DIGITS))))
  byId('table', HTMLElement).replaceChildren(
    html('thead', {}, html('tr', {}, ...titles.map((title) => html('th', { scope: 'col' }, title)))),
    html('tbody', {}, ...shown)
  )
  byId('table-box', HTMLElement).hidden = rows.length === 0
  write(
    'omitted',
    rows.length > MAX_ROWS ? `The first ${MAX_ROWS} of ${rows.length} rows. The file has all.` : ''
  )
}

/** A text that a spreadsheet would take for a formula gets an apostrophe. The mark tells it that this is UTF-8. */
export const csvOf = ({ columns, rows }: Sheet): Blob =>
  new Blob(['\ufeff', Papa.unparse([columns, ...rows], { escapeFormulae: /^[=+\-@\t\r]/ }), '\r\n'], {
    type: 'text/csv'
  })

/** A file is made only when it is asked for, since a table may be long. */
const offer = (id: string, name: string, contents: (() => Blob) | undefined): void => {
  const button = byId(id, HTMLButtonElement)
  button.hidden = !contents
  button.onclick = () => {
    if (!contents) return
    const href = URL.createObjectURL(contents())
    html('a', { href, download: name }).click()
    setTimeout(() => URL.revokeObjectURL(href), 60_000)
  }
}

export const showReport = (report: Report | undefined): void => {
  byId('report', HTMLElement).hidden = !report
  if (!report) return
  const { kind, heading, notes, table, draws } = report
  write('kind', clipped(kind, LONGEST_CELL))
  write('heading', clipped(heading, LONGEST_NOTE))
  byId('notes', HTMLElement).replaceChildren(
    ...notes.slice(0, MAX_NOTES).map((note) => html('li', {}, clipped(note, LONGEST_NOTE)))
  )
  const picture = plainPicture(report.picture ?? '')
  const chart = byId('chart', HTMLImageElement)
  URL.revokeObjectURL(chart.src)
  chart.hidden = !picture
  if (picture) chart.src = URL.createObjectURL(picture)
  showTable(table)
  offer('save-chart', 'chart.svg', picture && (() => picture))
  offer('save-table', 'table.csv', table.rows.length > 0 ? () => csvOf(table) : undefined)
  offer('save-draws', 'draws.csv', draws && (() => csvOf(draws)))
}
