// Charts with a row for each of many quantities: forests and tornados.
import { invalid } from '../errors/checks.js'
import type { Driver, Posterior, Sensitivity } from '../index.js'
import { componentsNamed } from './components.js'
import { extent, type Figure, figureOf, type Interval, type Intervals, padded } from './figure.js'
import { labelOf } from './outcomes.js'

/** More rows than this would not be legible on a page. */
const MAX_ROWS = 300
const MAX_DRIVERS = 20
const LEVELS = [0.05, 0.25, 0.5, 0.75, 0.95]

/** Options of `forest`. */
export interface ForestOptions {
  /** Which numbers of the draws to show. 'a' stands for all of `a[…]`. By default, all. */
  readonly components?: ReadonlyArray<string>
  /** A name for each row, in order, such as the names of the groups. */
  readonly labels?: ReadonlyArray<string>
}

/** Draws, which may have weights. */
export type WeightedDraws = Pick<Posterior<unknown>, 'draws'> & Partial<Pick<Posterior<unknown>, 'weights'>>

const quantilesOf = (xs: ReadonlyArray<number>, weights: WeightedDraws['weights']): number[] => {
  const order = [...xs.keys()].sort((a, b) => xs[a] - xs[b])
  let [place, reached] = [-1, 0]
  return LEVELS.map((level) => {
    while (reached < level && place < order.length - 1) {
      place++
      reached += weights?.[order[place]] ?? 1 / xs.length
    }
    return xs[order[place]]
  })
}

const panelOf = (xLabel: string, intervals: ReadonlyArray<Interval>, reference?: number): Intervals => ({
  type: 'intervals',
  xLabel,
  xRange: padded(
    extent([...intervals.flatMap(({ ends }) => ends), ...(reference === undefined ? [] : [reference])])
  ),
  intervals,
  reference
})

/** The median and the central 50% and 90% of each number of some draws, one below another. */
export const forestOf = (
  { draws, weights }: WeightedDraws,
  { components, labels }: ForestOptions
): Pick<Figure, 'rows' | 'notes'> => {
  const all = componentsNamed(draws, components)
  if (labels && labels.length !== all.length)
    throw invalid('forest', 'labels', labels, `${all.length} texts: one for each row`)
  const intervals = all.slice(0, MAX_ROWS).map(({ name, of }, row): Interval => {
    const [least, lower, centre, upper, most] = quantilesOf(draws.map(of), weights)
    return { label: labelOf(labels?.[row] ?? name), ends: [least, most], inner: [lower, upper], centre }
  })
  const cut = all.length > MAX_ROWS ? [`the first ${MAX_ROWS} components are shown`] : []
  return {
    rows: [[panelOf('value', intervals)]],
    notes: ['medians, with central 50% and 90% intervals', ...cut]
  }
}

/**
 * A forest plot: the median and two intervals of each number of a posterior, on one axis.
 * @example
 * const { forest, text } = await import('giry-ts/plot')
 * const draws = M.sample(M.product(M.normal(0, 1), M.normal(3, 1)), { n: 100, seed: 1 })
 * assert.match(text(forest({ draws }, { labels: ['north', 'south'] })), /north .*●[^]*south .*●/)
 */
export const forest = (posterior: WeightedDraws, options: ForestOptions = {}): Figure =>
  figureOf({ title: 'Posterior intervals', ...forestOf(posterior, options) })

const swingOf = ({ low, high }: Driver, mean: number): number =>
  Math.max(low, high, mean) - Math.min(low, high, mean)

/** A tornado chart of `sensitivity`: how the outcome's mean swings as each input goes from low to high, widest first. */
export const tornado = ({ mean, drivers }: Pick<Sensitivity, 'mean' | 'drivers'>): Figure => {
  const intervals = drivers
    .toSorted((a, b) => swingOf(b, mean) - swingOf(a, mean))
    .slice(0, MAX_DRIVERS)
    .map(({ name, low, high }): Interval => ({ label: labelOf(name), ends: [low, high] }))
  const cut =
    drivers.length > MAX_DRIVERS ? [`the ${MAX_DRIVERS} widest of ${drivers.length} inputs are shown`] : []
  return figureOf({
    title: 'What drives the outcome',
    notes: ['its mean when one input is in its lowest or its highest tenth', ...cut],
    rows: [[panelOf('mean outcome', intervals, mean)]]
  })
}
