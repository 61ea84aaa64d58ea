import { GiryError } from '../errors/giry-error.js'
import { show } from '../errors/show.js'
import { densitiesOf, type DensityRule, logDensityAt } from '../laws/likelihood.js'
import { describe, nodeOf } from '../measure/measure.js'
import type { Node, NodeOf } from '../measure/node.js'
import { sameOutcome } from '../measure/outcome.js'
import { type Real, Unknown } from '../measure/unknown.js'
import { ArrayVec } from '../measure/vector.js'
import { logAdd } from '../numeric/special/logs.js'
import { plainWeights, strayReal } from './choice.js'
import type { ExactEvaluator } from './exact-evaluator.js'
import { unwrapped } from './machine.js'
import { asPrimitive } from './truncation.js'

/** Mixtures and arrays nested deeper than this go to the exact interpreter, which has its own stack. */
const MAX_NESTING = 200

export const infiniteWeight = (operation: string): GiryError =>
  new GiryError('invalid-parameter', `${operation}: the weight of a run is infinite. Check its scores.`)

/**
 * Works out the log weight of an observation from the structure of the observed measure. `W` is the type of
 * a log weight, so that gradients can follow the same rules.
 */
export abstract class Likelihood<W extends Real> {
  /** How many densities the last result holds. */
  densities: number = 0

  constructor(private readonly rule: DensityRule) {}

  protected abstract leaf(node: NodeOf<'primitive' | 'dependent'>, value: unknown): W | number
  /** The logs of a mixture's weights, normalised. */
  protected abstract logShares(node: NodeOf<'mixture'>): ReadonlyArray<W | number>
  protected abstract add(a: W | number, b: W | number): W | number
  protected abstract logAdd(a: W | number, b: W | number): W | number
  /** The log of P(X ≥ x) if `upper`, and otherwise of P(X ≤ x). Nothing, if the measure has no known tails. */
  protected abstract ofTail(node: Node, x: number, upper: boolean): W | number | undefined
  /** For a measure that is not a primitive, a mixture or an array. */
  protected abstract other(node: Node, value: unknown): W | number

  /** Of independent observations of one measure. */
  ofAll(source: Node, values: ArrayLike<unknown>, depth: number = 0): W | number {
    let total: W | number = 0
    let densities = 0
    for (let i = 0; i < values.length && total !== -Infinity; i++) {
      total = this.add(total, this.of(source, values[i], depth))
      densities += this.densities
    }
    this.densities = densities
    return total
  }

  /** Notes how many densities the result holds, if the rule counts them. */
  protected count(densities: number): void {
    this.densities = this.rule === 'fewest' ? densities : 0
  }

  private of(wrapped: Node, value: unknown, depth: number): W | number {
    const node = unwrapped(wrapped)
    this.densities = 0
    if (node.kind === 'primitive' || node.kind === 'dependent') return this.leaf(node, value)
    if (depth > MAX_NESTING) return this.other(node, value)
    switch (node.kind) {
      case 'fail':
        return -Infinity
      case 'mixture':
        return this.ofMixture(node, value, depth + 1)
      case 'array':
        return Array.isArray(value) && value.length === node.count
          ? this.ofArray(node, value, depth + 1)
          : -Infinity
      case 'iid':
        return value instanceof ArrayVec && value.length === node.count
          ? this.ofAll(node.source, value.items, depth + 1)
          : -Infinity
      case 'map':
        return node.censors ? this.ofCensored(node, node.censors, value, depth + 1) : this.other(node, value)
      case 'pure':
      case 'flatMap':
      case 'step':
      case 'gen':
      case 'iterate':
      case 'loop':
      case 'score':
      case 'observe':
      case 'normalize':
      case 'truncate':
      case 'symbolic':
      case 'concrete':
        return this.other(node, value)
    }
  }

  private ofCensored(
    node: NodeOf<'map'>,
    [lo, hi]: readonly [number, number],
    value: unknown,
    depth: number
  ): W | number {
    if (typeof value !== 'number') return this.other(node, value)
    if (value !== lo && value !== hi)
      return value > lo && value < hi ? this.of(node.source, value, depth) : -Infinity
    return this.ofTail(node.source, value, value === hi) ?? this.other(node, value)
  }

