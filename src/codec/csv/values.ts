import { show } from '../../errors/show.js'
import { badInput } from '../../io/input.js'
import { type DecimalMark, otherMark, readAdorned, readCell } from './cell.js'
import type { Header } from './header.js'

interface Cell {
  readonly row: number
  readonly text: string
}

const MARK_NAMES = { '.': 'point', ',': 'comma' }

/** Why a cell that is a number but for a sign or a unit is refused. To skip such cells would lose data. */
export const adornmentProblem = (text: string): string | undefined => {
  const { before = '', after = '' } = readAdorned(text) ?? {}
  const remedy = 'Remove it, or format the column as plain numbers'
  const currency = /[A-Z]{0,3}\p{Sc}/u.exec(`${before} ${after}`)?.[0]
  if (currency) return `has the currency sign ${show(currency)}. ${remedy}`
  if (/^[A-Z]{3}\s$/.test(before)) return `has the currency code ${show(before.trim())}. ${remedy}`
  return before === '' && /^[%‰°\p{L}]/u.test(after) ? `has the unit ${show(after)}. ${remedy}` : undefined
}

/**
 * The numbers that the option `missing` names, so that `-200` stands for `-200,0` too. A code such as `00`, and a
 * text with two readings such as `9,999`, stand only for themselves.
 */
export const missingNumbers = (missing: ReadonlyArray<string> = []): ReadonlySet<number> =>
  new Set(
    missing.flatMap((text) => {
      const reading = typeof text !== 'string' || /^0\d/.test(text) ? undefined : readCell(text)
      return reading && !reading.doubtful ? reading.value : []
    })
  )

/** The numbers of one column. Whether 1,234 is above a thousand is settled by the whole of it. */
export class Values {
  private readonly values: number[] = []
  /** For each decimal mark, the first cell that can be read with no other. */
  private readonly proofs: Partial<Record<DecimalMark, Cell>> = {}
  private readonly firstDoubts: Partial<Record<DecimalMark, Cell>> = {}
  private readonly doubts: Record<DecimalMark, number[]> = { '.': [], ',': [] }
  private isGrouped = false

  constructor(
    private readonly name: string,
    private readonly header: Header,
    private readonly decimal: DecimalMark | undefined
  ) {}

  private refuse({ row, text }: Cell, problem: string): Error {
    return badInput(
      `${this.header.operation}: row ${row}, column ${show(this.name)}`,
      `${show(text)} ${problem}`
    )
  }

  add(row: number, text: string): void {
    const reading = readCell(text)
    if (!reading)
      throw this.refuse(
        { row, text },
        adornmentProblem(text) ?? 'is not a number. Correct it, or name it in the option missing to skip it'
      )
    const { value, mark, doubtful, grouped } = reading
    if (!Number.isFinite(value)) throw this.refuse({ row, text }, 'is too large for a number')
    if (mark && doubtful) {
      this.firstDoubts[mark] ??= { row, text }
      this.doubts[mark].push(this.values.length)
    } else if (mark) {
      const rival = this.proofs[otherMark(mark)]
      if (rival || this.decimal === otherMark(mark)) {
        const other = rival ? `${show(rival.text)} in row ${rival.row} has` : 'the option decimal asks for'
        const problem = `needs a decimal ${MARK_NAMES[mark]}, but ${other} a decimal ${MARK_NAMES[otherMark(mark)]}`
        throw this.refuse({ row, text }, problem)
      }
      this.proofs[mark] ??= { row, text }
      this.isGrouped ||= grouped === true
    }
    this.values.push(value)
  }

  /** The decimal mark that the rest of the file suggests. */
  private markOfFile(): DecimalMark | undefined {
    const { rows, row, delimiter } = this.header
    const readings = rows.slice(row + 1).flatMap((cells) => cells.map(readCell))
    const marks = new Set(
      readings.flatMap((reading) => (reading?.mark && !reading.doubtful ? reading.mark : []))
    )
    if (marks.size === 0) return delimiter === ';' ? undefined : '.'
    // Dates and versions pass for decimals too easily for other columns to overrule a comma-separated file.
    if (delimiter === ',' && marks.has('.')) return '.'
    return marks.size === 1 ? [...marks][0] : undefined
  }

  finish(): number[] {
    for (const mark of [',', '.'] as const) {
      const doubt = this.firstDoubts[mark]
      if (!doubt) continue
      const proven = this.proofs['.'] ? '.' : this.proofs[','] && ','
      if ((this.decimal ?? proven ?? this.markOfFile()) === mark) continue
      if (this.decimal === undefined && !this.isGrouped) {
        const readings = `${doubt.text.replace(',', '.')} or ${doubt.text.replace(mark, '')}`
        throw this.refuse(doubt, `is ambiguous: ${readings}. Set the option decimal to ',' or '.'`)
      }
      for (const place of this.doubts[mark]) this.values[place] = Math.round(1000 * this.values[place])
    }
    return this.values
  }
}
