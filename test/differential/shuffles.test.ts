'use giry'
// Cards that are drawn as they are read, alone and mixed with Do, evidence and loops, against listing the deals.
import { left, right } from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { expect, it } from 'vitest'
import { fractions } from '../support/answers.js'
import { picker } from '../support/picker.js'

const SEEDS = Number(process.env.SEEDS ?? 60)
/** No program reads further than this from the top, or from the bottom. */
const [TOP, BOTTOM] = [4, 2]

/** Every way to fill those places, with its count. */
const dealsOf = (cards) => {
  let deals = [{ dealt: [], ways: 1 }]
  const copies = (list, kind) => list.filter((card) => card === kind).length
  for (let i = 0; i < TOP + BOTTOM; i++)
    deals = deals.flatMap(({ dealt, ways }) =>
      [...new Set(cards)].map((kind) => ({
        dealt: [...dealt, kind],
        ways: ways * (copies(cards, kind) - copies(dealt, kind))
      }))
    )
  const middle = new Array(cards.length - TOP - BOTTOM).fill(NaN)
  return deals
    .filter(({ ways }) => ways > 0)
    .map(({ dealt, ways }) => [dealt.toSpliced(TOP, 0, ...middle), ways])
}

const readerFor = ({ int, oneOf }) => {
  const [i, k] = [int(0, TOP - 1), int(0, 2)]
  return oneOf([
    (cards) => cards[i],
    (cards) => cards.at(-1 - (i % BOTTOM)),
    (cards) => cards[cards[0]],
    ([a, , c]) => (a + c) % 3,
    (cards) => cards.slice(1)[k],
    (cards) => cards.slice(1, -1).at(-1),
    (cards) => Math.max(...cards.slice(k, TOP)),
    (cards) => Number(cards.slice(0, i).includes(k))
  ])
}

const programFor = (pick) => {
  const [f, g, h] = pick.list(3, () => readerFor(pick))
  return pick.oneOf([
    (deck) => M.map((cards) => [f(cards), g(cards), h(cards)])(deck),
    (deck) =>
      pipe(
        M.Do,
        M.bind('cards', () => deck),
        M.bind('coin', ({ cards }) => M.bernoulli((1 + f(cards)) / 4)),
        M.bind('other', () => M.map(g)(deck)),
        M.tap(({ cards, other }) => M.observe(M.binomial(other + h(cards) + 1, 0.5), 1)),
        M.map(({ cards, coin }) => [coin, g(cards)])
      ),
    (deck) =>
      M.flatMap((cards) =>
        M.loop(0, (tries) =>
          M.map((x) => (x > f(cards) ? right(tries + g(cards)) : left(1)))(M.uniformInt(0, 3))
        )
      )(deck),
    (deck) => M.map((decks) => M.vec.count(decks, (cards) => f(cards) > g(cards)))(M.vec.iid(2, deck)),
    (deck) =>
      M.gen(function* () {
        const cards = yield* deck
        let total = yield* M.normalize(M.filter((x) => x !== f(cards))(M.uniformInt(0, 2)))
        for (let turn = 0; turn < 2; turn++) if (yield* M.bernoulli(0.25)) total += [g, h][turn](cards)
        yield* M.condition(total !== 1)
        return total
      }),
    (deck) =>
      M.gen(function* () {
        const cards = yield* deck
        const hand = [f(cards), ...cards.splice(0, yield* M.uniformInt(0, 1))]
        for (let turn = 0; turn < 2; turn++)
          hand.push((yield* M.bernoulli(0.5)) ? cards.shift() : cards.pop())
        yield* M.observe(M.bernoulli((1 + hand[1]) / 4), true)
        return [hand.reduce((a, b) => a + b), cards[0], cards.length]
      })
  ])
}

it('gives the fractions, and the evidence, that listing the deals gives', () => {
  for (let seed = 0; seed < SEEDS; seed++) {
    const pick = picker(seed)
    const cards = [8, pick.int(5, 9), pick.int(5, 7)].flatMap((copies, kind) => new Array(copies).fill(kind))
    const build = programFor(pick)
    const expected = M.enumerate(build(M.map((deal) => [...deal])(M.categorical(dealsOf(cards)))))
    const table = M.enumerate(build(M.shuffle(cards)))
    expect(fractions(table), `seed ${seed}`).toEqual(fractions(expected))
    expect(table.logEvidence, `seed ${seed}`).toBeCloseTo(expected.logEvidence, 10)
  }
})
