// Folds of decks and pools, alone and mixed with Do, evidence and loops, against listing every hand.
import { left, right } from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { expect, it } from 'vitest'
import { picker } from '../support/picker.js'

const { vec } = M
const SEEDS = Number(process.env.SEEDS ?? 200)

const sorted = (xs) => xs.toSorted((a, b) => a - b)
const counts = (xs) => sorted([...new Set(xs)]).map((x) => [x, xs.filter((y) => y === x).length])
const runFrom = (xs, x) => (xs.includes(x) ? 1 + runFrom(xs, x + 1) : 0)
const text = { empty: '', concat: (a, b) => (a + b).slice(0, 3) }

/** The same folds on plain arrays, written without the library. */
const onArrays = {
  map: (xs, f) => xs.map((x) => f(x)),
  sum: (xs) => xs.reduce((a, b) => a + b, 0),
  max: (xs) => Math.max(...xs),
  min: (xs) => Math.min(...xs),
  orderStatistic: (xs, k) => sorted(xs)[k - 1],
  highest: (xs, k) => sorted(xs).reverse().slice(0, k),
  lowest: (xs, k) => sorted(xs).slice(0, k),
  count: (xs, f) => xs.filter(f).length,
  some: (xs, f) => xs.some(f),
  every: (xs, f) => xs.every(f),
  foldMap: (xs, { empty, concat }, f) => xs.map((x) => f(x)).reduce((a, b) => concat(a, b), empty),
  counts,
  matches: (xs) => sorted(counts(xs).map(([, count]) => count)).reverse(),
  distinct: (xs) => new Set(xs).size,
  longestRun: (xs) => Math.max(...xs.map((x) => runFrom(xs, x)))
}

const hands = (count, cards) =>
  count === 0
    ? [[]]
    : cards.flatMap((card, i) => hands(count - 1, cards.toSpliced(i, 1)).map((rest) => [card, ...rest]))

/** A vector as the library draws it, and as a plain array. */
const poolFor = ({ int, oneOf, list }) => {
  const length = int(1, 4)
  const die = () =>
    oneOf([
      () => M.uniformInt(1, int(2, 5)),
      () => M.categorical(list(int(1, 4), () => [int(0, 7), int(1, 3)])),
      () => M.filter((x) => x !== 2)(M.uniformInt(0, 3))
    ])()
  const cards = list(int(length, 7), () => int(0, 7))
  const [first, second] = [die(), die()]
  const dice = list(length, () => oneOf([first, second, die()]))
  return oneOf([
    [length, vec.deal(length, cards), M.uniformFrom(hands(length, cards))],
    [length, vec.independent(dice), M.sequenceArray(dice)],
    [length, vec.iid(length, first), M.replicate(length, first)]
  ])
}

const foldFor = ({ int, oneOf }, length) => {
  const [k, t] = [int(1, length), int(0, 5)]
  const f = oneOf([
    (x) => x,
    (x) => x,
    (x) => x % 2,
    (x) => x >> 1,
    (x) => (x === 7 ? -1 : x),
    (x) => (x * 3) % 5
  ])
  const fold = oneOf([
    ...['sum', 'max', 'min', 'counts', 'matches', 'distinct', 'longestRun'].map(
      (name) => (V, v) => V[name](v)
    ),
    ...['orderStatistic', 'highest', 'lowest'].map((name) => (V, v) => V[name](v, k)),
    ...['count', 'some', 'every'].map((name) => (V, v) => V[name](v, (x) => x > t)),
    (V, v) => V.counts(v),
    (V, v) => V.highest(v, length),
    (V, v) => V.sum(V.map(v, (x) => x / 10)),
    (V, v) => V.foldMap(v, text, String),
    (V, v) => V.count(v, (x) => x === V.max(v))
  ])
  return (V, v) => fold(V, V.map(v, f))
}

const sizeOf = (answer) => [...JSON.stringify(answer)].reduce((sum, c) => sum + c.charCodeAt(0), 0) % 3

const programFor = (seed) => {
  const pick = picker(seed)
  const [length, ...pools] = poolFor(pick)
  const [f, g, h] = pick.list(3, () => foldFor(pick, length))
  const build = pick.oneOf([
    (V, pool) => M.map((v) => f(V, v))(pool),
    (V, pool) => M.map((v) => [f(V, v), g(V, v), h(V, v)])(pool),
    (V, pool) => M.map((v) => (sizeOf(f(V, v)) === 0 ? g(V, v) : h(V, v)))(pool),
    (V, pool) =>
      pipe(
        M.Do,
        M.bind('v', () => pool),
        M.bind('coin', ({ v }) => M.bernoulli((1 + sizeOf(f(V, v))) / 4)),
        M.bind('size', () => M.map((v) => sizeOf(h(V, v)))(pool)),
        M.tap(({ v, size }) => M.observe(M.binomial(size + sizeOf(g(V, v)) + 1, 0.5), 1)),
        M.map(({ v, coin }) => [coin, h(V, v)])
      ),
    (V, pool) =>
      M.flatMap((v) =>
        M.iterate(2, 0, (state, t) => M.map((x) => state + x * sizeOf([f, g][t](V, v)))(M.uniformInt(0, 1)))
      )(pool),
    (V, pool) =>
      M.loop(0, (tries) =>
        M.map((v) => (tries < 2 && sizeOf(f(V, v)) === 0 ? left(tries + 1) : right([tries, g(V, v)])))(pool)
      )
  ])
  return [build(vec, pools[0]), build(onArrays, pools[1])]
}

const rows = (table, read) =>
  Object.fromEntries(table.entries.map((entry) => [JSON.stringify(entry.value), read(entry)]))

it('gives the fractions, and the evidence, that listing every hand gives', () => {
  for (let seed = 0; seed < SEEDS; seed++) {
    const [swept, listed] = programFor(seed)
    const expected = M.enumerate(listed)
    const fraction = ({ rational }) => String(rational)
    const table = M.enumerate(swept)
    expect(rows(table, fraction), `seed ${seed}`).toEqual(rows(expected, fraction))
    expect(table.logEvidence, `seed ${seed}`).toBeCloseTo(expected.logEvidence, 10)
    if (seed % 4 > 0) continue
    const floats = rows(M.enumerate(swept, { weights: 'float' }), ({ probability }) => probability)
    expect(floats, `seed ${seed}`).toEqual(
      rows(expected, ({ probability }) => expect.closeTo(probability, 12))
    )
    const drawn = M.infer(swept, { method: 'importance', n: 200, seed }).draws
    for (const value of drawn) expect(floats, `seed ${seed}`).toHaveProperty([JSON.stringify(value)])
  }
})
