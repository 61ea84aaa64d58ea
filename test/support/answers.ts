import type { Answer, Table } from 'giry-ts'
import { expect } from 'vitest'

/** A table as an object from each outcome's text to its fraction. */
export const fractions = <A>(table: Table<A>) =>
  Object.fromEntries(table.entries.map(({ value, rational }) => [String(value), String(rational)]))

export const expectExact = (answer: Answer, fraction: string) =>
  expect(`${answer.kind} ${String(answer.rational)}`).toBe(`exact ${fraction}`)

/** Relative closeness. */
export const expectNear = (actual: number, expected: number, tolerance = 1e-10) =>
  expect(Math.abs(actual - expected), `${actual} against ${expected}`).toBeLessThanOrEqual(
    tolerance * Math.abs(expected)
  )

export const expectClosedForm = (answer: Answer, expected: number) => {
  expect(answer.kind).toBe('closed-form')
  expectNear(answer.value, expected)
}

/** The answer is of this kind, and its interval holds the truth and is at most `width` wide. */
export const expectCovers = (answer: Answer, kind: Answer['kind'], truth: number, width: number) => {
  expect(answer.kind).toBe(kind)
  expect(answer.lower).toBeLessThanOrEqual(truth)
  expect(answer.upper).toBeGreaterThanOrEqual(truth)
  expect(answer.upper - answer.lower).toBeLessThanOrEqual(width)
}
