import { invalid } from '../errors/checks.js'
import type { Component, Posterior } from '../index.js'
import { componentsNamed } from './components.js'
import { extent, type Figure, figureOf, type Graph, padded, type Point, type Series } from './figure.js'
import { labelOf } from './outcomes.js'

const DEFAULT_COMPONENTS = 4
const MAX_COMPONENTS = 6
const MAX_POINTS = 800

/** Options of `pairs`. */
export interface PairsOptions {
  /** Up to six numbers of the draws, by name. By default the first four. */
  readonly components?: ReadonlyArray<string>
}

/** The places of some draws that are spread evenly through the weight. */
const thinned = (weights: ReadonlyArray<number>): number[] => {
  let reached = 0
  return weights.flatMap((weight, place) => {
    const before = Math.round(reached * MAX_POINTS)
    return Math.round((reached += weight) * MAX_POINTS) > before ? [place] : []
  })
}

/** A scatter plot of each pair of a posterior's numbers. Draws whose trajectories diverged are marked: they gather where the sampler fails. */
export const pairs = (
  { draws, weights, chains }: Pick<Posterior<unknown>, 'draws' | 'weights' | 'chains'>,
  { components }: PairsOptions = {}
): Figure => {
  const all = componentsNamed(draws, components)
  const shown = all.slice(0, components ? MAX_COMPONENTS : DEFAULT_COMPONENTS)
  if (shown.length < 2)
    throw invalid(
      'pairs',
      'the components',
      shown.map(({ name }) => name),
      'two or more'
    )
  const diverged = chains
    .flatMap(({ transitions }) => transitions?.diverged ?? [])
    .flatMap((has, place) => (has ? [place] : []))
  const groups = [
    { name: 'draws', places: thinned(weights) },
    { name: 'diverged', places: diverged.filter((_, i) => i % Math.ceil(diverged.length / MAX_POINTS) === 0) }
  ].filter(({ places }) => places.length > 0)
  const scatter = (x: Component<unknown>, y: Component<unknown>): Graph => {
    const series = groups.map(({ name, places }, i): Series => ({
      mark: i === 0 ? 'specks' : 'dots',
      ...(groups.length > 1 && { name }),
      paths: [places.map((place): Point => [x.of(draws[place]), y.of(draws[place])])]
    }))
    const rangeOf = (axis: 0 | 1): Graph['xRange'] =>
      padded(extent(series.flatMap(({ paths }) => paths[0].map((point) => point[axis]))))
    return {
      type: 'graph',
      xLabel: labelOf(x.name),
      yLabel: labelOf(y.name),
      xRange: rangeOf(0),
      yRange: rangeOf(1),
      series
    }
  }
  return figureOf({
    title: 'Pairs of the posterior',
    notes: [
      ...(diverged.length > 0 ? [`${diverged.length} of ${draws.length} trajectories diverged`] : []),
      ...(shown.length < all.length
        ? [`the first ${shown.length} components are shown: choose others with the option components`]
        : [])
    ],
    rows: shown.slice(1).map((y, row) => shown.slice(0, row + 1).map((x) => scatter(x, y)))
  })
}
