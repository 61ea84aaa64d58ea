const MAX_LENGTH = 100

/** The fewest insertions, deletions, changes and swaps of neighbours that turn one text into the other. */
const editDistance = (a: string, b: string): number => {
  let older: number[] = []
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j)
  for (let i = 1; i <= a.length; i++) {
    const row = [i]
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1))
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1])
        row[j] = Math.min(row[j], older[j - 2] + 1)
    }
    ;[older, previous] = [previous, row]
  }
  return previous[b.length]
}

/** The candidate that `name` is most likely a misspelling of, if any is close. Case is ignored. */
export const nearest = (name: string, candidates: Iterable<string>): string | undefined => {
  if (name.length > MAX_LENGTH) return undefined
  let best: string | undefined
  let bound = Math.floor(name.length / 3) + 1
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - name.length) >= bound) continue
    const distance = editDistance(name.toLowerCase(), candidate.toLowerCase())
    if (distance < bound) [best, bound] = [candidate, distance]
  }
  return best
}
