import { inColumns } from '../errors/columns.js'
import { INSPECT } from '../errors/show.js'
import { bulkEss, rhat, tailEss } from './diagnostics/chains.js'
import { varyingColumns } from './diagnostics/columns.js'
import { asChains, type Design, estimate, quantilesOf } from './estimate.js'

/** The posterior of one number. */
export interface Summary {
  /** The mean. */
  readonly mean: number
  /** The standard deviation. */
  readonly sd: number
  /** The Monte Carlo standard error of the mean. */
  readonly mcse: number
  /** How many independent draws would be as good. For chains it is the bulk effective size, of the ranks. */
  readonly ess: number
  /** For chains: the effective size for the 5% and 95% quantiles. */
  readonly tailEss?: number
  /** For chains: the rank-normalised split R-hat. Above 1.01 they do not agree. */
  readonly rhat?: number
  /** The least draw at which the posterior's distribution function reaches `p`. */
  quantile(p: number): number
}

/** A summary with the name of what it summarises. */
export type NamedSummary = readonly [name: string, summary: Summary]

export const summarize = (xs: Float64Array, design: Design): Summary => {
  const { mean, sd, mcse, ess } = estimate(xs, design)
  const chains = design.chains === undefined ? undefined : asChains(xs, design.chains)
  const figures = chains
    ? { mean, sd, mcse, ess: bulkEss(chains), tailEss: tailEss(chains), rhat: rhat(chains) }
    : { mean, sd, mcse, ess: Math.min(ess, design.ess) }
  let quantiles: ((p: number) => number) | undefined
  const quantile = (p: number): number => (quantiles ??= quantilesOf(xs, design.weights))(p)
  return Object.defineProperty({ ...figures, quantile }, INSPECT, { value: () => figures })
}

/** The summaries of every number in the draws: those already `known`, and then the rest, one at a time. */
export function* everySummary(
  draws: ReadonlyArray<unknown>,
  design: Design,
  known: ReadonlyArray<NamedSummary>
): Generator<NamedSummary> {
  yield* known
  const names = new Set(known.map(([name]) => name))
  for (const [name, xs] of varyingColumns(draws)) if (!names.has(name)) yield [name, summarize(xs, design)]
}

/** To four figures, or as many more as it takes to show a spread of `sd`. */
const figure = (x: number, sd: number): string => {
  const digits = sd > 0 && x !== 0 ? Math.ceil(Math.log10(Math.abs(x) / sd)) + 2 : 0
  return String(Number(x.toPrecision(Math.min(Math.max(digits, 4), 15))))
}

/** The lines of a table with a row for each summary. */
export const summaryTable = (summaries: ReadonlyArray<NamedSummary>): string[] => {
  if (summaries.length === 0) return []
  const markov = summaries[0][1].rhat !== undefined
  const rows = [
    ['', 'mean', 'sd', '5%', '50%', '95%', 'mcse', 'ess', ...(markov ? ['tail ess', 'R-hat'] : [])],
    ...summaries.map(([name, summary]) => [
      name,
      ...[summary.mean, summary.sd, ...[0.05, 0.5, 0.95].map((p) => summary.quantile(p))].map((x) =>
        figure(x, summary.sd)
      ),
      String(Number(summary.mcse.toPrecision(2))),
      summary.ess.toFixed(0),
      ...(markov ? [summary.tailEss?.toFixed(0) ?? '', summary.rhat?.toFixed(3) ?? ''] : [])
    ])
  ]
  return inColumns(rows)
}
