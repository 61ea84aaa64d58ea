import { normal } from '../../../distributions/index.js'
import { unlessRefused } from '../../../errors/giry-error.js'
import { show } from '../../../errors/show.js'
import type { Density } from '../../../laws/continuous/density.js'
import { densityOf, lawOfPrimitive } from '../../../laws/continuous/primitive.js'
import { massOfStep } from '../../../laws/continuous/steps.js'
import type { Node } from '../../../measure/node.js'
import { Unknown } from '../../../measure/unknown.js'
import { normalTail } from '../../../numeric/special/normal.js'
import type { Weight } from '../../../numeric/weight.js'
import { TableCollector } from '../collectors.js'
import { runPass } from '../pass.js'
import type { Run } from '../run.js'
import type { Likelihood } from './observe.js'
import { decided } from './primitive.js'

/** The edges of a step are found to the last digit or so. */
const ERROR = 1e-12
const PASS_COST = 30
const CAVEAT =
  'An observed function of a continuous draw was searched at finitely many points. A step that holds under about 0.005 of the mass, with equal results on both sides, can lie between them, and the interval does not allow for it.'

const likelihoodOfSteps = (run: Run, law: Density, f: (x: number) => unknown): Likelihood => {
  const known = new Map<unknown, Weight>()
  const outcomeAt = (x: number): unknown => {
    run.spend(1)
    const outcome = f(x)
    if (outcome instanceof Unknown)
      throw run.unsupported('observe cannot weigh a plain function that gives a Real. Draw with symbolic.')
    return outcome
  }
  const of = (value: unknown): Weight => {
    const mass = known.get(value) ?? massOfStep(law, outcomeAt, value)
    if (!mass)
      throw run.unsupported(
        `inside observe, a continuous draw is used as a plain number, and the result has no atom at ${show(value)} that can be found. For a density, draw it with symbolic and use R.`
      )
    known.set(value, mass)
    run.error = Math.max(run.error, ERROR)
    run.notes.caveats.add(CAVEAT)
    return mass
  }
  return { of }
}

/** The likelihood of plain maps of one continuous primitive, if that is what `source` is. Runs inside a call. */
export const likelihoodOfMaps = (run: Run, source: Node): Likelihood | undefined => {
  const maps: Array<(value: unknown) => unknown> = []
  let base = source
  for (; base.kind === 'map'; base = base.source) maps.push(base.f)
  if (maps.length === 0 || (base.kind !== 'primitive' && base.kind !== 'dependent')) return undefined
  const distribution = base.kind === 'primitive' ? base.distribution : decided(base)
  if (distribution.kind !== 'continuous') return undefined
  return likelihoodOfSteps(run, densityOf(distribution, false), (x) =>
    maps.reduceRight((value: unknown, f) => f(value), x)
  )
}

/** The likelihood of a program whose only random choice is one continuous draw, if that is what `source` is. */
export const likelihoodOfProgram = (run: Run, source: Node): Likelihood | undefined => {
  // The draw is placed by its level, for which a standard normal stands.
  const outcomesAt = (z: number): ReadonlyArray<unknown> | undefined => {
    const tail = { upper: z > 0, mass: Math.max(1e-300, normalTail(Math.abs(z))) }
    const settings = { ...run.settings, exact: false, point: [tail, tail, tail] }
    const pass = unlessRefused(() =>
      runPass(source, settings, run.notes, (inner) => new TableCollector(inner))
    )
    run.spend(PASS_COST + (pass?.run.work ?? 0))
    const isPlain = pass?.run.dimensions === 1 && pass.run.weighings === 0 && pass.collector.ledger.isEmpty
    return isPlain && pass.collector.tally.values.length === 1 ? pass.collector.tally.values : undefined
  }
  if (!outcomesAt(0.1)) return undefined
  return likelihoodOfSteps(run, lawOfPrimitive(normal(0, 1)), (z) => {
    const outcomes = outcomesAt(z)
    if (outcomes) return outcomes[0]
    throw run.unsupported(
      'inside observe, a plain function of a continuous draw is weighed only if that draw is the one random choice. Make the other choices first.'
    )
  })
}
