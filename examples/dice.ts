// Dice pools. A fold of a vector is worked out without listing the rolls.
import * as M from 'giry-ts'

const pool = (count: number, sides: number) => M.vec.iid(count, M.uniformInt(1, sides))
const report = (name: string, { value, kind, rational }: M.Answer) =>
  console.log(
    `${name} = ${value.toFixed(6)} (${kind}${rational && rational.denominator < 1e9 ? ` ${rational}` : ''})`
  )

report('Mean of a d20 with advantage', M.expectation(pool(2, 20), M.vec.max))
report(
  'Mean of the best three of 4d6',
  M.expectation(pool(4, 6), (rolls) => M.vec.highest(rolls, 3).reduce((a, b) => a + b))
)
report(
  'P(five dice all match)',
  M.probability(pool(5, 6), (rolls) => M.vec.max(rolls) === M.vec.min(rolls))
)
report(
  'P(100d6 ≥ 380)',
  M.probability(pool(100, 6), (rolls) => M.vec.sum(rolls) >= 380)
)

export default M.map(M.vec.sum)(pool(100, 6))
