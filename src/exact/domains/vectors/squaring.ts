import { blend, type Piece } from '../../../laws/continuous/blend.js'
import type { FoldQuestion } from '../../../laws/discrete/folds.js'
import * as R from '../../../measure/real.js'
import { Weight } from '../../../numeric/weight.js'
import type { Option } from '../../core/call.js'
import type { Sink } from '../../core/sink.js'
import { withState, type World } from '../../core/world.js'
import { PendingNumber } from '../../variables/plain-number.js'
import type { Drawn } from '../../variables/variable.js'
import type { VecCell } from './cell.js'
import { type Case, onElements, VecState } from './elements.js'
import { partsOf } from './ranks.js'

type ElementLaw = NonNullable<ReturnType<typeof partsOf>>
type Join = (a: unknown, b: unknown) => unknown

/** Up to this many pieces stay apart, which keeps sums within their closed families. */
const FEW_PIECES = 3

/** Each part as a fresh value, with its weight. */
const drawsFrom = (
  { variables }: VecCell,
  { atoms, pieces }: ElementLaw,
  world: World
): Array<{ value: number | Drawn; weight: Weight; world: World }> => [
  ...atoms.values.map((value, i) => ({ value, weight: atoms.weights[i], world })),
  ...pieces.map(({ law, weight }) => {
    const made = variables.fresh(world, law)
    return { value: made.real, weight, world: made.world }
  })
]

/** Adds up the pieces that are one member of a closed family, and blends them all if some belong to none. */
const pooled = (pieces: Piece[]): Piece[] => {
  if (pieces.some(({ law }) => !law.closedFamily))
    return pieces.length > FEW_PIECES ? [blend(pieces)] : pieces
  const members = new Map<string, Piece>()
  for (const { law, weight } of pieces) {
    const key = JSON.stringify(law.closedFamily)
    members.set(key, { law, weight: weight.add(members.get(key)?.weight ?? Weight.ZERO) })
  }
  return [...members.values()]
}

const joined = (cell: VecCell, first: ElementLaw, second: ElementLaw, join: Join): ElementLaw | undefined => {
  const size = ({ atoms, pieces }: ElementLaw): number => atoms.values.length + pieces.length
  if (size(first) * size(second) > cell.limits.pairsOfParts) return undefined
  const results: Case[] = []
  const take: Sink['take'] = (value, { weight, world }) =>
    results.push({ value, weight, world, group: 0, columns: [value] })
  const pairs = drawsFrom(cell, first, undefined).flatMap((a) =>
    drawsFrom(cell, second, a.world).map((b) => [a, b])
  )
  onElements(cell, take, (level, sink) =>
    level.tasks.forEach(pairs.length, (i) => {
      const [a, b] = pairs[i]
      level.call(
        () => join(a.value, b.value),
        undefined,
        { weight: a.weight.mul(b.weight), world: b.world, depth: 0 },
        sink
      )
    })
  )
  const parts = partsOf(results, 0)

  return parts && { ...parts, pieces: pooled(parts.pieces) }
}

/** A sum or a monoid over continuous elements, by repeated squaring. Nothing if its values are not `Real`s. */
export const squaredAnswers = (
  cell: VecCell,
  cases: ReadonlyArray<Case>,
  world: World,
  column: number,
  question: FoldQuestion
): ReadonlyArray<Option<unknown>> | undefined => {
  const one = partsOf(cases, column)
  if (!one) return undefined
  const join = question.kind === 'monoid' ? question.monoid.concat : (R.add as Join)
  const power = (count: number): ElementLaw | undefined => {
    if (count === 1) return one
    const half = power(Math.floor(count / 2))
    const even = half && joined(cell, half, half, join)
    return even && count % 2 === 1 ? joined(cell, even, one, join) : even
  }
  const parts = power(cell.length)
  const spent = withState(world, cell, new VecState(cell, cases, [], 'spent'))
  return (
    parts &&
    drawsFrom(cell, parts, spent).map(({ value, weight, world: known }) => ({
      result: one.isPlain && typeof value !== 'number' ? new PendingNumber(value) : value,
      weight,
      world: known
    }))
  )
}
