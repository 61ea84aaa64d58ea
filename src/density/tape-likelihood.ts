import { densitiesOf, type DensityRule, logDensityAt } from '../laws/likelihood.js'
import { Likelihood } from '../machine/likelihood.js'
import { unwrapped } from '../machine/machine.js'
import { asPrimitive, truncated } from '../machine/truncation.js'
import type { Distribution, Family } from '../measure/distribution.js'
import type { Node, NodeOf } from '../measure/node.js'
import * as R from '../measure/real.js'
import { type Real, Unknown } from '../measure/unknown.js'
import { Rational } from '../numeric/rational.js'
import { LOG_ROOT_TWO_PI, logAdd } from '../numeric/special/logs.js'
import { DifferenceCall, FamilyCall, LineCall } from './calls.js'
import { Op } from './tape.js'
import type { Variables } from './variables.js'

export type Leaf = NodeOf<'primitive' | 'dependent'>

/** A truncated leaf as a leaf, unless the ends of its support move with its parameters. */
export const truncatedLeaf = (node: NodeOf<'truncate'>): Leaf | undefined => {
  const primitive = asPrimitive(node)
  if (primitive?.kind === 'primitive') return primitive
  const { source, set } = node
  const inner = unwrapped(source)
  if (inner.kind !== 'dependent' || inner.family.ends !== undefined) return undefined
  const make = (params: ReadonlyArray<number>): Distribution =>
    (truncated(inner.family.make(params), set) as NodeOf<'primitive'>).distribution
  return { kind: 'dependent', family: { name: 'truncate', make }, params: inner.params }
}

/** Writes log densities on a tape. */
export class TapeLikelihood extends Likelihood<Real> {
  /** Whether it met something that a tape cannot follow. */
  opaque: boolean = false
  private readonly shares: Map<Node, ReadonlyArray<Real>> = new Map()
  private readonly scales: Map<Real, { readonly normalizer: Real; readonly precision: number }> = new Map()
  /** How many mixtures are open. Outside them, a density is simply a term of the whole. */
  private mixtures: number = 0

  constructor(
    private readonly variables: Variables,
    rule: DensityRule
  ) {
    super(rule)
  }

  /** The distribution at the point being recorded. */
  current(node: Leaf): Distribution {
    if (node.kind === 'primitive') return node.distribution
    return node.family.make(node.params.map((param) => this.variables.valueOf(param)))
  }

  leaf(node: Leaf, value: unknown): Real {
    const distribution = this.current(node)
    const densities = densitiesOf(distribution)
    this.count(densities)
    // The tape outlives the run, in which the program may still change this array.
    const parts: ReadonlyArray<unknown> = Array.isArray(value) ? value.slice() : [value]
    const moves = parts.some((part) => part instanceof Unknown)
    if (node.kind === 'primitive' && !moves) {
      const log = logDensityAt(distribution, value)
      return log < Infinity ? log : this.giveUp()
    }
    if (moves && densities === 0) return this.giveUp()
    const { family } = node
    const params = node.kind === 'dependent' ? node.params : (distribution.params as ReadonlyArray<Real>)
    if (typeof value === 'number' || value instanceof Unknown) {
      if (family !== undefined && hasNormalShape(distribution))
        return this.normal(value, params[0], params[1])
      if (hasGradient(family) && distribution.kind !== 'vector') return this.analytic(family, value, params)
    } else if (hasGradient(family) && distribution.kind === 'finite')
      return this.analytic(family, 0, params, { value: typeof value === 'boolean' ? Number(value) : value })
    if (node.kind === 'primitive' && distribution.kind === 'continuous' && value instanceof Unknown)
      return this.variables.at(
        this.variables.tape.recordCall(new LineCall(distribution, this.variables.slotOf(value)))
      )
    return this.differenced(node, distribution, value, parts)
  }

  logAdd(a: Real, b: Real): Real {
    if (typeof a === 'number' && typeof b === 'number') return logAdd(a, b)
    return a === -Infinity ? b : this.variables.apply(Op.logAdd, a, b)
  }

