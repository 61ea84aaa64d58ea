/** The budget that a long computation draws on. Each method throws once it is used up. */
export interface Effort {
  spend(units: number): void
  /** Work that only the length of fractions causes. */
  spendOnDigits(units: number): void
  /** Asks for room for a table. */
  reserve(entries: number, step: string, bytes?: number): void
}

/** Charges for `count` powers or products of fractions with this many bits. */
export const spendOnPowers = (effort: Effort, count: number, bits: number): void =>
  effort.spendOnDigits(count * 4 * (bits / 1024) ** 1.4)
