import fc from 'fast-check'
import * as M from 'giry-ts'
import { expect } from 'vitest'

export const sum = (terms: number[]) => terms.reduce((a, b) => a + b, 0)

export const simpson = (f: (x: number) => number, lo: number, hi: number, cells = 20_000) =>
  (sum(
    Array.from(
      { length: cells + 1 },
      (_, i) => (i % cells === 0 ? 1 : i % 2 ? 4 : 2) * f(lo + ((hi - lo) * i) / cells)
    )
  ) *
    (hi - lo)) /
  (3 * cells)

export const gauss = (z: number) => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI)

/** P(Z > z), which keeps its digits far out. */
export const normalTail = (z: number) => simpson(gauss, z, Math.max(z, 0) + 10)

export const mix = <A>(p: number, a: M.Measure<A>, b: M.Measure<A>) =>
  M.flatMap((isFirst: boolean) => (isFirst ? a : b))(M.bernoulli(p))

/** The value is within `width` of the truth, and so is an interval that holds it, up to the reference's rounding. */
export const expectAnswer = (answer: M.Answer, truth: number, width = 1e-8) => {
  if (truth === Infinity) return expect([answer.value, answer.upper]).toEqual([Infinity, Infinity])
  const size = Math.max(1, Math.abs(truth))
  expect(answer.kind).not.toBe('sampled')
  expect(answer.lower).toBeLessThanOrEqual(Math.min(answer.value, truth + 1e-12 * size))
  expect(answer.upper).toBeGreaterThanOrEqual(Math.max(answer.value, truth - 1e-12 * size))
  expect(answer.upper - answer.lower).toBeLessThanOrEqual(width * size)
}

export const OUTCOMES = [0, 1, 2, 3]

/** Whole weights of the outcomes, some of them 0. */
export const weights = fc
  .array(fc.integer({ min: 0, max: 6 }), { minLength: 4, maxLength: 4 })
  .filter((each) => sum(each) > 0)
export const kernels = fc.array(weights, { minLength: 4, maxLength: 4 })

export const massesOf = (each: number[]) => each.map((weight) => weight / sum(each))
export const programOf = (each: number[]) =>
  M.uniformFrom(each.flatMap((weight, i) => Array<number>(weight).fill(i)))

/** Every set of outcomes. */
export const EVENTS = Array.from({ length: 16 }, (_, bits) => OUTCOMES.filter((i) => (bits >> i) & 1))
export const massOn = (event: number[], masses: number[]) => sum(event.map((i) => masses[i]))
