import { printable } from '../errors/show.js'
import type { Answer } from '../index.js'
import { short } from '../plot/figure.js'
import { type PlotOptions, type Plottable, svg, text } from '../plot/index.js'
import { replaceFile } from './files.js'
import type { OutputOptions } from './options.js'

const LONGEST_FRACTION = 120

/** A command's result. Each form is worked out only if it is asked for. */
export interface Output {
  readonly json: () => unknown
  readonly lines: () => ReadonlyArray<string>
  readonly chart: () => Plottable
  readonly chartOptions?: PlotOptions
}

/** What JSON would drop, turn into null or refuse. */
const jsonValue = (_: string, value: unknown): unknown => {
  if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value)))
    return String(value)
  if (value instanceof Map || value instanceof Set) return [...value]
  return ArrayBuffer.isView(value) ? Object.values(value) : value
}

/** Such as '0.25 (exact, 1/4)'. */
export const describeAnswer = ({ value, kind, rational, lower, upper }: Answer): string => {
  const fraction = String(rational ?? '')
  const interval = short(lower, 10) === short(upper, 10) ? '' : `${short(lower, 10)} to ${short(upper, 10)}`
  const detail = fraction.includes('/') && fraction.length <= LONGEST_FRACTION ? fraction : interval
  return `${short(value, 10)} (${detail ? `${kind}, ${detail}` : kind})`
}

/** A line for each of an answer's notes. `render` makes them safe for a terminal, like every line. */
export const noteLines = ({ notes = [] }: Answer): string[] => notes.map((text) => `Note: ${text}`)

/** A remark that is no part of the result. */
export const note = (message: string): void => void process.stderr.write(`giry: ${printable(message)}\n`)

/** Works everything out and returns what to print. The picture is written last, so no failure can spoil it. */
export const render = async (output: Output, { json, plot }: OutputOptions): Promise<string> => {
  const chart = json && plot === undefined ? [] : output.chart()
  // The escapes that `printable` writes are also JSON's.
  const printed = json
    ? JSON.stringify(output.json(), jsonValue, 2).split('\n').map(printable).join('\n')
    : `${output.lines().map(printable).join('\n')}\n\n${text(chart, output.chartOptions)}`
  if (plot !== undefined) replaceFile(plot, `${await svg(chart, output.chartOptions)}\n`)
  return `${printed}\n`
}
