import { Snapshot } from '../measure/snapshot.js'
import { type Custodian, FIRST_PARTS, MAX_PARTS, STEPS_PER_PART } from './custodian.js'

/** The first runs are thorough whatever that costs. */
const EARLY_RUNS = 24
/** The parts that one thorough run may record, until the program is known to change objects. */
const THOROUGH_PARTS = 50_000
/** Other runs record held objects up to this many parts, and this many more for each step. */
const HELD_PARTS = 256
const HELD_PARTS_PER_STEP = 1 / 4
/** A try records again what the run has met before, if that is no more than this many parts. */
const MAX_INHERITED_PARTS = 1000

/**
 * Puts back what each run has changed, as soon as it ends. A thorough run records every object. The first runs
 * are thorough, and all are once one has changed anything. Until then most runs record only held objects.
 */
export class Rollback implements Custodian {
  readonly isVoid: boolean = false
  /** One for the run, and one for each try that is open. Each is made when it is first needed. */
  private readonly layers: Array<Snapshot | undefined> = [undefined]
  private credit: number = FIRST_PARTS
  private isThorough: boolean = true
  private runs: number = 0
  /** The parts recorded in this run, and how many it may record. */
  private parts: number = 0
  private allowance: number
  private largestHeld: number = 0

  /** `hasChanged` says that the program is already known to change objects. */
  constructor(private hasChanged: boolean = false) {
    this.allowance = hasChanged ? MAX_PARTS : THOROUGH_PARTS
  }

  drawn(value: object): void {
    this.held(value)
  }

  held(value: object): void {
    if (this.parts < this.allowance) this.largestHeld = Math.max(this.largestHeld, this.record(value))
  }

  computed(value: object): void {
    if (this.isThorough && this.parts < this.allowance) this.record(value)
  }

  beginTry(): number {
    const outer = this.layers[this.layers.length - 1]
    const mark = this.layers.push(undefined) - 1
    if (this.hasChanged && outer !== undefined && outer.size <= MAX_INHERITED_PARTS)
      for (const value of outer.objects()) this.record(value)
    return mark
  }

  undoTry(mark: number): void {
    const { layers } = this
    while (layers.length > mark) this.restore(layers.pop())
    this.beginTry()
  }

  keepTry(mark: number): void {
    const { layers } = this
    while (layers.length > mark) {
      const inner = layers.pop()
      if (inner !== undefined) layers[layers.length - 1] = layers[layers.length - 1]?.absorb(inner) ?? inner
    }
  }

  endRun(outcome: unknown, steps: number): unknown {
    this.credit += steps / STEPS_PER_PART
    if (this.layers.length > 1) this.keepTry(1)
    const snapshot = this.layers[0]
    let kept = outcome
    if (snapshot !== undefined) {
      this.layers[0] = undefined
      if (snapshot.changed().length > 0) {
        kept = snapshot.detach(outcome)
        this.restore(snapshot)
      }
    }
    this.prepareRun(steps)
    return kept
  }

  private prepareRun(steps: number): void {
    if (this.isThorough) this.credit -= this.parts
    this.parts = 0
    this.isThorough = this.hasChanged || this.credit > 0 || ++this.runs < EARLY_RUNS
    const affordable = HELD_PARTS + HELD_PARTS_PER_STEP * steps
    if (this.isThorough) this.allowance = this.hasChanged ? MAX_PARTS : THOROUGH_PARTS
    // An object is recorded whole, so a large one would make every run slow.
    else this.allowance = this.largestHeld > 16 * affordable ? 0 : affordable
  }

  /** Returns how many parts were new. */
  private record(value: object): number {
    const snapshot = (this.layers[this.layers.length - 1] ??= new Snapshot())
    const before = snapshot.size
    const added = snapshot.record(value).size - before
    this.parts += added
    return added
  }

  private restore(snapshot: Snapshot | undefined): void {
    if (snapshot === undefined) return
    if (this.hasChanged) this.parts -= snapshot.size
    if (!snapshot.restore()) return
    this.hasChanged = this.isThorough = true
    this.allowance = MAX_PARTS
  }
}
