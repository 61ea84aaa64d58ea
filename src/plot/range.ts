import { along, type Graph, padded, type Point, short, upTo } from './figure.js'

const TAILS = [0, 0.001, 0.005, 0.01, 0.025, 0.05]
/** How far a tail may reach, in widths of the middle 80%. */
const REACH = 3
export const BINS = 30

/** The part of the line worth drawing: all of it, unless a long tail would squeeze the rest out of sight. */
export const visibleRange = (quantile: (p: number) => number): readonly [number, number] => {
  const middle = [0.1, 0.9].map(quantile)
  const reach = REACH * (middle[1] - middle[0]) || Infinity
  const [lo, hi] = middle.map((inner, side) => {
    for (const tail of TAILS) {
      const end = quantile(side === 0 ? tail : 1 - tail)
      if (Number.isFinite(end) && Math.abs(end - inner) <= reach) return end
    }
    return inner
  })
  return [lo, hi]
}

/** Says how much probability a picture leaves out, if that could be seen. */
export const outsideNote = (name: string, share: number): string[] =>
  share > 0.0025
    ? [
        `${short(100 * share, 2)}% of the mass${name === 'value' ? '' : ` of ${name}`} lies outside the range shown`
      ]
    : []

/** The edges of equal bins over a range. On whole numbers, each bin holds equally many of them. */
export const binEdges = (range: readonly [number, number], whole: boolean, bins: number = BINS): number[] => {
  const [lo, hi] = range
  if (!whole) {
    const wide = hi > lo ? range : padded(range)
    return [...new Set(Array.from({ length: bins + 1 }, (_, i) => along(wide, i / bins)))]
  }
  const width = Math.ceil((hi - lo + 1) / bins)
  return Array.from({ length: Math.ceil((hi - lo + 1) / width) + 1 }, (_, i) => lo - 0.5 + i * width)
}

/** A histogram whose area is the probability. */
export const histogram = (
  name: string,
  edges: ReadonlyArray<number>,
  masses: ReadonlyArray<number>
): Graph => {
  const paths = masses.map((mass, i): Point[] => {
    const height = Math.min(Number.MAX_VALUE, mass / (edges[i + 1] - edges[i]))
    return [
      [edges[i], height],
      [edges[i + 1], height]
    ]
  })
  return {
    type: 'graph',
    xLabel: name,
    yLabel: 'density',
    xRange: [edges[0], edges[edges.length - 1]],
    yRange: upTo(paths.flat()),
    series: [{ mark: 'bins', paths }]
  }
}
