import { left, right } from 'fp-ts/lib/Either.js'
import { invalid } from '../errors/checks.js'
import { type Measure, nodeOf } from '../measure/measure.js'
import { erase, loop, map } from '../measure/monad.js'

/**
 * An exploding die: draws from `m`, and for as long as `again` holds of the last draw, draws again and adds.
 * @example
 * const wild = M.explode(M.uniformInt(1, 6), (face) => face === 6)
 * assert.equal(M.expectation(wild, (total) => total).value.toFixed(6), '4.200000')
 */
export const explode = (m: Measure<number>, again: (draw: number) => boolean): Measure<number> => {
  nodeOf(m, 'explode')
  erase(again, 'explode')
  return loop(0, (total: number) =>
    map((draw: number) => {
      if (typeof draw !== 'number') throw invalid('explode', 'a draw', draw, 'a number')
      return again(draw) ? left(total + draw) : right(total + draw)
    })(m)
  )
}
