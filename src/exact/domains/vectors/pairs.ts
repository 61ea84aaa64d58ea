// Arithmetic on two order statistics of one vector of continuous draws, such as its range.
import { blend, type Piece } from '../../../laws/continuous/blend.js'
import { areSameMaps, type Monotone } from '../../../laws/continuous/monotone.js'
import { negated, ONE, over, plus, type Point, ZERO } from '../../../laws/continuous/point.js'
import { type RankPair, RankSum, tiedLaw, tiesOf, uniformGap } from '../../../laws/continuous/rank-pair.js'
import * as R from '../../../measure/real.js'
import type { Real } from '../../../measure/unknown.js'
import { Weight } from '../../../numeric/weight.js'
import type { Need } from '../../core/attempt.js'
import { Level } from '../../core/level.js'
import { withState, type World } from '../../core/world.js'
import { cut } from '../../variables/cut.js'
import { Free, type Tied } from '../../variables/states.js'
import { Drawn, peel } from '../../variables/variable.js'
import type { VecCell } from './cell.js'
import { type Answered, type Case, VecState } from './elements.js'

/** The work of one tail by quadrature. */
const NUMERIC_COST = 100_000
const INTEGRATED =
  'Two order statistics of draws that are not uniform, or more than their distance, have a numeric law.'

/** An order statistic of a vector, by the column of its inputs. */
export interface Statistic {
  readonly cell: VecCell
  readonly rank: number
  readonly column: number
}

const isContinuous = ({ columns }: Case, column: number): boolean => columns[column] instanceof Drawn

/** Whether an answer follows from there being an element of the `continuous` cases. */
const isImplied = (
  { question, column, answer }: Answered,
  cases: ReadonlyArray<Case>,
  continuous: ReadonlyArray<Case>,
  length: number
): boolean => {
  const holds = ({ columns }: Case): unknown => columns[column]
  const least = Number(continuous.every(holds)) + (length - 1) * Number(cases.every(holds))
  const most = Number(continuous.some(holds)) + (length - 1) * Number(cases.some(holds))
  if (question.kind === 'atLeast') return answer ? least >= question.count : most < question.count
  return question.kind === 'count' && least === most
}

/** How many elements are continuous, if this answer says just that. */
const continuousCount = (
  { question, column, answer }: Answered,
  cases: ReadonlyArray<Case>,
  own: Statistic
): number | undefined => {
  if (question.kind !== 'count') return undefined
  if (cases.every((each) => each.columns[column] === isContinuous(each, own.column))) return answer as number
  const isOpposite = cases.every((each) => each.columns[column] !== isContinuous(each, own.column))
  return isOpposite ? own.cell.length - (answer as number) : undefined
}

/**
 * The joint law of two statistics. Both must rank the same continuous inputs, and the path must know no more than
 * that they are continuous. Any other element must be left out of both, as by `inside ? x : Infinity` in a minimum.
 */
const pairOf = (
  { cases, answered, open }: VecState,
  lower: Statistic,
  upper: Statistic
): RankPair | undefined => {
  const { length } = lower.cell
  const continuous = cases.filter((each) => isContinuous(each, lower.column))
  const others = cases.filter((each) => !isContinuous(each, lower.column))
  const pieces: Piece[] = []
  for (const { columns, world, weight } of continuous) {
    const [first, second] = [columns[lower.column] as Drawn, columns[upper.column]]
    const isShared =
      second instanceof Drawn && second.variable === first.variable && areSameMaps(first.maps, second.maps)
    const state = first.stateIn(world)
    if (!isShared || !(state instanceof Free)) return undefined
    pieces.push({ law: first.lawGiven(state), weight })
  }
  if (open || lower.rank > upper.rank || pieces.length === 0) return undefined
  const { law, weight: kept } = blend(pieces)
  const isLeftOut = ({ columns }: Case): boolean => {
    const [high, low] = [columns[lower.column], columns[upper.column]]
    return typeof high === 'number' && typeof low === 'number' && high >= law.hi.value && low <= law.lo.value
  }
  if (others.length > 0 && !(lower.rank === 1 && upper.rank === length && others.every(isLeftOut)))
    return undefined
  const counts = answered.map((fact) => (others.length > 0 ? continuousCount(fact, cases, lower) : undefined))
  if (!answered.every((fact, i) => counts[i] !== undefined || isImplied(fact, cases, continuous, length)))
    return undefined
  const count = counts.find((known) => known !== undefined)
  if (count !== undefined)
    return { count, lowerRank: 1, upperRank: count, law, kept: Weight.ONE, leftOut: Weight.ZERO }
  const leftOut = Weight.sum(others.map(({ weight }) => weight))
  return {
    count: length,
    lowerRank: lower.rank,
    upperRank: upper.rank,
    law,
    kept: leftOut.isZero ? Weight.ONE : kept,
    leftOut
  }
}

