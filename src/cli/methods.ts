import { GiryError } from '../errors/giry-error.js'
import { show } from '../errors/show.js'
import * as M from '../index.js'
import { asPosterior } from '../inference/independent.js'
import { short } from '../plot/figure.js'
import { bestOf, choose, isMuchUnexplored, METHODS, refusingOtherOutcomes } from '../query/choose.js'
import type { RunOptions } from './options.js'
import { describeAnswer, noteLines, type Output } from './output.js'
import type { Progress } from './progress.js'

const SAMPLES = 10_000
const LEVELS = [0.05, 0.25, 0.5, 0.75, 0.95]
const MAX_SUMMARIES = 40

type Method = Exclude<RunOptions['method'], 'auto'>

/** What one method found. */
export interface Result extends Output {
  readonly method: Method
  /** Whether another method is worth trying, though this one gave an answer. */
  readonly isLoose?: boolean
  /** What `--draws` writes. */
  readonly draws: () => M.Posterior<unknown>
}

type Runner = (model: M.Measure<unknown>, options: RunOptions, progress: Progress) => Omit<Result, 'method'>

const exactOptionsOf = ({ budget, tolerance, weights, densities }: RunOptions): M.ExactOptions => ({
  budget,
  tolerance,
  weights,
  densities
})

const drawsFrom =
  (model: () => M.Measure<unknown>, { n = SAMPLES, seed }: RunOptions): Result['draws'] =>
  () =>
    asPosterior(M.sample(model(), { n, seed }))

const enumerated: Runner = (model, options) => {
  const table = M.enumerate(model, exactOptionsOf(options))
  const hasMean = table.unresolved === 0 && table.entries.every(({ value }) => Number.isFinite(value))
  const meanLines = (mean: M.Answer): string[] => [`Mean: ${describeAnswer(mean)}`, ...noteLines(mean)]
  const lines = (): string[] => [
    `Outcomes: ${table.entries.length}`,
    ...(hasMean ? meanLines(table.expectation(Number)) : []),
    ...(Math.abs(table.logEvidence) > 1e-9 ? [`Log evidence: ${short(table.logEvidence, 10)}`] : [])
  ]
  const draws = drawsFrom(
    () => M.categorical(table.entries.map(({ value, probability }) => [value, probability] as const)),
    options
  )
  return { json: () => table, lines, chart: () => table, draws, isLoose: isMuchUnexplored(table) }
}

const solved: Runner = (model, options) => {
  const law = M.law(model as M.Measure<M.Real>, exactOptionsOf(options))
  const isRough = law.kind === 'unknown' && law.method === 'numeric'
  const quantiles = LEVELS.map((p) => ({ p, x: M.roughQuantile(law, p) }))
  const listed = quantiles.map(({ p, x }) => `${100 * p}%: ${short(x, isRough ? 3 : 6)}`).join('  ')
  return {
    json: () => ({ kind: law.kind, method: law.method, quantiles }),
    lines: () => [`Quantiles${isRough ? ', roughly' : ''}:  ${listed}`],
    chart: () => law,
    draws: drawsFrom(() => M.map((p: number) => M.roughQuantile(law, p))(M.uniform(0, 1)), options),
    isLoose: isMuchUnexplored(law)
  }
}

const sampled: Runner = (model, { n = SAMPLES, seed, budget }, { advance }) => {
  if (n === 0) throw new GiryError('invalid-parameter', 'run: --n is 0, but must be at least 1.')
  const draws = M.sample(model, { n, seed, budget, onProgress: advance })
  const summary = ({ name, of }: M.Component<unknown>): string => {
    const mean = draws.reduce<number>((sum, draw) => sum + of(draw) / n, 0)
    const sd = Math.sqrt(
      draws.reduce<number>((sum, draw) => sum + (of(draw) - mean) ** 2, 0) / Math.max(1, n - 1)
    )
    return `${name}: mean ${short(mean, 6)}, sd ${short(sd)}, standard error ${short(sd / Math.sqrt(n), 2)}`
  }
  return {
    json: () => ({ kind: 'sampled', draws }),
    lines: () => M.componentsOf(draws).slice(0, MAX_SUMMARIES).map(summary),
    chart: () => draws,
    draws: () => asPosterior(draws)
  }
}

/** A warning that names the command's flags in place of the library's options. */
const withFlags = (warning: string): string =>
  warning
    .replace('targetAcceptance', '--target-acceptance')
    .replace(/(?<=Raise (n and )?)(n|warmup)\b/g, '--$2')
    .replace(/(?<=[Uu]se )'(nuts|mh|importance)'/g, '--method $1')

const inferred =
  (method: M.Method): Runner =>
  (model, { seed, n, chains, warmup, targetAcceptance, budget, densities }, { advance }) => {
    const posterior = M.infer(model, {
      method,
      seed,
      n,
      chains,
      warmup,
      targetAcceptance,
      budget,
      densities,
      onProgress: advance
    })
    return {
      json: () => posterior,
      lines: () =>
        String(posterior)
          .split('\n')
          .map((line) => (line.startsWith('Warning: ') ? withFlags(line) : line)),
      chart: () => posterior,
      draws: () => posterior,
      isLoose: (method === 'importance' || method === 'smc') && posterior.warnings.length > 0
    }
  }

const runnerOf = (method: Method): Runner =>
  method === 'enumerate'
    ? enumerated
    : method === 'law'
      ? solved
      : method === 'sample'
        ? sampled
        : inferred(method)

/** Runs the method asked for or, for 'auto', the strongest that does not refuse. */
export const runModel = (model: M.Measure<unknown>, options: RunOptions, progress: Progress): Result => {
  const run = (method: Method): Result => {
    progress.begin(`${method}, seed ${show(options.seed)}`)
    return { ...runnerOf(method)(model, options, progress), method }
  }
  if (options.method !== 'auto') return run(options.method)
  const methods = METHODS.map((method) =>
    method === 'law' ? refusingOtherOutcomes(() => run(method)) : () => run(method)
  )
  return bestOf(choose(methods, ({ isLoose = false }) => isLoose))
}
