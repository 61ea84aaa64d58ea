import { blend, type Piece } from '../../../laws/continuous/blend.js'
import { OrderStatistic, rankMass } from '../../../laws/continuous/order-statistic.js'
import { comparePoints, type Point, pointAt, roughly } from '../../../laws/continuous/point.js'
import { restricted } from '../../../laws/continuous/restricted.js'
import { Gather } from '../../../laws/discrete/gather.js'
import { sorted, stretchesOf } from '../../../laws/discrete/order.js'
import type { Support } from '../../../measure/distribution.js'
import { Weight } from '../../../numeric/weight.js'
import { Level, type Option } from '../level.js'
import { cut } from '../reals/cut.js'
import { Drawn, Free, lawIn, Linked } from '../reals/variable.js'
import type { Run } from '../run.js'
import { Pending } from '../sink.js'
import { stateIn, withState, type World } from '../world.js'
import { type Kind, listOrRefuse, refine, VecState } from './elements.js'
import type { LazyVec } from './lazy-vec.js'

const side = (input: unknown, point: Point): number => {
  const real = input instanceof Pending ? input.real : input
  return real instanceof Drawn ? cut(real, point) : comparePoints(pointAt(real as number), point)
}

/** The law of one element's input, as atoms and pieces. Nothing if an input is not a `Real`. */
export const partsOf = (
  run: Run,
  kinds: ReadonlyArray<Kind>,
  column: number
): { atoms: Support<number>; pieces: Piece[]; isPlain: boolean } | undefined => {
  const atoms = new Gather<number>()
  const pieces: Piece[] = []
  for (const { columns, weight, world } of kinds) {
    const input = columns[column]
    const real = input instanceof Pending ? input.real : input
    const law = real instanceof Drawn && stateIn(world, real.variable) ? lawIn(run, world, real) : real
    if (typeof law === 'number') atoms.add(law, weight)
    else if (law === real) return undefined
    else pieces.push({ law: law as Piece['law'], weight })
  }
  return {
    atoms: sorted(atoms),
    pieces,
    isPlain: kinds.some(({ columns }) => columns[column] instanceof Pending)
  }
}

/** Whether at least `rank` elements are at most a point, or with `strictly` below it. */
const reaches = (vector: LazyVec<unknown>, rank: number, point: Point, strictly: boolean): boolean =>
  vector
    .map((input) => side(input, point) < (strictly ? 0 : 1))
    .ask({ kind: 'atLeast', count: rank }) as boolean

const linkTo = (vector: LazyVec<unknown>, rank: number): Linked =>
  new Linked((point) => reaches(vector, rank, point, false), vector.length)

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
  const { run, length, cell } = vector
  const { kinds, answered } = state
  const parts = partsOf(run, kinds, column)
  const { reals } = run
  if (!parts || !reals || (parts.isPlain && answered.length > 0))
    throw listOrRefuse(run, length, kinds, 'a second fold of plain numbers')
  const { atoms, pieces, isPlain } = parts
  const link = linkTo(vector, rank)
  if (answered.length > 0) {
    const real = new Drawn(reals, { birth: run.births++, source: undefined }, [])
    const known = withState(withState(world, cell, state), real.variable, link)
    return [{ result: new RankSearch(rank, atoms.values, real), weight: Weight.ONE, world: known }]
  }
  const edges = [roughly(-Infinity), ...atoms.values.map((x) => pointAt(x, run.exact)), roughly(Infinity)]
  run.spend(20 * edges.length * pieces.length)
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
  const real = new Drawn(reals, { birth: cell.birth + 0.5, source: undefined }, [])
  return stretchesOf(masses).flatMap((stretch, i): Array<Option<unknown>> => {
    const weight = stretch.within.isZero ? Weight.ZERO : rankMass(order, stretch)
    if (weight.isZero) return []
    const gap = i % 2 === 0 ? continuous[i / 2] : undefined
    const answer = gap ? real : atoms.values[(i - 1) / 2]
    const known = withState(world, cell, new VecState(run, kinds, [], { rank, column, answer, link }))
    if (!gap) return [{ result: answer, weight, world: known }]
    const law = new OrderStatistic(order, stretch, gap.law, weight)
    return [
      {
        result: isPlain ? new Pending(real) : real,
        weight,
        world: withState(known, real.variable, new Free(law, law.lo, law.hi))
      }
    ]
  })
}

/** Before another fold, rewrites what is known of an order statistic as counts, and ties it to the vector. */
export const closeRank = (
  level: Level,
  { run, length }: LazyVec<unknown>,
  state: VecState
): { state: VecState; world: World } => {
  const { open } = state
  if (typeof open !== 'object') return { state, world: level.world }
  const { rank, column, answer, link } = open
  const known = answer instanceof Drawn ? Level.find(run, answer.variable)[1] : undefined
  if (known && !(known instanceof Free))
    throw listOrRefuse(run, length, state.kinds, 'a second fold, after arithmetic on an order statistic,')
  const atom = known ? undefined : pointAt(answer as number)
  const tests = [
    (input: unknown): boolean => (known ? side(input, known.lo) <= 0 : side(input, atom as Point) < 0),
    (input: unknown): boolean => (known ? side(input, known.hi) < 0 : side(input, atom as Point) <= 0)
  ]
  const first = state.kinds[0].columns.length
  const kinds = tests.reduce(
    (each, test) =>
      refine(
        run,
        length,
        each,
        (_, kind) => test(kind.columns[column]),
        () => undefined
      ),
    state.kinds
  )
  const question = { kind: 'atLeast', count: rank } as const
  const answered = tests.map((_, i) => ({ question, column: first + i, answer: i === 1 }))
  return {
    state: new VecState(run, kinds, answered),
    world: answer instanceof Drawn ? withState(level.world, answer.variable, link) : level.world
  }
}
