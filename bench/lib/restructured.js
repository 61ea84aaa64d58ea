// The natural programs of the tests, each restructured by hand into its quickest form without the compiler.
import { left, right } from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import * as M from '../../dist/index.js'

const { R, vec } = M
const die = M.uniformInt(1, 6)
const coin = M.bernoulli(0.5)
const id = (x) => x
const tableOf = (m) => M.enumerate(m).toMeasure()

const craps = () => {
  const roll = tableOf(M.map(vec.sum)(vec.iid(2, die)))
  const chase = (point) =>
    M.loop(point, () =>
      M.map((next) => (next === point || next === 7 ? right(next === point) : left(point)))(roll)
    )
  const decide = (point) =>
    point === 7 || point === 11 ? M.of(true) : point < 4 || point === 12 ? M.of(false) : chase(point)
  return M.probability(M.flatMap(decide)(roll), id)
}

const risk = () => {
  const defendersLost = M.memo((attack, defence) => {
    const pairs = Math.min(attack, defence)
    const best = (count) => M.map((v) => vec.highest(v, pairs))(vec.iid(count, die))
    const wins = ([a, d]) => a.filter((face, i) => face > d[i]).length
    return tableOf(M.map(wins)(M.sequenceArray([best(attack), best(defence)])))
  })
  const battle = M.loop(30 * 32 + 30, (state) => {
    const [attackers, defenders] = [state >> 5, state & 31]
    if (attackers === 0 || defenders === 0) return M.of(right(defenders === 0))
    const [attack, defence] = [Math.min(3, attackers), Math.min(2, defenders)]
    const pairs = Math.min(attack, defence)
    return M.map((lost) => left(state - lost - 32 * (pairs - lost)))(defendersLost(attack, defence))
  })
  return M.probability(battle, id)
}

const fight = () => {
  const harm = (armour, damage) =>
    tableOf(M.flatMap((roll) => (roll >= armour ? M.uniformInt(1, damage) : M.of(0)))(M.uniformInt(1, 20)))
  const [byHero, byOgre] = [harm(11, 8), harm(14, 10)]
  const duel = M.loop([24, 30, true], ([hero, ogre, isHeros]) =>
    isHeros
      ? M.map((hit) => (hit >= ogre ? right(true) : left([hero, ogre - hit, false])))(byHero)
      : M.map((hit) => (hit >= hero ? right(false) : left([hero - hit, ogre, true])))(byOgre)
  )
  return M.probability(duel, id)
}

const threeHeads = () =>
  M.expectation(
    M.loopSteps(0, (run) => M.map((up) => (!up ? left(0) : run === 2 ? right(0) : left(run + 1)))(coin))
  )

const coupons = () => {
  const box = M.uniformInt(0, 6)
  const add = (seen) => (seen === 127 ? right(0) : left(seen))
  return M.expectation(M.loopSteps(0, (seen) => M.map((coupon) => add(seen | (1 << coupon)))(box)))
}

const reservoir = () =>
  M.probability(
    M.iterate(11, [0, 1, 2], (kept, t) =>
      M.map((j) => (j < 3 ? kept.with(j, t + 3) : kept))(M.uniformInt(0, t + 3))
    ),
    (kept) => kept.includes(5)
  )

const quicksort = () => {
  const comparisons = M.memo((n) => {
    if (n < 2) return M.of(0)
    const both = (pivot) =>
      M.flatMap((below) => M.map((above) => n - 1 + below + above)(comparisons(n - 1 - pivot)))(
        comparisons(pivot)
      )
    return M.flatMap(both)(M.uniformInt(0, n - 1))
  })
  return M.expectation(comparisons(30), id)
}

const hiddenMarkov = () => {
  const step = (state, t) =>
    pipe(
      M.bernoulli(state ? 0.7 : 0.3),
      M.tap((next) => M.observe(M.bernoulli(next ? 0.9 : 0.1), t % 3 !== 2))
    )
  return M.probability(M.iterate(1000, true, step), id)
}

const largestPositive = (count, points, isPositive) =>
  M.map((v) => vec.max(vec.map(v, (x) => (isPositive(x) ? x : 0))))(vec.iid(count, points))

export default {
  sum: () => M.probability(M.map(vec.sum)(vec.iid(100, die)), (total) => total >= 380),
  craps,
  risk,
  fight,
  threeHeads,
  coupons,
  reservoir,
  quicksort,
  hiddenMarkov,
  stumpOnDie: () =>
    M.probability(
      largestPositive(459, M.uniformInt(1, 100), (x) => x <= 50),
      (h) => h >= 49
    ),
  stumpOnLine: () =>
    M.probability(
      largestPositive(22, M.symbolic(M.exponential(1)), (x) => R.le(x, 1)),
      (h) => R.le(h, 0.9)
    ),
  claim: () =>
    M.probability(
      M.map((loss) => R.min(R.max(R.sub(loss, 1), 0), 4))(M.symbolic(M.exponential(0.5))),
      (paid) => R.ge(paid, 4)
    ),
  sliver: () =>
    M.probability(M.symbolic(M.uniform(0, 1)), (x) => R.lt(x, 0.5) || (R.gt(x, 0.7) && R.lt(x, 0.70001))),
  uniforms: () => M.probability(M.replicate(5, M.symbolic(M.uniform(0, 1))), (xs) => R.le(R.sum(xs), 2))
}
