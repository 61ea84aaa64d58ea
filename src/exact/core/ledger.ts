import { Weight } from '../../numeric/weight.js'

/**
 * All that a sub-program met besides its outcomes. It travels with their table, so a kept table says the same as
 * a fresh one. Masses are relative to the start of the sub-program.
 */
export class Ledger {
  /** Mass that was left out. */
  unexplored: Weight = Weight.ZERO
  /** Mass that is known never to terminate. */
  trapped: Weight = Weight.ZERO
  /** The log weight, from the start of the program, of the heaviest path that was pruned. */
  heaviestPruned: number = -Infinity
  /** The greatest error of a numeric law that was asked for a probability. */
  error: number = 0
  /** The mass that asked such a law. Evidence met later magnifies the error by this over the total. */
  massOnNumericLaws: Weight = Weight.ZERO
  /** Whether a condition, an observation or a score was met, so that its mass need not be 1. */
  isWeighted: boolean = false
  /** Whether a density or a positive score was met, so that unexplored mass could count for more. */
  canGain: boolean = false
  /** Whether any score was met: one that is harmless here may be large further out. */
  isScored: boolean = false
  /** Whether an observed value had no atom, in a law whose unexplored part may hold one. */
  mayHideAtom: boolean = false
  /** Whether one of its draws was fixed from outside, so that its table holds only given that value. */
  isConditional: boolean = false
  /** Why it is not exact, and what its interval cannot allow for. */
  notes: ReadonlySet<string> | undefined = undefined

  /** `logWeightBefore` is that of the path that led to the sub-program. Only pruning reads it. */
  constructor(readonly logWeightBefore: number = 0) {}

  /** Whether all of its mass reached an outcome or failed a condition. */
  get isResolved(): boolean {
    return this.unexplored.isZero && this.trapped.isZero
  }

  get unresolved(): Weight {
    return this.unexplored.add(this.trapped)
  }

  /** Books mass as unexplored. `why` becomes a note on the answer. */
  leaveOut(weight: Weight, why?: string): void {
    if (weight.isZero) return
    this.unexplored = this.unexplored.add(weight.withDensities(0))
    if (why !== undefined) this.note(why)
  }

  trap(weight: Weight): void {
    if (!weight.isZero) this.trapped = this.trapped.add(weight.withDensities(0))
  }

  /** Notes that this much mass rests on a law with this error. */
  relyOn(error: number, mass: Weight): void {
    this.error = Math.max(this.error, error)
    this.massOnNumericLaws = this.massOnNumericLaws.add(mass.withDensities(0))
  }

  /** The error of a probability once the weights are divided by `total`. */
  errorOver(total: Weight): number {
    return this.error === 0 ? 0 : this.error * Math.max(1, this.massOnNumericLaws.div(total).toNumber())
  }

  note(text: string): void {
    if (!this.notes?.has(text)) this.notes = new Set(this.notes).add(text)
  }

  /** Takes over all that an inner sub-program met, on a path of this weight. */
  absorb(inner: Ledger, weight: Weight): void {
    this.absorbFacts(inner)
    if (inner.error > 0) this.relyOn(inner.error, inner.massOnNumericLaws.mul(weight))
    if (inner.isResolved) return
    this.leaveOut(inner.unexplored.mul(weight))
    this.trap(inner.trapped.mul(weight))
  }

  /** Takes over what an inner sub-program met, but none of its masses. */
  absorbFacts(inner: Ledger): void {
    this.isWeighted ||= inner.isWeighted
    this.canGain ||= inner.canGain
    this.isScored ||= inner.isScored
    this.mayHideAtom ||= inner.mayHideAtom
    this.isConditional ||= inner.isConditional
    if (inner.error > this.error) this.error = inner.error
    if (inner.heaviestPruned > this.heaviestPruned) this.heaviestPruned = inner.heaviestPruned
    if (inner.notes !== undefined && inner.notes !== this.notes)
      for (const text of inner.notes) this.note(text)
  }
}

/** The error that rounding leaves in shares of a float total, where its log is too large to keep nine digits. */
export const roundingOf = (total: Weight): number => {
  const size = total.exact ? 0 : Math.abs(total.log())
  return size < 2e6 ? 0 : size * Number.EPSILON
}
