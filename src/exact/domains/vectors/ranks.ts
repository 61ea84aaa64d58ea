import { blend, type Piece } from '../../../laws/continuous/blend.js'
import { OrderStatistic, rankMass } from '../../../laws/continuous/order-statistic.js'
import { comparePoints, type Point, pointAt, roughly } from '../../../laws/continuous/point.js'
import { restricted } from '../../../laws/continuous/restricted.js'
import { Gather } from '../../../laws/discrete/gather.js'
import { sorted, stretchesOf } from '../../../laws/discrete/order.js'
import type { Support } from '../../../measure/distribution.js'
import type { Real } from '../../../measure/unknown.js'
import { Weight } from '../../../numeric/weight.js'
import type { Need } from '../../core/attempt.js'
import type { Option } from '../../core/call.js'
import type { Level } from '../../core/level.js'
import { withState, type World } from '../../core/world.js'
import { cut } from '../../variables/cut.js'
import { PendingNumber, undecided } from '../../variables/plain-number.js'
import { Free, type Tied } from '../../variables/states.js'
import { Drawn } from '../../variables/variable.js'
import type { VecCell } from './cell.js'
import { type Case, refine, VecState } from './elements.js'
import type { LazyVec } from './lazy-vec.js'
import { type Statistic, sumOfStatistics } from './pairs.js'

const side = (input: unknown, point: Point): number => {
  const real = undecided(input)
  return real instanceof Drawn ? cut(real, point) : comparePoints(pointAt(real as number), point)
}

/** The law of one element's input, as atoms and pieces. Nothing if an input is not a `Real`. */
export const partsOf = (
  cases: ReadonlyArray<Case>,
  column: number
): { atoms: Support<number>; pieces: Piece[]; isPlain: boolean } | undefined => {
  const atoms = new Gather<number>()
  const pieces: Piece[] = []
  for (const { columns, weight, world } of cases) {
    const input = columns[column]
    const real = undecided(input)
    const law = real instanceof Drawn && real.stateIn(world) ? real.lawIn(world) : real
    if (typeof law === 'number') atoms.add(law, weight)
    else if (law === real) return undefined
    else pieces.push({ law: law as Piece['law'], weight })
  }
  return {
    atoms: sorted(atoms),
    pieces,
    isPlain: cases.some(({ columns }) => columns[column] instanceof PendingNumber)
  }
}

/** Whether at least `rank` elements are at most a point, or with `strictly` below it. */
const reaches = (vector: LazyVec<unknown>, rank: number, point: Point, strictly: boolean): boolean =>
  vector
    .map((input) => side(input, point) < (strictly ? 0 : 1))
    .ask({ kind: 'atLeast', count: rank }) as boolean

/** The state of an order statistic of a vector with other folds: only that vector can compare it. */
class Link implements Tied, Statistic {
  readonly answersAllCuts: boolean = true
  readonly cell: VecCell
  readonly need: Need

  constructor(
    private readonly vector: LazyVec<unknown>,
    readonly rank: number,
    readonly column: number
  ) {
    const { cell } = vector
    this.cell = cell
    // A long vector is not worth listing, and a need that changes nothing is refused.
    this.need = cell.length <= cell.limits.listedReals ? cell.listing : { kind: 'listedVectors', length: 0 }
  }

  key(): string {
    return 'linked'
  }

  isBelow(point: Point): boolean {
    return reaches(this.vector, this.rank, point, false)
  }

  sumWith(own: Drawn, other: Drawn): Real | undefined {
    const [, state] = other.find()
    return state instanceof Link ? sumOfStatistics(own, this, other, state, this.need) : undefined
  }
}

/** The answer to `highest` or `lowest` of continuous elements: each must be asked for as an order statistic. */
export const BY_RANKS: unique symbol = Symbol('by ranks')

/** An order statistic that is not the first fold: it must be found by counts, among these atoms. */
export class RankSearch {
  constructor(
    readonly rank: number,
    readonly atoms: ReadonlyArray<number>,
    readonly real: Drawn
  ) {}
}

