import { Weight } from '../../../numeric/weight.js'
import type { Pass } from '../../core/pass.js'
import type { Chain } from './chain.js'
import { type Reached, statesOf } from './exploration.js'
import { Probe } from './probe.js'
import { Sweep } from './sweep.js'

/** How far the states of a chain are explored. `plan.ts` gives them, each with its reason. */
export interface ChainLimits {
  readonly workToProveFinite: number
  readonly patience: number
  readonly wideFrontier: number
  readonly wideFrontierWithoutResults: number
  readonly probeShare: number
  readonly workOnKeptSteps: number
  readonly nestedIterates: number
}

/** The log of the mass that is still waiting, over the mass that has been placed. */
const remainderOf = ({ waiting, trapped, moments }: Reached): number =>
  waiting.log() - moments[0].reduce((sum, weight) => sum.add(weight.withDensities(0)), trapped).log()

/** Solving a cycle of twice the states may take this many times as long. */
const SOLVE_GROWTH = 4

const toItsEnd = <S>(pass: Pass, chain: Chain<S>, order: number): Reached | undefined => {
  const sweep = new Sweep(pass, chain, order)
  const pause = sweep.advance(Infinity)
  if (pause === 'full') throw pass.tooManyOutcomes(sweep.waiting, statesOf(chain))
  return pause === 'finished' ? sweep.finish() : undefined
}

/**
 * Follows a chain to its end, or else until what is left is negligible or the patience is used up. It gives nothing
 * if the chain declines.
 *
 * It works in rounds, each as long as all before it. A sweep does most of the work, since that is what finishes a
 * finite chain. Where the chain keeps widening, a probe by falling mass takes turns with it.
 */
export const explore = <S>(
  pass: Pass,
  chain: Chain<S>,
  order: number,
  limits: ChainLimits
): Reached | undefined => {
  if (chain.isFinite) return toItsEnd(pass, chain, order)
  const { budget, settings } = pass
  const start = budget.spent
  const deadline = start + limits.patience * budget.remaining
  const sweep = new Sweep(pass, chain, order)
  let probe: Probe<S> | undefined
  let best: { readonly reached: Reached; readonly remainder: number; readonly isProbed: boolean } | undefined
  let solveWork = 0
  const weigh = (exploration: Sweep<S> | Probe<S>): void => {
    const before = budget.spent
    const reached = exploration.estimate()
    const remainder = remainderOf(reached)
    solveWork += budget.spent - before
    if (!best || remainder <= best.remainder) best = { reached, remainder, isProbed: exploration === probe }
  }
  const isEnough = (): boolean => best !== undefined && best.remainder <= settings.logTail

  let work = Math.min(limits.workToProveFinite / (chain.isEndless ? 16 : 1), deadline - start)
  for (let widestBefore = 0; ; widestBefore = sweep.widest) {
    const probeWork = best?.isProbed ? work : work * limits.probeShare
    sweep.widest = solveWork = 0
    const pause = sweep.advance(work)
    if (pause === 'declined') return undefined
    if (pause === 'finished') return sweep.finish()
    if (sweep.hasStopped && !isEnough()) weigh(sweep)
    const wide = sweep.hasStopped ? limits.wideFrontier : limits.wideFrontierWithoutResults
    if (!isEnough() && sweep.waiting > Math.max(wide, 1.1 * widestBefore) && !settings.dropsRareStates) {
      probe ??= new Probe(pass, chain, order)
      const probed = probe.advance(Math.min(probeWork, (budget.remaining - SOLVE_GROWTH * solveWork) / 4))
      if (probed === 'declined') return undefined
      if (probed === 'finished') return probe.finish()
      if (probe.hasStopped) weigh(probe)
    }
    // A frontier that narrows is likely to close, and then the answer is exact.
    const isClosing = !chain.isEndless && sweep.waiting < 0.9 * sweep.widest
    if (best && isEnough() && !isClosing) return best.reached
    const spent = budget.spent - start
    work = Math.min(spent, deadline - budget.spent - (SOLVE_GROWTH - 2) * solveWork)
    if (pause !== 'full' && work > spent / 16) continue
    if (best) return best.reached
    const mayDrop = !settings.dropsRareStates && !settings.insistsOnFractions && !sweep.isWeighted
    if (mayDrop && sweep.waiting > settings.limits.manyStates) throw pass.need({ kind: 'fewerStates' })
    return sweep.estimate()
  }
}

/** A short table costs the rest of the program little, so it is kept whole. */
const FEW_RESULTS = 64

/**
 * A chain that was cut short, without the latest results that are negligible together. They were met only in search
 * of its end, and the rest of the program would pay for each.
 */
export const withoutRarestResults = (reached: Reached, logTail: number): Reached => {
  const [weights] = reached.moments
  const total = Weight.sum(weights)
  const allowed = total.withDensities(0).mul(Weight.fromLog(logTail))
  let [count, dropped] = [weights.length, Weight.ZERO]
  for (; count > FEW_RESULTS; count--) {
    const more = dropped.add(weights[count - 1].withDensities(0))
    // A result with fewer densities outranks the others, however light it is.
    const mayOutrank = weights[count - 1].densities < weights[0].densities
    if (more.compare(allowed) > 0 || mayOutrank) break
    dropped = more
  }
  return { ...reached, moments: [weights.slice(0, count)], waiting: reached.waiting.add(dropped) }
}
