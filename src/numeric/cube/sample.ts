import type { Clues } from './clues.js'

/** A level of probability, given as the mass of the tail it is nearer to, so that no digits are lost. */
export interface Tail {
  readonly upper: boolean
  readonly mass: number
  /**
   * Asks that a draw which doubles cannot tell from the end of its support be put further from it than usual,
   * and that any other be moved outwards to a neighbouring double.
   */
  readonly retreats?: boolean
}

/** Several numbers, each to be multiplied by e to the `log`. A missing one is 0, and the first is a mass. */
export interface Scaled {
  readonly log: number
  readonly values: ReadonlyArray<number>
  /** Estimates of their absolute errors, on the same scale. */
  readonly errors?: ReadonlyArray<number>
  /** How much of each rests on points that are closer together than doubles can tell, on the same scale. */
  readonly unsettled?: ReadonlyArray<number>
  readonly clues?: Clues
}

/** The value of an integrand at a point of the unit cube. */
export interface Probe extends Scaled {
  /** How many coordinates it looked at. */
  readonly used: number
  /** One bit for each coordinate that was too far in a tail for a double to tell from the end. */
  readonly saturated: number
  /** One bit for each coordinate whose draw was rounded by enough to matter. */
  readonly coarse: number
}

export type CubeIntegrand = (point: ReadonlyArray<Tail>) => Probe

export const NOTHING: Scaled = { log: -Infinity, values: [] }

/** The sum of the terms, each times its factor. `part` picks what is added; the errors come out empty. */
export const weightedSum = (
  terms: ReadonlyArray<Scaled>,
  factors: (index: number) => number,
  part: (term: Scaled) => ReadonlyArray<number> | undefined = ({ values }) => values,
  log: number = terms.reduce((most, term) => Math.max(most, term.log), -Infinity)
): { log: number; values: number[] } => {
  const values: number[] = []
  for (let i = 0; i < terms.length; i++) {
    const numbers = part(terms[i])
    if (!numbers || terms[i].log === -Infinity) continue
    const factor = terms[i].log === log ? factors(i) : factors(i) * Math.exp(terms[i].log - log)
    for (let j = 0; j < numbers.length; j++)
      values[j] = (j < values.length ? values[j] : 0) + factor * numbers[j]
  }
  return { log, values }
}

/** Component `j`, which may be missing. */
export const component = (numbers: ReadonlyArray<number> | undefined, j: number): number =>
  numbers && j < numbers.length ? numbers[j] : 0
