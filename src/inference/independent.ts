import { Pooled, type Posterior } from './posterior.js'
import { settle } from './settings.js'

/** Independent draws, as a posterior in which all weigh the same. */
export const asPosterior = (draws: ReadonlyArray<unknown>): Posterior<unknown> =>
  new Pooled(settle({ method: 'importance', seed: 0 }), [
    { draws, logWeights: draws.map(() => 0), runs: draws.length, densities: 0 }
  ])
