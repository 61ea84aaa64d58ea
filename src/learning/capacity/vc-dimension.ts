// A set is shattered only if its subsets are, so sets are grown one point at a time. A shattered set cuts the
// hypotheses into blocks, one for each labelling, and a further point must split every block.
import { invalid } from '../../errors/checks.js'
import * as M from '../../index.js'
import type { Hypothesis } from '../erm.js'
import { type Patterns, patternsOf } from './patterns.js'

/** In words of 32 labels read: a few seconds. */
const MOST_WORK = 600_000_000

/** The VC dimension of a class on some points. */
export interface VcDimension<X> {
  /** The size of the largest subset that the class labels in every possible way. */
  readonly dimension: number
  /** One such subset. */
  readonly shattered: ReadonlyArray<X>
}

/** Points, or the labels of a hypothesis, at one bit each. */
type Bits = Int32Array
/** Hypotheses, as the starts of their bits in the table. */
type Block = Int32Array

const placesIn = (bits: Bits): number[] => {
  const places: number[] = []
  bits.forEach((word, at) => {
    for (let rest = word; rest !== 0; rest &= rest - 1) places.push(32 * at + 31 - Math.clz32(rest & -rest))
  })
  return places
}

/** Finds a largest shattered set of two-label patterns. */
export class ShatterSearch {
  /** The places of the largest set so far. */
  best: ReadonlyArray<number> = []
  private work: number = 0
  private readonly words: number
  private readonly table: Int32Array

  constructor(
    private readonly rows: Patterns<unknown>['rows'],
    private readonly mostWork: number = MOST_WORK
  ) {
    this.words = Math.ceil(rows[0].length / 32)
    this.table = new Int32Array(rows.length * this.words)
    rows.forEach((row, r) => {
      row.forEach((label, place) => (this.table[r * this.words + (place >> 5)] |= label << (place & 31)))
    })
  }

  /** Returns whether the search was finished. */
  run(): boolean {
    const all = Int32Array.from(this.rows, (_, r) => r * this.words)
    const points = new Int32Array(this.words).fill(-1)
    this.keepSplitting(points, all)
    this.grow([], [all], points)
    return this.work <= this.mostWork
  }

  /** Tries each of `candidates`, which split every block, as the next point. It uses them up. */
  private grow(chosen: ReadonlyArray<number>, blocks: ReadonlyArray<Block>, candidates: Bits): void {
    const places = placesIn(candidates)
    for (const [tried, place] of places.entries()) {
      const grown = [...chosen, place]
      if (grown.length > this.best.length) this.best = grown
      const wanted = this.best.length + 1 - grown.length
      if (places.length - tried - 1 < wanted || blocks[0].length < 2 ** (wanted + 1)) return
      if (this.work > this.mostWork) return
      candidates[place >> 5] &= ~(1 << (place & 31))
      const further = candidates.slice()
      const halves = this.halves(blocks, place, further, wanted)
      if (halves) this.grow(grown, halves, further)
    }
  }

  /** The blocks split by a point, smallest first, unless that shows that `wanted` more points cannot follow. */
  private halves(
    blocks: ReadonlyArray<Block>,
    place: number,
    further: Bits,
    wanted: number
  ): Block[] | undefined {
    const halves: Block[] = []
    for (const block of blocks) {
      for (const half of this.split(block, place)) {
        if (half.length < 2 ** wanted) return undefined
        this.keepSplitting(further, half)
        halves.push(half)
      }
      if (placesIn(further).length < wanted) return undefined
    }
    return halves.sort((a, b) => a.length - b.length)
  }

  private split(block: Block, place: number): [Block, Block] {
    const { table } = this
    const sorted = new Int32Array(block.length)
    const word = place >> 5
    let [front, back] = [0, block.length]
    for (const start of block)
      if (((table[start + word] >> (place & 31)) & 1) === 0) sorted[front++] = start
      else sorted[--back] = start
    this.work += block.length + 200 + this.rows[0].length
    return [sorted.subarray(0, front), sorted.subarray(front)]
  }

  /** Leaves in `points` those that get both labels within the block. */
  private keepSplitting(points: Bits, block: Block): void {
    const { table } = this
    for (let word = 0; word < points.length; word++) {
      const first = table[block[0] + word]
      let unsplit = points[word]
      let i = 1
      for (; i < block.length && unsplit !== 0; i++) unsplit &= ~(table[block[i] + word] ^ first)
      points[word] &= ~unsplit
      this.work += i
    }
  }
}

/**
 * The VC dimension of a two-label class on these points, with a shattered set as witness. A search that would take
 * more than a few seconds is refused, with the largest set found.
 * @example
 * const { vcDimension } = await import('giry-ts/learning')
 * const stumps = [0, 1, 2, 3].map((h) => (x: number) => x <= h)
 * assert.deepEqual(vcDimension(stumps, [1, 2, 3]), { dimension: 1, shattered: [1] })
 */
export const vcDimension = <X, Y>(
  hypotheses: ReadonlyArray<Hypothesis<X, Y>>,
  points: ReadonlyArray<X>
): VcDimension<X> => {
  const { rows, labels } = patternsOf('vcDimension', hypotheses, points)
  if (labels.length > 2)
    throw invalid('vcDimension', 'the set of labels', labels, 'at most two. Use growth for more')
  const search = new ShatterSearch(rows)
  if (search.run())
    return { dimension: search.best.length, shattered: search.best.map((place) => points[place]) }
  throw new M.GiryError(
    'budget-exceeded',
    `vcDimension: ${rows.length} labellings of ${points.length} points are too many to search. The dimension is ` +
      `at least ${search.best.length}, since the points at the indexes [${search.best.join(', ')}] are shattered, ` +
      `and at most ${Math.floor(Math.log2(rows.length))}. Use fewer points.`
  )
}
