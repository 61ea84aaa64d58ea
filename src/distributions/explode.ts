import type { Either } from 'fp-ts/lib/Either.js'
import { loopTotal } from '../measure/loop-total.js'
import { type Measure, nodeOf } from '../measure/measure.js'
import { erase, map } from '../measure/monad.js'

const AGAIN: Either<number, number> = { _tag: 'Left', left: 0 }
const DONE: Either<number, number> = { _tag: 'Right', right: 0 }

/**
 * An exploding die: draws from `m`, and for as long as `again` holds of the last draw, draws again and adds.
 * @example
 * const wild = M.explode(M.uniformInt(1, 6), (face) => face === 6)
 * assert.equal(String(M.expectation(wild).rational), '21/5')
 */
export const explode = (m: Measure<number>, again: (draw: number) => boolean): Measure<number> => {
  nodeOf(m, 'explode')
  erase(again, 'explode')
  const step = map((draw: number) => [draw, again(draw) ? AGAIN : DONE] as const)(m)
  return loopTotal(0, () => step)
}
