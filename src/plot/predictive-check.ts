import { invalid } from '../errors/checks.js'
import { type Measure, sample, type Seed } from '../index.js'
import { extent, type Figure, figureOf, type Graph, padded, type Point, type Series, upTo } from './figure.js'
import { labelOf } from './outcomes.js'

const SETS = 40
const MAX_BINS = 30
const MAX_WHOLE_BINS = 40
/** So far beyond the observed values, as a share of their range, simulated ones are left out of the picture. */
const MARGIN = 1

/** Options of `predictiveCheck`. */
export interface PredictiveCheckOptions {
  /** The name of the observed quantity. 'value' by default. */
  readonly label?: string
  /** Picks the simulated sets. It is fixed by default. */
  readonly seed?: Seed
}

const numbersIn = (values: ReadonlyArray<unknown>): number[] =>
  values.flat().map((value) => {
    if (typeof value === 'boolean' || Number.isFinite(value)) return Number(value)
    throw invalid('predictiveCheck', 'a value', value, 'a finite number or a boolean')
  })

/** Equal bins over a range. Each holds a whole count of whole numbers, if the data are those. */
const binsOver = (
  [lo, hi]: readonly [number, number],
  count: number,
  isWhole: boolean
): { start: number; width: number; length: number } => {
  const bins = Math.min(MAX_BINS, Math.max(6, Math.ceil(1.5 * Math.sqrt(count))))
  if (!isWhole) return { start: lo, width: (hi - lo) / bins || 1, length: bins }
  const width = hi - lo < MAX_WHOLE_BINS ? 1 : Math.ceil((hi - lo + 1) / bins)
  return { start: lo - 0.5, width, length: Math.ceil((hi - lo + 1) / width) }
}

/**
 * The histogram of the observed values over those of 40 simulated sets, from `predictive` or `priorPredictive` of
 * `giry-ts/bayes`. A model that fits leaves the observed line among the others.
 */
export const predictiveCheck = (
  observed: ReadonlyArray<unknown>,
  predictive: Measure<ReadonlyArray<unknown>>,
  { label = 'value', seed = 'giry' }: PredictiveCheckOptions = {}
): Figure => {
  if (!Array.isArray(observed) || observed.length === 0)
    throw invalid('predictiveCheck', 'observed', observed, 'an array of values')
  const data = numbersIn(observed)
  const sets = sample(predictive, { n: SETS, seed }).map(numbersIn)
  const all = [...data, ...sets.flat()]
  const [[least, most], [lowest, highest]] = [extent(data), extent(all)]
  const room = MARGIN * (most - least) || Infinity
  const range = [Math.max(lowest, least - room), Math.min(highest, most + room)] as const
  const isWhole = all.every(Number.isInteger)
  const { start, width, length } = binsOver(range, data.length, isWhole)
  const histogram = (xs: ReadonlyArray<number>): Point[] => {
    const counts = new Array<number>(length).fill(0)
    for (const x of xs)
      if (x >= range[0] && x <= range[1]) counts[Math.min(length - 1, Math.floor((x - start) / width))]++
    return counts.map((count, bin) => [start + (bin + 0.5) * width, count / xs.length])
  }
  const series: Series[] = [
    { mark: 'threads', name: 'simulated', paths: sets.map(histogram) },
    { mark: 'line', name: 'observed', paths: [histogram(data)] }
  ]
  const graph: Graph = {
    type: 'graph',
    xLabel: labelOf(label),
    yLabel: 'share of the values',
    xRange: padded([start + width / 2, start + (length - 0.5) * width]),
    yRange: upTo(series.flatMap(({ paths }) => paths.flat())),
    whole: isWhole,
    series
  }
  const outside = all.filter((x) => x < range[0] || x > range[1]).length / (all.length - data.length)
  const notes =
    outside > 0 ? [`${(100 * outside).toPrecision(2)}% of the simulated values lie outside the picture`] : []
  return figureOf({ title: 'Predictive check', notes, rows: [[graph]] })
}
