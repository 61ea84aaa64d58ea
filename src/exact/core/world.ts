/** Something drawn but not yet decided, such as a continuous variable or a vector. */
export interface Cell {
  /** The order in which cells were made, from `Pass.newBirth`. */
  readonly birth: number
}

/** What a path knows of a cell. Paths whose states have equal keys may merge. */
export interface State {
  key(): string
}

/** What one path knows of its cells, newest first. Paths share their common past. */
export type World = { readonly cell: Cell; readonly state: State; readonly past: World } | undefined

export const withState = (past: World, cell: Cell, state: State): World => ({ cell, state, past })

/** The latest state of a cell. */
export const stateIn = (world: World, cell: Cell): State | undefined => {
  for (let entry = world; entry; entry = entry.past) if (entry.cell === cell) return entry.state
  return undefined
}

/** The latest state of each cell that changed since `base`. */
export const changesSince = (world: World, base: World): Map<Cell, State> => {
  const changes = new Map<Cell, State>()
  for (let entry = world; entry && entry !== base; entry = entry.past)
    if (!changes.has(entry.cell)) changes.set(entry.cell, entry.state)
  return changes
}

/** `world`, with the cells of an inner evaluation moved into it. */
export const adopt = (world: World, inner: World): World => {
  let joined = world
  if (inner)
    for (const [cell, state] of changesSince(inner, undefined)) joined = withState(joined, cell, state)
  return joined
}

/** Drops the cells born from `firstBirth` on, and gives a key that is equal for worlds that then say the same. */
export const forget = (world: World, base: World, firstBirth: number): { world: World; key: string } => {
  const latest: Array<NonNullable<World>> = []
  for (let entry = world; entry && entry !== base; entry = entry.past)
    if (entry.cell.birth < firstBirth) latest.push(entry)
  // The sort is stable, so the latest state of each cell comes first.
  if (latest.length > 1) latest.sort((a, b) => a.cell.birth - b.cell.birth)
  let [kept, key] = [base, '']
  for (const { cell, state } of latest) {
    if (kept !== base && kept?.cell === cell) continue
    kept = withState(kept, cell, state)
    key += `|${cell.birth}:${state.key()}`
  }
  return { world: kept, key }
}
