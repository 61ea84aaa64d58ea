import { Weight } from '../../../numeric/weight.js'
import { Exploration, statesOf } from './exploration.js'
import { Flow } from './flow.js'
import { FIRST_FREE_SLOT, UNEXPLORED, WAITING } from './graph.js'
import { Numbering } from './numbering.js'

/** States are forgotten once they take this much, which still fits a processor's cache. */
const WINDOW_BYTES = 2 ** 20
/** States in layers are forgotten sooner, before the garbage collector has had to move their weights. */
const LAYERS_BYTES = 2 ** 14
/** A chain that stops now and then may prove endless, and then needs no fractions. So they are put off for longer. */
const PUT_OFF_BYTES = 2 ** 25
/** Results are never forgotten, but take time to pass over, as if they were this large. */
const BYTES_PER_RESULT = 40
/** The key of one state in this many is kept for good. */
const LANDMARK_SPACING = 251
/** Each dropped state is this far below the tail that may be left out, in logs, since there are many layers. */
const DROPPING_MARGIN = 7

const INTO_UNEXPLORED = { targets: [UNEXPLORED], weights: [Weight.ONE] }
const DROPPED = (name: string): string =>
  `The states of ${name} are too many to keep them all, so the rarest are left out. Keep less in its state.`

/**
 * Expands states in the order met. Now and then it sends the mass through the older ones, and forgets them.
 *
 * That is right whenever it is done: a forgotten state that is reached again is expanded again. To make that rare,
 * it keeps whatever the latest states lead back to, which is the whole of any cycle that is still growing. And if it
 * meets a forgotten state after all, it waits longer the next time.
 */
export class Sweep<S> extends Exploration<S> {
  /** The most states that have waited at once, since this was last reset. */
  widest: number = 0
  private cursor: number = FIRST_FREE_SLOT
  /** The slots from here on were met after states were last forgotten. */
  private firstNew: number = 0
  private expansions: number = 0
  private window: number = WINDOW_BYTES
  private keptBytes: number = 0
  private readonly landmarks: Numbering = new Numbering()
  private hasReturned: boolean = false

  protected step(): boolean {
    const { graph, landmarks } = this
    while (graph.firstMove[this.cursor] !== WAITING) this.cursor++
    const slot = this.cursor++
    if (!this.chain.isFinite) {
      const key = graph.keys[slot]
      if (landmarks.get(key) >= 0) this.hasReturned = true
      else if (++this.expansions % LANDMARK_SPACING === 0) landmarks.add(key, 0)
    }
    if (!graph.expand(slot)) return false
    if (graph.waiting > this.widest) this.widest = graph.waiting
    if (graph.waiting > 0 && this.isDue()) this.forget()
    return true
  }

  /** Whether rare states are dropped. Evidence could make a rare state the likeliest. */
  private get isDropping(): boolean {
    const { dropsRareStates, limits } = this.pass.settings
    return dropsRareStates && this.graph.waiting > limits.manyStates && !this.isWeighted
  }

  private isDue(): boolean {
    const { graph, chain } = this
    if (this.isDropping && this.window === WINDOW_BYTES) return this.cursor >= this.firstNew
    const isLayered = !graph.leadsBack && this.window === WINDOW_BYTES
    if (graph.bytes < (isLayered ? LAYERS_BYTES + 2 * this.keptBytes : this.window + 3 * this.keptBytes))
      return false
    const mayBeWasted = this.hasStopped && this.pass.exact && !chain.isFinite && !chain.isEndless
    return !mayBeWasted || graph.bytes > PUT_OFF_BYTES
  }

  private forget(): void {
    const { graph, load, pass, isDropping } = this
    const { size, firstMove } = graph
    pass.spend(size / 4)
    if (!this.chain.isFinite) pass.report.noteTable(graph.waiting, statesOf(this.chain))
    if (this.hasReturned) this.window = 4 * Math.max(this.window, graph.bytes)
    const isKept = new Uint8Array(size)
    const keepsLatest = this.hasReturned || (graph.leadsBack && !isDropping)
    if (keepsLatest) this.keepWhatLatestReach(isKept)
    this.hasReturned = false
    const isFinished = new Uint8Array(size)
    for (let slot = 0; slot < size; slot++)
      if (firstMove[slot] < 0) isKept[slot] = 1
      else if (!isKept[slot]) isFinished[slot] = 1
    if (isFinished.includes(1)) {
      new Flow(graph, load, this.carrier, pass).through(isFinished)
      if (isDropping && !keepsLatest) this.dropRare(isKept)
      for (const masses of load.moments)
        for (let slot = 0; slot < size; slot++) if (!isKept[slot]) this.carrier.take(masses, slot)
      graph.keepOnly(isKept, load.moments)
      this.cursor = FIRST_FREE_SLOT
    }
    this.firstNew = graph.size
    this.keptBytes = graph.bytes + BYTES_PER_RESULT * graph.resultSlots.length
  }

  private keepWhatLatestReach(isKept: Uint8Array): void {
    const { firstMove, endMove, targets } = this.graph
    const open: number[] = []
    for (let slot = Math.floor(0.75 * this.cursor); slot < this.cursor; slot++) {
      isKept[slot] = 1
      open.push(slot)
    }
    for (let slot = open.pop(); slot !== undefined; slot = open.pop())
      for (let move = firstMove[slot]; move < endMove[slot]; move++)
        if (!isKept[targets[move]]) {
          isKept[targets[move]] = 1
          open.push(targets[move])
        }
  }

  private dropRare(isKept: Uint8Array): void {
    const { graph, pass } = this
    const [masses] = this.load.moments
    const least = pass.settings.logTail - DROPPING_MARGIN
    pass.report.techniques.add('negligible states left out')
    graph.ledger.note(DROPPED(this.chain.name))
    masses.forEach((mass, slot) => {
      if (!mass || graph.firstMove[slot] !== WAITING || mass.weight.log() >= least) return
      this.carrier.send(mass, INTO_UNEXPLORED, 0, 1, masses)
      isKept[slot] = 0
    })
  }
}
