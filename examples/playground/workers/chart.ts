// The library's chart of a result, laid out for the room that the page has.
import { logger, None, parse, View } from 'vega'
import { compile, type TopLevelSpec } from 'vega-lite'
import { attempt } from '../../../src/index.js'
import { type Plottable, spec } from '../../../src/plot/index.js'

/** What the axis and the padding take beside a panel. */
const MARGIN = 85
const NARROWEST_PAIR = 520
const LEAST_PLOT = 140
/** What Vega allows for each character of a label. */
const CHARACTER = 8.8

interface Panel {
  width?: number
  data?: { values: Array<{ outcome?: string; label?: string; caption?: string }> }
  encoding?: { y?: { type?: string } }
  layer?: Array<{ mark?: { type: string } }>
}

interface Layout extends Panel {
  title: { subtitle?: string[]; limit?: number }
  config?: { legend?: object }
  columns?: number
  concat?: Panel[]
}

/** Where a panel's texts would squeeze its rows, each label goes above its row, and the table gives the values. */
const uncrowded = (panel: Panel, room: number): object => {
  const { data, encoding, layer } = panel
  if (!data || encoding?.y?.type !== 'nominal') return panel
  const longest = (key: 'outcome' | 'label' | 'caption'): number =>
    Math.max(...data.values.map((row) => row[key]?.length ?? 0))
  const texts = CHARACTER * (longest('outcome') + longest('label') + longest('caption'))
  if (room - MARGIN - texts >= LEAST_PLOT) return panel
  const axis = {
    ticks: false,
    domain: false,
    labelAlign: 'left',
    labelPadding: 0,
    labelOffset: -14,
    labelLimit: room - 40
  }
  return {
    ...panel,
    height: { step: 34 },
    encoding: {
      ...encoding,
      y: { ...encoding.y, title: null, scale: { paddingInner: 0.6, paddingOuter: 0.5 }, axis }
    },
    layer: layer?.filter(({ mark }) => mark?.type !== 'text')
  }
}

const fitted = (chart: Layout, room: number): object => {
  // With no canvas to measure on, Vega takes a text to be about half as wide again as it is.
  const title = { ...chart.title, limit: 1.3 * room }
  if (chart.width) return { ...uncrowded(chart, room), title, width: room - 28, autosize: 'fit-x' }
  if (!chart.concat) return { ...chart, title }
  const columns = room < NARROWEST_PAIR ? 1 : (chart.columns ?? 1)
  const concat = chart.concat.map((panel) => ({
    ...uncrowded(panel, room / columns),
    width: room / columns - MARGIN
  }))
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
