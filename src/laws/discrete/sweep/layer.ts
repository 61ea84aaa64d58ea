/** The states of a sweep after one step: distinct rows of small whole numbers, each with its weight. */
export class Layer<T> {
  readonly weights: T[] = []
  private cells: Int32Array
  /** A hash table of places, counted from 1. */
  private slots: Int32Array = new Int32Array(16)

  constructor(
    readonly width: number,
    private readonly sum: (a: T, b: T) => T
  ) {
    this.cells = new Int32Array(8 * width)
  }

  get size(): number {
    return this.weights.length
  }

  /** Copies the row at a place into `row`. */
  read(place: number, row: Int32Array): void {
    const { cells, width } = this
    for (let i = 0; i < width; i++) row[i] = cells[place * width + i]
  }

  /** Adds to the weight of a row, which is copied. */
  add(row: Int32Array, weight: T): void {
    const { weights, width } = this
    if (2 * weights.length === this.slots.length) this.grow()
    const slot = this.slotOf(row, 0)
    const place = this.slots[slot] - 1
    if (place >= 0) {
      weights[place] = this.sum(weights[place], weight)
      return
    }
    for (let i = 0; i < width; i++) this.cells[weights.length * width + i] = row[i]
    this.slots[slot] = weights.push(weight)
  }

  /** The slot of the row that starts at `start`, or the empty one where it belongs. */
  private slotOf(source: Int32Array, start: number): number {
    const { slots, cells, width } = this
    let hash = 0
    for (let i = 0; i < width; i++) hash = Math.imul(hash ^ (hash >>> 15) ^ source[start + i], 0x9e3779b1)
    const mask = slots.length - 1
    for (let slot = (hash ^ (hash >>> 16)) & mask; ; slot = (slot + 1) & mask) {
      if (slots[slot] === 0) return slot
      const other = (slots[slot] - 1) * width
      let same = 0
      while (same < width && cells[other + same] === source[start + same]) same++
      if (same === width) return slot
    }
  }

  private grow(): void {
    const cells = new Int32Array(2 * this.cells.length)
    cells.set(this.cells)
    this.cells = cells
    this.slots = new Int32Array(2 * this.slots.length)
    for (let place = 0; place < this.size; place++)
      this.slots[this.slotOf(cells, place * this.width)] = place + 1
  }
}
