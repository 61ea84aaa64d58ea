/** The strongly connected components that state 0 reaches, each before those it leads to. Tarjan's method. */
export const componentsOf = (successors: ReadonlyArray<ReadonlyArray<number>>): number[][] => {
  const FINISHED = successors.length + 1
  const rank = new Int32Array(successors.length)
  const low = new Int32Array(successors.length)
  const followed = new Int32Array(successors.length)
  const components: number[][] = []
  const open: number[] = []
  const path = [0]
  let visited = 0
  while (path.length > 0) {
    const state = path[path.length - 1]
    if (rank[state] === 0) {
      rank[state] = low[state] = ++visited
      open.push(state)
    }
    if (followed[state] < successors[state].length) {
      const next = successors[state][followed[state]]
      if (rank[next] === 0) path.push(next)
      else {
        low[state] = Math.min(low[state], low[next])
        followed[state]++
      }
      continue
    }
    path.pop()
    if (low[state] !== rank[state]) continue
    const component = open.splice(open.lastIndexOf(state))
    for (const member of component) low[member] = FINISHED
    components.push(component)
  }
  return components.reverse()
}
