'use giry'
import * as M from 'giry-ts'
import { expect, it } from 'vitest'
import { expectExact } from '../support/answers.js'
import { expectRefusal } from '../support/errors.js'

const newDeck = () => Array.from({ length: 52 }, (_, i) => ({ rank: 1 + (i % 13), suit: Math.floor(i / 13) }))
const deck = newDeck()
const ranks = deck.map(({ rank }) => rank)
const chanceOf = (body, options) => M.probability(M.gen(body), Boolean, options)

it('draws only the cards that are read', () => {
  expectExact(
    M.probability(M.shuffle(deck), ([a, b]) => a.rank === b.rank),
    '1/17'
  )
  expectExact(
    M.probability(M.shuffle(deck), (cards) => cards.slice(0, 4).every(({ rank }) => rank === 1)),
    '1/270725'
  )
  expectExact(
    M.probability(M.shuffle(ranks), (cards) => new Set(cards.slice(-3)).size === 1),
    '1/425'
  )
  expectExact(
    M.expectation(M.shuffle(deck.map(({ suit }) => suit < 2)), (isRed) => isRed.indexOf(true) + 1),
    '53/27'
  )
  expect(M.enumerate(M.map((cards) => cards[7])(M.shuffle(deck))).entries).toHaveLength(52)
})

it('shuffles again in each round of a loop', () => {
  const rounds = M.gen(function* () {
    for (let count = 1; ; count++) {
      const cards = yield* M.shuffle(ranks)
      if (cards[0] === cards[1]) return count
    }
  })
  expectExact(M.expectation(rounds), '17')
})

it('merges the paths that have dealt the same cards', () => {
  const reds = M.gen(function* () {
    const cards = yield* M.shuffle(deck.map(({ suit }) => suit >> 1))
    let count = 0
    for (let i = 0; i < 24; i++) if (yield* M.bernoulli(0.5)) count += cards.pop()
    return count
  })
  expectExact(M.expectation(reds), '6')
})

it('shows the program a plain array', () => {
  const looks = (cards) => [
    Array.isArray(cards),
    cards instanceof Array,
    cards.length,
    cards[52],
    51 in cards,
    52 in cards
  ]
  expect(M.enumerate(M.map(looks)(M.shuffle(deck))).entries.map(({ value }) => value)).toEqual([looks(deck)])
})

it('keeps the identity of cards that the run made', () => {
  expectExact(
    chanceOf(function* () {
      const cards = yield* M.shuffle(newDeck())
      const top = cards[0]
      yield* M.bernoulli(0.5)
      return top === cards[0] && top.rank === 1
    }),
    '1/13'
  )
  const isOnTop = chanceOf(
    function* () {
      const made = newDeck()
      return (yield* M.shuffle(made))[0] === made[17]
    },
    { n: 5000 }
  )
  // Six standard errors.
  expect(Math.abs(isOnTop.value - 1 / 52)).toBeLessThan(0.012)
})

it('refuses a program that needs the whole order', () => {
  const uses = [
    (cards) => cards,
    (cards) => ({ cards }),
    (cards) => () => cards[0],
    (cards) => [...cards][0],
    (cards) => cards.filter(({ rank }) => rank === 1).length,
    (cards) => cards.reverse()[0]
  ]
  for (const use of uses) expect(() => M.enumerate(M.map(use)(M.shuffle(deck)))).toThrow(M.GiryError)
  expectRefusal(() => M.enumerate(M.shuffle(deck)), 'budget-exceeded', 'vec.deal')
})
