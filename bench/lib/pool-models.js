'use giry'
// Cards, dice and a filter, as a user would first write them. Each gives an answer.
import * as M from 'giry-ts'

const { vec } = M
const d = (sides) => M.uniformInt(1, sides)
const ranks = Array.from({ length: 52 }, (_, card) => 2 + (card % 13))
const total = (xs) => xs.reduce((a, b) => a + b)
const descending = (faces) => faces.toSorted((a, b) => b - a)

const battle = function* () {
  let [attackers, defenders] = [30, 30]
  while (attackers > 0 && defenders > 0) {
    const attack = descending(yield* M.replicate(Math.min(3, attackers), d(6)))
    const defence = descending(yield* M.replicate(Math.min(2, defenders), d(6)))
    for (let i = 0; i < Math.min(attack.length, defence.length); i++)
      if (attack[i] > defence[i]) defenders--
      else attackers--
  }
  return defenders === 0
}

const filter = function* ({ motion, noise, reading }, steps) {
  const sensor = [
    [4, 0],
    [0, 4]
  ]
  let state = [0, 0, 0, 0]
  for (let t = 0; t < steps; t++) {
    const moved = motion.map((row) => M.R.dot(row, state))
    state = yield* M.multivariateNormal(moved, noise)
    yield* M.observe(M.multivariateNormal([state[0], state[1]], sensor), reading(t))
  }
  return state[0]
}

export default {
  straight: () => M.probability(vec.deal(5, ranks), (hand) => vec.longestRun(hand) === 5),
  matching: () => M.probability(vec.deal(7, ranks), (hand) => vec.matches(hand).join() === '3,2,1,1'),
  pairs: () => M.probability(vec.iid(10, d(10)), (dice) => vec.matches(dice).join() === '2,2,2,1,1,1,1'),
  mixed: () =>
    M.expectation(vec.independent([4, 6, 6, 8, 8, 10, 12, 20].map(d)), (dice) => total(vec.highest(dice, 3))),
  birthday: () => M.probability(vec.iid(23, d(365)), (days) => vec.distinct(days) < 23),
  risk: () => M.probability(M.gen(battle), (hasWon) => hasWon),
  bins: () => M.expectation(vec.iid(100, d(100)), (bins) => vec.matches(bins)[0]),
  kalman: (track, steps) => M.expectation(M.gen(() => filter(track, steps)))
}
