/**
 * Keeps runs from changing the program. A model may change the values that it draws, and some of those are
 * objects that outlive the run, such as the items of `uniformFrom`. The machine shows a custodian each object
 * before the program gets it.
 */
export interface Custodian {
  /** Whether it has seen a change that it cannot undo in time. The runs so far are worthless, and no more begin. */
  readonly isVoid: boolean
  /** An object that a draw gave. */
  drawn(value: object): void
  /** An object that a node holds. It outlives the run if the node does. */
  held(value: object): void
  /** An object that one of the user's functions gave. Most are new, and go with the run. */
  computed(value: object): void
  /** Begins a try that may be undone. Returns its mark. */
  beginTry(): number
  /** Undoes the changes since the try with this mark began. That try goes on, and those within it end. */
  undoTry(mark: number): void
  /** Ends the try with this mark, and keeps its changes. */
  keepTry(mark: number): void
  /** Undoes the changes of a run that took `steps`. Returns its outcome as it was before that. */
  endRun(outcome: unknown, steps: number): unknown
}

/** Recording costs more than a step does, so a custodian earns the right to one part for this many steps. */
export const STEPS_PER_PART = 400
/** The parts that it may record before it has earned any. */
export const FIRST_PARTS = 3000
/** The parts that it may hold for a program that is known to change objects. */
export const MAX_PARTS = 5_000_000
