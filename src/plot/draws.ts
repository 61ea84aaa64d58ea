import { type Component, componentsOf } from '../index.js'
import { componentsNamed } from './components.js'
import { extent, type Figure, type Graph, padded, type Panel, type Point } from './figure.js'
import { forestOf } from './intervals.js'
import { drawOutcomes, labelOf, MAX_BARS } from './outcomes.js'
import { tally } from './tally.js'

const MAX_COMPONENTS = 8
/** More components than this share one chart, since a row for each would not fit a page. */
const MAX_ROWS = 12
const MAX_CHAINS = 8
const TRACE_POINTS = 250

/** Draws, with the weights and the chains that a posterior gives them. */
export interface Draws {
  readonly draws: ReadonlyArray<unknown>
  readonly weights?: ReadonlyArray<number>
  readonly chains?: ReadonlyArray<{ readonly draws: ReadonlyArray<unknown> }>
}

const trace = (name: string, of: Component<unknown>['of'], chains: NonNullable<Draws['chains']>): Graph => {
  const length = chains[0].draws.length
  const stride = Math.ceil(length / TRACE_POINTS)
  const paths = chains
    .slice(0, MAX_CHAINS)
    .map(({ draws }) => draws.flatMap((draw, i): Point[] => (i % stride === 0 ? [[i + 1, of(draw)]] : [])))
  return {
    type: 'graph',
    xLabel: stride === 1 ? 'draw' : `draw (one in ${stride} shown)`,
    yLabel: name,
    xRange: [0, length],
    yRange: padded(extent(paths.flat().map(([, y]) => y))),
    whole: true,
    series: paths.map((path, i) => ({ mark: 'line', name: `chain ${i + 1}`, paths: [path] }))
  }
}

/** The outcomes themselves if they are simple or few, and otherwise a row for each number that they hold. */
export const drawDraws = (
  label: string,
  { draws, weights, chains = [] }: Draws,
  wanted?: ReadonlyArray<string>
): Pick<Figure, 'rows' | 'notes'> => {
  const all = componentsOf(draws)
  const isCompound = typeof draws[0] === 'object' && all.length > 0
  const entries = wanted ? [] : tally(isCompound ? draws.slice(0, 20_000) : draws, isCompound ? [] : weights)
  if (!wanted && (!isCompound || entries.length <= MAX_BARS)) {
    const { panels, notes } = drawOutcomes(label, isCompound ? tally(draws, weights) : entries, draws.length)
    const isTraced = chains.length > 0 && draws.every(Number.isFinite)
    return { rows: [[...panels, ...(isTraced ? [trace(label, Number, chains)] : [])]], notes }
  }
  const shown = wanted ? componentsNamed(draws, wanted) : all.slice(0, MAX_COMPONENTS)
  if (shown.length > MAX_ROWS) return forestOf({ draws, weights }, { components: wanted })
  const notes =
    !wanted && shown.length < all.length
      ? [`the first ${shown.length} components are shown: choose others with the option components`]
      : []
  const rows = shown.map(({ name, of }): Panel[] => {
    const drawn = drawOutcomes(labelOf(name), tally(draws.map(of), weights), draws.length)
    notes.push(...drawn.notes)
    return [...drawn.panels, ...(chains.length > 0 ? [trace(labelOf(name), of, chains)] : [])]
  })
  return { rows, notes }
}
