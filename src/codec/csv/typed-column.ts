import type * as t from 'io-ts'
import { printable, show } from '../../errors/show.js'
import { badInput } from '../../io/input.js'
import { readCell } from './cell.js'
import type { Header } from './header.js'
import type { ColumnOptions } from './rows.js'
import { Values } from './values.js'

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
    return this.cells.map((cell) =>
      cell instanceof PendingNumber ? this.firstDecoded(cell.row, cell.text, [numbers.next().value]) : cell
    )
  }

  private read(row: number, text: string): unknown {
    const { codec } = this
    if (this.isMissing(text)) return this.firstDecoded(row, text, [null, undefined])
    const reading = readCell(text)
    const isText = (value: number): boolean =>
      codec.decode(value)._tag === 'Left' && codec.decode(text)._tag === 'Right'
    if (!reading || isText(reading.value)) return this.firstDecoded(row, text, [])
    this.numbers.add(row, text)
    return new PendingNumber(row, text)
  }

  private isMissing(text: string): boolean {
    return text === '' || this.options.missing?.includes(text) === true
  }

  /** Decodes the first that the codec takes of some readings, the text itself, and the boolean that it names. */
  private firstDecoded(row: number, text: string, readings: unknown[]): unknown {
    const isMissing = this.isMissing(text)
    if (!isMissing || text === '') readings.push(text)
    if (!isMissing && (TRUE.test(text) || FALSE.test(text))) readings.push(TRUE.test(text))
    for (const reading of readings) {
      const decoded = this.codec.decode(reading)
      if (decoded._tag === 'Right') return decoded.right
    }
    const expected = printable(this.codec.name)
    throw badInput(
      `${this.header.operation}: row ${row}, column ${show(this.name)}`,
      isMissing
        ? `the cell is ${text === '' ? 'empty' : show(text)}, but the column is of type ${expected}. Fill it in, or allow that with a codec such as t.union([t.number, t.null])`
        : `${show(text)} is not of type ${expected}. Correct it, or name it in the option missing`
    )
  }
}
