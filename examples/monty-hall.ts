// You pick door 1, and the host opens door 3 to show a goat. Should you switch?
import * as M from 'giry-ts'

const game = M.gen(function* () {
  const car = yield* M.uniformFrom([1, 2, 3])
  const opened = yield* M.uniformFrom([2, 3].filter((door) => door !== car))
  yield* M.condition(opened === 3)
  return car === 1 ? 'stay' : 'switch'
})

const table = M.enumerate(game)
for (const { value, rational } of table.entries) console.log(`P(${value} wins) = ${rational} (${table.kind})`)

export default game
