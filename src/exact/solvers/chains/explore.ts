import { Weight } from '../../../numeric/weight.js'
import type { Pass } from '../../core/pass.js'
import type { Chain } from './chain.js'
import { type Exploration, type Reached, statesOf } from './exploration.js'
import { Probe } from './probe.js'
import { mayBeReplayed } from './replays.js'
import { Sweep } from './sweep.js'

/** How far the states of a chain are explored. `plan.ts` gives them, each with its reason. */
export interface ChainLimits {
  readonly workToProveFinite: number
  readonly patience: number
  readonly wideFrontier: number
  readonly wideFrontierWithoutResults: number
  readonly probeShare: number
  readonly estimateShare: number
  readonly workOnKeptSteps: number
  readonly nestedIterates: number
}

/** Where the mass has got to in the part of a chain that has been explored. */
interface Estimate {
  readonly reached: Reached
  /** The log of the mass that is still waiting, over the mass that has been placed. */
  readonly remainder: number
  readonly isProbed: boolean
}

const remainderOf = ({ waiting, trapped, moments }: Reached): number =>
  waiting.log() - moments[0].reduce((sum, weight) => sum.add(weight.withDensities(0)), trapped).log()

/**
 * Follows a chain that may be endless, in rounds of growing length. A sweep does most of the work, since that is what
 * finishes a finite chain. Where the chain keeps widening, a probe by falling mass takes turns with it.
 */
class Search<S> {
  private readonly sweep: Sweep<S>
  private probe: Probe<S> | undefined = undefined
  private best: Estimate | undefined = undefined
  private readonly start: number
  private readonly deadline: number
  /** The work of this round's estimates. */
  private workOnEstimates: number = 0
  private isOutOfReach: boolean = false

  constructor(
    private readonly pass: Pass,
    private readonly chain: Chain<S>,
    private readonly order: number,
    private readonly limits: ChainLimits
  ) {
    this.sweep = new Sweep(pass, chain, order)
    this.start = pass.budget.spent
    this.deadline = this.start + limits.patience * pass.budget.remaining
  }

  private get isEnough(): boolean {
    return this.best !== undefined && this.best.remainder <= this.pass.settings.logTail
  }

  run(): Reached | undefined {
    const { sweep, chain, limits } = this
    let work = Math.min(limits.workToProveFinite / (chain.isEndless ? 16 : 1), this.deadline - this.start)
    while (work > 0) {
      const [before, widestBefore] = [this.best, sweep.widest]
      sweep.widest = this.workOnEstimates = 0
      const pause = sweep.advance(work)
      if (pause === 'declined') return undefined
      if (pause === 'finished') return sweep.finish()
      if (sweep.hasStopped) this.estimate(sweep)
      if (this.isWidening(widestBefore)) {
        const probe = (this.probe ??= new Probe(this.pass, chain, this.order))
        const share = before?.isProbed ? 1 : limits.probeShare
        const probed = probe.advance(Math.min(share * work, this.pass.budget.remaining / 4))
        if (probed === 'declined') return undefined
        if (probed === 'finished') return probe.finish()
        if (probe.hasStopped) this.estimate(probe)
      }
      work = pause === 'full' ? 0 : this.nextWork(before)
    }
    return this.best?.reached ?? this.withNoResult()
  }

  private isWidening(widestBefore: number): boolean {
    const { sweep, limits } = this
    const wide = sweep.hasStopped ? limits.wideFrontier : limits.wideFrontierWithoutResults
    const isSettled = this.isEnough || this.isOutOfReach || this.pass.settings.dropsRareStates
    return !isSettled && !mayBeReplayed(this.pass) && sweep.waiting > Math.max(wide, 1.1 * widestBefore)
  }

  private estimate(exploration: Exploration<S>): void {
    const { pass, best } = this
    if (this.isEnough) return
    const { budget } = pass
    const before = budget.spent
    // Large cycles may cost far more to solve than to find, and then the last estimate must stand.
    const allowance = best
      ? Math.min(budget.remaining / 2, budget.limit * this.limits.estimateShare)
      : Infinity
    const attempt = budget.lend(allowance, (portion) => pass.attempt(() => exploration.estimate(), portion))
    this.workOnEstimates += budget.spent - before
    if ('solved' in attempt) {
      const [reached, remainder] = [attempt.solved, remainderOf(attempt.solved)]
      if (!best || remainder <= best.remainder)
        this.best = { reached, remainder, isProbed: exploration === this.probe }
    } else if (best && 'declined' in attempt && attempt.declined.code === 'budget-exceeded')
      this.isOutOfReach = true
    else throw pass.interrupt(attempt)
  }

  /** The work of the next round, or 0 to stop. `before` was the best estimate before the last round. */
  private nextWork(before: Estimate | undefined): number {
    const { sweep, best, pass } = this
    // A frontier that narrows is likely to close, and then the answer is exact.
    const isClosing = !this.chain.isEndless && sweep.waiting < 0.9 * sweep.widest
    if (this.isOutOfReach || (this.isEnough && !isClosing)) return 0
    const spent = pass.budget.spent - this.start
    // Estimates are made less often while they hardly improve.
    const isSlow = best && before && before.remainder - best.remainder < 1
    const work = Math.min(
      isSlow ? 2 * spent : spent,
      this.deadline - pass.budget.spent - 2 * this.workOnEstimates
    )
    return work > spent / 16 ? work : 0
  }

  private withNoResult(): Reached {
    const { sweep, pass } = this
    const { dropsRareStates, insistsOnFractions, limits } = pass.settings
    const mayDrop = !dropsRareStates && !insistsOnFractions && !sweep.isWeighted
    if (mayDrop && sweep.waiting > limits.manyStates) throw pass.need({ kind: 'fewerStates' })
    return sweep.estimate()
  }
}

/**
 * Follows a chain to its end, or else until what is left is negligible or the patience is used up. It gives nothing
 * if the chain declines. `order` is the highest moment that is wanted of a total.
 */
export const explore = <S>(
  pass: Pass,
  chain: Chain<S>,
  order: number,
  limits: ChainLimits
): Reached | undefined => {
  if (!chain.isFinite) return new Search(pass, chain, order, limits).run()
  const sweep = new Sweep(pass, chain, order)
  const pause = sweep.advance(Infinity)
  if (pause === 'full') throw pass.tooManyOutcomes(sweep.waiting, statesOf(chain))
  return pause === 'finished' ? sweep.finish() : undefined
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
