import { categorical } from '../../../distributions/index.js'
import { tailWeight } from '../../../laws/tail.js'
import type { Distribution, IntegerDistribution, Support } from '../../../measure/distribution.js'
import { describe, Measure } from '../../../measure/measure.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import { Unknown } from '../../../measure/unknown.js'
import { leastWhere } from '../../../numeric/roots.js'
import type { Weight } from '../../../numeric/weight.js'
import { evaluate, type Evaluator } from '../evaluate.js'
import type { Pass } from '../pass.js'
import { visitAll } from '../subprogram.js'

/** A support of up to this many values is cheaper to list than to account for. */
const FEW = 64
/** What one outcome of a finite law takes, once it is listed. */
export const LISTED_BYTES = 240
/** A lower tail of up to this many values is listed whole. */
const SHORT_TAIL = 1000

/** The technique that a report names once the tails of a draw have been left out. */
export const CUT_SUPPORTS = 'truncated infinite supports'

const CUT_TAILS =
  'A draw has infinitely many outcomes, or too many to list, so its far tails are left out. Truncate it for a finite law.'

const listIntegers = (
  pass: Pass,
  distribution: IntegerDistribution,
  from: number,
  to: number
): Support<number> => {
  const size = to - from + 1
  if (size > FEW) pass.reserve(size, describe(distribution))
  pass.spend(size)
  const values = new Array<number>(size)
  for (let i = 0; i < size; i++) values[i] = from + i
  const weights = distribution.masses(from, to, pass.exact)
  if (!weights.some((weight) => weight.isZero)) return { values, weights }
  return {
    values: values.filter((_, i) => !weights[i].isZero),
    weights: weights.filter((weight) => !weight.isZero)
  }
}

/** The outcomes of a primitive that has few enough to list them all. */
const smallSupport = (pass: Pass, distribution: Distribution): Support<unknown> | undefined => {
  if (distribution.kind === 'finite') {
    if (distribution.size > FEW) pass.reserve(distribution.size, describe(distribution), LISTED_BYTES)
    if (distribution.listed) pass.guard.noteListed?.(distribution.listed)
    return distribution.support(pass.exact)
  }
  if (distribution.kind !== 'integer') return undefined
  const { lo, hi } = distribution
  if (hi - lo < FEW) return listIntegers(pass, distribution, lo, hi)
  return hi - lo < pass.settings.limits.longestWholeSupport
    ? pass.remember(distribution, () => listIntegers(pass, distribution, lo, hi))
    : undefined
}

const errorOf = (distribution: Distribution): number =>
  distribution.kind === 'integer' ? (distribution.numerics?.cdfError() ?? 0) : 0

/**
 * The outcomes of a node that is such a primitive, unless a domain takes it or a ledger must be told of its
 * numeric error. It saves evaluating the node.
 */
export const plainSupport = (pass: Pass, node: Node): Support<unknown> | undefined => {
  if (node.kind !== 'primitive' || pass.domainFor(node)) return undefined
  const support = smallSupport(pass, node.distribution)
  return support && errorOf(node.distribution) === 0 ? support : undefined
}

/** All but the far tails of a wide integer support, and the mass of those. */
const bulkOf = (
  pass: Pass,
  distribution: IntegerDistribution
): Support<number> & { readonly rest: Weight } => {
  const { lo, hi } = distribution
  const { logTail } = pass.settings
  const tail = Math.exp(logTail)
  const [first, to] =
    tail > 1e-100
      ? [distribution.quantile(tail), distribution.upperQuantile(tail)]
      : [
          Math.floor(leastWhere((x) => distribution.logCdf(x) >= logTail, lo, hi)),
          Math.floor(
            leastWhere((x) => distribution.logSf(x) <= logTail, lo, Math.min(hi, Number.MAX_SAFE_INTEGER))
          )
        ]
  const from = first - lo < SHORT_TAIL ? lo : first
  pass.spend(200)
  pass.report.techniques.add(CUT_SUPPORTS)
  const rest = tailWeight(distribution, from - 1, false).add(tailWeight(distribution, to, true))
  return { ...listIntegers(pass, distribution, from, to), rest }
}

/** Lists the outcomes of a discrete primitive. A continuous one is for a domain to take. */
export const evaluatePrimitive: Evaluator<Distribution> = (level, distribution, path, sink) => {
  const { pass } = level
  if (distribution.kind === 'vector' || distribution.kind === 'continuous')
    throw pass.unsupported({
      reason: `${describe(distribution)} is ${distribution.kind === 'vector' ? 'a continuous vector' : 'continuous'}.`,
      otherwise: 'Use sample, infer, or a query that may sample.'
    })
  if (distribution.kind === 'integer' && distribution.numerics)
    sink.ledger.relyOn(distribution.numerics.cdfError(), path.weight)
  if (distribution.kind === 'integer' && sink.takeLaw && distribution.hi - distribution.lo >= FEW)
    return sink.takeLaw(distribution, path.weight)
  let support = smallSupport(pass, distribution)
  if (!support) {
    const bulk = pass.remember(distribution, () => bulkOf(pass, distribution as IntegerDistribution))
    sink.ledger.leaveOut(path.weight.mul(bulk.rest), CUT_TAILS)
    support = bulk
  }
  pass.spend(support.values.length)
  visitAll(level, support, path, (value, next) => sink.take(value, next))
}

/** Evaluates the node that `make` builds, inside a call so that it may ask questions. */
export const evaluateMade: Evaluator<() => Node> = (level, make, path, sink) =>
  level.call(make, undefined, path, {
    ledger: sink.ledger,
    take: (node, next) => evaluate(level, node as Node, next, sink)
  })

/** The primitive, with each undecided parameter as a plain number. It runs inside a call. */
export const withPlainParameters = (
  pass: Pass,
  { family, params }: NodeOf<'dependent'>
): NodeOf<'primitive'> => ({
  kind: 'primitive',
  distribution: family.make(params.map((param) => pass.plainNumber(param))),
  family: undefined
})

/** A mixture as the choice of a component. It runs inside a call. */
export const mixed = (pass: Pass, { components, weights }: NodeOf<'mixture'>): Node => {
  const choice = categorical(
    weights.map((share, i) => [i, share instanceof Unknown ? pass.plainNumber(share) : share])
  )
  return { kind: 'flatMap', source: choice.node, f: (i) => new Measure(components[i as number]) }
}
