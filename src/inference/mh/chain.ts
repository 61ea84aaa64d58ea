import type { Node } from '../../measure/node.js'
import type { Rng } from '../../numeric/random.js'
import { journalFor, keptOf, type LocalSettings } from '../keeping.js'
import type { Findings, Task } from '../part.js'
import { Particles } from '../particles.js'
import { Tolerance } from '../tolerance.js'
import { Moves } from './moves.js'
import { findStart } from './start.js'
import { type Trace, Tracer } from './trace.js'

/** The bounds on the single-site moves between kept draws. Within them there is one for each site. */
const LEAST_MOVES = 3
const MOST_MOVES = 50

const logJoint = ({ sites, logWeight }: Trace): number =>
  sites.reduce((sum, { logDensity }) => (Number.isFinite(logDensity) ? sum + logDensity : sum), logWeight)

const sweep = (moves: Moves, singles: number, rng: Rng): void => {
  if (moves.current.sites.length === 0) return
  for (let i = 0; i < singles; i++) {
    moves.single()
    if (i % 3 === 0) moves.pair()
    if (i % 2 === 0) moves.joint()
  }
  moves.block(rng.unit() < 0.5 ? 1 : (2 * singles) ** -rng.unit())
}

/** One chain of Metropolis-Hastings on traces. */
export function* mh<A>(node: Node, settings: LocalSettings, rng: Rng): Task<Findings<A>> {
  const { n, warmup, chains, budget } = settings
  const tracer = new Tracer(node, rng, budget, settings.densities)
  tracer.journal = journalFor(settings)
  const moves = new Moves(yield* findStart(tracer, rng, budget), tracer, rng, new Tolerance(n))
  const kept = new Particles<A>('infer', n * chains)
  let meanSites = moves.current.sites.length
  // Finding a run with fewer densities empties `kept`, since all before it are outranked.
  for (let i = 0; kept.draws.length < n; i++) {
    moves.adapting = i < warmup
    sweep(moves, Math.min(Math.max(Math.round(meanSites), LEAST_MOVES), MOST_MOVES), rng)
    const { current } = moves
    if (moves.adapting) {
      meanSites += (current.sites.length - meanSites) / 50
      moves.remember()
    } else
      kept.add(
        keptOf(settings, { value: current.outcome, journal: current.journal }) as A,
        logJoint(current),
        current.densities
      )
    yield Math.min(i / (warmup + n), 1)
  }
  const acceptance = moves.proposals === 0 ? 1 : moves.accepted / moves.proposals
  const { draws, logWeights, densities } = kept
  const report = { acceptance, divergences: 0, saturations: 0 }
  return { draws, logWeights, densities, runs: n, report, ranks: tracer.ranking.ranks }
}
