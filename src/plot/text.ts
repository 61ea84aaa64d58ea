import {
  along,
  type Bars,
  extent,
  type Figure,
  type Graph,
  type Intervals,
  type Panel,
  type Point,
  type Series,
  short
} from './figure.js'

const COLUMNS = 60
const ROWS = 10
const BAR_WIDTH = 30
const MAX_LISTED_ATOMS = 6
const WIDTHS = ' ▏▎▍▌▋▊▉█'
const HEIGHTS = ' ▁▂▃▄▅▆▇█'
const PENS = '•·-+x*o#'

/** The cells that a text takes in a terminal: two for wide scripts and emoji, none for accents. */
const widthOf = (text: string): number =>
  text
    .replace(/[\p{M}\p{Cf}]/gu, '')
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/gu, '..')
    .replace(/./gu, '.').length

const alignRight = (text: string, width: number): string => ' '.repeat(width - widthOf(text)) + text

const barLines = ({ xLabel, yLabel, bars }: Bars): string[] => {
  const width = Math.max(widthOf(xLabel), ...bars.map(({ label }) => widthOf(label)))
  const highest = Math.max(Number.MIN_VALUE, ...bars.map(({ probability }) => probability))
  const lines = bars.map(({ label, probability, fraction = '' }) => {
    const eighths = Math.round(8 * BAR_WIDTH * (probability / highest))
    const bar = ('█'.repeat(eighths >> 3) + WIDTHS[eighths % 8].trim()).padEnd(BAR_WIDTH)
    return `${alignRight(label, width)}  ${bar}  ${short(probability).padEnd(9)} ${fraction}`
  })
  return [`${alignRight(xLabel, width)}  ${yLabel}`, ...lines]
}

const shareOf = (x: number, [lo, hi]: readonly [number, number]): number =>
  (x / 2 - lo / 2) / (hi / 2 - lo / 2) || 0

const cellOf = (share: number, cells: number): number =>
  Math.max(0, Math.min(cells - 1, Math.floor(share * cells)))

/** The height of the paths above x, if one passes there. */
const heightAt = (paths: Series['paths'], x: number): number | undefined => {
  for (const path of paths) {
    const next = path.findIndex(([at]) => at > x)
    if (next > 0) {
      const [[x0, y0], [x1, y1]] = [path[next - 1], path[next]]
      return along([y0, y1], shareOf(x, [x0, x1]))
    }
  }
  return undefined
}

/** Draws a series on a grid whose first row is the lowest. */
const paint = (grid: string[][], graph: Graph, { mark, paths }: Series, pen: string): void => {
  const columnOf = (x: number): number => cellOf(shareOf(x, graph.xRange), COLUMNS)
  const rowOf = (y: number): number => cellOf(shareOf(y, graph.yRange), ROWS)
  const middles = Array.from({ length: COLUMNS }, (_, i) => along(graph.xRange, (i + 0.5) / COLUMNS))
  const points = paths.flat()
  if (mark === 'dots') for (const [x, y] of points) grid[rowOf(y)][columnOf(x)] = '●'
  else if (mark === 'specks') for (const [x, y] of points) grid[rowOf(y)][columnOf(x)] = pen
  else if (mark === 'line' || mark === 'dashes' || mark === 'threads')
    for (const together of mark === 'threads' ? paths.map((path) => [path]) : [paths])
      middles.forEach((x, column) => {
        const y = heightAt(together, x)
        if (y !== undefined) grid[rowOf(y)][column] = pen
      })
  else if (mark === 'stems' && graph.stemLabel !== undefined) {
    const range = [0, extent(points.map(([, y]) => y))[1]] as const
    for (const [x, y] of points) {
      const top = cellOf(shareOf(y, range), ROWS)
      for (let row = 0; row <= top; row++) grid[row][columnOf(x)] = row === top ? '●' : '│'
    }
  } else if (mark !== 'rings') {
    const heights = middles.map((x) => (mark === 'stems' ? 0 : (heightAt(paths, x) ?? 0)))
    // A peak may be narrower than a column.
    if (mark !== 'bins') for (const [x, y] of points) heights[columnOf(x)] = Math.max(heights[columnOf(x)], y)
    heights.forEach((y, column) => {
      const eighths = Math.round(8 * ROWS * shareOf(y, graph.yRange))
      grid.forEach((cells, row) => (cells[column] = HEIGHTS[Math.max(0, Math.min(8, eighths - 8 * row))]))
    })
  }
}

type Axis = Pick<Graph, 'xLabel' | 'xRange' | 'whole'>

/** Round numbers within a range, as many as have room. */
const ticksOf = ({ xRange: [lo, hi], whole = false }: Axis): number[] => {
  const rough = Math.max(whole ? 1 : 0, hi / 6 - lo / 6)
  const unit = 10 ** Math.floor(Math.log10(rough))
  const step = unit * ([1, 2, 5].find((multiple) => multiple * unit >= rough) ?? 10)
  const ticks = Array.from({ length: 7 }, (_, i) => (Math.ceil(lo / step) + i) * step + 0)
  return ticks.filter((x) => x <= hi)
}

