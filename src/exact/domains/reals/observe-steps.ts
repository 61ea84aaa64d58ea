import { normal } from '../../../distributions/index.js'
import { show } from '../../../errors/show.js'
import type { Density } from '../../../laws/continuous/density.js'
import { densityOf, lawOfPrimitive } from '../../../laws/continuous/primitive.js'
import { massOfStep } from '../../../laws/continuous/steps.js'
import type { Node } from '../../../measure/node.js'
import { Unknown } from '../../../measure/unknown.js'
import { Site } from '../../../numeric/cube/site.js'
import { normalTail } from '../../../numeric/special/normal.js'
import { Weight } from '../../../numeric/weight.js'
import type { Attempt } from '../../core/attempt.js'
import type { Ledger } from '../../core/ledger.js'
import { withPlainParameters } from '../../core/nodes/primitive.js'
import type { Pass } from '../../core/pass.js'
import type { TableResults } from '../../core/results.js'
import type { Likelihood } from './observe-law.js'

/** Evaluates a program by itself, with its plain continuous draws fixed at a site. */
export type EvaluateAt = (node: Node, site: Site) => Attempt<TableResults>

/** The edges of a step are found to the last digit or so. */
const ERROR = 1e-12
const CAVEAT =
  'An observed function of a continuous draw was searched at finitely many points. A step that holds under about 0.005 of the mass, with equal results on both sides, can lie between them, and the interval does not allow for it.'

const likelihoodOfSteps = (
  pass: Pass,
  ledger: Ledger,
  law: Density,
  f: (x: number) => unknown
): Likelihood => {
  const known = new Map<unknown, Weight>()
  const outcomeAt = (x: number): unknown => {
    pass.spend(1)
    const outcome = f(x)
    if (outcome instanceof Unknown)
      throw pass.unsupported({
        reason: 'observe cannot weigh a plain function that gives a Real.',
        rewrite: 'Draw with symbolic.'
      })
    return outcome
  }
  const of = (value: unknown): Weight => {
    const mass = known.get(value) ?? massOfStep(law, outcomeAt, value)
    if (!mass)
      throw pass.unsupported({
        reason: `inside observe, a continuous draw is used as a plain number, and the result has no atom at ${show(value)} that can be found.`,
        rewrite: 'For a density, draw it with symbolic and use R.'
      })
    known.set(value, mass)
    ledger.relyOn(ERROR, Weight.ZERO)
    ledger.note(CAVEAT)
    return mass
  }
  return { of }
}

/** The likelihood of plain maps of one continuous primitive, if that is what `source` is. Runs inside a call. */
export const likelihoodOfMaps = (pass: Pass, source: Node, ledger: Ledger): Likelihood | undefined => {
  const maps: Array<(value: unknown) => unknown> = []
  let base = source
  for (; base.kind === 'map'; base = base.source) maps.push(base.f)
  if (maps.length === 0 || (base.kind !== 'primitive' && base.kind !== 'dependent')) return undefined
  const { distribution } = base.kind === 'primitive' ? base : withPlainParameters(pass, base)
  if (distribution.kind !== 'continuous') return undefined
  return likelihoodOfSteps(pass, ledger, densityOf(distribution, false), (x) =>
    maps.reduceRight((value: unknown, f) => f(value), x)
  )
}

/** The likelihood of a program whose only random choice is one continuous draw, if that is what `source` is. */
export const likelihoodOfProgram = (
  pass: Pass,
  source: Node,
  ledger: Ledger,
  evaluateAt: EvaluateAt
): Likelihood | undefined => {
  // The draw is placed by its level, for which a standard normal stands.
  const outcomesAt = (z: number): ReadonlyArray<unknown> | undefined => {
    const tail = { upper: z > 0, mass: Math.max(1e-300, normalTail(Math.abs(z))) }
    const site = new Site([tail, tail, tail])
    const attempt = evaluateAt(source, site)
    if (!('solved' in attempt)) return undefined
    const { tally, ledger: met } = attempt.solved
    const isPlain = site.dimensions === 1 && !met.isWeighted && met.isResolved
    return isPlain && tally.values.length === 1 ? tally.values : undefined
  }
  if (!outcomesAt(0.1)) return undefined
  return likelihoodOfSteps(pass, ledger, lawOfPrimitive(normal(0, 1)), (z) => {
    const outcomes = outcomesAt(z)
    if (outcomes) return outcomes[0]
    throw pass.unsupported({
      reason:
        'inside observe, a plain function of a continuous draw is weighed only if that draw is the one random choice.',
      rewrite: 'Make the other choices first.'
    })
  })
}
