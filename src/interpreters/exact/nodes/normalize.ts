import { GiryError } from '../../../errors/giry-error.js'
import { condition } from '../../../measure/evidence.js'
import { of } from '../../../measure/monad.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import * as R from '../../../measure/real.js'
import type { Real } from '../../../measure/unknown.js'
import { Weight } from '../../../numeric/weight.js'
import { collect, evaluateApart, type Evaluator } from '../evaluate.js'
import { roundingOf } from '../run.js'
import type { Tally } from '../tally.js'
import { adopt, type World } from '../world.js'

/** The error for a program, or a part of one, whose mass is 0. */
export const impossible = (operation: string): GiryError =>
  new GiryError(
    'impossible-evidence',
    `${operation}: every path has weight 0, so the conditions and observations cannot all hold. Check them ` +
      'against the model. To condition on the value of a continuous draw, use observe.'
  )

export const evaluateNormalize: Evaluator<Node> = (level, source, weight, world, sink, depth) => {
  const { run } = level
  const { pins, weighings, exposed } = run

  const scale = (
    { values, weights, worlds, ledger }: Tally,
    reached: Weight,
    worldOf: (inner: World) => World
  ): void => {
    const found = Weight.sum(weights)
    const total = found.add(ledger.total.withDensities(found.densities))
    if (total.isZero) throw impossible('normalize')
    if (run.exposed !== exposed)
      [run.error, run.exposed] = [
        run.errorOver(total, run.exposed.sub(exposed)),
        exposed.add(reached.withDensities(0))
      ]
    run.error = Math.max(run.error, roundingOf(total))
    const { isOne } = total
    const share = (part: Weight): Weight => reached.mul(isOne ? part : part.div(total))
    sink.ledger.absorb(ledger, reached.div(total.withDensities(0)))
    level.forEach(values.length, (i) => {
      if (weights[i].densities === total.densities)
        sink.take(values[i], share(weights[i]), worldOf(worlds[i]))
    })
  }

  // With nothing undecided around it, the inner program needs no level of its own, and so no call stack.
  if (world === undefined && !level.hasOuterCells)
    return collect(level, source, world, 0, depth, (tally) => {
      if (run.pins > pins && run.weighings > weighings)
        throw run.unsupported(
          'normalize and truncate cannot weigh a plain function of a continuous draw. Draw it with symbolic ' +
            'and use R, or use sample.'
        )
      scale(tally, weight, (inner) => inner)
    })
  level.call(() => evaluateApart(run, source, 'normalize'), undefined, weight, world, {
    ledger: sink.ledger,
    take: (tally, reached, known) => scale(tally as Tally, reached, (inner) => adopt(known, inner))
  })
}

export const evaluateTruncate: Evaluator<NodeOf<'truncate'>> = (
  level,
  { source, set },
  weight,
  world,
  sink,
  depth
) => {
  const kept: Node = {
    kind: 'flatMap',
    source: { kind: 'symbolic', source },
    f: (x) => (R.isIn(x as Real, set) ? of(x) : condition(false))
  }
  evaluateNormalize(level, { kind: 'concrete', source: kept }, weight, world, sink, depth)
}
