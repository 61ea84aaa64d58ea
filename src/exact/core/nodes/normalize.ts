import { GiryError } from '../../../errors/giry-error.js'
import { condition } from '../../../measure/evidence.js'
import { of } from '../../../measure/monad.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import * as R from '../../../measure/real.js'
import type { Real } from '../../../measure/unknown.js'
import { Weight } from '../../../numeric/weight.js'
import { emitApart, type Evaluator } from '../evaluate.js'
import { Ledger, roundingOf } from '../ledger.js'
import type { Outcomes } from '../plugins.js'
import { collect, evaluateApart } from '../subprogram.js'

const NORMALIZE = { name: 'normalize' }

/** The error for a program, or a part of one, whose mass is 0. */
export const impossible = (operation: string): GiryError =>
  new GiryError(
    'impossible-evidence',
    `${operation}: every path has weight 0, so the conditions and observations cannot all hold. Check them ` +
      'against the model. To condition on the value of a continuous draw, use observe.'
  )

/** The outcomes that need the fewest densities, scaled to mass 1. */
const normalized = ({ values, weights, worlds, ledger: inner }: Outcomes): Outcomes => {
  const found = Weight.sum(weights)
  const total = found.add(inner.unresolved.withDensities(found.densities))
  if (total.isZero) throw impossible('normalize')
  const ledger = new Ledger()
  ledger.absorb(inner, Weight.ONE.div(total.withDensities(0)))
  // From here on, the error is that of a law of mass 1.
  ledger.error = Math.max(inner.errorOver(total), roundingOf(total))
  ledger.massOnNumericLaws = inner.massOnNumericLaws.isZero ? Weight.ZERO : Weight.ONE
  const isKept = (_: unknown, i: number): boolean => weights[i].densities === total.densities
  const kept = weights.filter(isKept)
  return {
    values: values.filter(isKept),
    weights: total.isOne ? kept : kept.map((weight) => weight.div(total)),
    worlds: worlds.filter(isKept),
    ledger
  }
}

export const evaluateNormalize: Evaluator<NodeOf<'normalize'>> = (level, { source }, path, sink) => {
  const { pass } = level
  if (path.world !== undefined || level.hasOuterCells)
    return level.call(() => evaluateApart(pass, source, NORMALIZE), undefined, path, {
      ledger: sink.ledger,
      take: (outcomes, next) => emitApart(level, normalized(outcomes as Outcomes), next, sink)
    })
  // With nothing undecided around it, the inner program needs no level of its own, and so no call stack.
  collect(level, source, path, new Ledger(), (outcomes) => {
    if (outcomes.ledger.isConditional && outcomes.ledger.isWeighted)
      throw pass.unsupported({
        reason: 'normalize and truncate cannot weigh a plain function of a continuous draw.',
        rewrite: 'Draw it with symbolic and use R.',
        otherwise: 'Or use sample.'
      })
    emitApart(level, normalized(outcomes), path, sink)
  })
}

/** A truncation as a condition inside `normalize`. */
export const truncated = ({ source, set }: NodeOf<'truncate'>): NodeOf<'normalize'> => {
  const kept: Node = {
    kind: 'flatMap',
    source: { kind: 'symbolic', source },
    f: (x) => (R.isIn(x as Real, set) ? of(x) : condition(false))
  }
  return { kind: 'normalize', source: { kind: 'concrete', source: kept } }
}
