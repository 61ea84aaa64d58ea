import { blend, type Piece } from '../../../laws/continuous/blend.js'
import type { Question } from '../../../laws/discrete/folds.js'
import * as R from '../../../measure/real.js'
import type { Real } from '../../../measure/unknown.js'
import { Weight } from '../../../numeric/weight.js'
import { Level, type Option } from '../level.js'
import { newVariable } from '../reals/variable.js'
import type { Run } from '../run.js'
import { Ledger, Pending } from '../sink.js'
import { withState, type World } from '../world.js'
import { type Kind, VecState } from './elements.js'
import type { LazyVec } from './lazy-vec.js'
import { partsOf } from './ranks.js'

type Parts = NonNullable<ReturnType<typeof partsOf>>
type Join = (a: unknown, b: unknown) => unknown

/** Up to this many pieces stay apart, which keeps sums within their closed families. */
const FEW_PIECES = 3
const MAX_PAIRS = 20_000

/** Each part as a fresh value, with its weight. */
const drawsFrom = (
  run: Run,
  { atoms, pieces }: Parts,
  world: World
): Array<{ value: Real; weight: Weight; world: World }> => [
  ...atoms.values.map((value, i) => ({ value, weight: atoms.weights[i], world })),
  ...pieces.map(({ law, weight }) => {
    const made = newVariable(run, world, law)
    return { value: made.real, weight, world: made.world }
  })
]

/** Adds up the pieces that are one member of a closed family, and blends them all if some belong to none. */
const pooled = (pieces: Piece[]): Piece[] => {
  if (pieces.some(({ law }) => !law.shape)) return pieces.length > FEW_PIECES ? [blend(pieces)] : pieces
  const members = new Map<string, Piece>()
  for (const { law, weight } of pieces) {
    const key = JSON.stringify(law.shape)
    members.set(key, { law, weight: weight.add(members.get(key)?.weight ?? Weight.ZERO) })
  }
  return [...members.values()]
}

const joined = (run: Run, length: number, first: Parts, second: Parts, join: Join): Parts | undefined => {
  const size = ({ atoms, pieces }: Parts): number => atoms.values.length + pieces.length
  if (size(first) * size(second) > MAX_PAIRS) return undefined
  const level = new Level(run, length)
  const results: Kind[] = []
  const sink = {
    ledger: new Ledger(Infinity),
    take: (value: unknown, weight: Weight, world: World) =>
      void results.push({ value, weight, world, columns: [value] })
  }
  const pairs = drawsFrom(run, first, undefined).flatMap((a) =>
    drawsFrom(run, second, a.world).map((b) => [a, b])
  )
  level.complete(() =>
    level.forEach(pairs.length, (i) => {
      const [a, b] = pairs[i]
      level.call(() => join(a.value, b.value), undefined, a.weight.mul(b.weight), b.world, sink)
    })
  )
  const parts = partsOf(run, results, 0)

  return parts && { ...parts, pieces: pooled(parts.pieces) }
}

/** A sum or a monoid over continuous elements, by repeated squaring. Nothing if its values are not `Real`s. */
export const squaredAnswers = (
  { run, length, cell }: LazyVec<unknown>,
  kinds: ReadonlyArray<Kind>,
  world: World,
  column: number,
  question: Question
): ReadonlyArray<Option<unknown>> | undefined => {
  const one = partsOf(run, kinds, column)
  if (!one) return undefined
  const join = question.kind === 'monoid' ? question.monoid.concat : (R.add as Join)
  const power = (count: number): Parts | undefined => {
    if (count === 1) return one
    const half = power(Math.floor(count / 2))
    const even = half && joined(run, length, half, half, join)
    return even && count % 2 === 1 ? joined(run, length, even, one, join) : even
  }
  const parts = power(length)
  const spent = withState(world, cell, new VecState(run, kinds, [], 'spent'))
  return (
    parts &&
    drawsFrom(run, parts, spent).map(({ value, weight, world: known }) => ({
      result: one.isPlain && typeof value !== 'number' ? new Pending(value) : value,
      weight,
      world: known
    }))
  )
}
