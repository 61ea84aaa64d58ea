/** What work is charged to. Either method may throw, so it is told of work before that is done. */
export interface Meter {
  spend(units: number): void
  /** Work that floats would not need. */
  spendOnDigits(units: number): void
}
