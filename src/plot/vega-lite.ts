import { type Bars, type Figure, type Graph, type Panel, type Series, short, upTo } from './figure.js'
import { intervalsSpec } from './intervals-spec.js'
import { asTitle, BLUE, distinctLabels, formatFor, GREY, ORANGE, PALETTE } from './style.js'

/** A Vega-Lite 6 specification, as plain JSON with its data inside. */
export interface VegaLiteSpec {
  /** The address that names the version of Vega-Lite. */
  readonly $schema: string
  readonly [property: string]: unknown
}

interface Size {
  readonly width: number
  readonly height: number
}

const marksOf = ({ mark, paths }: Series, color: string, crowded: boolean): object[] => {
  const many = paths[0].length > 40
  switch (mark) {
    case 'area':
      return [{ type: 'area', color, fillOpacity: 0.3, line: { color, strokeWidth: 1.5 } }]
    case 'bins':
      return [{ type: 'rect', color, opacity: 0.8, stroke: 'white', strokeWidth: 0.5 }]
    case 'line':
      return [{ type: 'line', color, strokeWidth: crowded ? 0.7 : 2, opacity: crowded ? 0.75 : 1 }]
    case 'threads':
      return [{ type: 'line', color, strokeWidth: 1, opacity: 0.25 }]
    case 'specks':
      return [{ type: 'circle', color, opacity: 0.3, size: 12 }]
    case 'dashes':
      return [{ type: 'line', color, strokeWidth: 2, strokeDash: [5, 4] }]
    case 'stems':
      return [
        { type: 'rule', color, strokeWidth: many ? 1 : 2 },
        { type: 'circle', color, opacity: 1, size: many ? 10 : 45 }
      ]
    case 'dots':
      return [{ type: 'circle', color, opacity: 1, size: 45 }]
    case 'rings':
      return [{ type: 'point', color, fill: 'white', opacity: 1, size: 30, strokeWidth: 1.2 }]
  }
}

const graphSpec = (graph: Graph, size: Size): object => {
  const names = [...new Set(graph.series.flatMap(({ name }) => name ?? []))]
  const span = graph.xRange[1] - graph.xRange[0]
  const x = {
    field: 'x',
    type: 'quantitative',
    title: asTitle(graph.xLabel),
    scale: { domain: graph.xRange, nice: false, zero: false },
    axis: {
      tickCount: graph.whole ? Math.max(1, Math.min(8, Math.floor(span))) : 7,
      grid: false,
      labelFlush: false,
      ...(graph.whole && { format: ',d' }),
      ...formatFor(graph.xRange)
    }
  }
  const legend = {
    field: 'series',
    type: 'nominal',
    scale: { domain: names, range: PALETTE },
    legend: {
      title: null,
      orient: 'bottom',
      symbolType: graph.series[0]?.mark === 'specks' ? 'circle' : 'stroke',
      symbolOpacity: 1,
      symbolStrokeWidth: 3
    }
  }
  const layersOf = (series: Series, title: string, domain: Graph['yRange'], right = false): object[] => {
    const { mark, name, paths } = series
    const values = paths.flatMap((points, path): object[] =>
      mark === 'bins'
        ? [{ x: points[0][0], x2: points[1][0], y: points[0][1] }]
        : points.map(([x, y]) => ({ x, y, path, ...(name !== undefined && { series: name }) }))
    )
    const side = right && { orient: 'right', grid: false, titleColor: ORANGE, labelColor: ORANGE }
    const axis = { tickCount: 5, ...formatFor(domain), ...side }
    const y = {
      field: 'y',
      type: 'quantitative',
      title: asTitle(title),
      scale: { domain, nice: true, zero: false },
      axis
    }
    const crowded = name !== undefined && paths[0].length > 100
    return marksOf(series, right ? ORANGE : BLUE, crowded).map((drawn, i) => ({
      data: { values },
      mark: drawn,
      encoding: {
        x,
        y,
        ...(mark === 'bins' && { x2: { field: 'x2' } }),
        ...((mark === 'bins' || (mark === 'stems' && i === 0)) && { y2: { datum: 0 } }),
        ...((mark === 'line' || mark === 'threads') && { detail: { field: 'path', type: 'nominal' } }),
        ...(name !== undefined && { color: legend })
      }
    }))
  }
  const { stemLabel } = graph
  const apart = graph.series.filter(({ mark }) => mark === 'stems' && stemLabel !== undefined)
  const layer = graph.series.flatMap((s) =>
    apart.includes(s) ? [] : layersOf(s, graph.yLabel, graph.yRange)
  )
  if (stemLabel === undefined) return { ...size, layer }
  const stems = apart.flatMap((series) => layersOf(series, stemLabel, upTo(series.paths.flat()), true))
  return { ...size, layer: [{ layer }, { layer: stems }], resolve: { scale: { y: 'independent' } } }
}

const barsSpec = ({ xLabel, yLabel, bars }: Bars, { width }: Size): object => {
  const labels = distinctLabels(bars.map(({ label }) => label))
  const values = bars.map(({ probability, fraction }, i) => {
    const caption = fraction?.includes('/') ? `${short(probability)} (${fraction})` : short(probability)
    return { outcome: labels[i], probability, caption }
  })
  return {
    width,
    height: { step: 22 },
    data: { values },
    encoding: {
      y: {
        field: 'outcome',
        type: 'nominal',
        title: asTitle(xLabel),
        sort: null,
        axis: { labelLimit: 420, maxExtent: 440 }
      },
      x: { field: 'probability', type: 'quantitative', title: yLabel, axis: { tickCount: 5, grid: false } }
    },
    layer: [
      { mark: { type: 'bar', color: BLUE } },
      { mark: { type: 'text', align: 'left', dx: 4 }, encoding: { text: { field: 'caption' } } }
    ]
  }
}

const panelSpec = (panel: Panel, size: Size): object => {
  if (panel.type === 'intervals') return intervalsSpec(panel)
  if (panel.type === 'graph') return graphSpec(panel, size)
  return panel.onLine ? graphSpec(panel.onLine, size) : barsSpec(panel, size)
}

const layoutOf = (rows: Figure['rows']): object => {
  const panels = rows.flat()
  // Rows that grow are the lower triangle of a square.
  if (rows.some(({ length }) => length > rows[0].length)) {
    const size = { width: 170, height: 170 }
    return { vconcat: rows.map((row) => ({ hconcat: row.map((panel) => panelSpec(panel, size)) })) }
  }
  const size = { width: panels.length === 1 ? 520 : 360, height: rows.length === 1 ? 260 : 130 }
  return panels.length === 1
    ? panelSpec(panels[0], size)
    : { concat: panels.map((panel) => panelSpec(panel, size)), columns: rows[0].length, spacing: 28 }
}

/** A figure as a specification. Users' text goes only into data and titles, never into an expression. */
export const toSpec = ({ title, notes, rows }: Figure): VegaLiteSpec => {
  const content = layoutOf(rows)
  return {
    $schema: 'https://vega.github.io/schema/vega-lite/v6.json',
    title: {
      text: asTitle(title),
      ...(notes.length > 0 && { subtitle: notes }),
      anchor: 'start',
      offset: 12
    },
    background: 'white',
    padding: 14,
    ...content,
    config: {
      view: { stroke: null },
      mark: { aria: false },
      axis: { labelFontSize: 11, titleFontSize: 12, titleFontWeight: 'normal', gridColor: '#e8eaed' },
      legend: { labelFontSize: 12, labelLimit: 0 },
      title: { fontSize: 15, subtitleFontSize: 12, subtitleColor: GREY }
    }
  }
}
