import { GiryError } from '../errors/giry-error.js'
import { elementsOf } from '../measure/contents.js'

/** The steps that one run may take. A step is a draw, a bind or an element of a vector. */
export const DEFAULT_BUDGET = 30_000_000
/** How many binds may wait for a result at once. */
export const MAX_DEPTH = 2_500_000
/** A waiting generator holds most of a kilobyte, so fewer of them fit. */
export const MAX_GENERATOR_DEPTH = 400_000
/** The numbers, fields and elements that the kept draws may hold in all: about a gigabyte. */
export const MAX_CELLS = 100_000_000
/** What an array or a record costs before its members, in cells. */
const HEADER = 4
/** What each kept draw costs besides its outcome: its place in a list, and its weight. */
const OVERHEAD = 2

export const tooLong = (operation: string, budget: number): GiryError =>
  new GiryError(
    'budget-exceeded',
    `${operation}: one run of the program needs more than ${budget} steps. Check that its loops and its ` +
      'recursion end, and that its counts are as meant; or raise the budget option of sample or infer.'
  )

export const tooDeep = (operation: string, depth: number): GiryError =>
  new GiryError(
    'budget-exceeded',
    `${operation}: the program is nested more than ${depth} binds deep. Check that its recursion ends, ` +
      'or write it with loop or iterate.'
  )

const membersOf = (value: object): ArrayLike<unknown> => elementsOf(value) ?? Object.values(value)

/** The size of `value` in cells, without what it shares with `other`. A long array is judged by its start. */
const cellsOf = (value: unknown, other: unknown, depth: number): number => {
  if (typeof value !== 'object' || value === null || value === other || depth === 0) return 1
  const members = membersOf(value)
  const others = typeof other === 'object' && other !== null ? membersOf(other) : []
  const seen = Math.min(members.length, 8)
  let cells = 0
  for (let i = 0; i < seen; i++) cells += cellsOf(members[i], others[i], depth - 1)
  return HEADER + (seen === 0 ? 0 : (cells * members.length) / seen)
}

/** Refuses to keep `count` outcomes like these two, if they would not fit in memory. */
export const checkRoom = (operation: string, count: number, first: unknown, second: unknown): void => {
  const cells = Math.min(cellsOf(first, second, 4), cellsOf(second, first, 4))
  if (count * (cells + OVERHEAD) > MAX_CELLS)
    throw new GiryError(
      'budget-exceeded',
      `${operation}: ${count} draws are too many to keep in memory. Lower n, return less from the program ` +
        'with map, or take the draws one at a time from sampler.'
    )
}
