import type { Answer } from '../laws/results.js'
import { type Design, evidenceOf, kishSize, type MeanEvidence, meanInterval } from './estimate.js'
import { normalized, quantileOf, type Range } from './estimate.js'
import { NOTICEABLE, type RareShare } from './scouts.js'

/** The numbers of this many runs are summed up at once, and then dropped. */
const BLOCK = 131_072
/** Runs beyond the frontier are taken to move a mean at most this many times as far as those at it. */
const BEYOND_FRONTIER = 4

/** Takes one weighted number from each run, and makes an answer of them. */
export interface Collector {
  add(x: number, logWeight: number): void
  /** It is asked for once, after at least one `add`. */
  conclude(): Conclusion
}

export interface Conclusion {
  readonly answer: Answer
  /** The effective size of the draws. */
  readonly size: number
  /** Whether the answer would move noticeably, were there also these runs that were missed. */
  isMovedBy(missed: RareShare): boolean
  /** The answer, allowing for runs beyond those at the frontier of what was explored. */
  allowingFor(frontier: RareShare): Answer
}

const isNoticeable = (share: number, size: number): boolean => share > NOTICEABLE / Math.sqrt(size)

export interface Weighed {
  readonly xs: Float64Array
  readonly design: Design
  readonly logTotal: number
}

class WeightedNumbers {
  readonly xs: number[] = []
  private readonly logWeights: number[] = []

  add(x: number, logWeight: number): void {
    this.xs.push(x)
    this.logWeights.push(logWeight)
  }

  weighed(): Weighed {
    const { weights, logTotal } = normalized(this.logWeights)
    return { xs: Float64Array.from(this.xs), design: { weights, ess: kishSize(weights) }, logTotal }
  }
}

/** A quantile needs every number. */
export class QuantileCollector extends WeightedNumbers implements Collector {
  constructor(private readonly p: number) {
    super()
  }

  conclude(): Conclusion {
    const { xs, design } = this.weighed()
    const answer = quantileOf(xs, design, this.p)
    const spread = Math.sqrt(this.p * (1 - this.p))
    return {
      answer,
      size: design.ess,
      isMovedBy: ({ share }) => isNoticeable(share / Math.max(spread, 0.1), design.ess),
      allowingFor: () => answer
    }
  }
}

/** The evidence of independent blocks, which hold these shares of the weight. */
const pooled = (blocks: ReadonlyArray<MeanEvidence>, shares: Float64Array): MeanEvidence => {
  if (blocks.length === 1) return blocks[0]
  const average = (f: (block: MeanEvidence) => number): number =>
    blocks.reduce((sum, block, i) => sum + shares[i] * f(block), 0)
  const mean = blocks[0].mean + average((block) => block.mean - blocks[0].mean)
  const size = 1 / blocks.reduce((sum, block, i) => sum + shares[i] ** 2 / block.size, 0)
  const sd = Math.hypot(...blocks.map((b, i) => Math.sqrt(shares[i]) * Math.hypot(b.sd, b.mean - mean)))
  const mcse = Math.hypot(
    ...blocks.map((b, i) => shares[i] * Math.hypot(b.mcse, (b.mean - mean) / Math.sqrt(b.size)))
  )
  return {
    mean,
    sd,
    mcse,
    ess: mcse > 0 ? Math.min((sd / mcse) ** 2, size) : size,
    size,
    pieces: size,
    isProportion: blocks.every(({ isProportion }) => isProportion),
    heavyTail: average(({ heavyTail }) => Number(heavyTail)) >= 0.5
  }
}

/** A mean needs only a few figures of each block of runs. */
export class MeanCollector implements Collector {
  private open: WeightedNumbers = new WeightedNumbers()
  private readonly blocks: MeanEvidence[] = []
  private readonly logTotals: number[] = []

  constructor(private readonly range?: Range) {}

  add(x: number, logWeight: number): void {
    if (this.open.xs.length === BLOCK) this.closeBlock()
    this.open.add(x, logWeight)
  }

  conclude(): Conclusion {
    this.closeBlock()
    const evidence = pooled(this.blocks, normalized(this.logTotals).weights)
    const { mean, mcse, size, heavyTail } = evidence
    const { lower, upper } = meanInterval(evidence)
    const standardError = (towards: number): number => (towards > mean ? upper - mean : mean - lower) / 2
    const answer = meanInterval(evidence, this.range)
    const shift = (runs: RareShare): number => runs.share * Math.abs(runs.mean - mean)
    return {
      answer,
      size,
      isMovedBy: (missed) =>
        isNoticeable(missed.share, size) || shift(missed) > NOTICEABLE * standardError(missed.mean),
      allowingFor: (frontier) => {
        const beyond = BEYOND_FRONTIER * shift(frontier)
        const grows = shift(frontier) > answer.upper - answer.lower
        return meanInterval(
          { ...evidence, mcse: mcse + beyond / 2, heavyTail: heavyTail || grows },
          this.range
        )
      }
    }
  }

  private closeBlock(): void {
    const { xs, design, logTotal } = this.open.weighed()
    this.blocks.push(evidenceOf(xs, design))
    this.logTotals.push(logTotal)
    this.open = new WeightedNumbers()
  }
}

/** Collects a mean, and keeps every number for other questions. */
export class KeepingCollector extends WeightedNumbers implements Collector {
  private readonly mean: MeanCollector = new MeanCollector()

  override add(x: number, logWeight: number): void {
    super.add(x, logWeight)
    this.mean.add(x, logWeight)
  }

  conclude(): Conclusion {
    return this.mean.conclude()
  }
}
