import { isRefusal } from './compare.js'
import { NoVerdict } from './plain.js'

export const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed)

/**
 * Writes the program of each seed and checks it. A check throws, or returns notes of which the first is its verdict.
 * The result has how often each note was made, and the failures, shortest first.
 */
export const survey = (
  chosen: ReadonlyArray<number>,
  write: (seed: number) => string,
  check: (code: string, seed: number) => string[]
) => {
  const counts: Record<string, number> = { refused: 0 }
  const failures: string[] = []
  for (const seed of chosen) {
    const code = write(seed)
    let notes: string[]
    try {
      notes = check(code, seed)
    } catch (error) {
      notes = [error instanceof NoVerdict ? 'no verdict' : isRefusal(error) ? 'refused' : 'failed']
      if (notes[0] === 'failed')
        failures.push(`// seed ${seed}: ${JSON.stringify(String(error).slice(0, 400))}\n${code}`)
    }
    for (const note of notes) counts[note] = (counts[note] ?? 0) + 1
  }
  return { counts, failures: failures.sort((a, b) => a.length - b.length) }
}
