// The state explorer against hand-written dynamic programs, and how its cost grows.
import { left, right } from 'fp-ts/lib/Either.js'
import * as M from '../../dist/index.js'
import { agree, figure, peakMegabytes, time } from '../lib/measure.js'

const EXACT = { sampling: false }
const FLOAT = { ...EXACT, weights: 'float' }
const WARM = { seconds: 1.5 }
const coin = M.bernoulli(0.5)

/** The chance that `holds` of the state after some draws from 1..faces, by counting in BigInts. */
const counted = (steps, faces, next, holds) => {
  let ways = new Map([[0, 1n]])
  for (let step = 0; step < steps; step++) {
    const after = new Map()
    for (const [state, count] of ways)
      for (let face = 1; face <= faces; face++) {
        const to = next(state, face)
        after.set(to, (after.get(to) ?? 0n) + count)
      }
    ways = after
  }
  const hits = [...ways].reduce((sum, [state, count]) => (holds(state) ? sum + count : sum), 0n)
  return M.ratio(hits, BigInt(faces) ** BigInt(steps)).toNumber()
}

const iterated = (steps, faces, next, holds) => {
  const die = M.uniformInt(1, faces)
  const m = M.iterate(steps, 0, (state) => M.map((face) => next(state, face))(die))
  return M.probability(m, holds, EXACT).value
}

for (const [name, ...problem] of [
  ['100d6', 100, 6, (sum, face) => sum + face, (sum) => sum >= 380],
  ['the stump, 459 draws', 459, 100, (h, x) => (x <= 50 && x > h ? x : h), (h) => h >= 49],
  ['1,414 flips, a million states', 1414, 2, (heads, face) => heads + face - 1, (heads) => heads >= 707]
]) {
  const [ours, byHand] = [iterated, counted].map((solve) => time(() => solve(...problem), WARM))
  agree(name, ours.value, byHand.value, 0)
  console.log(
    `${name}: ${figure(ours.ms)} ms; by hand ${figure(byHand.ms)} ms; ${figure(ours.ms / byHand.ms)}x the cost`
  )
}

const walk = (steps) =>
  M.loop(0, (s) =>
    s >= 10 * steps
      ? M.of(right(s % 10))
      : M.map((up) => left(s - (s % 10) + 10 + (((s % 10) + up) % 10)))(coin)
  )
const [short, long] = [10_000, 100_000].map((steps) => {
  const run = time(() => M.probability(walk(steps), (place) => place === 0, FLOAT).value, WARM)
  agree('walk', run.value, 0.1)
  return run.ms
})
console.log(
  `loop in floats: ${figure(short)} ms for 10,000 layers; ten times as many cost ${figure(long / short)}x`
)

const race = M.loop([0, 0], ([a, b]) =>
  a === 1000 || b === 1000 ? M.of(right(a > b)) : M.map((won) => left(won ? [a + 1, b] : [a, b + 1]))(coin)
)
const raced = time(() => M.probability(race, (won) => won, EXACT), WARM)
agree('race', raced.value.value, 0.5, 0)
console.log(`a race to 1,000, a million states: ${figure(raced.ms)} ms, ${raced.value.kind}`)
console.log(`peak memory without cycles: ${peakMegabytes()} MB`)

const herman = M.loopSteps([0, 5, 10], (tokens) =>
  M.map((moves) => {
    const places = tokens.map((place, i) => (place + moves[i]) % 15)
    const kept = places.filter((place) => places.indexOf(place) === places.lastIndexOf(place))
    return kept.length === 1 ? right(0) : left(kept.sort((a, b) => a - b))
  })(M.replicate(tokens.length, coin))
)
const ruin = M.loopSteps(500, (s) =>
  M.map((won) => (s === (won ? 999 : 1) ? right(0) : left(won ? s + 1 : s - 1)))(coin)
)
for (const [name, m, mean] of [
  ["Herman's ring of 15", herman, 100 / 3],
  ["a gambler's ruin of 1,000", ruin, 250_000]
]) {
  const { ms, value } = time(() => M.expectation(m, EXACT), WARM)
  agree(name, value.value, mean, 0)
  console.log(`mean time of ${name}: ${figure(ms)} ms, ${value.kind}`)
}
