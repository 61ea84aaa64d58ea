import { Op } from '../graph/ops.js'
import type { Batch, Kernel } from './batches.js'
import { INPUT } from './fragments.js'

/** Places in a batch's header, in bytes: where its data end, where its results go, and its one weight. */
export const END = 0
export const RESULTS = 4
export const WEIGHT = 8

const padded = (bytes: number): number => 16 * Math.ceil(bytes / 16)

/**
 * Where a kernel finds its data. A batch is a header, with all that its rows share, and then a record for each pair
 * of rows. The record of a term starts with its weights. An input is given by its address.
 */
export class Layout {
  readonly header: number
  readonly record: number
  /** In the header if it is shared, and otherwise in the record. */
  readonly numbers: ReadonlyArray<number>
  readonly inputs: ReadonlyArray<number>
  /** Of stored rows: where in the record the derivative by each input is. */
  readonly slopes: number[] = []
  /** Whether that is the input's factor in a sum, which is there already. */
  readonly isFactor: boolean[] = []

  constructor(readonly kernel: Kernel) {
    const sizes = { shared: WEIGHT + 8, own: kernel.isTerm ? 16 : 0 }
    const take = (spread: keyof typeof sizes, bytes: number): number => {
      const offset = sizes[spread]
      sizes[spread] += spread === 'own' ? 2 * bytes : bytes
      return offset
    }
    this.numbers = kernel.numbers.map((spread) => (typeof spread === 'number' ? NaN : take(spread, 8)))
    const { op, children } = kernel.tree
    const isPlainSum = op === Op.linear && children.every((child) => child.op === INPUT)
    if (!kernel.isTerm)
      kernel.inputs.forEach((_, i) => {
        this.isFactor.push(isPlainSum && kernel.numbers[i + 1] === 'own')
        this.slopes.push(this.isFactor[i] ? this.numbers[i + 1] : take('own', 8))
      })
    this.inputs = kernel.inputs.map((spread) => take(spread, 4))
    this.header = padded(sizes.shared)
    this.record = Math.max(padded(sizes.own), 16)
  }

  sizeOf({ rows }: Batch): number {
    return this.header + this.record * Math.ceil(rows.length / 2)
  }

  /** Writes a batch at `start`. An odd row is paired with a copy of itself that counts for nothing. */
  write(batch: Batch, memory: DataView, start: number, addressOf: (node: number) => number): void {
    const { kernel, shape, rows } = batch
    const { inputs, numbers } = kernel
    memory.setInt32(start + END, start + this.sizeOf(batch), true)
    if (shape.weights === undefined) memory.setInt32(start + RESULTS, addressOf(shape.roots[rows[0]]), true)
    else memory.setFloat64(start + WEIGHT, shape.weights[rows[0]], true)
    for (let i = 0; i < rows.length + (rows.length & 1); i++) {
      const row = rows[Math.min(i, rows.length - 1)]
      const record = start + this.header + this.record * (i >> 1)
      const lane = i & 1
      if (shape.weights && i < rows.length) memory.setFloat64(record + 8 * lane, shape.weights[row], true)
      for (let k = 0; k < numbers.length; k++) {
        const value = shape.numbers[row * numbers.length + k]
        if (numbers[k] === 'own') memory.setFloat64(record + this.numbers[k] + 8 * lane, value, true)
        else if (numbers[k] === 'shared') memory.setFloat64(start + this.numbers[k], value, true)
      }
      for (let k = 0; k < inputs.length; k++) {
        if (inputs[k] === 'shared' && i > 0) continue
        const place = this.inputs[k] + (inputs[k] === 'own' ? record + 4 * lane : start)
        memory.setInt32(place, addressOf(shape.inputs[row * inputs.length + k]), true)
      }
    }
  }
}
