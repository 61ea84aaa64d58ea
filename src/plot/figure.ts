/** A point of a chart. */
export type Point = readonly [x: number, y: number]

/** Points that are drawn in one way. */
export interface Series {
  /** A path of `bins` is the top edge of one bin. `rings` are the open ends of jumps. `threads` and `specks` are faint lines and dots. */
  readonly mark: 'area' | 'bins' | 'line' | 'dashes' | 'stems' | 'dots' | 'rings' | 'threads' | 'specks'
  /** Its entry in the legend. */
  readonly name?: string
  /** No line joins one path to the next. */
  readonly paths: ReadonlyArray<ReadonlyArray<Point>>
}

/** A chart with two numeric axes. */
export interface Graph {
  /** Tells it from `Bars`. */
  readonly type: 'graph'
  /** The title of the horizontal axis. */
  readonly xLabel: string
  /** The title of the vertical axis. */
  readonly yLabel: string
  /** If given, stems have a second vertical axis with this label. */
  readonly stemLabel?: string
  /** The ends of the horizontal axis. */
  readonly xRange: readonly [number, number]
  /** The ends of the vertical axis. */
  readonly yRange: readonly [number, number]
  /** Whether the horizontal axis counts in whole numbers. */
  readonly whole?: boolean
  /** What is drawn on it. */
  readonly series: ReadonlyArray<Series>
}

/** One outcome of a bar chart. */
export interface Bar {
  /** The outcome, as text. */
  readonly label: string
  /** The length of the bar. */
  readonly probability: number
  /** The probability as a fraction, if that is short. */
  readonly fraction?: string
}

/** A chart with a bar for each outcome. */
export interface Bars {
  /** Tells it from a `Graph`. */
  readonly type: 'bars'
  /** The title of the outcomes. */
  readonly xLabel: string
  /** The title of the probabilities. */
  readonly yLabel: string
  /** The bars, in the order that they are drawn. */
  readonly bars: ReadonlyArray<Bar>
  /** The same outcomes on a number line, which a picture has room for. */
  readonly onLine?: Graph
}

/** One row of `Intervals`. */
export interface Interval {
  /** What it is of. */
  readonly label: string
  /** The ends of its line. In a tornado, the outcome at a low input and at a high one. */
  readonly ends: readonly [number, number]
  /** The ends of its thicker part. */
  readonly inner?: readonly [number, number]
  /** Where its dot is. */
  readonly centre?: number
}

/** A chart with a row for each quantity, on one axis. */
export interface Intervals {
  /** Tells it from the other panels. */
  readonly type: 'intervals'
  /** The title of the axis. */
  readonly xLabel: string
  /** The ends of the axis. */
  readonly xRange: readonly [number, number]
  /** The rows, from the top. */
  readonly intervals: ReadonlyArray<Interval>
  /** If given, each row is two bars from this value to its ends: a tornado. */
  readonly reference?: number
}

/** One chart of a figure. */
export type Panel = Graph | Bars | Intervals

/** What is to be drawn, whether as text or as a picture. Its texts hold no control characters. */
export interface Figure {
  /** Tells it from a result that is yet to be drawn. */
  readonly type: 'figure'
  /** The heading above the panels. */
  readonly title: string
  /** What a reader must know, such as how much lies outside the picture. */
  readonly notes: ReadonlyArray<string>
  /** The panels of a row stand side by side in a picture. */
  readonly rows: ReadonlyArray<ReadonlyArray<Panel>>
}

export const figureOf = (content: Omit<Figure, 'type'>): Figure => ({ type: 'figure', ...content })

/** The panels for one quantity, and what they leave out. */
export interface Drawn {
  readonly panels: ReadonlyArray<Panel>
  readonly notes: ReadonlyArray<string>
}

/** A number to a few significant digits. */
export const short = (x: number, digits: number = 4): string => {
  const rounded = Number(x.toPrecision(digits))
  return rounded !== 0 && Math.abs(rounded) < 1e-4 ? rounded.toExponential() : String(rounded)
}

/** The least and the greatest of some numbers. */
export const extent = (values: Iterable<number>): readonly [number, number] => {
  let [lo, hi] = [Infinity, -Infinity]
  for (const x of values) [lo, hi] = [Math.min(lo, x), Math.max(hi, x)]
  return [lo, hi]
}

/** The point that is `share` of the way along a range. It does not overflow. */
export const along = ([lo, hi]: readonly [number, number], share: number): number =>
  share === 1 ? hi : lo + (hi * share - lo * share)

/** A range with a margin, so that nothing is drawn on the frame and a single point has room. */
export const padded = ([lo, hi]: readonly [number, number]): readonly [number, number] => {
  const margin = hi > lo ? 0.04 * hi - 0.04 * lo : Math.max(1, Math.abs(lo) * 1e-3)
  return [Math.max(-Number.MAX_VALUE, lo - margin), Math.min(Number.MAX_VALUE, hi + margin)]
}

/** The vertical range from 0 to the highest of some points. */
export const upTo = (points: ReadonlyArray<Point>): readonly [number, number] => [
  0,
  Math.max(0, extent(points.map(([, y]) => y))[1]) || 1
]
