import { Snapshot } from '../measure/snapshot.js'
import { type Custodian, FIRST_PARTS, MAX_PARTS, STEPS_PER_PART } from './custodian.js'
import { Rollback } from './rollback.js'

/** It looks after each of this many runs and tries, and then ever more rarely. */
const EARLY_LOOKS = 32
/** What is recorded is checked and dropped once it has this many parts more than its first object. */
const PARTS_PER_LOOK = 300_000
/** After this many drawn or held objects in a row that were all new, the rest are taken for computed ones. */
const MAX_NEW_DRAWN = 10_000
const MAX_NEW_HELD = 500

/**
 * A custodian for a batch of runs that can be made again. It costs almost nothing, as it records each object once
 * and undoes nothing. If an object turns out to have changed, the batch is void.
 */
class Lookout implements Custodian {
  isVoid: boolean = false
  private readonly snapshot: Snapshot = new Snapshot()
  private credit: number = FIRST_PARTS
  private newDrawn: number = 0
  private newHeld: number = 0
  private largest: number = 0
  private ends: number = 0
  private nextLook: number = 1

  drawn(value: object): void {
    if (this.newDrawn > MAX_NEW_DRAWN) this.computed(value)
    else this.newDrawn = this.record(value) > 0 ? this.newDrawn + 1 : 0
  }

  held(value: object): void {
    if (this.newHeld > MAX_NEW_HELD) this.computed(value)
    else this.newHeld = this.record(value) > 0 ? this.newHeld + 1 : 0
  }

  computed(value: object): void {
    if (this.credit > 0) this.credit -= this.record(value)
  }

  beginTry(): number {
    return 0
  }

  undoTry(): void {
    if (++this.ends < this.nextLook) return
    this.nextLook = this.ends < EARLY_LOOKS ? this.ends + 1 : 4 * this.ends
    this.look()
  }

  keepTry(): void {
    // Nothing is kept for a try.
  }

  endRun(outcome: unknown, steps: number): unknown {
    this.credit += steps / STEPS_PER_PART
    this.undoTry()
    return outcome
  }

  look(): void {
    this.isVoid ||= this.snapshot.changed().length > 0
  }

  /** Puts back all that has changed. */
  restore(): void {
    if (this.snapshot.restore()) this.isVoid = true
  }

  private record(value: object): number {
    const { snapshot } = this
    if (snapshot.has(value)) return 0
    if (snapshot.size > PARTS_PER_LOOK + this.largest) {
      this.look()
      if (!this.isVoid) snapshot.clear()
    }
    const before = snapshot.size
    const added = snapshot.record(value, this.isVoid ? MAX_PARTS : Infinity).size - before
    this.largest = Math.max(this.largest, added)
    return added
  }
}

/** Work that can be paused, and can be started again from nothing. */
type Batch<A> = (custodian: Custodian) => Generator<number, A, undefined>

/** Runs `batch` in the hope that the program changes no object, and if it does, runs `careful` from the start. */
export function* hopefully<A>(batch: Batch<A>, careful: Batch<A> = batch): Generator<number, A, undefined> {
  const lookout = new Lookout()
  try {
    const task = batch(lookout)
    let progress = task.next()
    for (; progress.done !== true && !lookout.isVoid; progress = task.next()) yield progress.value
    lookout.look()
    if (progress.done === true && !lookout.isVoid) return progress.value
  } catch (error) {
    lookout.restore()
    // Any error may come from a change, such as a deck that earlier runs have emptied.
    if (!lookout.isVoid) throw error
  } finally {
    lookout.restore()
  }
  return yield* careful(new Rollback(true))
}

/** As `hopefully`, for work that is never paused. */
export const inBatch = <A>(batch: (custodian: Custodian) => A): A =>
  // eslint-disable-next-line require-yield -- it has no pause
  hopefully(function* (custodian) {
    return batch(custodian)
  }).next().value as A
