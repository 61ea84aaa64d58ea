// A user's own learner beside giry-ts/stump on a million atoms, and vcDimension beside a plain search.
import * as M from '../../dist/index.js'
import { guarantee, realizable, risk, thresholds, vcDimension } from '../../dist/learning/index.js'
import { success } from '../../dist/stump/index.js'
import { agree, figure, inTurns } from '../lib/measure.js'

const [target, epsilon, draws] = [5e5, 0.01, 458]
const weights = Array.from({ length: 1e6 }, (_, i) => [i, 1 + (i % 7)])

const ownLearner = (mu) => {
  const examples = M.map((x) => [x, M.R.le(x, target)])(M.symbolic(mu))
  const learner = (sample) => M.vec.max(M.vec.map(sample, ([x, positive]) => (positive ? x : 0)))
  return { examples, learner, risk: (h) => risk(examples, (x) => M.R.le(x, h)) }
}

for (const [name, newMu] of [
  ['a million equal atoms', () => M.uniformInt(1, 1e6)],
  ['a million weighted atoms', () => M.categorical(weights)]
]) {
  const ways = {
    stump: () => success(newMu(), target, draws - 1, epsilon),
    thresholds: () => guarantee({ ...realizable(thresholds(0), newMu(), target), epsilon, draws }),
    'own learner, not compiled': () => guarantee({ ...ownLearner(newMu()), epsilon, draws })
  }
  const times = inTurns(Object.values(ways), 3)
  Object.keys(ways).forEach((way, i) => {
    agree(way, times[i].value.value, times[0].value.value, 1e-12)
    console.log(
      `${name}, ${way}: ${figure(times[i].ms)} ms, ${figure(times[i].ms / times[0].ms)} × the stump`
    )
  })
}

/** Grows shattered sets level by level, checking each against every hypothesis. */
const plainDimension = (hypotheses, points) => {
  const columns = points.map((x) => Uint8Array.from(hypotheses, (h) => Number(h(x))))
  const deepest = (codes, from, size) => {
    let best = size
    const longer = new Uint16Array(codes.length)
    for (let place = from; place < points.length; place++) {
      const [seen, column] = [new Uint8Array(2 << size), columns[place]]
      for (let r = 0; r < codes.length; r++) seen[(longer[r] = 2 * codes[r] + column[r])] = 1
      if (!seen.includes(0)) best = Math.max(best, deepest(longer, place + 1, size + 1))
    }
    return best
  }
  return deepest(new Uint16Array(hypotheses.length), 0, 0)
}

const points = [...Array(50).keys()]
const pairs = M.sample(M.replicate(4, M.uniformInt(0, 50)), { n: 10_000, seed: 1 }).map(
  (ends) => (x) => ends.filter((end) => end <= x).length % 2 === 1
)
const [ours, plain] = inTurns(
  [() => vcDimension(pairs, points).dimension, () => plainDimension(pairs, points)],
  1
)
agree('vcDimension', ours.value, plain.value)
console.log(
  `vcDimension of 10,000 pairs of intervals: ${figure(ours.ms)} ms; a plain search ${figure(plain.ms)} ms`
)
