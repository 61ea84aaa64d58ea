import { blend } from './blend.js'
import type { Density } from './density.js'
import { comparePoints, minus, ONE, over, plus, type Point, pointAt, times, weightOf, ZERO } from './point.js'
import { PolynomialLaw } from './polynomial-law.js'
import { Polynomial } from './polynomial.js'

type Vertex = readonly [x: Point, y: Point]

/** A convex polygon, by its vertices anticlockwise. */
export type Polygon = ReadonlyArray<Vertex>

/** a x + b y + c. */
export type Plane = readonly [a: Point, b: Point, c: Point]

const heightOf = ([a, b, c]: Plane, [x, y]: Vertex): Point => plus(plus(times(a, x), times(b, y)), c)

/** The part of a polygon where a plane is at most 0, or with a `side` of 1, at least 0. */
export const clipped = (polygon: Polygon, plane: Plane, side: number): Polygon => {
  const heights = polygon.map((vertex) => heightOf(plane, vertex))
  const signs = heights.map((height) => side * comparePoints(height, ZERO))
  return polygon.flatMap((vertex, i): Vertex[] => {
    const next = (i + 1) % polygon.length
    const kept = signs[i] >= 0 ? [vertex] : []
    if (signs[i] * signs[next] >= 0) return kept
    const share = over(heights[i], minus(heights[i], heights[next]))
    const [x, y] = vertex.map((from, axis) => plus(from, times(share, minus(polygon[next][axis], from))))
    return [...kept, [x, y]]
  })
}

/** Twice the area. */
export const sizeOf = (polygon: Polygon): Point => {
  const edges = polygon.map((vertex) => vertex.map((x, axis) => minus(x, polygon[0][axis])))
  return edges
    .slice(2)
    .reduce((sum, [x, y], i) => plus(sum, minus(times(edges[i + 1][0], y), times(edges[i + 1][1], x))), ZERO)
}

/** The law of the height of a plane over a uniform point of a polygon. Its density is straight between vertices. */
export const lawOver = (polygon: Polygon, plane: Plane): Density => {
  const levels = polygon
    .map((vertex) => heightOf(plane, vertex))
    .sort(comparePoints)
    .filter((level, i, all) => i === 0 || comparePoints(level, all[i - 1]) > 0)
  const below = (level: Point): Point =>
    sizeOf(clipped(polygon, [plane[0], plane[1], minus(plane[2], level)], -1))
  const pieces = levels.slice(1).flatMap((hi, i) => {
    const [lo, width] = [levels[i], minus(hi, levels[i])]
    const middle = plus(lo, over(width, pointAt(2)))
    const [start, size] = [below(lo), minus(below(hi), below(lo))]
    if (!(size.value > 0)) return []
    // A straight density is fixed by the share of its first half.
    const rise = over(minus(pointAt(4), times(pointAt(8), over(minus(below(middle), start), size))), width)
    const shape = Polynomial.line(rise, ONE).of(Polynomial.line(ONE, minus(ZERO, middle)))
    return [{ law: new PolynomialLaw(lo, hi, shape), weight: weightOf(size) }]
  })
  return blend(pieces).law
}