  protected override ofMixture(node: NodeOf<'mixture'>, value: unknown, depth: number): Real {
    this.mixtures++
    const result = super.ofMixture(node, value, depth)
    this.mixtures--
    return result
  }

  protected logShares(node: NodeOf<'mixture'>): ReadonlyArray<Real> {
    let shares = this.shares.get(node)
    if (shares === undefined) {
      const weights = node.weights.map((weight) => (weight instanceof Rational ? weight.toNumber() : weight))
      const logTotal = R.log(weights.reduce(R.add))
      this.shares.set(node, (shares = weights.map((weight) => R.sub(R.log(weight), logTotal))))
    }
    return shares
  }

  protected add(a: Real, b: Real): Real {
    if (this.mixtures > 0 || typeof b === 'number') return R.add(a, b)
    this.variables.tape.addTerm(this.variables.slotOf(b))
    return a
  }

  protected other(node: Node, value: unknown): Real {
    if (node.kind === 'pure' && typeof node.value !== 'object' && typeof value !== 'object')
      return node.value === value ? 0 : -Infinity
    const leaf = node.kind === 'truncate' ? truncatedLeaf(node) : undefined
    return leaf === undefined ? this.giveUp() : this.leaf(leaf, value)
  }

  private giveUp(): number {
    this.opaque = true
    return -Infinity
  }

  /** Most terms of most models are normal, and plain arithmetic is several times quicker than a call. */
  private normal(x: Real, mean: Real, sd: Real): Real {
    const { variables } = this
    let scale = this.scales.get(sd)
    if (scale === undefined) {
      scale = { normalizer: R.sub(-LOG_ROOT_TWO_PI, R.log(sd)), precision: variables.slotOf(R.div(1, sd)) }
      this.scales.set(sd, scale)
    }
    if (this.mixtures > 0)
      return variables.apply(
        Op.lessHalfSquare,
        R.mul(R.sub(x, mean), variables.at(scale.precision)),
        scale.normalizer
      )
    variables.tape.addNormal(variables.slotOf(x), variables.slotOf(mean), scale.precision)
    return scale.normalizer
  }

  private analytic(
    family: WithGradient,
    x: Real,
    params: ReadonlyArray<Real>,
    fixed?: { value: unknown }
  ): Real {
    const { variables } = this
    const inputs = [x, ...params].map((input) => variables.slotOf(input))
    return variables.at(variables.tape.recordCall(new FamilyCall(family, inputs, fixed)))
  }

  private differenced(
    node: Leaf,
    current: Distribution,
    value: unknown,
    parts: ReadonlyArray<unknown>
  ): Real {
    const { variables } = this
    const inputs = new Set<number>()
    const reader = (items: ReadonlyArray<unknown>): ((values: Float64Array) => number[]) => {
      const slots = items.map((item) => (item instanceof Unknown ? variables.slotOf(item) : -1))
      for (const slot of slots) if (slot >= 0) inputs.add(slot)
      return (values) => slots.map((slot, i) => (slot < 0 ? (items[i] as number) : values[slot]))
    }
    const readParts = reader(parts)
    // A step in one coordinate leaves the simplex, so a point that moves is scaled back onto it.
    const rescales = inputs.size > 0 && current.kind === 'vector' && current.domain === 'simplex'
    const readParams = reader(node.kind === 'dependent' ? node.params : [])
    const call = new DifferenceCall([...inputs], (values) => {
      const distribution = node.kind === 'dependent' ? node.family.make(readParams(values)) : current
      const xs = readParts(values)
      const total = rescales ? xs.reduce((sum, x) => sum + x) : 1
      if (!rescales) return logDensityAt(distribution, Array.isArray(value) ? xs : xs[0])
      return Math.abs(total - 1) < 1e-5
        ? logDensityAt(
            distribution,
            xs.map((x) => x / total)
          )
        : -Infinity
    })
    return variables.at(variables.tape.recordCall(call))
  }
}

const hasNormalShape = (distribution: Distribution): boolean =>
  distribution.kind === 'continuous' && distribution.shape?.family === 'normal'

type WithGradient = Family & Required<Pick<Family, 'gradient'>>

const hasGradient = (family: Family | undefined): family is WithGradient => family?.gradient !== undefined
