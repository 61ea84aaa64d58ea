import { Moments } from '../../../laws/mixed/known-moments.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import { Weight } from '../../../numeric/weight.js'
import { Ledger } from '../../core/ledger.js'
import type { Level } from '../../core/level.js'
import type { Pass } from '../../core/pass.js'
import type { Outcomes, Solver } from '../../core/plugins.js'
import type { Sink } from '../../core/sink.js'
import type { Chain } from './chain.js'
import type { Reached } from './exploration.js'
import { type ChainLimits, explore, withoutRarestResults } from './explore.js'
import { iterateChain, loopChain, totalChain } from './steps.js'
import { withRunningTotal } from './totals.js'

export type { ChainLimits } from './explore.js'

/** The technique that a report names once a total has been met by a sink that takes moments. */
export const BY_MOMENTS = 'moments of a Markov chain'

const ENDLESS =
  'A loop has too many states to follow, or infinitely many, so the rarest are left out. Keep less in its state, or ' +
  'cap it. A counter stays out of the state only if it is never read, and is returned by itself.'
const ENDLESS_TOTAL = 'The total of a loop has infinitely many values, so the rarest are left out.'
const NEVER_STOPS = 'A loop may never stop. That mass belongs to no outcome, and so widens the interval.'

/** What a chain met, but for the mass that it trapped. */
const ledgerOf = ({ ledger: met, unexplored, waiting }: Reached, whyCut: string): Ledger => {
  const ledger = new Ledger()
  ledger.absorb(met, Weight.ONE)
  ledger.leaveOut(unexplored)
  ledger.leaveOut(waiting, whyCut)
  return ledger
}

const asTable = (reached: Reached, whyCut: string): Outcomes => {
  const { values, worlds, moments, trapped } = reached
  const ledger = ledgerOf(reached, whyCut)
  ledger.trap(trapped)
  if (!trapped.isZero) ledger.note(NEVER_STOPS)
  const [weights] = moments
  const isKept = (_: unknown, i: number): boolean => i < weights.length && !weights[i].isZero
  return {
    values: values.filter(isKept),
    weights: weights.filter(isKept),
    worlds: worlds.filter(isKept),
    ledger
  }
}

/** A total as at most two outcomes, which stand for the runs that stop and for those that never do. */
const asMoments = (reached: Reached): Outcomes => {
  const { moments, trapped, endlessSigns } = reached
  const [weight, ...sums] = moments.map((weights) => weights.at(0) ?? Weight.ZERO)
  const parts: Array<readonly [Moments, Weight]> = []
  const perMass = (sum: Weight): Weight =>
    sum.isZero && weight.exact ? Weight.ZERO : sum.div(weight).withDensities(0)
  if (!weight.isZero) parts.push([Moments.finite(sums.map(perMass)), weight])
  if (!trapped.isZero) {
    const limit = !endlessSigns.has(-1) ? Infinity : endlessSigns.has(1) ? NaN : -Infinity
    parts.push([Moments.endless(limit), trapped.withDensities(weight.densities)])
  }
  return {
    values: parts.map(([value]) => value),
    weights: parts.map(([, share]) => share),
    worlds: parts.map(() => undefined),
    ledger: ledgerOf(reached, ENDLESS)
  }
}

/** Solves a `loop` or an `iterate` as a Markov chain. It declines if a state holds something undecided. */
export class ChainSolver implements Solver {
  constructor(private readonly limits: ChainLimits) {}

  appliesTo(level: Level, node: Node): boolean {
    if (node.kind !== 'iterate') return node.kind === 'loop'
    // Plain stepping needs no level of its own, which suits recursion, outer questions and points of integration.
    const { logFloor, onObservation } = level.pass.settings
    const isPlainer = level.hasOuterCells || logFloor !== undefined || onObservation !== undefined
    return node.steps > 1 && level.height < this.limits.nestedIterates && !isPlainer
  }

  solve(level: Level, node: Node, sink: Sink): Outcomes | undefined {
    const { pass } = level
    pass.report.constructs.add(node.kind)
    if (node.kind === 'iterate') return level.world ? undefined : this.solveIterate(pass, node)
    const loop = node as NodeOf<'loop'>
    return this.solveChain(pass, loop.total ? totalChain(pass, loop.total) : loopChain(pass, loop), sink)
  }

  /**
   * The outcomes of any chain, or nothing if it declines. `sink` is where they will go: if it takes moments, a total
   * is solved for those alone.
   */
  solveChain<S>(pass: Pass, chain: Chain<S>, sink?: Sink): Outcomes | undefined {
    if (!chain.isTotal) return this.tableOf(pass, chain, ENDLESS)
    pass.report.hasTotals = true
    if (sink?.takesMoments) {
      pass.report.techniques.add(BY_MOMENTS)
      const reached = explore(pass, chain, sink.takesMoments, this.limits)
      return reached && asMoments(reached)
    }
    const running = withRunningTotal(pass, chain, this.limits.workOnKeptSteps)
    return running && this.tableOf(pass, running, running.isEndless ? ENDLESS_TOTAL : ENDLESS)
  }

  private solveIterate(pass: Pass, node: NodeOf<'iterate'>): Outcomes | undefined {
    if (3 * node.steps > pass.budget.limit) return undefined
    const attempt = pass.attempt(() => this.solveChain(pass, iterateChain(pass, node)))
    if ('solved' in attempt) return attempt.solved
    // An inner level cannot integrate, where plain stepping may.
    if ('declined' in attempt && attempt.declined.code === 'unsupported') return undefined
    throw pass.interrupt(attempt)
  }

  private tableOf<S>(pass: Pass, chain: Chain<S>, whyCut: string): Outcomes | undefined {
    const reached = explore(pass, chain, 0, this.limits)
    if (!reached) return undefined
    pass.report.techniques.add(chain.isFinite ? 'merged states' : 'absorbing Markov chain')
    return asTable(
      reached.waiting.isZero ? reached : withoutRarestResults(reached, pass.settings.logTail),
      whyCut
    )
  }
}
