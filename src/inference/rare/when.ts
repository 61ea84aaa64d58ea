// When runs are steered, and when their answer replaces that of plain runs.
import type { Answer } from '../../laws/results.js'

/** An outcome is rare if fewer runs than this have it, and less than this share of them. */
const FEW_HITS = 100
const RARE_SHARE = 0.005
/** The most that luck may explain, as minus the log of a bound on its chance. */
const MAX_SURPRISE = 4

/** Counts the runs that give 0 and 1, in case nearly all give one of those. */
export class UsualOutcome {
  private readonly counts: [zeros: number, ones: number] = [0, 0]
  private runs: number = 0

  add(x: unknown): void {
    this.runs++
    if (x === 0 || x === 1) this.counts[x]++
  }

  get value(): number | undefined {
    const usual = this.counts.findIndex(
      (count) => this.runs - count < Math.min(FEW_HITS, RARE_SHARE * this.runs)
    )
    return usual < 0 ? undefined : usual
  }
}

/** Whether steered runs say more than the others. If those met the event too often, the search missed a part of it. */
export const sharpens = (steered: Answer, other: Answer, usual: number): boolean => {
  const [found, width] = [Math.abs(other.value - usual), other.upper - other.lower]
  if (found === 0) return true
  const hits = ((4 * found) / width) ** 2
  const ratio = found / Math.max(Math.abs(steered.upper - usual), Math.abs(steered.lower - usual))
  // Chernoff's bound for a Poisson count.
  const surprise = ratio > 1 ? hits * (Math.log(ratio) - 1 + 1 / ratio) : 0
  return surprise < MAX_SURPRISE && steered.upper - steered.lower < width
}
