/** What separates a number's whole part from its decimals. */
export type DecimalMark = '.' | ','

/** A cell that holds a number. */
export interface Reading {
  readonly value: number
  /** The decimal mark under which it has that value. Without one, it reads the same under both. */
  readonly mark?: DecimalMark
  /** Whether its mark could instead group thousands, as in 1,234. */
  readonly doubtful?: boolean
  /** Whether the other mark groups its thousands, as in 1,234.5. */
  readonly grouped?: boolean
}

const WHOLE = /^[-+]?\d+(?:e[-+]?\d+)?$/i
const DECIMAL = /^[-+]?(?:\d+[.,]\d*|[.,]\d+)(?:e[-+]?\d+)?$/i
const DOUBTFUL = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/
// Groups of two are the Indian way: 12,34,567.
const GROUPED = /^([-+]?[1-9]\d{0,2}([.,'’\s])(?:(?:\d{3}\2)*|(?:\d{2}\2)+)\d{3})(?:([.,])(\d*))?$/
/** Longer than any double written out in full. */
const MAX_LENGTH = 1100

export const otherMark = (mark: DecimalMark): DecimalMark => (mark === '.' ? ',' : '.')

/** A cell without the blanks around it, or the quotes that a blank after the delimiter hid from the parser. */
export const tidy = (cell: string): string => {
  const text = cell.trim()
  return text.length > 1 && text.startsWith('"') && text.endsWith('"') ? text.slice(1, -1).trim() : text
}

const ADORNED = /^(\D*?)([-+−]?[.,]?\d(?:.*\d)?)(\D*)$/

/** The number in a tidy cell, if there is one. */
export const readCell = (cell: string): Reading | undefined => {
  if (cell.length > MAX_LENGTH) return undefined
  const text = cell.replaceAll('−', '-')
  if (DECIMAL.test(text)) {
    const mark = text.includes(',') ? ',' : '.'
    return {
      value: Number(mark === ',' ? text.replace(',', '.') : text),
      mark,
      doubtful: DOUBTFUL.test(text)
    }
  }
  if (WHOLE.test(text)) return { value: Number(text) }
  const parts = GROUPED.exec(text)
  if (!parts) return undefined
  const [, digits, separator, mark, decimals = ''] = parts as unknown as [
    string,
    string,
    string,
    DecimalMark?,
    string?
  ]
  if (mark === separator) return undefined
  const value = Number(`${digits.replaceAll(separator, '')}.${decimals}`)
  return separator === '.' || separator === ','
    ? { value, mark: otherMark(separator), grouped: true }
    : { value, mark }
}

/** A cell such as `US$5` or `5 kg`: its number, and the text on each side of that. */
export const readAdorned = (cell: string): { value: number; before: string; after: string } | undefined => {
  const parts = cell.length > MAX_LENGTH ? null : ADORNED.exec(cell)
  const reading = parts && readCell(parts[2])
  return reading ? { value: reading.value, before: parts[1], after: parts[3].trim() } : undefined
}
