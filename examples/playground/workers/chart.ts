// The library's chart of a result, laid out for the room that the page has.
import { logger, None, parse, View } from 'vega'
import { compile, type TopLevelSpec } from 'vega-lite'
import { attempt } from '../../../src/index.js'
import { type Plottable, spec } from '../../../src/plot/index.js'

/** What the axis and the padding take beside a panel. */
const MARGIN = 85
const NARROWEST_PAIR = 520

interface Layout {
  title: { subtitle?: string[]; limit?: number }
  config?: { legend?: object }
  width?: number
  columns?: number
  concat?: Array<{ width?: number }>
}

const fitted = (chart: Layout, room: number): object => {
  // With no canvas to measure on, Vega takes a text to be about half as wide again as it is.
  const title = { ...chart.title, limit: 1.3 * room }
  if (chart.width) return { ...chart, title, width: room - 28, autosize: 'fit-x' }
  if (!chart.concat) return { ...chart, title }
  const columns = room < NARROWEST_PAIR ? 1 : (chart.columns ?? 1)
  const concat = chart.concat.map((panel) => ({ ...panel, width: room / columns - MARGIN }))
  // A legend in one row would be wider than a single panel.
  const legend = { ...chart.config?.legend, ...(columns === 1 && { columns: 2 }) }
  return { ...chart, title, columns, concat, config: { ...chart.config, legend } }
}

/** The picture as SVG, and what it leaves out. A result that cannot be drawn has the reason as its note. */
export const chartOf = async (
  result: Plottable,
  room: number
): Promise<{ picture?: string; notes: string[] }> => {
  const drawn = attempt(() => spec(result) as unknown as Layout)
  if (drawn._tag === 'Left') return { notes: [`There is no chart. ${drawn.left.message}`] }
  const { spec: lowered } = compile(fitted(drawn.right, room) as TopLevelSpec, { logger: logger(None) })
  const view = new View(parse(lowered), { renderer: 'none' })
  return { picture: await view.toSVG(), notes: drawn.right.title.subtitle ?? [] }
}
