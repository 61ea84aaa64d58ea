// The nine categories of five-card poker, from one function on a hand. No hand is ever listed.
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'

const ACE = 14
const deck = ['♠', '♥', '♦', '♣'].flatMap((suit) =>
  Array.from({ length: 13 }, (_, i) => ({ rank: i + 2, suit }))
)
type Card = (typeof deck)[number]

const category = (hand: M.Vec<Card>) => {
  const ranks = M.vec.map(hand, (card) => card.rank)
  const [most, next] = M.vec.matches(ranks)
  if (most === 4) return 'four of a kind'
  if (most === 3) return next === 2 ? 'full house' : 'three of a kind'
  if (most === 2) return next === 2 ? 'two pair' : 'one pair'
  const acesLow = M.vec.map(ranks, (rank) => (rank === ACE ? 1 : rank))
  const isStraight = M.vec.longestRun(ranks) === 5 || M.vec.longestRun(acesLow) === 5
  const isFlush = M.vec.distinct(M.vec.map(hand, (card) => card.suit)) === 1
  if (isStraight) return isFlush ? 'straight flush' : 'straight'
  return isFlush ? 'flush' : 'high card'
}

const hands = pipe(M.vec.deal(5, deck), M.map(category))
const { entries } = M.enumerate(hands)
for (const { value, probability, rational } of entries.toSorted((a, b) => a.probability - b.probability))
  console.log(`${value.padEnd(16)}${probability.toFixed(8)}  ${String(rational)}`)

export default hands
