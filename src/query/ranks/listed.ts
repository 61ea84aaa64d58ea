// An order statistic of draws from very many values. The rest of the program is run once on each value that it can
// take. Neighbouring values with one verdict are then a single outcome, so that only a few powers are worked out.
import { fromSupport } from '../../distributions/finite/categorical.js'
import { GiryError } from '../../errors/giry-error.js'
import type { Support } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import { map } from '../../measure/monad.js'
import type { Node } from '../../measure/node.js'
import { iid, orderStatistic } from '../../measure/vec.js'
import { type Fold, Vec } from '../../measure/vector.js'
import { Weight } from '../../numeric/weight.js'
import { asFunctionOfVector, underMaps } from './shape.js'

/** With fewer values, the evaluator is as quick. More would not fit in memory. */
const [FEWEST_VALUES, MOST_VALUES] = [5000, 5_000_000]

type Step = (value: unknown) => unknown

/** The values of one draw, and the function that makes an element of each. */
interface Listed {
  readonly support: () => Support<unknown>
  readonly f: Step
}

const isMany = (count: number): boolean => count > FEWEST_VALUES && count <= MOST_VALUES

/** An element as its many values, if it is a function of one draw from a family that can list them. */
const listedOf = (element: Node): Listed | undefined => {
  const { source, f } = underMaps(element)
  const drawn = source.kind === 'symbolic' ? source.source : source
  if (drawn.kind !== 'primitive') return undefined
  const { distribution } = drawn
  let support: Support<unknown> | undefined
  if (distribution.kind === 'finite') {
    const isOneOfList = distribution.isShuffle !== true && distribution.dealt === undefined
    if (!isOneOfList || !isMany(distribution.size)) return undefined
    return { support: () => (support ??= distribution.support(true)), f }
  }
  if (distribution.kind !== 'integer' || !isMany(distribution.hi - distribution.lo + 1)) return undefined
  // Only equal masses are quick to list. Any other family has thin tails, which the evaluator leaves out.
  const { lo, hi } = distribution
  if (distribution.logDensity(lo) !== distribution.logDensity(Math.floor((lo + hi) / 2))) return undefined
  const list = (): Support<number> => ({
    values: Array.from({ length: hi - lo + 1 }, (_, i) => lo + i),
    weights: distribution.masses(lo, hi, true)
  })
  return { support: () => (support ??= list()), f }
}

class NotOneStatistic extends GiryError {
  constructor() {
    super('unsupported', 'The program asks more of its vector than one order statistic of plain numbers.')
  }
}

/** A vector that leaves its folds to `answer`, with the function from a draw to the fold's input. */
class WatchedVec extends Vec<unknown> {
  constructor(
    readonly length: number,
    private readonly f: Step,
    private readonly answer: (fold: Fold, input: Step) => number
  ) {
    super()
  }

  map<B>(next: (a: unknown) => B): Vec<B> {
    const { f } = this
    return new WatchedVec(this.length, (value) => next(f(value)), this.answer) as Vec<unknown> as Vec<B>
  }

  fold(fold: Fold): number {
    return this.answer(fold, this.f)
  }

  toJSON(): never {
    throw new NotOneStatistic()
  }
}

const inputsOf = (values: ReadonlyArray<unknown>, input: Step): Float64Array => {
  const inputs = new Float64Array(values.length)
  for (let i = 0; i < values.length; i++) {
    const x = input(values[i])
    if (typeof x !== 'number' || Number.isNaN(x)) throw new NotOneStatistic()
    inputs[i] = x + 0
  }
  return inputs
}

/** The place of the last of some ascending `starts` that is at most `x`. */
const placeOf = (starts: ReadonlyArray<number>, x: number): number => {
  let [from, to] = [0, starts.length - 1]
  while (from < to) {
    const middle = (from + to + 1) >> 1
    if (starts[middle] <= x) from = middle
    else to = middle - 1
  }
  return from
}

const lumped = (listed: Listed, count: number, test: (vector: Vec<unknown>) => boolean): Measure<boolean> => {
  let asked: { readonly rank: number; readonly inputs: Float64Array } | undefined
  let [folds, statistic] = [0, NaN]
  const vector = new WatchedVec(count, listed.f, (fold, input) => {
    if (fold.kind !== 'rank' || ++folds > 1) throw new NotOneStatistic()
    if (asked) return statistic
    asked = { rank: fold.rank, inputs: inputsOf(listed.support().values, input) }
    return asked.inputs[listed.support().weights.findIndex((weight) => !weight.isZero)]
  })
  test(vector)
  if (!asked || folds !== 1) throw new NotOneStatistic()
  const { rank, inputs } = asked
  const { weights } = listed.support()

  const starts: number[] = []
  const verdicts: boolean[] = []
  for (const value of inputs.filter((_, i) => !weights[i].isZero).sort()) {
    if (value === statistic) continue
    statistic = value
    folds = 0
    const verdict = test(vector)
    if (folds !== 1) throw new NotOneStatistic()
    if (verdict === verdicts.at(-1)) continue
    starts.push(value)
    verdicts.push(verdict)
  }

  const masses = starts.map(() => Weight.ZERO)
  inputs.forEach((x, i) => {
    const place = placeOf(starts, x)
    masses[place] = masses[place].add(weights[i])
  })
  const stretch = fromSupport({ values: [...starts.keys()], weights: masses })
  return map((places: Vec<number>) => verdicts[orderStatistic(places, rank)])(iid(count, stretch))
}

/**
 * A small program with the same chance of an event, if the program draws one vector from many values and asks only
 * one order statistic of it.
 */
export const lumpedEvent = (
  node: Node,
  holds: (outcome: unknown) => boolean
): Measure<boolean> | undefined => {
  const program = asFunctionOfVector(node)
  const listed = program && program.source.count > 0 ? listedOf(program.source.source) : undefined
  if (!program || !listed) return undefined
  try {
    return lumped(listed, program.source.count, (vector) => holds(program.f(vector)))
  } catch (error) {
    if (error instanceof NotOneStatistic) return undefined
    throw error
  }
}
