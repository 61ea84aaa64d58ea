import { wholeNumber } from '../../errors/checks.js'
import * as M from '../../index.js'
import { sauerBound } from '../bounds.js'
import type { Hypothesis } from '../erm.js'
import { type Patterns, patternsOf } from './patterns.js'
import { ShatterSearch } from './vc-dimension.js'

/** In labels read: a few seconds. */
const MOST_WORK = 400_000_000
/** A quick search may find the VC dimension, and with it a count that cannot be beaten. */
const WORK_BEFORE_SAUER = 20_000_000

/** Tries subsets in order, and leaves those whose blocks are too small to beat the best. */
class GrowthSearch {
  best: number = 0
  work: number = 0
  /** No subset has more labellings than this. */
  ceiling: number
  private askedSauer: boolean = false
  private readonly columns: Uint32Array[]

  constructor(
    private readonly patterns: Patterns<unknown>,
    private readonly size: number
  ) {
    const { rows, labels } = patterns
    this.ceiling = Math.min(rows.length, labels.length ** size)
    this.columns = Array.from(rows[0], (_, place) => Uint32Array.from(rows, (row) => row[place]))
  }

  /** `blocks` numbers the hypotheses from 0 to `count` − 1, by how they label the points chosen so far. */
  extend(blocks: Uint32Array, count: number, from: number, left: number): void {
    this.best = Math.max(this.best, count)
    if (left === 0 || this.mostFrom(blocks, count, left) <= this.best) return
    const finer = new Uint32Array(blocks.length)
    for (let place = from; place <= this.columns.length - left; place++) {
      if (this.work > WORK_BEFORE_SAUER && !this.askedSauer) this.askSauer()
      if (this.best >= this.ceiling || this.work > MOST_WORK) return
      this.extend(finer, this.refine(blocks, count, this.columns[place], finer), place + 1, left - 1)
    }
  }

  private mostFrom(blocks: Uint32Array, count: number, left: number): number {
    const sizes = new Uint32Array(count)
    for (const block of blocks) sizes[block]++
    const mostInBlock = this.patterns.labels.length ** left
    this.work += blocks.length + 50
    return sizes.reduce((sum, size) => sum + Math.min(size, mostInBlock), 0)
  }

  private refine(blocks: Uint32Array, count: number, column: Uint32Array, finer: Uint32Array): number {
    const width = this.patterns.labels.length
    const numbers: Record<number, number | undefined> =
      count * width <= 1e6 ? new Uint32Array(count * width) : {}
    let made = 0
    for (let r = 0; r < blocks.length; r++) finer[r] = (numbers[blocks[r] * width + column[r]] ||= ++made) - 1
    this.work += blocks.length * (count * width <= 1e6 ? 2 : 40) + Math.min(count * width, 1e6) / 8 + 50
    return made
  }

  private askSauer(): void {
    this.askedSauer = true
    if (this.patterns.labels.length > 2) return
    const search = new ShatterSearch(this.patterns.rows)
    if (search.run()) this.ceiling = Math.min(this.ceiling, sauerBound(search.best.length, this.size))
  }
}

/** The search keeps one level of the stack for each point. */
const LARGEST_SUBSET = 2000

/**
 * The growth function: the most ways in which the class labels any `size` of the points. There may be any number
 * of labels. A search that would take more than a few seconds is refused, with the most found.
 * @example
 * const { growth } = await import('giry-ts/learning')
 * const stumps = [0, 1, 2, 3, 4].map((h) => (x: number) => x <= h)
 * assert.equal(growth(stumps, [1, 2, 3, 4], 3), 4)
 */
export const growth = <X, Y>(
  hypotheses: ReadonlyArray<Hypothesis<X, Y>>,
  points: ReadonlyArray<X>,
  size: number
): number => {
  const patterns = patternsOf('growth', hypotheses, points)
  if (wholeNumber('growth', 'size', size) >= points.length) return patterns.rows.length
  const search = new GrowthSearch(patterns, wholeNumber('growth', 'size', size, 0, LARGEST_SUBSET))
  search.extend(new Uint32Array(patterns.rows.length), 1, 0, size)
  if (search.work <= MOST_WORK || search.best >= search.ceiling) return search.best
  throw new M.GiryError(
    'budget-exceeded',
    `growth: the subsets of ${size} among ${points.length} points are too many to search. The answer is at least ` +
      `${search.best}, and at most ${search.ceiling}. Use fewer points.`
  )
}