const axisLines = (graph: Axis): string[] => {
  const rule = new Array<string>(COLUMNS).fill('─')
  let labels = ''
  for (const x of ticksOf(graph)) {
    const column = cellOf(shareOf(x, graph.xRange), COLUMNS)
    const label = short(x, 14)
    const start = Math.max(0, column + 1 - (label.length >> 1))
    if (labels !== '' && start <= labels.length) continue
    rule[column] = '┬'
    labels = labels.padEnd(start) + label
  }
  return [`└${rule.join('')} ${graph.xLabel}`, labels]
}

const atomLine = (atoms: ReadonlyArray<Point>): string => {
  const heaviest = atoms.toSorted((a, b) => b[1] - a[1]).slice(0, MAX_LISTED_ATOMS)
  const listed = heaviest.sort((a, b) => a[0] - b[0]).map(([x, p]) => `${short(p)} at ${short(x, 10)}`)
  return `● atoms: ${[...listed, ...(atoms.length > listed.length ? ['…'] : [])].join(', ')}`
}

const graphLines = (graph: Graph): string[] => {
  const grid = Array.from({ length: ROWS }, () => new Array<string>(COLUMNS).fill(' '))
  const names = [...new Set(graph.series.flatMap(({ name }) => name ?? []))]
  const faint = graph.series.filter(({ mark }) => mark === 'threads' || mark === 'specks')
  const penOf = (name: string | undefined): string => {
    if (faint.length > 0) return faint.some((series) => series.name === name) ? '·' : '●'
    return PENS[name === undefined ? 0 : names.indexOf(name)]
  }
  // The first line is the main one, so it is drawn over the others.
  const isLine = ({ mark }: Series): boolean => mark === 'line' || mark === 'dashes'
  const others = graph.series.filter((series) => !isLine(series) && !faint.includes(series))
  for (const series of [...faint, ...graph.series.filter(isLine).reverse(), ...others])
    paint(grid, graph, series, penOf(series.name))
  const [bottom, top] = graph.yRange.map((y) => short(y, 3))
  const margin = ' '.repeat(Math.max(bottom.length, top.length) + 1)
  const rows = grid.reverse().map((cells, row) => {
    const label = row === 0 ? top : row === ROWS - 1 ? bottom : ''
    return `${`${label} `.padStart(margin.length)}${label ? '┤' : '│'}${cells.join('')}`
  })
  const stems = graph.stemLabel === undefined ? [] : graph.series.filter(({ mark }) => mark === 'stems')
  const legend = [
    ...(names.length > 0 ? [names.map((name) => `${penOf(name)} ${name}`).join('   ')] : []),
    ...stems.map(({ paths }) => atomLine(paths.flat()))
  ]
  return [graph.yLabel, ...rows, ...[...axisLines(graph), ...legend].map((line) => margin + line)]
}

const intervalLines = (panel: Intervals): string[] => {
  const { intervals, xRange, reference } = panel
  const width = Math.max(...intervals.map(({ label }) => widthOf(label)))
  const columnOf = (x: number): number => cellOf(shareOf(x, xRange), COLUMNS)
  const rows = intervals.map(({ label, ends, inner = ends, centre = ends[0] }) => {
    const cells = new Array<string>(COLUMNS).fill(' ')
    const span = (pen: string, ...xs: ReadonlyArray<number>): void =>
      void cells.fill(pen, columnOf(Math.min(...xs)), columnOf(Math.max(...xs)) + 1)
    span(reference === undefined ? '─' : '░', ...(reference === undefined ? ends : [reference, ends[0]]))
    span(reference === undefined ? '━' : '█', ...(reference === undefined ? inner : [reference, ends[1]]))
    span(reference === undefined ? '●' : '│', reference ?? centre)
    return `${alignRight(label, width)} │${cells.join('')}`
  })
  const legend = reference === undefined ? [] : ['░ input low   █ input high']
  return [...rows, ...[...axisLines(panel), ...legend].map((line) => ' '.repeat(width + 1) + line)]
}

const linesOf = (panel: Panel): string[] =>
  panel.type === 'bars' ? barLines(panel) : panel.type === 'graph' ? graphLines(panel) : intervalLines(panel)

/** A figure in characters, one panel below another. */
export const toText = ({ title, notes, rows }: Figure): string => {
  const panels = rows.flat().map(linesOf)
  return [[title, ...notes.map((note) => `(${note})`)], ...panels]
    .map((lines) => lines.map((line) => line.trimEnd()).join('\n'))
    .filter((block) => block !== '')
    .join('\n\n')
}
