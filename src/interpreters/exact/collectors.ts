import { invalid } from '../../errors/checks.js'
import type { Piece } from '../../laws/continuous/blend.js'
import type { Lattice } from '../../laws/mixed/parts.js'
import type { IntegerDistribution } from '../../measure/distribution.js'
import { describe } from '../../measure/measure.js'
import { OutcomeKeys } from '../../measure/outcome.js'
import { type Real, Unknown } from '../../measure/unknown.js'
import { Weight } from '../../numeric/weight.js'
import type { Collector } from './pass.js'
import { Drawn, Fixed, lawIn, Linked } from './reals/variable.js'
import type { Run } from './run.js'
import { type Ledger, Pending, type Sink } from './sink.js'
import { Tally } from './tally.js'
import { listOrRefuse, VecState } from './vectors/elements.js'
import { LazyVec, type VecCell } from './vectors/lazy-vec.js'
import { changesSince, stateIn, type World } from './world.js'

/** A vector that a result may hide is listed if it has at most this many values. */
const MAX_HIDDEN_VECTORS = 100_000

/** Gathers outcomes of any type, which must all be decided. */
export class TableCollector implements Collector {
  readonly tally: Tally
  readonly ledger: Ledger
  private keys: OutcomeKeys | undefined

  readonly takeUnique: Sink['takeUnique']

  constructor(
    protected readonly run: Run,
    isOneArray: boolean = false
  ) {
    this.tally = new Tally(run, undefined, 0, true)
    this.ledger = this.tally.ledger
    if (isOneArray) this.takeUnique = (value, weight) => this.tally.appendUnique(value, weight)
  }

  take(outcome: unknown, weight: Weight, world: World): void {
    let value = outcome instanceof Pending ? outcome.real : outcome
    const state = value instanceof Drawn ? stateIn(world, value.variable) : undefined
    if (state instanceof Fixed && !this.run.settings.point) value = (value as Drawn).at(state.at).value
    if (world && (typeof value === 'object' || typeof value === 'function')) this.checkDecided(value, world)
    this.tally.take(value === 0 ? 0 : value, weight, undefined)
  }

  total(): Weight {
    return Weight.sum(this.tally.weights)
  }

  private checkDecided(value: unknown, world: World): void {
    const { run } = this
    const keys = (this.keys ??= new OutcomeKeys(true))
    keys.onReference = (part) => {
      if (part instanceof Unknown) {
        const source = part instanceof Drawn ? part.variable.source : undefined
        throw run.unsupported(
          `${source ? describe(source) : 'the result'} is continuous. Use law for its distribution function, map it to something discrete, or sample.`
        )
      }
      // A function or an instance may hold any vector of this path.
      for (const [cell, state] of changesSince(world, undefined)) {
        if (!(state instanceof VecState)) continue
        const isResult = part instanceof LazyVec && part.cell === cell
        const { length } = cell as VecCell
        const isSmall =
          state.kinds.length ** length <= MAX_HIDDEN_VECTORS && state.kinds.every((kind) => !kind.world)
        if (isResult || isSmall) throw listOrRefuse(run, length, state.kinds, 'a Vec in the result')
      }
    }
    keys.of(value)
  }
}

/** Checks that the outcome of a program has a place on the line. */
export const asOutcome = (operation: string, outcome: unknown): Real => {
  if (outcome instanceof Drawn || (typeof outcome === 'number' && !Number.isNaN(outcome))) return outcome
  throw invalid(operation, 'an outcome', outcome, 'a number: map it to one, or use enumerate')
}

/** Ends a pass whose result has a law that can be asked about sets, but not written down. */
export class Entangled extends Error {}

/** Gathers a law on the line: atoms, whole integer primitives, and continuous pieces. */
export class LawCollector extends TableCollector {
  readonly pieces: Piece[] = []
  readonly lattices: Lattice[] = []

  readonly takeLaw = (distribution: IntegerDistribution, weight: Weight): void => {
    this.run.reserve(this.lattices.push({ distribution, weight }), 'the parts of a law', 600)
  }

  override take(outcome: unknown, weight: Weight, world: World): void {
    const { run } = this
    const real = outcome instanceof Pending ? outcome.real : outcome
    if (real instanceof Drawn && stateIn(world, real.variable) instanceof Linked) throw new Entangled()
    const law = real instanceof Drawn ? lawIn(run, world, real) : real
    if (typeof law === 'number' && !Number.isNaN(law)) return super.take(law, weight, undefined)
    asOutcome(run.settings.operation, real)
    if (weight.isZero) return
    const piece = { law: law as Piece['law'], weight }
    run.error = Math.max(run.error, piece.law.error)
    run.reserve(this.pieces.push(piece), 'the parts of a law', 2000)
  }

  override total(): Weight {
    return super.total().add(Weight.sum([...this.pieces, ...this.lattices].map(({ weight }) => weight)))
  }
}
