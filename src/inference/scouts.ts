import { DEFAULT_BUDGET } from '../machine/limits.js'
import type { Node } from '../measure/node.js'
import type { Explorer } from '../sampling/explorer.js'
import type { Forward } from '../sampling/forward.js'
import type { RareDraws } from '../sampling/rare-draws.js'
import { Ranking } from './ranking.js'

/** Scouts make one run for this many plain ones, and take one step for this many, but no fewer than the least. */
const RUNS_PER_SCOUT = 20
const STEPS_PER_SCOUT_STEP = 5
const LEAST_RUNS = 300
const LEAST_STEPS = 30_000
/** A part of the weight or of the mean matters once it is this share of a standard error. */
export const NOTICEABLE = 0.5
/** With more of the weight at the frontier than this, yet more lies beyond it. */
export const MAX_FRONTIER_SHARE = 0.002

/** The total weight of some runs, and the mean of a number over them. Fewer densities outrank more. */
export class RunTotal {
  densities: number = Infinity
  mean: number = 0
  /** The total weight is `total` × e^`logUnit`. */
  private total: number = 0
  private logUnit: number = -Infinity

  get logWeight(): number {
    return this.logUnit + Math.log(this.total)
  }

  add(logWeight: number, densities: number, x: unknown): void {
    if (densities > this.densities) return
    if (densities < this.densities) [this.densities, this.total, this.logUnit] = [densities, 0, logWeight]
    if (logWeight > this.logUnit) {
      this.total *= Math.exp(this.logUnit - logWeight)
      this.logUnit = logWeight
    }
    const weight = logWeight === this.logUnit ? 1 : Math.exp(logWeight - this.logUnit)
    this.total += weight
    if (typeof x === 'number' && x !== this.mean) {
      const share = weight / this.total
      this.mean = (1 - share) * this.mean + share * x
    }
  }

  /** Its weight over that of `whole`. */
  shareOf(whole: Pick<RunTotal, 'densities' | 'logWeight'>): number {
    if (this.total === 0 || this.densities > whole.densities) return 0
    return this.densities < whole.densities ? Infinity : Math.exp(this.logWeight - whole.logWeight)
  }
}

/** What a series of runs came to. */
export interface RunCounts {
  readonly runs: number
  readonly steps: number
  /** The steps of the longest run. */
  readonly longest: number
  readonly total: Pick<RunTotal, 'densities' | 'logWeight'>
}

/** Makes runs on one machine, and keeps count of them. */
export class Series implements RunCounts {
  runs: number = 0
  steps: number = 0
  longest: number = 0
  readonly total: RunTotal = new RunTotal()
  readonly ranking: Ranking = new Ranking()

  constructor(
    readonly machine: Forward,
    private readonly node: Node
  ) {}

  /** Makes a run, and returns whether it has weight and is not outranked. The machine holds its outcome. */
  next(): boolean {
    const { machine, total } = this
    const hasWeight = machine.run(this.node)
    this.runs++
    this.steps += machine.steps
    this.longest = Math.max(this.longest, machine.steps)
    if (!hasWeight) return false
    this.ranking.add(machine.densities, machine.observations)
    total.add(machine.logWeight, machine.densities, undefined)
    return machine.densities === total.densities
  }
}

/** The steps that one exploring run may take: a rare branch may be a very long one. */
export const exploringBudget = ({ longest }: RunCounts): number =>
  Math.min(Math.ceil(10 * longest) + 100_000, DEFAULT_BUDGET)

/** The steps for exploring runs that take the place of these plain ones. */
export const exploringSteps = ({ steps }: RunCounts): number => 4 * steps + 10_000_000

/** Whether so many plain runs would seldom or never have made these draws. */
export const isRareAmong =
  (runs: number) =>
  (draws: RareDraws): boolean =>
    draws.logRatio < Math.log(Math.min(100 / runs, 0.05))

/** What rare runs hold: their weight as a share of what plain runs found, and the mean of their outcomes. */
export interface RareShare {
  readonly share: number
  readonly mean: number
}

/** Estimates what the plain runs have missed, by a few that take rare branches on purpose. */
export const scout = (
  explorer: Explorer,
  node: Node,
  plain: RunCounts,
  isRare: (draws: RareDraws) => boolean = isRareAmong(plain.runs)
): RareShare => {
  const series = new Series(explorer, node)
  const rare = new RunTotal()
  const mostRuns = Math.max(plain.runs / RUNS_PER_SCOUT, LEAST_RUNS)
  const mostSteps = Math.max(plain.steps / STEPS_PER_SCOUT_STEP, LEAST_STEPS)
  while (series.runs < mostRuns && series.steps < mostSteps)
    if (series.next() && isRare(explorer.draws))
      rare.add(explorer.logWeight, explorer.densities, explorer.value)
  return { share: (rare.shareOf(plain.total) * plain.runs) / series.runs, mean: rare.mean }
}
