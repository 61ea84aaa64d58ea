import { conjugatePosterior } from '../../../laws/continuous/conjugate.js'
import type { Density } from '../../../laws/continuous/density.js'
import { roughly } from '../../../laws/continuous/point.js'
import type { Distribution } from '../../../measure/distribution.js'
import type { NodeOf } from '../../../measure/node.js'
import { Weight } from '../../../numeric/weight.js'
import type { Level } from '../../core/level.js'
import { withState } from '../../core/world.js'
import { Free } from '../../variables/states.js'
import { Drawn } from '../../variables/variable.js'

/**
 * Observes values whose law has one undecided parameter, by updating that parameter's own law, where the two
 * are conjugate. Returns the weight of the data, or nothing if they are not. Runs inside a call.
 */
export const updateParameter = (
  { family, params }: NodeOf<'dependent'>,
  values: ReadonlyArray<unknown>,
  likelihood: (distribution: Distribution) => Weight
): Weight | undefined => {
  const place = params.findIndex((param) => param instanceof Drawn)
  const real = params[place]
  if (!(real instanceof Drawn) || real.maps.length > 0 || values.length === 0) return undefined
  if (params.some((param, i) => i !== place && typeof param !== 'number')) return undefined
  if (values.some((value) => typeof value !== 'boolean' && !Number.isFinite(value))) return undefined
  const { pass } = real
  const [level, state] = real.find()
  if (level !== pass.top || !(state instanceof Free) || !state.law.origin) return undefined
  const at = (x: number): Weight =>
    likelihood(family.make(params.map((param, i) => (i === place ? x : (param as number)))))
  return level.decide(() => {
    const unchanged = (
      result: Weight | undefined
    ): Array<{ result: typeof result; weight: Weight; world: Level['world'] }> => [
      { result, weight: Weight.ONE, world: level.world }
    ]
    const prior = state.current
    const given = (total: number): Density | undefined =>
      conjugatePosterior(
        prior,
        family.likelihoodForm?.({
          place,
          params: params as ReadonlyArray<number>,
          count: values.length,
          total
        })
      )
    // Impossible data could give invalid parameters, so conjugacy is first tried on a total that is always possible.
    if (!given(0)) return unchanged(undefined)
    if (at(prior.typical()).isZero) return unchanged(Weight.ZERO)
    const law = given(values.reduce((sum: number, value) => sum + Number(value), 0)) ?? prior
    pass.spend(100)
    pass.report.techniques.add('conjugate updates')
    // Bayes' rule holds at every point, so any one of them gives the evidence.
    const x = roughly(law.typical())
    const result = at(x.value).mul(prior.density(x)).div(law.density(x))
    return [
      {
        result,
        weight: Weight.ONE,
        world: withState(level.world, real.variable, new Free(law, state.lo, state.hi))
      }
    ]
  })
}
