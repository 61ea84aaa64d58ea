// Rewrites compiled code so that a draw with infinitely many values has finitely many: its first few, and one range
// for all the rest. That is exact if the program treats them all alike, as when a condition fails for each.
import { fromSupport } from '../../distributions/finite/categorical.js'
import { tailWeight } from '../../laws/tail.js'
import type { IntegerDistribution } from '../../measure/distribution.js'
import { describe } from '../../measure/measure.js'
import type { Node } from '../../measure/node.js'
import { OutcomeKeys } from '../../measure/outcome.js'
import { Unknown } from '../../measure/unknown.js'
import { asVec } from '../../measure/vector.js'
import { Weight } from '../../numeric/weight.js'
import { NotFollowed } from '../../lifting/boundary.js'
import { Lifting } from '../../lifting/lift.js'
import { Operators } from '../../lifting/operators.js'
import { Range } from './range.js'

/** The most values that are listed for all the draws of one program together. */
const MAX_LISTED = 200_000

/** Gives up if a part of `value` that goes by reference is `suspect`. */
const checkParts = (value: unknown, isSuspect: (part: unknown) => boolean): void => {
  const keys = new OutcomeKeys(false)
  keys.onReference = (part) => {
    if (isSuspect(part)) throw new NotFollowed('the far values of a draw are kept.')
  }
  keys.of(value)
}

/** The library takes an undecided value to equal no other, which is not so of a whole number. It is never shown one. */
class RangeOperators extends Operators {
  protected override checkForLibrary(args: ReadonlyArray<unknown>): void {
    checkParts(args, (part) => part instanceof Range)
  }
}

/** Whether the interpreter itself compares the outcomes of a node's source. */
const comparesOutcomes = (node: Node): boolean => {
  if (node.kind === 'observe') return node.source.kind !== 'primitive' && node.source.kind !== 'dependent'
  return node.kind === 'iid' || node.kind === 'truncate' || (node.kind === 'map' && node.f === asVec)
}

const mayBeRange = (part: unknown): boolean => part instanceof Range || !(part instanceof Unknown)

/** One attempt, which lists `count` values of each infinite draw. */
export class WithWholeTails extends Lifting {
  private readonly draws: Map<string, Node> = new Map()

  constructor(private readonly count: number) {
    super(new RangeOperators())
  }

  override program(node: Node): Node {
    const f = (outcome: unknown): unknown => {
      if (Object(outcome) === outcome) checkParts(outcome, mayBeRange)
      return outcome
    }
    return { kind: 'concrete', source: { kind: 'map', source: this.lift(node), f } }
  }

  protected override rewrite(node: Node): Node {
    const source = 'source' in node ? node.source : undefined
    const isHarmless = source?.kind === 'primitive' && !this.endlessIn(source)
    if (comparesOutcomes(node) && !isHarmless)
      throw new NotFollowed('the far values of a draw may be compared.')
    const endless = this.endlessIn(node)
    return endless ? this.listed(endless) : super.rewrite(node)
  }

  /** The user's own families are left alone: their tails are numeric, and their names say nothing. */
  private endlessIn(node: Node): IntegerDistribution | undefined {
    if (node.kind !== 'primitive' || node.distribution.kind !== 'integer' || !node.family) return undefined
    const { distribution } = node
    return distribution.hi === Infinity && distribution.lo > -Infinity && !distribution.numerics
      ? distribution
      : undefined
  }

  private listed(distribution: IntegerDistribution): Node {
    const { count, draws } = this
    const { lo } = distribution
    // Two fractions may print alike, so the first mass tells them apart.
    const [first] = distribution.masses(lo, lo, true)
    const key = `${describe(distribution)} ${distribution.params.join()} ${first.numerator}/${first.denominator}`
    let node = draws.get(key)
    if (node) return node
    if (draws.size * count > MAX_LISTED) throw new NotFollowed('there are too many different infinite draws.')
    const masses = distribution.masses(lo, lo + count - 1, true)
    const rest = masses.every(({ exact }) => exact)
      ? Weight.ONE.sub(Weight.sum(masses))
      : tailWeight(distribution, lo + count - 1, true)
    // The range comes first, so that an attempt that must fail does so at once.
    const values = [new Range(lo + count, Number.MAX_VALUE), ...masses.map((_, i) => lo + i)]
    const weights = [rest, ...masses]
    const isPossible = (_: unknown, i: number): boolean => !weights[i].isZero
    node = fromSupport({ values: values.filter(isPossible), weights: weights.filter(isPossible) }).node
    draws.set(key, node)
    return node
  }
}
