import { invalid } from '../../../errors/checks.js'
import type { Piece } from '../../../laws/continuous/blend.js'
import { type KnownPart, Moments } from '../../../laws/mixed/known-moments.js'
import type { IntegerPart } from '../../../laws/mixed/parts.js'
import type { IntegerDistribution } from '../../../measure/distribution.js'
import { type Real, Unknown } from '../../../measure/unknown.js'
import { Weight } from '../../../numeric/weight.js'
import type { Pass } from '../../core/pass.js'
import { inWorld, type Path } from '../../core/path.js'
import { TableResults } from '../../core/results.js'
import { Pending, type Sink } from '../../core/sink.js'
import { Derived } from '../../variables/derived.js'
import { undecided } from '../../variables/plain-number.js'
import { Drawn } from '../../variables/variable.js'

declare module '../../core/attempt.js' {
  interface Needs {
    /** The result has a law that can be asked about sets, but not written down. */
    readonly questions: object
  }
}

const PARTS = 'the parts of a law'

/** Checks that the outcome of a program has a place on the line. */
export const onTheLine = (operation: string, outcome: unknown): Real => {
  if (outcome instanceof Unknown || (typeof outcome === 'number' && !Number.isNaN(outcome))) return outcome
  throw invalid(operation, 'an outcome', outcome, 'a number: map it to one, or use enumerate')
}

/** Gathers a law on the line: atoms, whole integer primitives, and continuous pieces. */
export class LawResults extends TableResults {
  readonly pieces: Piece[] = []
  readonly integerParts: IntegerPart[] = []
  readonly totals: KnownPart[] = []

  constructor(
    pass: Pass,
    readonly takesMoments?: Sink['takesMoments']
  ) {
    super(pass)
  }

  readonly takeLaw = (distribution: IntegerDistribution, weight: Weight): void => {
    this.pass.reserve(this.integerParts.push({ distribution, weight }), PARTS, 600)
  }

  override take(outcome: unknown, path: Path): void {
    const { pass } = this
    const { weight, world } = path
    if (outcome instanceof Moments)
      return pass.reserve(this.totals.push({ moments: outcome, weight }), PARTS, 600)
    const value = undecided(outcome)
    if (value instanceof Pending || value instanceof Derived) return super.take(value, path)
    const real = onTheLine(pass.settings.operation, value)
    const state = real instanceof Drawn ? real.stateIn(world) : undefined
    if (state && 'answersAllCuts' in state && state.answersAllCuts) throw pass.need({ kind: 'questions' })
    const law = real instanceof Drawn ? real.lawIn(world) : (real as number)
    if (typeof law === 'number')
      return super.take(onTheLine(pass.settings.operation, law), inWorld(path, undefined))
    if (weight.isZero) return
    this.ledger.relyOn(law.error, Weight.ZERO)
    pass.reserve(this.pieces.push({ law, weight }), PARTS, 2000)
  }

  override total(): Weight {
    return super
      .total()
      .add(Weight.sum([...this.pieces, ...this.integerParts, ...this.totals].map(({ weight }) => weight)))
  }
}
