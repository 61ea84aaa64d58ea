const FEW = 4

/** An undirected graph. Only a variable with many neighbours has a set, so a long chain makes no objects. */
export class Neighbours {
  readonly degrees: Int32Array
  private readonly few: Int32Array
  private readonly many: Array<Set<number> | undefined>

  constructor(variables: number) {
    this.degrees = new Int32Array(variables)
    this.few = new Int32Array(FEW * variables)
    this.many = new Array<Set<number> | undefined>(variables)
  }

  /** In the order in which they were added. */
  of(a: number): number[] {
    const many = this.many[a]
    if (many !== undefined) return [...many]
    const around = new Array<number>(this.degrees[a])
    for (let i = 0; i < around.length; i++) around[i] = this.few[FEW * a + i]
    return around
  }

  has(a: number, b: number): boolean {
    const many = this.many[a]
    if (many !== undefined) return many.has(b)
    for (let i = 0; i < this.degrees[a]; i++) if (this.few[FEW * a + i] === b) return true
    return false
  }

  /** Adds one direction of an edge. */
  add(a: number, b: number): void {
    if (this.has(a, b)) return
    if (this.degrees[a] === FEW) this.many[a] ??= new Set(this.of(a))
    if (this.many[a]?.add(b) === undefined) this.few[FEW * a + this.degrees[a]] = b
    this.degrees[a]++
  }

  /** Removes one direction of an edge that is there. */
  delete(a: number, b: number): void {
    const { few } = this
    const last = FEW * a + --this.degrees[a]
    if (this.many[a]?.delete(b)) return
    for (let at = few.indexOf(b, FEW * a); at < last; at++) few[at] = few[at + 1]
  }
}