export const searchRank = (vector: LazyVec<unknown>, { rank, atoms, real }: RankSearch): number | Drawn => {
  let [from, to] = [0, atoms.length]
  while (from < to) {
    const middle = (from + to) >> 1
    if (reaches(vector, rank, pointAt(atoms[middle]), false)) to = middle
    else from = middle + 1
  }
  return from < atoms.length && !reaches(vector, rank, pointAt(atoms[from]), true) ? atoms[from] : real
}

/** An order statistic of continuous or mixed elements: each atom, and an undecided value in each gap. */
export const rankAnswers = (
  vector: LazyVec<unknown>,
  state: VecState,
  world: World,
  column: number,
  rank: number
): ReadonlyArray<Option<unknown>> => {
  const { cell } = vector
  const { pass, length, variables } = cell
  const { cases, answered } = state
  const parts = partsOf(cases, column)
  if (!parts || (parts.isPlain && answered.length > 0))
    throw cell.needsListing(cases, 'a second fold of plain numbers')
  const { atoms, pieces, isPlain } = parts
  const link = new Link(vector, rank, column)
  if (answered.length > 0) {
    const real = variables.blank()
    const known = withState(withState(world, cell, state), real.variable, link)
    return [{ result: new RankSearch(rank, atoms.values, real), weight: Weight.ONE, world: known }]
  }
  const edges = [roughly(-Infinity), ...atoms.values.map((x) => pointAt(x, pass.exact)), roughly(Infinity)]
  pass.spend(20 * edges.length * pieces.length)
  const gaps = edges.slice(1).map((hi, i) =>
    pieces.flatMap(({ law, weight }) => {
      const mass = law.mass(edges[i], hi)
      return mass.isZero ? [] : [{ law: restricted(law, edges[i], hi), weight: weight.mul(mass) }]
    })
  )
  const continuous = gaps.map((inside) => (inside.length > 0 ? blend(inside) : undefined))
  const masses = continuous.flatMap((gap, i) => [
    gap?.weight ?? Weight.ZERO,
    ...atoms.weights.slice(i, i + 1)
  ])
  const order = { count: length, rank }
  // The statistic is as old as its vector, so that a merge keeps what is known of both or of neither.
  const real = variables.blank(cell.birth + 0.5)
  return stretchesOf(masses).flatMap((stretch, i): Array<Option<unknown>> => {
    const weight = stretch.within.isZero ? Weight.ZERO : rankMass(order, stretch)
    if (weight.isZero) return []
    const gap = i % 2 === 0 ? continuous[i / 2] : undefined
    const answer = gap ? real : atoms.values[(i - 1) / 2]
    const known = withState(world, cell, new VecState(cell, cases, [], { rank, column, answer, link }))
    if (!gap) return [{ result: answer, weight, world: known }]
    const law = new OrderStatistic(order, stretch, gap.law, weight)
    return [
      {
        result: isPlain ? new PendingNumber(real) : real,
        weight,
        world: withState(known, real.variable, new Free(law, law.lo, law.hi))
      }
    ]
  })
}

/** Before another fold, rewrites what is known of an order statistic as counts, and ties it to the vector. */
export const closeRank = (
  level: Level,
  cell: VecCell,
  state: VecState
): { state: VecState; world: World } => {
  const { open } = state
  if (typeof open !== 'object') return { state, world: level.world }
  const { rank, column, answer, link } = open
  const known = answer instanceof Drawn ? answer.find()[1] : undefined
  if (known && !(known instanceof Free))
    throw cell.needsListing(state.cases, 'a second fold, after arithmetic on an order statistic,')
  const atom = known ? undefined : pointAt(answer as number)
  const tests = [
    (input: unknown): boolean => (known ? side(input, known.lo) <= 0 : side(input, atom as Point) < 0),
    (input: unknown): boolean => (known ? side(input, known.hi) < 0 : side(input, atom as Point) <= 0)
  ]
  const first = state.cases[0].columns.length
  const cases = tests.reduce(
    (refined, test) =>
      refine(
        cell,
        refined,
        (_, each) => test(each.columns[column]),
        () => undefined
      ),
    state.cases
  )
  const question = { kind: 'atLeast', count: rank } as const
  const answered = tests.map((_, i) => ({ question, column: first + i, answer: i === 1 }))
  return {
    state: new VecState(cell, cases, answered),
    world: answer instanceof Drawn ? withState(level.world, answer.variable, link) : level.world
  }
}
