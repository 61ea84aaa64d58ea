const FIRST_BITS = 4
/** Up to this many keys are searched in turn, which is quicker than making a table. */
const FEW = 6

/** A map to numbers that are not negative. For small whole keys it is several times as quick as a `Map`. */
export class Numbering {
  /** The first keys, each followed by its number. */
  private few: unknown[] | undefined = []
  /** Pairs of a key and its number plus 1, placed by open addressing. */
  private table: Int32Array | undefined = undefined
  private bits: number = FIRST_BITS
  private count: number = 0
  private others: Map<unknown, number> | undefined = undefined

  /** The number of a key, or -1. A key is never -0. */
  get(key: unknown): number {
    const { few, table } = this
    if (few) {
      for (let i = 0; i < few.length; i += 2) if (Object.is(few[i], key)) return few[i + 1] as number
      return -1
    }
    if (typeof key !== 'number' || (key | 0) !== key) return this.others?.get(key) ?? -1
    return table ? table[this.placeIn(table, key) + 1] - 1 : -1
  }

  /** Adds a key that it does not have. */
  add(key: unknown, number: number): void {
    const { few } = this
    if (few) {
      if (few.push(key, number) <= 2 * FEW) return
      this.few = undefined
      for (let i = 0; i < few.length; i += 2) this.add(few[i], few[i + 1] as number)
    } else if (typeof key !== 'number' || (key | 0) !== key) (this.others ??= new Map()).set(key, number)
    else {
      const table = this.table && 4 * this.count < this.table.length ? this.table : this.grown()
      const place = this.placeIn(table, key)
      table[place] = key
      table[place + 1] = number + 1
      this.count++
    }
  }

  clear(): void {
    if (this.few) this.few = []
    this.table?.fill(0)
    this.others = undefined
    this.count = 0
  }

  private placeIn(table: Int32Array, key: number): number {
    const mask = table.length - 1
    let place = (Math.imul(key, 0x9e3779b1) >>> (32 - this.bits)) << 1
    while (table[place + 1] !== 0 && table[place] !== key) place = (place + 2) & mask
    return place
  }

  private grown(): Int32Array {
    const old = this.table ?? []
    const table = (this.table = new Int32Array(2 << ++this.bits))
    for (let i = 0; i < old.length; i += 2) {
      if (old[i + 1] === 0) continue
      const place = this.placeIn(table, old[i])
      table[place] = old[i]
      table[place + 1] = old[i + 1]
    }
    return table
  }
}
