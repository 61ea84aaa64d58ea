import { audit } from '../../machine/audit/index.js'
import type { Custodian } from '../../machine/custodian.js'
import { hopefully } from '../../machine/lookout.js'
import { Rollback } from '../../machine/rollback.js'
import { isCloneFailure } from '../../machine/scope.js'
import type { Node } from '../../measure/node.js'
import type { Rng } from '../../numeric/random.js'
import { Explorer } from '../../sampling/explorer.js'
import { Forward } from '../../sampling/forward.js'
import { normalized } from '../estimate.js'
import type { Findings, Task } from '../part.js'
import { exploringBudget, type RunCounts, scout } from '../scouts.js'
import type { Settings } from '../settings.js'
import { filter, type Filtered } from './filter.js'
import { forkedRuns } from './forked.js'
import { replayedRuns } from './replayed.js'

/** A draw is rare if fewer than this many of the particles would make it. */
const RARE_PARTICLES = 3
/** Rare draws are warned of once they hold this much weight, as a share of the evidence. */
const MISSED_SHARE = 0.25
/** Fewer particles get a warning in any case. */
const LEAST_SCOUTED = 100
const PARTICLES_PER_AUDITED_STEP = 3
/** Scouts do not resample, so they tell little of a long program, and get less of its steps than usual. */
const SCOUTED_SHARE = 1 / 3
const LEAST_AUDITED_STEPS = 100
const AUDITED_PATHS = 12

const missesRareRuns = (
  node: Node,
  settings: Settings,
  rng: Rng,
  found: Findings<unknown>,
  steps: number
): boolean => {
  const { n, budget, densities: rule } = settings
  if (n < LEAST_SCOUTED || found.draws.length === 0) return false
  const total = { densities: found.densities, logWeight: normalized(found.logWeights).logTotal }
  const counts: RunCounts = { runs: n, steps: steps * SCOUTED_SHARE, longest: steps / n, total }
  const explorer = new Explorer('infer', rng, 'weigh', Math.min(exploringBudget(counts), budget), rule)
  return (
    scout(explorer, node, counts, ({ leastChance }) => leastChance * n < RARE_PARTICLES).share > MISSED_SHARE
  )
}

function* filtered<A>(node: Node, settings: Settings, newRng: () => Rng): Task<Filtered<A>> {
  const using =
    (runs: typeof forkedRuns) =>
    (custodian: Custodian): Task<Filtered<A>> => {
      const rng = newRng()
      const runAlone = (): void => void new Forward('infer', rng, 'weigh', settings.budget).run(node)
      return filter<A>(runs(node, settings, rng, custodian), settings, rng, runAlone)
    }
  const { mutates, isEntangled } = audit('infer', node, {
    steps: LEAST_AUDITED_STEPS + Math.ceil(settings.n / PARTICLES_PER_AUDITED_STEP),
    paths: AUDITED_PATHS
  })
  if (!mutates && !isEntangled)
    try {
      return yield* hopefully(using(forkedRuns), using(replayedRuns))
    } catch (error) {
      // Only a whole run can begin again with plain records for its scopes.
      if (!isCloneFailure(error)) throw error
    }
  return yield* using(replayedRuns)(new Rollback(mutates))
}

/** Sequential Monte Carlo. Particles are forked where that is safe, and otherwise rebuilt from their draws. */
export function* smc<A>(node: Node, settings: Settings, newRng: () => Rng): Task<Findings<A>> {
  const { findings, steps } = yield* filtered<A>(node, settings, newRng)
  return missesRareRuns(node, settings, newRng(), findings, steps)
    ? { ...findings, missesRareRuns: true }
    : findings
}
