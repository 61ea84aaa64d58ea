import { describe, expect, test } from 'vitest'
import { deepCopy } from '../../src/measure/contents.js'
import { Snapshot } from '../../src/measure/snapshot.js'

class Monster {
  hp = 10
  hit() {
    this.hp--
  }
}

const game = () => ({
  deck: [3, 1, 2],
  seen: new Set(['a']),
  scores: new Map([['ann', { points: 1 }]]),
  started: new Date(5),
  grid: new Uint8Array(2),
  monster: new Monster(),
  rules: { limit: 21 }
})

const play = (state) => {
  state.deck.sort().pop()
  state.seen.add('b')
  state.scores.get('ann').points++
  state.scores.set('bob', { points: 0 })
  state.started.setTime(9)
  state.grid[1] = 7
  state.monster.hit()
  state.turn = 1
  return state
}

describe('Snapshot', () => {
  test('puts every sort of object back in place', () => {
    const state = game()
    const { deck, monster } = state
    const snapshot = new Snapshot().record(state)
    expect(snapshot.changed()).toEqual([])
    play(state)
    expect(snapshot.changed()).toHaveLength(8)
    expect(snapshot.restore()).toBe(true)
    expect(state).toStrictEqual(game())
    expect(state.deck).toBe(deck)
    expect(state.monster).toBe(monster)
  })

  test('detaches what has changed, and nothing else', () => {
    const state = game()
    const snapshot = new Snapshot().record(state)
    const [result] = snapshot.detach([play(state)])
    snapshot.restore()
    expect(result).toStrictEqual(play(game()))
    expect(result.rules).toBe(state.rules)
  })

  test('restores the order of fields', () => {
    const record: { a?: number; b: number } = { a: 1, b: 2 }
    const snapshot = new Snapshot().record(record)
    delete record.a
    record.a = 1
    snapshot.restore()
    expect(Object.keys(record)).toEqual(['a', 'b'])
  })
})

test('deepCopy keeps sharing and cycles, at any depth', () => {
  const shared = { n: 1 }
  const cyclic = { pair: [shared, shared], self: {} }
  cyclic.self = cyclic
  const copy = deepCopy(cyclic)
  expect([copy.self === copy, copy.pair[0] === copy.pair[1], copy.pair[0] === shared]).toEqual([
    true,
    true,
    false
  ])
  let list = {}
  for (let i = 0; i < 100_000; i++) list = { rest: list }
  expect(new Snapshot().record(deepCopy(list)).size).toBe(300_001)
})
