import { Weight } from '../../../numeric/weight.js'
import type { Ledger } from '../../core/ledger.js'
import type { Pass } from '../../core/pass.js'
import type { World } from '../../core/world.js'
import type { Chain } from './chain.js'
import { Flow, type Load } from './flow.js'
import { FIRST_FREE_SLOT, Graph, TRAPPED, UNEXPLORED, WAITING } from './graph.js'
import { Carrier, Mass, type Masses } from './masses.js'

/** Where the mass of a chain has ended up. */
export interface Reached {
  readonly values: ReadonlyArray<unknown>
  readonly worlds: ReadonlyArray<World>
  /** The weight of each result; then, for a total, its first and second moments times that weight. */
  readonly moments: ReadonlyArray<ReadonlyArray<Weight>>
  /** What the steps met, without any mass. */
  readonly ledger: Ledger
  readonly unexplored: Weight
  readonly trapped: Weight
  /** The mass on the states that were not expanded. It is not part of `unexplored`. */
  readonly waiting: Weight
  readonly endlessSigns: ReadonlySet<number>
}

/** Solving a cycle takes at least this much memory for each state. */
const BYTES_TO_SOLVE = 300

/** Why an exploration paused. */
export type Pause = 'finished' | 'declined' | 'worked' | 'full'

/** The expansion of a chain's states in some order, which can say at any time where its mass has got to. */
export abstract class Exploration<S> {
  protected readonly graph: Graph<S>
  protected readonly load: Load
  protected readonly carrier: Carrier
  private readonly maxBytes: number
  private readonly maxStates: number

  /** `order` is the highest moment that is wanted of a total. */
  constructor(
    protected readonly pass: Pass,
    protected readonly chain: Chain<S>,
    order: number
  ) {
    const { budget, limits, insistsOnFractions } = pass.settings
    this.maxBytes = budget * limits.bytesPerUnit
    this.maxStates = chain.isFinite ? Infinity : this.maxBytes / BYTES_TO_SOLVE
    this.graph = new Graph(chain, pass)
    this.carrier = new Carrier(pass, 4 * this.maxBytes, () =>
      pass.exact && !insistsOnFractions
        ? pass.need({ kind: 'floats' })
        : pass.tooCostly(`has too many long fractions in the states of ${chain.name}`)
    )
    const masses: Masses = new Array<undefined>(FIRST_FREE_SLOT).fill(undefined)
    masses.push(...this.carrier.massesOf([pass.exact && !chain.isEndless ? Weight.ONE : Weight.FLOAT_ONE]))
    this.load = { moments: [masses, ...Array.from({ length: order }, () => [])], endlessSigns: new Set() }
  }

  /** How many states are known and not expanded. */
  get waiting(): number {
    return this.graph.waiting
  }

  get hasStopped(): boolean {
    return this.graph.resultSlots.length > 0
  }

  get isWeighted(): boolean {
    return this.graph.ledger.isWeighted
  }

  /** Expands the next state, and returns false if the chain declines. */
  protected abstract step(): boolean

  /** Expands states for about this much work. */
  advance(work: number): Pause {
    const { graph, pass } = this
    const { budget } = pass
    const end = budget.spent + work
    while (graph.waiting > 0) {
      if (budget.spent >= end) return 'worked'
      if (graph.bytes + graph.results.bytes > this.maxBytes || graph.size - graph.waiting > this.maxStates)
        return 'full'
      if (!this.step()) return 'declined'
    }
    return 'finished'
  }

  /** Solves the chain once no state is waiting. It uses the exploration up. */
  finish(): Reached {
    return this.reachedBy(this.load)
  }

  /** Solves what has been expanded so far, in floats. */
  estimate(): Reached {
    const moments = this.load.moments.map((masses) =>
      masses.map((mass) => mass && new Mass().become(mass.toFloat()))
    )
    return this.reachedBy({ moments, endlessSigns: new Set(this.load.endlessSigns) })
  }

  private reachedBy(load: Load): Reached {
    const { graph, pass, chain } = this
    const { firstMove, resultSlots, results, resultWorlds, ledger } = graph
    if (!chain.isFinite)
      pass.report.noteTable(graph.size - resultSlots.length - FIRST_FREE_SLOT, statesOf(chain))
    const isExpanded = new Uint8Array(graph.size)
    for (let slot = 0; slot < graph.size; slot++) if (firstMove[slot] >= 0) isExpanded[slot] = 1
    new Flow(graph, load, this.carrier, pass).through(isExpanded)
    const [masses] = load.moments
    const weightAt = (slot: number): Weight => masses[slot]?.weight ?? Weight.ZERO
    let waiting = Weight.ZERO
    for (let slot = 0; slot < graph.size; slot++)
      if (firstMove[slot] === WAITING) waiting = waiting.add(weightAt(slot).withDensities(0))
    const moments = load.moments.map((each) =>
      resultSlots.map((slot) => {
        const mass = each[slot]
        return mass && mass.densities === masses[slot]?.densities ? mass.weight : Weight.ZERO
      })
    )
    return {
      values: [...results.values],
      worlds: [...resultWorlds],
      moments,
      ledger,
      unexplored: weightAt(UNEXPLORED),
      trapped: weightAt(TRAPPED),
      waiting,
      endlessSigns: load.endlessSigns
    }
  }
}

export const statesOf = ({ name }: Pick<Chain<unknown>, 'name'>): string => `the states of ${name}`
