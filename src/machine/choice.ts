import { GiryError } from '../errors/giry-error.js'
import type { NodeOf } from '../measure/node.js'
import { Unknown } from '../measure/unknown.js'

/** The error for a `Real` that some other interpreter left undecided. */
export const strayReal = (operation: string): GiryError =>
  new GiryError(
    'unsupported',
    `${operation}: the program holds an undecided Real from outside it. Draw that value inside the program.`
  )

/** The weights of a mixture as doubles. */
export const plainWeights = (operation: string, { weights }: NodeOf<'mixture'>): number[] =>
  weights.map((weight) => {
    if (weight instanceof Unknown) throw strayReal(operation)
    return typeof weight === 'number' ? weight : weight.toNumber()
  })

/** Running totals of the weights, scaled so that they cannot overflow. */
export const cumulative = (weights: ReadonlyArray<number>): number[] => {
  const largest = weights.reduce((a, b) => Math.max(a, b), 0)
  let total = 0
  return weights.map((weight) => (total += weight / largest))
}

/** The index that the uniform `u` picks from running totals. It never has weight 0. */
export const pick = (totals: ReadonlyArray<number>, u: number): number => {
  const target = u * totals[totals.length - 1]
  let low = 0
  for (let high = totals.length - 1; low < high;) {
    const middle = (low + high) >> 1
    if (totals[middle] < target) low = middle + 1
    else high = middle
  }
  return low
}
