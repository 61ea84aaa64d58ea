/** Moves between numbered states. Those of a state are from its `firstMove` up to its `endMove`. */
export interface Links {
  readonly firstMove: ReadonlyArray<number>
  readonly endMove: ReadonlyArray<number>
  readonly targets: ReadonlyArray<number>
}

/** States grouped into strongly connected components, each before those it leads to. */
export interface Components {
  readonly states: Int32Array
  /** At the place where a component starts, its size. */
  readonly sizes: Int32Array
}

/** The components of the states that are marked `isIn`, by the moves that are followed. Tarjan's method. */
export const componentsOf = (
  { firstMove, endMove, targets }: Links,
  isIn: Uint8Array,
  isFollowed?: (from: number, move: number) => boolean
): Components => {
  const count = isIn.length
  const FINISHED = count + 1
  const [ranks, lows, followed, open, path] = Array.from({ length: 5 }, () => new Int32Array(count))
  let unplaced = isIn.reduce((sum, mark) => sum + mark, 0)
  const [states, sizes] = [new Int32Array(unplaced), new Int32Array(unplaced)]
  let [visited, opened] = [0, 0]
  for (let root = 0; root < count; root++) {
    if (!isIn[root] || ranks[root] > 0) continue
    path[0] = root
    for (let depth = 0; depth >= 0;) {
      const state = path[depth]
      if (ranks[state] === 0) {
        ranks[state] = lows[state] = ++visited
        open[opened++] = state
      }
      const move = firstMove[state] + followed[state]
      if (move < endMove[state]) {
        const next = targets[move]
        const counts = isIn[next] === 1 && (!isFollowed || isFollowed(state, move))
        if (counts && ranks[next] === 0) path[++depth] = next
        else {
          if (counts && lows[next] < lows[state]) lows[state] = lows[next]
          followed[state]++
        }
        continue
      }
      depth--
      if (lows[state] !== ranks[state]) continue
      const end = unplaced
      do lows[(states[--unplaced] = open[--opened])] = FINISHED
      while (states[unplaced] !== state)
      sizes[unplaced] = end - unplaced
    }
  }
  return { states, sizes }
}
