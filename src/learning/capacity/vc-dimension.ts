// A set is shattered only if its subsets are, so sets are grown one point at a time. A shattered set cuts the
// hypotheses into blocks, one for each labelling, and a further point must split every block.
import { invalid } from '../../errors/checks.js'
import * as M from '../../index.js'
import type { Hypothesis } from '../erm.js'
import { type Patterns, patternsOf } from './patterns.js'

/** In words of 32 labels read: a few seconds. */
const MOST_WORK = 1_000_000_000

/** The VC dimension of a class on some points. */
export interface VcDimension<X> {
  /** The size of the largest subset that the class labels in every possible way. */
  readonly dimension: number
  /** One such subset. */
  readonly shattered: ReadonlyArray<X>
}

/** Points, or the labels of a hypothesis, at one bit each. */
type Bits = Int32Array
/** A stretch of a list of hypotheses. */
interface Block {
  readonly from: number
  readonly to: number
}

const sizeOf = ({ from, to }: Block): number => to - from

const hasAtLeast = (bits: Bits, wanted: number): boolean => {
  let count = 0
  for (let at = 0; at < bits.length && count < wanted; at++)
    for (let rest = bits[at]; rest !== 0 && count < wanted; rest &= rest - 1) count++
  return count >= wanted
}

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
  /** The labels of all hypotheses, one after another. */
  private readonly table: Int32Array
  /** For each size of set, the hypotheses block by block, as their starts in the table. */
  private readonly lists: Int32Array[] = []

  constructor(private readonly rows: Patterns<unknown>['rows']) {
    this.words = Math.ceil(rows[0].length / 32)
    this.table = new Int32Array(rows.length * this.words)
    rows.forEach((row, r) => {
      row.forEach((label, place) => (this.table[r * this.words + (place >> 5)] |= label << (place & 31)))
    })
  }

  /** Returns whether the search was finished. */
  run(): boolean {
    const all = { from: 0, to: this.rows.length }
    this.lists[0] = Int32Array.from(this.rows, (_, r) => r * this.words)
    const points = new Int32Array(this.words).fill(-1)
    this.keepSplitting(points, this.lists[0], all)
    this.grow([], [all], points)
    return this.work <= MOST_WORK
  }

  /** Tries each of `candidates`, which split every block, as the next point. It uses them up. */
  private grow(chosen: ReadonlyArray<number>, blocks: ReadonlyArray<Block>, candidates: Bits): void {
    const [places, size] = [placesIn(candidates), chosen.length + 1]
    const further = new Int32Array(this.words)
    this.lists[size] ??= new Int32Array(this.rows.length)
    for (const [tried, place] of places.entries()) {
      if (size > this.best.length) this.best = [...chosen, place]
      const wanted = this.best.length + 1 - size
      if (places.length - tried - 1 < wanted || sizeOf(blocks[0]) < 2 ** (wanted + 1)) return
      if (this.work > MOST_WORK) return
      candidates[place >> 5] &= ~(1 << (place & 31))
      further.set(candidates)
      const halves = this.halves(size, blocks, place, further)
      if (halves) this.grow([...chosen, place], halves, further)
    }
  }

  /** The blocks split by a point, smallest first. Nothing once it is clear that no better set can follow. */
  private halves(
    size: number,
    blocks: ReadonlyArray<Block>,
    place: number,
    further: Bits
  ): Block[] | undefined {
    const wanted = this.best.length + 1 - size
    const halves: Block[] = []
    for (const block of blocks) {
      const middle = this.split(size, block, place)
      if (Math.min(middle - block.from, block.to - middle) < 2 ** wanted) return undefined
      const [first, second] = [
        { from: block.from, to: middle },
        { from: middle, to: block.to }
      ]
      this.keepSplitting(further, this.lists[size], first)
      this.keepSplitting(further, this.lists[size], second)
      if (!hasAtLeast(further, wanted)) return undefined
      halves.push(first, second)
    }
    return halves.sort((a, b) => sizeOf(a) - sizeOf(b))
  }

  /** Copies a block to the next list, sorted by its labels at a point. Returns where the second label starts. */
  private split(size: number, { from, to }: Block, place: number): number {
    const { table } = this
    const [source, target] = [this.lists[size - 1], this.lists[size]]
    const word = place >> 5
    let front = from
    let back = to
    for (let i = from; i < to; i++) {
      // Written to both ends, since a branch here would be mispredicted half the time.
      const label = (table[source[i] + word] >> (place & 31)) & 1
      target[front] = target[back - 1] = source[i]
      front += 1 - label
      back -= label
    }
    this.work += to - from + 150 + this.words
    return front
  }

  /** Leaves in `points` those that get both labels within the block. */
  private keepSplitting(points: Bits, list: Int32Array, { from, to }: Block): void {
    const { table } = this
    for (let word = 0; word < points.length; word++) {
      const first = table[list[from] + word]
      let unsplit = points[word]
      let i = from + 1
      for (; i < to && unsplit !== 0; i++) unsplit &= ~(table[list[i] + word] ^ first)
      points[word] &= ~unsplit
      this.work += i - from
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
