import { categorical } from '../../../distributions/index.js'
import { densityOf, tailWeight } from '../../../laws/continuous/primitive.js'
import type { Distribution, IntegerDistribution, Support } from '../../../measure/distribution.js'
import { describe, Measure } from '../../../measure/measure.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import * as R from '../../../measure/real.js'
import { type Real, Unknown } from '../../../measure/unknown.js'
import { leastWhere } from '../../../numeric/roots.js'
import type { Weight } from '../../../numeric/weight.js'
import { evaluate, type Evaluator, visitAll } from '../evaluate.js'
import { plainNumber } from '../reals/pin.js'
import { newVariable, piecesOf } from '../reals/variable.js'
import type { Run } from '../run.js'
import { Pending } from '../sink.js'

/** A finite support of more integers than this has its negligible tails left out, like an infinite one. */
const MAX_WHOLE_SUPPORT = 200_000
const FEW = 64

const listIntegers = (
  run: Run,
  distribution: IntegerDistribution,
  from: number,
  to: number
): Support<number> => {
  const size = to - from + 1
  if (size > FEW) run.reserve(size, describe(distribution))
  run.spend(size)
  const values = new Array<number>(size)
  for (let i = 0; i < size; i++) values[i] = from + i
  const weights = distribution.masses(from, to, run.exact)
  if (!weights.some((weight) => weight.isZero)) return { values, weights }
  return {
    values: values.filter((_, i) => !weights[i].isZero),
    weights: weights.filter((weight) => !weight.isZero)
  }
}

/** The outcomes of a primitive that has few enough to list them all. */
export const smallSupport = (run: Run, distribution: Distribution): Support<unknown> | undefined => {
  if (distribution.kind === 'finite') {
    if (distribution.size > FEW) run.reserve(distribution.size, describe(distribution), 240)
    if (distribution.listed) run.guard.noteListed?.(distribution.listed)
    return distribution.support(run.exact)
  }
  if (distribution.kind !== 'integer') return undefined
  const { lo, hi } = distribution
  if (hi - lo < FEW) return listIntegers(run, distribution, lo, hi)
  return hi - lo < MAX_WHOLE_SUPPORT
    ? run.remember(distribution, () => listIntegers(run, distribution, lo, hi))
    : undefined
}

/** All but the far tails of a wide integer support, and the mass of those. */
const bulkOf = (run: Run, distribution: IntegerDistribution): Support<number> & { readonly rest: Weight } => {
  const { lo, hi } = distribution
  const { logTail } = run.settings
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
  const from = first - lo < 1000 ? lo : first
  run.spend(200)
  run.notes.techniques.add('truncated infinite supports')
  const rest = tailWeight(distribution, from - 1, false).add(tailWeight(distribution, to, true))
  return { ...listIntegers(run, distribution, from, to), rest }
}

export const evaluatePrimitive: Evaluator<Distribution> = (level, distribution, weight, world, sink) => {
  const { run } = level
  if (distribution.kind === 'vector')
    throw run.unsupported(
      `${describe(distribution)} is a continuous vector. Use sample, infer, or a query that may sample.`
    )
  if (distribution.kind === 'continuous') {
    const pieces = distribution.truncation ? piecesOf(run, distribution.truncation) : undefined
    const { real, world: known } = newVariable(
      run,
      world,
      pieces ?? densityOf(distribution, run.exact),
      distribution
    )
    return level.emit(sink, new Pending(real), weight, known)
  }
  if (distribution.kind === 'integer' && sink.takeLaw && distribution.hi - distribution.lo >= FEW)
    return sink.takeLaw(distribution, weight)
  let support = smallSupport(run, distribution)
  if (!support) {
    const bulk = run.remember(distribution, () => bulkOf(run, distribution as IntegerDistribution))
    sink.ledger.lose(weight.mul(bulk.rest))
    support = bulk
  }
  run.spend(support.values.length)
  visitAll(level, support, weight, world, (value, reached) => sink.take(value, reached, world))
}

const primitive = (distribution: Distribution): Node => ({
  kind: 'primitive',
  distribution,
  family: undefined
})

/** The primitive, with each undecided parameter fixed as a number. It runs inside a call. */
export const decided = ({ family, params }: NodeOf<'dependent'>): Distribution =>
  family.make(params.map(plainNumber))

const resolve = (node: NodeOf<'dependent'>): Node => {
  const { family, params } = node
  const { location } = family
  if (location === undefined || params.some((param, i) => i !== location && param instanceof Unknown))
    return primitive(decided(node))
  // A draw about an undecided location is that location plus independent noise.
  const noise = primitive(family.make(params.map((param, i) => (i === location ? 0 : (param as number)))))
  const f = (offset: unknown): Real => R.add(params[location], offset as Real)
  return { kind: 'concrete', source: { kind: 'map', source: { kind: 'symbolic', source: noise }, f } }
}

/** Evaluates the node that `make` builds, inside a call so that it may ask questions. */
const evaluateMade: Evaluator<() => Node> = (level, make, weight, world, sink, depth) =>
  level.call(make, undefined, weight, world, {
    ledger: sink.ledger,
    take: (node, reached, known) => evaluate(level, node as Node, reached, known, sink, depth)
  })

export const evaluateDependent: Evaluator<NodeOf<'dependent'>> = (level, node, weight, world, sink, depth) =>
  evaluateMade(level, () => resolve(node), weight, world, sink, depth)

export const evaluateMixture: Evaluator<NodeOf<'mixture'>> = (
  level,
  { components, weights },
  weight,
  world,
  sink,
  depth
) => {
  const choice = (): Node => ({
    kind: 'flatMap',
    source: categorical(weights.map((share, i) => [i, share instanceof Unknown ? plainNumber(share) : share]))
      .node,
    f: (i) => new Measure(components[i as number])
  })
  evaluateMade(level, choice, weight, world, sink, depth)
}
