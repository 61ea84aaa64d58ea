import { likelihoodOfAll } from '../../../laws/likelihood.js'
import type { Distribution } from '../../../measure/distribution.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import { Unknown } from '../../../measure/unknown.js'
import { Weight } from '../../../numeric/weight.js'
import type { Evaluator } from '../evaluate.js'
import type { Ledger } from '../ledger.js'
import type { Pass } from '../pass.js'
import { times } from '../path.js'
import { withPlainParameters } from './primitive.js'

/** How far the values lie outside the ends of a support. */
const distanceFromSupport = (distribution: Distribution, values: ReadonlyArray<unknown>): number => {
  if (distribution.kind !== 'continuous' && distribution.kind !== 'integer') return 0
  const { lo, hi } = distribution
  let distance = 0
  for (const value of values)
    if (typeof value === 'number') distance = Math.max(distance, lo - value, value - hi)
  return distance
}

/** Books an observation, and gives the factor by which it weighs its path. */
export const observed = (pass: Pass, ledger: Ledger, likelihood: Weight, distance: () => number): Weight => {
  const { multipliesDensities, onObservation } = pass.settings
  pass.report.constructs.add('observe')
  ledger.isWeighted = true
  ledger.canGain ||= likelihood.densities > 0
  onObservation?.(likelihood, distance())
  return multipliesDensities ? likelihood.withDensities(0) : likelihood
}

/** The factor for observing each of the values under a primitive. */
export const observedUnder = (
  pass: Pass,
  ledger: Ledger,
  distribution: Distribution,
  values: ReadonlyArray<unknown>
): Weight => {
  pass.spend(1)
  const likelihood = likelihoodOfAll(distribution, values, pass.exact, pass)
  return observed(pass, ledger, likelihood, () =>
    likelihood.isZero ? distanceFromSupport(distribution, values) : 0
  )
}

const scored = (pass: Pass, ledger: Ledger, log: number): Weight => {
  if (log === Infinity || Number.isNaN(log))
    throw pass.unsupported({ reason: `score was given ${log}.`, rewrite: 'Keep the log weight finite.' })
  pass.report.constructs.add(log === -Infinity ? 'fail' : 'score')
  ledger.isWeighted = true
  if (log === -Infinity) return Weight.ZERO
  const weight = log === 0 ? Weight.ONE : Weight.fromLog(log)
  ledger.isScored = true
  ledger.canGain ||= log > 0
  pass.settings.onObservation?.(weight, 0)
  return weight
}

const isDecided = (value: unknown): boolean => typeof value !== 'object' || value === null

/** The factor of a node that only weighs, and asks nothing to do so. */
export const plainWeight = (pass: Pass, node: Node, ledger: Ledger): Weight | undefined => {
  if (node.kind === 'observe') {
    const { source, values } = node
    if (source.kind !== 'primitive' || !values.every(isDecided) || pass.domainFor(node)) return undefined
    return observedUnder(pass, ledger, source.distribution, values)
  }
  if (node.kind === 'score')
    return typeof node.logWeight === 'number' ? scored(pass, ledger, node.logWeight) : undefined
  return node.kind === 'fail' ? scored(pass, ledger, -Infinity) : undefined
}

/** Observed values, with each `Real` among them, or in a vector among them, as a number. It runs inside a call. */
export const plainValues = (
  pass: Pass,
  values: ReadonlyArray<unknown>,
  areVectors: boolean = false
): unknown[] =>
  values.map((value) => {
    if (value instanceof Unknown) return pass.plainNumber(value)
    return areVectors && Array.isArray(value) ? plainValues(pass, value) : value
  })

/** The factor of any node that only weighs. It runs inside a call. */
export const weightOf = (pass: Pass, node: NodeOf<'fail' | 'observe' | 'score'>, ledger: Ledger): Weight => {
  if (node.kind !== 'observe')
    return scored(pass, ledger, node.kind === 'fail' ? -Infinity : pass.plainNumber(node.logWeight))
  const source = node.source.kind === 'dependent' ? withPlainParameters(pass, node.source) : node.source
  if (source.kind !== 'primitive') throw pass.unsupported({ reason: 'no domain can weigh by this program.' })
  const { distribution } = source
  return observedUnder(
    pass,
    ledger,
    distribution,
    plainValues(pass, node.values, distribution.kind === 'vector')
  )
}

/** Weighs the path by the factor that `weigh` gives, inside a call so that it may ask questions. */
export const weighBy: Evaluator<() => Weight> = (level, weigh, path, sink) =>
  level.call(weigh, undefined, path, {
    ledger: sink.ledger,
    take: (factor, next) => {
      if (!(factor as Weight).isZero) level.emit(sink, undefined, times(next, factor as Weight))
    }
  })

export const evaluateWeight: Evaluator<NodeOf<'fail' | 'observe' | 'score'>> = (level, node, path, sink) => {
  if (node.kind === 'fail') scored(level.pass, sink.ledger, -Infinity)
  else weighBy(level, () => weightOf(level.pass, node, sink.ledger), path, sink)
}
