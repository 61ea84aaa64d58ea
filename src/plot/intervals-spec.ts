// Rows of intervals in Vega-Lite.
import type { Intervals } from './figure.js'
import { asTitle, BLUE, distinctLabels, formatFor, GREY, ORANGE } from './style.js'

/** A column has at most this many rows, and the next stands beside it. */
const ROWS_PER_COLUMN = 50
const MAX_COLUMNS = 4

const field = (name: string): object => ({ field: name })

const forestLayers = (x: object): object[] => [
  {
    mark: { type: 'rule', color: BLUE, strokeWidth: 1.2 },
    encoding: { x: { ...x, field: 'from' }, x2: field('to') }
  },
  {
    mark: { type: 'rule', color: BLUE, strokeWidth: 4 },
    encoding: { x: { ...x, field: 'lower' }, x2: field('upper') }
  },
  {
    mark: { type: 'point', color: BLUE, fill: 'white', opacity: 1, size: 32, strokeWidth: 1.5 },
    encoding: { x: { ...x, field: 'centre' } }
  }
]

const tornadoLayers = (x: object, reference: number): object[] => {
  const sides = ['input low', 'input high']
  const color = {
    type: 'nominal',
    scale: { domain: sides, range: [ORANGE, BLUE] },
    legend: { title: null, orient: 'bottom' }
  }
  return [
    ...['from', 'to'].map((end, side) => ({
      // The two may lie on one side, so the second is thinner.
      mark: { type: 'bar', height: { band: side === 0 ? 1 : 0.7 } },
      encoding: { x: { ...x, field: end }, x2: { datum: reference }, color: { ...color, datum: sides[side] } }
    })),
    {
      data: { values: [{ reference }] },
      mark: { type: 'rule', color: GREY },
      encoding: { x: { ...x, field: 'reference' }, y: null }
    }
  ]
}

export const intervalsSpec = ({ xLabel, xRange, intervals, reference }: Intervals): object => {
  const labels = distinctLabels(intervals.map(({ label }) => label))
  const values = intervals.map(({ ends: [from, to], inner, centre }, row) => ({
    label: labels[row],
    from,
    to,
    lower: inner?.[0],
    upper: inner?.[1],
    centre
  }))
  const columns = Math.min(MAX_COLUMNS, Math.ceil(values.length / ROWS_PER_COLUMN))
  const rows = Math.ceil(values.length / columns)
  const x = {
    type: 'quantitative',
    title: asTitle(xLabel),
    scale: { domain: xRange, nice: false, zero: false },
    axis: { tickCount: columns > 1 ? 4 : 7, labelFlush: false, ...formatFor(xRange) }
  }
  const charts = Array.from({ length: columns }, (_, column) => ({
    width: Math.round(520 / Math.max(columns, 1)),
    height: { step: rows > 25 ? 14 : 22 },
    data: { values: values.slice(column * rows, (column + 1) * rows) },
    encoding: {
      y: {
        field: 'label',
        type: 'nominal',
        title: null,
        sort: null,
        axis: { labelLimit: 200, ticks: false, domain: false, labelPadding: 6 }
      }
    },
    layer: reference === undefined ? forestLayers(x) : tornadoLayers(x, reference)
  }))
  return columns === 1 ? charts[0] : { hconcat: charts, spacing: 24 }
}
