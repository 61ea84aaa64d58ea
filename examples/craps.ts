// Craps may go on for ever, but it has only a few states, so the loop is solved exactly.
'use giry'
import * as M from 'giry-ts'

const die = M.uniformInt(1, 6)

const wins = M.gen(function* () {
  const point = (yield* die) + (yield* die)
  if (point === 7 || point === 11) return true
  if (point < 4 || point === 12) return false
  while (true) {
    const roll = (yield* die) + (yield* die)
    if (roll === point || roll === 7) return roll === point
  }
})

const { rational, kind } = M.probability(wins, (won) => won)
console.log(`P(win) = ${rational} (${kind})`)

export default wins
