// Craps may go on for ever, but it has only seven states, so the loop is solved exactly.
import { left, right } from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'

const roll = pipe(M.vec.iid(2, M.uniformInt(1, 6)), M.map(M.vec.sum))

const wins = M.loop(0, (point: number) =>
  pipe(
    roll,
    M.map((total) => {
      if (point !== 0) return total === point || total === 7 ? right(total === point) : left(point)
      return [2, 3, 7, 11, 12].includes(total) ? right(total === 7 || total === 11) : left(total)
    })
  )
)

const { rational, kind } = M.probability(wins, (won) => won)
console.log(`P(win) = ${rational} (${kind})`)
