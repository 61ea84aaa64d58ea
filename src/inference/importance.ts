import { hopefully } from '../machine/lookout.js'
import type { Node } from '../measure/node.js'
import type { Rng } from '../numeric/random.js'
import { Explorer } from '../sampling/explorer.js'
import { Forward } from '../sampling/forward.js'
import { kishSize, normalized } from './estimate.js'
import { journalFor, keptOf, type LocalSettings } from './keeping.js'
import type { Findings, Task } from './part.js'
import { Particles } from './particles.js'
import {
  exploringBudget,
  exploringSteps,
  MAX_FRONTIER_SHARE,
  NOTICEABLE,
  RunTotal,
  scout,
  Series
} from './scouts.js'

const RUNS_PER_PAUSE = 32

const findingsOf = <A>({ draws, logWeights, densities }: Particles<A>, series: Series): Findings<A> => ({
  draws,
  logWeights,
  runs: series.runs,
  densities,
  ranks: series.ranking.ranks
})

/**
 * Likelihood weighting: `runs` draws from the prior, each weighed by its evidence. If rare branches turn out
 * to carry weight, the runs are made again so as to take those often.
 */
export function* importance<A>(
  node: Node,
  settings: LocalSettings,
  newRng: () => Rng,
  runs: number
): Task<Findings<A>> {
  const { n, budget, densities: rule } = settings
  const [plain, kept] = yield* hopefully(function* (custodian) {
    const machine = new Forward('infer', newRng(), 'weigh', budget, rule)
    machine.custodian = custodian
    machine.journal = journalFor(settings)
    const [series, particles] = [new Series(machine, node), new Particles<A>('infer', n)]
    while (series.runs < runs) {
      if (series.next()) particles.add(keptOf(settings, machine) as A, machine.logWeight, machine.densities)
      if (series.runs % RUNS_PER_PAUSE === 0) yield series.runs / runs
    }
    return [series, particles] as const
  })
  const explorer = new Explorer(
    'infer',
    plain.machine.rng,
    'weigh',
    Math.min(exploringBudget(plain), budget),
    rule
  )
  const size = kept.draws.length === 0 ? 1 : kishSize(normalized(kept.logWeights).weights)
  if (scout(explorer, node, plain).share <= NOTICEABLE / Math.sqrt(size)) return findingsOf(kept, plain)

  explorer.journal = journalFor(settings)
  const [series, found, frontier] = [new Series(explorer, node), new Particles<A>('infer', n), new RunTotal()]
  while (series.runs < runs && series.steps < exploringSteps(plain)) {
    if (series.next()) {
      found.add(keptOf(settings, explorer) as A, explorer.logWeight, explorer.densities)
      if (explorer.draws.isAtFrontier) frontier.add(explorer.logWeight, explorer.densities, undefined)
    }
    if (series.runs % RUNS_PER_PAUSE === 0) yield 1
  }
  return { ...findingsOf(found, series), missesRareRuns: frontier.shareOf(series.total) > MAX_FRONTIER_SHARE }
}