/** A sum of functions of two statistics, as scale × (ratio × g(lower) + h(upper)) + shift. */
class Combination {
  readonly lowerMaps: ReadonlyArray<Monotone>
  readonly upperMaps: ReadonlyArray<Monotone>
  readonly outer: Monotone

  constructor(lower: Drawn, upper: Drawn) {
    const [[lowerMaps, first], [upperMaps, second]] = [peel(lower), peel(upper)]
    this.lowerMaps = [...lowerMaps, { kind: 'affine', scale: over(first.scale, second.scale), shift: ZERO }]
    this.upperMaps = upperMaps
    this.outer = { kind: 'affine', scale: second.scale, shift: plus(first.shift, second.shift) }
  }

  get isDistance(): boolean {
    return (
      this.upperMaps.length === 0 &&
      areSameMaps(this.lowerMaps, [{ kind: 'affine', scale: negated(ONE), shift: ZERO }])
    )
  }
}

/** The state of two statistics that have gone into a combination. They can be used again only in the same one. */
class Combined implements Tied {
  constructor(
    readonly need: Need,
    private readonly lower: Drawn,
    private readonly combination: Combination,
    private readonly inner: Drawn
  ) {}

  key(): string {
    return 'combined'
  }

  isBelow(): undefined {
    return undefined
  }

  sumWith(a: Drawn, b: Drawn): Real | undefined {
    const { lowerMaps, upperMaps, outer } =
      a.variable === this.lower.variable ? new Combination(a, b) : new Combination(b, a)
    const isSame =
      areSameMaps(lowerMaps, this.combination.lowerMaps) && areSameMaps(upperMaps, this.combination.upperMaps)
    return isSame && b.find()[1] === this ? new Drawn(this.inner.variable, [outer]) : undefined
  }
}

const sameAs = (real: Drawn, need: Need): Tied => ({
  key: () => `same as ${real.variable.birth}`,
  isBelow: (point: Point) => cut(real, point) < 0,
  sameAs: real.variable,
  need
})

/** The sum of functions of two statistics of one vector, if it has a law. The vector then takes no more folds. */
export const sumOfStatistics = (
  a: Drawn,
  first: Statistic,
  b: Drawn,
  second: Statistic,
  need: Need
): Real | undefined => {
  const { cell } = first
  const { pass, variables } = cell
  const [level, state] = Level.find(pass, cell)
  if (second.cell !== cell || level !== pass.top || !(state instanceof VecState)) return undefined
  const isDone = level.decide(() => {
    const inOrder = pairOf(state, first, second)
    const pair = inOrder ?? pairOf(state, second, first)
    if (!pair) return [{ result: false, weight: Weight.ONE, world: level.world }]
    pass.report.techniques.add('joint order statistics')
    const [lower, upper] = inOrder ? [a, b] : [b, a]
    const spent = withState(level.world, cell, new VecState(cell, state.cases, [], 'spent'))
    const asOne = (): World => {
      const [older, younger] = [a.variable, b.variable].sort((x, y) => x.birth - y.birth)
      const law = tiedLaw(pair)
      return withState(
        withState(spent, older, new Free(law, law.lo, law.hi)),
        younger,
        sameAs(new Drawn(older, []), need)
      )
    }
    const asTwo = (): World => {
      const combination = new Combination(lower, upper)
      const law =
        (combination.isDistance ? uniformGap(pair) : undefined) ??
        new RankSum(pair, combination.lowerMaps, combination.upperMaps)
      if (law.error > 0) {
        level.running.ledger.note(INTEGRATED)
        pass.spend(NUMERIC_COST)
      }
      const { real, world } = variables.fresh(spent, law)
      const combined = new Combined(need, lower, combination, real)
      return withState(withState(world, a.variable, combined), b.variable, combined)
    }
    const { tied, apart } = tiesOf(pair)
    const total = tied.add(apart)
    return [
      ...(apart.isZero ? [] : [{ result: true, weight: apart.div(total), world: asTwo() }]),
      ...(tied.isZero ? [] : [{ result: true, weight: tied.div(total), world: asOne() }])
    ]
  })
  return isDone ? R.add(a, b) : undefined
}
