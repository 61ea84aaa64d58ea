import type { Support } from '../../../measure/distribution.js'
import { MAX_EXACT_BITS, type Weight } from '../../../numeric/weight.js'
import type { Effort } from '../effort.js'
import { isMultiset } from '../folds.js'
import { addsExactly } from '../repeat.js'
import { Automaton } from './automaton.js'
import { sweepByPosition } from './by-position.js'
import { groupSizes, ValueSweep } from './by-value.js'
import { directionOf, inSweepOrder, type Kinds, kindsOf } from './kinds.js'
import type { Column, Pool } from './pool.js'
import { Sweep } from './sweep.js'
import { trackerOf } from './trackers.js'
import { FLOATS, type Ways, WHOLE } from './ways.js'

export type { Column, Pool }

type JointLaw = Support<ReadonlyArray<unknown>>

/** With more combinations than this of how many are left in each group, it is quicker to draw one at a time. */
const MOST_REMAINDERS = 5000

/** Whether the answer of a fold of this many elements may depend on their order. */
export const needsOrder = ({ question, inputs }: Column, length: number): boolean =>
  question.kind === 'monoid' || (question.kind === 'sum' && !addsExactly(inputs, length))

const goesByPosition = (pool: Pool, columns: ReadonlyArray<Column>): boolean => {
  if (columns.some((column) => needsOrder(column, pool.length))) return true
  if (pool.kind === 'deck' || columns.some(({ question }) => isMultiset(question))) return false
  const isOneNumber = ({ question }: Column): boolean =>
    question.kind === 'rank'
      ? question.rank === 1 || question.rank === pool.length
      : question.kind !== 'extremes'
  return (
    columns.every(isOneNumber) ||
    groupSizes(pool).reduce((product, size) => product * (size + 1), 1) > MOST_REMAINDERS
  )
}

/** How many different values there are among draws from equally likely ones: each draw is new, or is not. */
const distinctAmongEqual = <T>(sweep: Sweep<T>, values: number, length: number): JointLaw => {
  const { ways } = sweep
  let layer = sweep.layer(1)
  layer.add(Int32Array.of(1), ways.one)
  for (let drawn = 1; drawn < length; drawn++) {
    const to = sweep.layer(1)
    layer = sweep.each(layer, to, (row, weight) => {
      const seen = row[0]++
      if (seen < values) to.add(row, ways.scaled(weight, values - seen, 1))
      row[0] = seen
      to.add(row, ways.scaled(weight, seen, 1))
      return 1
    })
  }
  return sweep.law(layer, (row) => [row[0]])
}

const lawBy = <T>(
  ways: Ways<T>,
  bits: number,
  pool: Pool,
  columns: ReadonlyArray<Column>,
  found: Kinds,
  effort: Effort
): JointLaw => {
  const { values } = found
  const isByPosition = goesByPosition(pool, columns)
  const kinds = isByPosition ? found.kinds : inSweepOrder(found, columns, pool.length)
  const automata = columns.map(({ question }, fold) => {
    const isRanked = question.kind === 'rank' && !isByPosition
    const direction = isRanked
      ? directionOf(kinds.map(({ places }) => values[fold][places[fold]] as number))
      : 0
    return new Automaton(trackerOf(question, values[fold], pool.length, direction), effort)
  })
  const sweep = new Sweep(ways, automata, effort, bits)
  const isEven =
    pool.kind === 'dice' &&
    !pool.groups &&
    kinds.every(({ weights }) => weights[0].equals(kinds[0].weights[0]))
  if (isEven && columns.length === 1 && columns[0].question.kind === 'distinct')
    return distinctAmongEqual(sweep, kinds.length, pool.length)
  const last = isByPosition
    ? sweepByPosition(sweep, pool, found)
    : new ValueSweep(sweep, pool, { kinds, values }, columns).result()
  return sweep.law(last, (row) => automata.map((automaton, fold) => automaton.answer(row[fold])))
}

/**
 * The joint law of some folds of a pool of at least one element. Each value lists their answers, and may come more
 * than once. No vector is listed: a sweep keeps only what the folds must remember.
 */
export const sweptLaw = (
  pool: Pool,
  columns: ReadonlyArray<Column>,
  exact: boolean,
  effort: Effort
): JointLaw => {
  const found = kindsOf(pool, columns)
  const weights = found.kinds.flatMap((kind) => kind.weights)
  effort.spend(4 * weights.length * columns.length + pool.length)
  const bitsOfOne = ({ bits }: Weight): number =>
    (pool.kind === 'deck' ? Math.log2(pool.weights[0].length) : 0) + bits
  const bits = pool.length * weights.reduce((most, weight) => Math.max(most, bitsOfOne(weight)), 0)
  return exact && bits <= MAX_EXACT_BITS && weights.every((weight) => weight.exact)
    ? lawBy(WHOLE, bits, pool, columns, found, effort)
    : lawBy(FLOATS, 0, pool, columns, found, effort)
}
