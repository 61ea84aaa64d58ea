const RECENT_ARRAYS = 8
const LONGEST_SHARED = 64

/** Shares small arrays with equal ones seen lately. The steps of a long chain are mostly alike. */
export class Pool<A> {
  private readonly recent: ReadonlyArray<A>[] = []

  constructor(private readonly isSame: (a: A, b: A) => boolean = Object.is) {}

  /** An array equal to `items`, without the spare room that `push` leaves. */
  share(items: ReadonlyArray<A>): ReadonlyArray<A> {
    if (items.length > LONGEST_SHARED) return items.slice()
    const { recent, isSame } = this
    let at = 0
    for (; at < recent.length; at++) {
      const known = recent[at]
      if (known.length !== items.length) continue
      let i = 0
      while (i < items.length && isSame(known[i], items[i])) i++
      if (i === items.length) break
    }
    const shared = recent.at(at) ?? items.slice()
    for (at = Math.min(at, RECENT_ARRAYS - 1); at > 0; at--) recent[at] = recent[at - 1]
    return (recent[0] = shared)
  }
}
