import { Forward } from '../interpreters/sampling/forward.js'
import type { Node } from '../measure/node.js'
import type { Rng } from '../numeric/random.js'
import type { Findings, Task } from './part.js'
import { Particles } from './particles.js'
import type { Settings } from './settings.js'

const RUNS_PER_PAUSE = 32

/** Likelihood weighting: `runs` draws from the prior, each weighed by its evidence. */
export function* importance<A>(node: Node, settings: Settings, rng: Rng, runs: number): Task<Findings<A>> {
  const machine = new Forward('infer', rng, 'weigh', settings.budget)
  const kept = new Particles<A>('infer', settings.n)
  for (let i = 1; i <= runs; i++) {
    if (machine.run(node)) kept.add(machine.value as A, machine.logWeight, machine.densities)
    if (i % RUNS_PER_PAUSE === 0) yield i / runs
  }
  return { draws: kept.draws, logWeights: kept.logWeights, runs, densities: kept.densities }
}
