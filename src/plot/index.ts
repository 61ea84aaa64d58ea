/**
 * Charts of results, as text, Vega-Lite or SVG.
 * @module giry-ts/plot
 */
import { describe, type PlotOptions, type Plottable } from './describe.js'
import { toText } from './text.js'
import { toSpec, type VegaLiteSpec } from './vega-lite.js'

export type { PlotOptions, Plottable, VegaLiteSpec }
export type { Bar, Bars, Figure, Graph, Interval, Intervals, Panel, Point, Series } from './figure.js'
export { forest, type ForestOptions, tornado, type WeightedDraws } from './intervals.js'
export { pairs, type PairsOptions } from './pairs.js'
export { predictiveCheck, type PredictiveCheckOptions } from './predictive-check.js'
export { type CurveProblem, learningCurve } from './learning-curve.js'

/**
 * A chart of a result for the terminal.
 * @example
 * const { text } = await import('giry-ts/plot')
 * assert.match(text(M.enumerate(M.bernoulli(0.25))), /true +█+ +0.25 +1\/4/)
 */
export const text = (result: Plottable, options: PlotOptions = {}): string =>
  toText(describe(result, options))

/** A chart of a result as a Vega-Lite specification, to embed in a page or to change. It does not load Vega. */
export const spec = (result: Plottable, options: PlotOptions = {}): VegaLiteSpec =>
  toSpec(describe(result, options))

/** A chart of a result as an SVG document. The first call loads Vega. */
export const svg = async (result: Plottable, options: PlotOptions = {}): Promise<string> => {
  const chart = spec(result, options)
  return (await import('./svg.js')).toSvg(chart)
}
