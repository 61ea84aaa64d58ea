import type * as t from 'io-ts'
import { printable, show } from '../../errors/show.js'
import { badInput } from '../../io/input.js'
import { readAdorned, readCell } from './cell.js'
import type { Header } from './header.js'
import type { ColumnOptions } from './rows.js'
import { adornmentProblem, missingNumbers, Values } from './values.js'

/** What decodes the cells of one column: an io-ts codec. */
export type CellCodec<A = unknown> = Pick<t.Decoder<unknown, A>, 'name' | 'decode'>

const TRUE = /^(true|t|yes|y|1)$/i
const FALSE = /^(false|f|no|n|0)$/i

/** A cell that may be a number, whose value the rest of the column may yet change. */
class PendingNumber {
  constructor(
    readonly row: number,
    readonly text: string
  ) {}
}

/** The cells of one column. Each is offered to the codec as a number, as text, and as a boolean. */
export class TypedColumn {
  private readonly cells: unknown[] = []
  private readonly numbers: Values

  constructor(
    private readonly name: string,
    private readonly codec: CellCodec,
    private readonly header: Header,
    private readonly options: ColumnOptions
  ) {
    this.numbers = new Values(name, header, options.decimal)
  }

  add(row: number, text: string): void {
    this.cells.push(this.read(row, text))
  }

  finish(): unknown[] {
    const numbers = this.numbers.finish().values()
    const markers = missingNumbers(this.options.missing)
    return this.cells.map((cell) => {
      if (!(cell instanceof PendingNumber)) return cell
      const value = numbers.next().value as number
      return markers.has(value)
        ? this.absent(cell.row, cell.text)
        : this.present(cell.row, cell.text, [value])
    })
  }

  private read(row: number, text: string): unknown {
    const { codec } = this
    if (text === '' || this.options.missing?.includes(text)) return this.absent(row, text)
    const reading = readCell(text)
    const isText = (value: number): boolean =>
      codec.decode(value)._tag === 'Left' && codec.decode(text)._tag === 'Right'
    if (!reading || isText(reading.value)) return this.present(row, text, [])
    this.numbers.add(row, text)
    return new PendingNumber(row, text)
  }

  private absent(row: number, text: string): unknown {
    return this.firstDecoded(
      row,
      text === '' ? [null, undefined, ''] : [null, undefined],
      (type) =>
        `the cell is ${text === '' ? 'empty' : show(text)}, but the column is of type ${type}. Fill it in, or allow that with a codec such as t.union([t.number, t.null])`
    )
  }

  /** Decodes the cell's number if it has one, or else its text, or else the boolean that it names. */
  private present(row: number, text: string, readings: unknown[]): unknown {
    readings.push(text)
    if (TRUE.test(text) || FALSE.test(text)) readings.push(TRUE.test(text))
    return this.firstDecoded(row, readings, (type) => {
      const adorned = readAdorned(text)
      const isNearMiss = adorned && this.codec.decode(adorned.value)._tag === 'Right'
      const problem = isNearMiss ? adornmentProblem(text) : undefined
      return `${show(text)} ${problem ?? `is not of type ${type}. Correct it, or name it in the option missing`}`
    })
  }

  private firstDecoded(row: number, readings: unknown[], problem: (type: string) => string): unknown {
    for (const reading of readings) {
      const decoded = this.codec.decode(reading)
      if (decoded._tag === 'Right') return decoded.right
    }
    throw badInput(
      `${this.header.operation}: row ${row}, column ${show(this.name)}`,
      problem(printable(this.codec.name))
    )
  }
}