  private ofArray(node: NodeOf<'array'>, values: ReadonlyArray<unknown>, depth: number): W | number {
    let total: W | number = 0
    let densities = 0
    for (let i = 0; i < values.length && total !== -Infinity; i++) {
      total = this.add(total, this.of(nodeOf(node.item(i), 'traverseArray'), values[i], depth))
      densities += this.densities
    }
    this.densities = densities
    return total
  }

  protected ofMixture(node: NodeOf<'mixture'>, value: unknown, depth: number): W | number {
    const shares = this.logShares(node)
    let total: W | number = -Infinity
    let fewest = Infinity
    for (let i = 0; i < shares.length; i++) {
      if (shares[i] === -Infinity) continue
      const term = this.of(node.components[i], value, depth)
      if (term === -Infinity || this.densities > fewest) continue
      const weighted = this.add(shares[i], term)
      total = this.densities < fewest ? weighted : this.logAdd(total, weighted)
      fewest = this.densities
    }
    this.densities = fewest === Infinity ? 0 : fewest
    return total
  }
}

/** The likelihood of a program on plain numbers. */
export class PlainLikelihood extends Likelihood<number> {
  private mixture: Node | undefined = undefined
  private shares: ReadonlyArray<number> = []
  /** Why the last density that was given as NaN cannot weigh a run. */
  private unusable: GiryError | undefined = undefined

  constructor(
    private readonly operation: string,
    private readonly exact: ExactEvaluator,
    rule: DensityRule = 'fewest'
  ) {
    super(rule)
  }

  protected leaf(node: NodeOf<'primitive' | 'dependent'>, value: unknown): number {
    if (node.kind === 'dependent' || value instanceof Unknown) throw strayReal(this.operation)
    const log = logDensityAt(node.distribution, value)
    this.count(densitiesOf(node.distribution))
    if (log < Infinity) return log
    this.unusable = new GiryError(
      'invalid-parameter',
      `observe: the density of ${describe(node.distribution)} at ${show(value)} is ` +
        `${log > 0 ? 'infinite' : 'NaN'}, so it cannot weigh a run. Observe a value inside its support.`
    )
    return NaN
  }

  /** An infinite density is an error only if it reaches the total: an atom beside it outranks it. */
  override ofAll(source: Node, values: ArrayLike<unknown>, depth: number = 0): number {
    const total = super.ofAll(source, values, depth)
    if (depth === 0 && Number.isNaN(total)) throw this.unusable ?? infiniteWeight(this.operation)
    return total
  }

  protected logShares(node: NodeOf<'mixture'>): ReadonlyArray<number> {
    if (node !== this.mixture) {
      const logs = plainWeights(this.operation, node).map(Math.log)
      const total = logs.reduce(logAdd, -Infinity)
      this.shares = logs.map((log) => log - total)
      this.mixture = node
    }
    return this.shares
  }

  protected ofTail(wrapped: Node, x: number, upper: boolean): number | undefined {
    const inner = unwrapped(wrapped)
    const node = inner.kind === 'truncate' ? asPrimitive(inner) : inner
    const law = node?.kind === 'primitive' ? node.distribution : undefined
    if (law?.kind !== 'continuous' && law?.kind !== 'integer') return undefined
    return upper ? law.logSf(law.kind === 'integer' ? Math.ceil(x) - 1 : x) : law.logCdf(x)
  }

  protected add(a: number, b: number): number {
    return a + b
  }

  protected logAdd(a: number, b: number): number {
    return logAdd(a, b)
  }

  protected other(node: Node, value: unknown): number {
    if (node.kind === 'pure') return sameOutcome(node.value, value) ? 0 : -Infinity
    const primitive = node.kind === 'truncate' ? asPrimitive(node) : undefined
    if (primitive?.kind === 'primitive') return this.leaf(primitive, value)
    const weight = this.exact.likelihood(node, value)
    this.count(weight.densities)
    return weight.isZero ? -Infinity : weight.log()
  }
}
