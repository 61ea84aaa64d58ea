import type { Answer } from '../laws/results.js'
import { type Design, evidenceOf, kishSize, type MeanEvidence, meanInterval } from './estimate.js'
import { normalized, quantileOf, type Range } from './estimate.js'

/** The numbers of this many runs are summed up at once, and then dropped. */
const BLOCK = 131_072

/** Takes one weighted number from each run, and makes an answer of them. */
export interface Collector {
  add(x: number, logWeight: number): void
  /** The answer with the effective size of its draws. It is asked for once, after at least one `add`. */
  conclude(): { readonly answer: Answer; readonly size: number }
}

class WeightedNumbers {
  readonly xs: number[] = []
  private readonly logWeights: number[] = []

  add(x: number, logWeight: number): void {
    this.xs.push(x)
    this.logWeights.push(logWeight)
  }

  weighed(): { readonly xs: Float64Array; readonly design: Design; readonly logTotal: number } {
    const { weights, logTotal } = normalized(this.logWeights)
    return { xs: Float64Array.from(this.xs), design: { weights, ess: kishSize(weights) }, logTotal }
  }
}

/** A quantile needs every number. */
export class QuantileCollector extends WeightedNumbers implements Collector {
  constructor(private readonly p: number) {
    super()
  }

  conclude(): ReturnType<Collector['conclude']> {
    const { xs, design } = this.weighed()
    return { answer: quantileOf(xs, design, this.p), size: design.ess }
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

  conclude(): ReturnType<Collector['conclude']> {
    this.closeBlock()
    const evidence = pooled(this.blocks, normalized(this.logTotals).weights)
    return { answer: meanInterval(evidence, this.range), size: evidence.size }
  }

  private closeBlock(): void {
    const { xs, design, logTotal } = this.open.weighed()
    this.blocks.push(evidenceOf(xs, design))
    this.logTotals.push(logTotal)
    this.open = new WeightedNumbers()
  }
}
