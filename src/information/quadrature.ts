// Clenshaw-Curtis quadrature. Its nodes reach the ends of a cell, so no jump or kink can hide beyond the last one.
import { spacingAt } from './arithmetic.js'

/** A function's value at a point, and the absolute error of that. */
export type Integrand = (x: number) => readonly [value: number, noise: number]

export interface Span {
  readonly lo: number
  readonly hi: number
}

export interface Panel {
  readonly value: number
  /** The error that splitting the span would reduce. */
  readonly error: number
  /** The error that it would not. */
  readonly noise: number
}

const DEGREE = 16

/** For each node, its place in [0, 1], its weight, and its share in the four highest Chebyshev coefficients. */
const RULE = /* @__PURE__ */ Array.from({ length: DEGREE + 1 }, (_, i) => {
  const angle = (Math.PI * i) / DEGREE
  const share = (i % DEGREE === 0 ? 1 : 2) / DEGREE
  let weight = 1
  for (let k = 2; k <= DEGREE; k += 2) weight -= ((k === DEGREE ? 1 : 2) * Math.cos(k * angle)) / (k * k - 1)
  return {
    place: Math.sin(angle / 2) ** 2,
    weight: (weight * share) / 2,
    highest: [0, 1, 2, 3].map((k) => share * Math.cos((DEGREE - k) * angle))
  }
})

const spacingIn = ({ lo, hi }: Span): number => Math.max(spacingAt(lo), spacingAt(hi))

/** Whether too few doubles lie in a span for it to be split. */
export const isTooNarrow = (span: Span): boolean =>
  span.hi - span.lo <= Math.max(64 * spacingIn(span), 1e-290)

export const halves = ({ lo, hi }: Span): readonly [Span, Span] => [
  { lo, hi: lo / 2 + hi / 2 },
  { lo: lo / 2 + hi / 2, hi }
]

/** The nodes, ascending. The outer two are just inside, since a density may take any value on an edge. */
export const nodesOf = (span: Span): number[] => {
  const { lo, hi } = span
  const inset = Math.min(spacingIn(span), (hi - lo) / 2)
  return RULE.map(({ place }) => Math.min(hi - inset, Math.max(lo + inset, lo + (hi - lo) * place)))
}

export const panelOf = (f: Integrand, span: Span): Panel => {
  const highest = [0, 0, 0, 0]
  let [value, noise, variation, previous] = [0, 0, 0, 0]
  nodesOf(span).forEach((x, i) => {
    const [y, doubt] = f(x)
    value += RULE[i].weight * y
    noise += RULE[i].weight * doubt
    for (let k = 0; k < highest.length; k++) highest[k] += RULE[i].highest[k] * y
    if (i > 0) variation += Math.abs(y - previous)
    previous = y
  })
  if (!Number.isFinite(value + variation)) return { value: 0, error: Infinity, noise: 0 }
  const width = span.hi - span.lo
  return {
    value: value * width,
    error: 2 * Math.max(...highest.map(Math.abs)) * width,
    // Each node is rounded to a double, which moves a steep function.
    noise: noise * width + 2 * variation * spacingIn(span)
  }
}

/** Whether an error is small, and splitting has stopped reducing it. It is then the function's own rounding. */
export const hasStalled = (relativeError: number, before: number): boolean =>
  relativeError < 1e-6 && relativeError > 0.7 * before

const RELATIVE = 1e-10
const MAX_SPLITS = 400

/** The integral over a span, from its first panel, to ten digits or to within `absolute`. */
export const refined = (f: Integrand, whole: Span, first: Panel, absolute: number): Panel => {
  const sum = { value: 0, error: 0, noise: 0 }
  const waiting = [{ span: whole, panel: first, before: Infinity }]
  for (const { span, panel, before } of waiting) {
    const { value, error, noise } = panel
    const relativeError = error / Math.abs(value)
    const isGood = error <= Math.max(absolute, RELATIVE * Math.abs(value), 4 * noise)
    if (isGood || hasStalled(relativeError, before) || isTooNarrow(span) || waiting.length > 2 * MAX_SPLITS) {
      sum.value += value
      sum.error += error
      sum.noise += noise
    } else
      for (const half of halves(span))
        waiting.push({ span: half, panel: panelOf(f, half), before: relativeError })
  }
  return sum
}
