import { productOver } from '../../../laws/likelihood.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import { Weight } from '../../../numeric/weight.js'
import type { Evaluator } from '../../core/evaluate.js'
import { Ledger } from '../../core/ledger.js'
import type { Level } from '../../core/level.js'
import { observed, plainValues, weighBy, weightOf } from '../../core/nodes/weigh.js'
import type { Pass } from '../../core/pass.js'
import { times } from '../../core/path.js'
import { type Likelihood, likelihoodByLaw } from './observe-law.js'
import { type EvaluateAt, likelihoodOfMaps, likelihoodOfProgram } from './observe-steps.js'
import { updateParameter } from './update.js'

export type { EvaluateAt }

/** The likelihood of any program. `ledger` gets what its evaluation met. Runs inside a call. */
const likelihoodOf = (pass: Pass, source: Node, ledger: Ledger, evaluateAt: EvaluateAt): Likelihood => {
  const ofMaps = likelihoodOfMaps(pass, source, ledger)
  if (ofMaps) return ofMaps
  const byLaw = pass.attempt(() => likelihoodByLaw(pass, source, ledger))
  if ('solved' in byLaw) return byLaw.solved
  const hasNoLaw = 'declined' in byLaw && byLaw.declined.code === 'unsupported'
  const ofProgram = hasNoLaw ? likelihoodOfProgram(pass, source, ledger, evaluateAt) : undefined
  if (ofProgram) return ofProgram
  throw pass.interrupt(byLaw)
}

/** How much the product of these masses may be short, if each may be short by `unexplored`. */
const shortfallOf = (masses: ReadonlyArray<Weight>, unexplored: Weight): Weight => {
  const most = masses.reduce((product, mass) => product.mul(mass.add(unexplored)), Weight.ONE)
  return Weight.sum(masses.map((mass) => most.mul(unexplored).div(mass.add(unexplored))))
}

/** The factor for observing values of a program that is not a primitive. Runs inside a call. */
const weightUnderProgram = (
  level: Level,
  node: NodeOf<'observe'>,
  met: Ledger,
  evaluateAt: EvaluateAt
): Weight => {
  const { pass } = level
  const inner = new Ledger()
  const { of: likelihood, distanceTo } = likelihoodOf(pass, node.source, inner, evaluateAt)
  const values = plainValues(pass, node.values)
  const product = productOver(values, likelihood, pass)
  met.absorbFacts(inner)
  if (!inner.unexplored.isZero && values.length > 0) {
    const each = values.map(likelihood)
    met.leaveOut(
      shortfallOf(
        each.map((weight) => weight.withDensities(0)),
        inner.unexplored
      )
    )
    met.mayHideAtom ||= each.some(({ isZero, densities }) => isZero || densities > 0)
  }
  const distance = (): number =>
    values.reduce(
      (most: number, value) => Math.max(most, typeof value === 'number' ? (distanceTo?.(value) ?? 0) : 0),
      0
    )
  return observed(pass, met, product, distance)
}

/** Observes values of anything but a plain primitive. */
export const evaluateObserve =
  (evaluateAt: EvaluateAt): Evaluator<NodeOf<'observe'>> =>
  (level, node, path, sink) => {
    const { pass } = level
    const { source, values } = node
    if (source.kind === 'dependent') {
      const weigh = (): Weight => {
        const evidence = updateParameter(source, values)
        return evidence ? observed(pass, sink.ledger, evidence, () => 0) : weightOf(pass, node, sink.ledger)
      }
      return weighBy(level, weigh, path, sink)
    }
    // What the observed program left out is booked once the call has found the weight of its own path.
    let met: Ledger
    level.call(() => weightUnderProgram(level, node, (met = new Ledger()), evaluateAt), undefined, path, {
      ledger: sink.ledger,
      take: (factor, next) => {
        sink.ledger.absorb(met, next.weight)
        if (!(factor as Weight).isZero) level.emit(sink, undefined, times(next, factor as Weight))
      }
    })
  }
