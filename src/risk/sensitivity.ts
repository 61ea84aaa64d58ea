import { invalid, wholeNumber } from '../errors/checks.js'
import { inColumns, rounded } from '../errors/columns.js'
import { printingAs } from '../errors/show.js'
import { componentsOf, MAX_COMPONENTS } from '../inference/components.js'
import { numbersOf } from '../inference/estimate.js'
import type { Measure } from '../measure/measure.js'
import { leavingIntact } from '../measure/snapshot.js'
import type { Seed } from '../numeric/random.js'
import { sample } from '../sampling/index.js'

const DEFAULT_RUNS = 20_000
const LEAST_RUNS = 100
const MAX_RUNS = 1_000_000
const END_SHARE = 0.1

/** Options of `sensitivity`. */
export interface SensitivityOptions {
  /** The number of draws, 20,000 by default. */
  readonly n?: number
  /** The seed. It is fixed by default. */
  readonly seed?: Seed
}

/** How much one input moves an outcome. Its figures are sampled. */
export interface Driver {
  /** The input's path in a draw, such as `price` or `growth[2]`. */
  readonly name: string
  /** The share of the outcome's variance that knowing this input alone would remove: its first-order Sobol index. */
  readonly share: number
  /** Spearman's rank correlation between the input and the outcome. */
  readonly correlation: number
  /** The outcome's mean when the input is in its lowest tenth. */
  readonly low: number
  /** The outcome's mean when the input is in its highest tenth. */
  readonly high: number
}

/** Which inputs drive an outcome. It prints as a table. */
export interface Sensitivity {
  /** The outcome's mean over the draws. */
  readonly mean: number
  /** The inputs, by falling `share`. */
  readonly drivers: ReadonlyArray<Driver>
  /** The table. */
  toString(): string
}

const sumOf = (xs: Float64Array): number => xs.reduce((sum, x) => sum + x, 0)
const meanOf = (xs: Float64Array): number => sumOf(xs) / xs.length

/** Numbers less their mean, and scaled so that their squares sum to 1. All are 0 if they do not vary. */
const standardised = (xs: Float64Array): Float64Array => {
  const mean = meanOf(xs)
  const unit = xs.reduce((most, x) => Math.max(most, Math.abs(x - mean)), 0)
  if (xs.every((x) => x === xs[0])) return xs.map(() => 0)
  const norm = Math.sqrt(sumOf(xs.map((x) => ((x - mean) / unit) ** 2)))
  return xs.map((x) => (x - mean) / unit / norm)
}

/** Some numbers in rising order. */
class Ranked {
  /** The place among the draws of each. */
  readonly order: Uint32Array

  constructor(private readonly xs: Float64Array) {
    this.order = Uint32Array.from(xs.keys()).sort((a, b) => xs[a] - xs[b])
  }

  /** The nearest place from `cut`, in the direction `step`, that parts no equal numbers. */
  cutFrom(cut: number, step: 1 | -1): number {
    const { xs, order } = this
    let place = Math.min(cut, order.length)
    while (place > 0 && place < order.length && xs[order[place - 1]] === xs[order[place]]) place += step
    return place
  }

  /** The rank of each draw. Equal numbers share theirs. */
  ranks(): Float64Array {
    const ranks = new Float64Array(this.order.length)
    for (let from = 0, to; from < ranks.length; from = to) {
      to = this.cutFrom(from + 1, 1)
      for (let i = from; i < to; i++) ranks[this.order[i]] = (from + to) / 2
    }
    return ranks
  }
}

/** The share of the variance that lies between slices of the input, less what chance alone would put there. */
const shareExplained = (input: Ranked, outcomesInOrder: Float64Array): number => {
  const deviations = standardised(outcomesInOrder)
  const count = deviations.length
  let [between, slices] = [0, 0]
  for (let from = 0, to; from < count; from = to, slices++) {
    // Slices narrow towards the ends, where a skewed input has most of its variance.
    const end = from + Math.ceil(Math.min(Math.sqrt(count), (Math.min(from, count - from) + 1) / 4))
    // A long run of one value is a slice by itself.
    const before = input.cutFrom(end, -1)
    to = before > from ? before : input.cutFrom(end, 1)
    between += sumOf(deviations.subarray(from, to)) ** 2 / (to - from)
  }
  return Math.min(1, Math.max(0, between - ((slices - 1) * (1 - between)) / (count - slices)))
}

const driverOf = (
  name: string,
  xs: Float64Array,
  outcomes: Float64Array,
  outcomeRanks: Float64Array
): Driver => {
  const input = new Ranked(xs)
  const inOrder = Float64Array.from(input.order, (place) => outcomes[place])
  const endCount = Math.ceil(END_SHARE * xs.length)
  // Ties widen an end, unless it would then hold every draw.
  const [lowCut, highCut] = [input.cutFrom(endCount, 1), input.cutFrom(xs.length - endCount, -1)]
  return {
    name,
    share: shareExplained(input, inOrder),
    correlation: sumOf(standardised(input.ranks()).map((rank, i) => rank * outcomeRanks[i])),
    low: meanOf(inOrder.subarray(0, lowCut < xs.length ? lowCut : input.cutFrom(endCount, -1))),
    high: meanOf(inOrder.subarray(highCut > 0 ? highCut : input.cutFrom(xs.length - endCount, 1)))
  }
}

const tableOf = ({ drivers }: Pick<Sensitivity, 'drivers'>): string =>
  inColumns([
    ['', 'share of variance', 'rank correlation', 'mean if low', 'mean if high'],
    ...drivers.map(({ name, share, correlation, low, high }) => [
      name,
      `${(100 * share).toFixed(1)}%`,
      correlation.toFixed(2),
      rounded(low),
      rounded(high)
    ])
  ]).join('\n')

/**
 * Ranks the numbers in a draw of `inputs` by how much of the variance of `outcome` each explains. A number that is the
 * outcome itself, or that never varies, is left out. Inputs that move together each get credit for what they share.
 * @example
 * const inputs = M.product(M.normal(0, 1), M.normal(0, 1))
 * const [first] = M.sensitivity(inputs, ([a, b]) => a + 3 * b).drivers
 * assert.deepEqual([first.name, first.share.toFixed(1)], ['[1]', '0.9'])
 */
export const sensitivity = <A>(
  inputs: Measure<A>,
  outcome: (draw: A) => number,
  { n = DEFAULT_RUNS, seed = 'giry' }: SensitivityOptions = {}
): Sensitivity => {
  if (typeof outcome !== 'function') throw invalid('sensitivity', 'outcome', outcome, 'a function of a draw')
  const draws = sample(inputs, { n: wholeNumber('sensitivity', 'n', n, LEAST_RUNS, MAX_RUNS), seed })
  const components = componentsOf(draws)
  if (components.length === 0 || components.length >= MAX_COMPONENTS)
    throw invalid(
      'sensitivity',
      'a draw',
      draws[0],
      `a record or an array of 1 to ${MAX_COMPONENTS - 1} numbers`
    )
  const outcomes = numbersOf('sensitivity', draws, leavingIntact(outcome))
  const outcomeRanks = standardised(new Ranked(outcomes).ranks())
  const drivers = components.flatMap(({ name, of }) => {
    const xs = Float64Array.from(draws, of)
    const isInput = xs.some((x) => x !== xs[0]) && xs.some((x, i) => x !== outcomes[i])
    return isInput ? [driverOf(name, xs, outcomes, outcomeRanks)] : []
  })
  return printingAs({ mean: meanOf(outcomes), drivers: drivers.sort((a, b) => b.share - a.share) }, tableOf)
}
