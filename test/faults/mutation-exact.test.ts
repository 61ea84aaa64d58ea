import { runInNewContext } from 'node:vm'
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { expectCovers, expectExact, fractions } from '../support/answers.js'
import { expectRefusal } from '../support/errors.js'

const die = M.uniformInt(1, 6)
const coin = M.bernoulli(0.5)
const id = (x) => x
const sum = (xs) => xs.reduce((a, b) => a + b, 0)

describe('a model may change the values that it draws', () => {
  it('a record, a shuffle, and an instance with private fields', () => {
    class Monster {
      #hp
      constructor(hp) {
        this.#hp = hp
      }
      hit(damage) {
        return (this.#hp -= damage)
      }
    }
    const fight = (make, hit) =>
      M.gen(function* () {
        const monster = yield* M.map(make)(M.uniformInt(9, 11))
        return hit(monster, yield* die)
      })
    expectExact(
      M.expectation(
        fight(
          (hp) => ({ hp }),
          (monster, d) => (monster.hp -= d)
        ),
        id
      ),
      '13/2'
    )
    expectExact(
      M.expectation(
        fight(
          (hp) => new Monster(hp),
          (monster, d) => monster.hit(d)
        ),
        id
      ),
      '13/2'
    )
    const top = M.gen(function* () {
      const card = (yield* M.shuffle(['A', 'K', 'Q', 'J'])).pop()
      yield* die
      return card
    })
    expectExact(
      M.probability(top, (card) => card === 'A'),
      '1/4'
    )
  })

  it('and still has its equal states merged', () => {
    const stat = M.gen(function* () {
      const rolls = yield* M.replicate(4, die)
      rolls.sort().shift()
      return sum(rolls)
    })
    // The mean of the best three of four dice is 15869/1296.
    expectExact(M.expectation(M.vec.iid(6, stat), M.vec.sum), '15869/216')
    const initial = { turn: 0, total: 0 }
    const walk = M.iterate(40, initial, (state) => {
      state.turn++
      return M.map((d) => ({ turn: state.turn, total: state.total + d }))(die)
    })
    expectExact(
      M.expectation(walk, ({ turn, total }) => turn + total),
      '180'
    )
    expect(initial).toEqual({ turn: 0, total: 0 })
  })

  it('on a branch that few paths take', () => {
    const m = M.gen(function* () {
      const purse = yield* M.map((gold) => ({ gold }))(M.uniformInt(1, 2))
      if ((yield* M.uniformInt(1, 5000)) === 77) purse.gold += 5000 * (yield* die)
      return purse.gold
    })
    expectExact(M.expectation(m, id), '5')
  })

  it('a field of a Do scope, and the answer of a fold', () => {
    const dealt = pipe(
      M.Do,
      M.bind('deck', () => M.shuffle([1, 2, 3, 4, 5, 6, 7])),
      M.bind('a', () => coin),
      M.let('top', ({ deck }) => deck.pop()),
      M.bind('b', () => coin),
      M.map(({ deck, top }) => deck.length + top)
    )
    expectExact(M.expectation(dealt, id), '10')
    const second = M.gen(function* () {
      const best = M.vec.highest(yield* M.vec.iid(20, M.uniformInt(0, 1)), 3)
      best.pop()
      yield* coin
      return best.length
    })
    expectExact(M.expectation(second, id), '2')
  })
})

describe('no query changes a program', () => {
  it('or a table', () => {
    const deck = M.shuffle([1, 2, 3, 4])
    const table = M.enumerate(deck)
    for (let i = 0; i < 5; i++) {
      expectExact(
        M.probability(deck, (cards) => cards.pop() === 1),
        '1/4'
      )
      expectExact(
        table.probability((cards) => cards.pop() === 1),
        '1/4'
      )
    }
  })

  it("or the user's own objects, which keep their identity", () => {
    const players = [{ hp: 10 }, { hp: 10 }, { hp: 10 }]
    const struck = M.gen(function* () {
      const target = yield* M.uniformFrom(players)
      target.hp -= yield* die
      return players[2].hp
    })
    expectExact(M.expectation(struck, id), '53/6')
    expect(players).toEqual([{ hp: 10 }, { hp: 10 }, { hp: 10 }])
    for (const chosen of [
      M.uniformFrom(players),
      M.map((i) => players[i])(M.uniformInt(0, 2)),
      M.map(([first]) => first)(M.shuffle(players))
    ])
      expectExact(
        M.probability(chosen, (player) => player === players[2]),
        '1/3'
      )
  })

  it('or remembers what a step gave before', () => {
    let p = 0.5
    const m = pipe(
      M.Do,
      M.bind('a', () => M.bernoulli(p)),
      M.bind('b', () => coin),
      M.bind('c', () => coin)
    )
    expectExact(
      M.probability(m, ({ a }) => a),
      '1/2'
    )
    p = 0.25
    expectExact(
      M.probability(m, ({ a }) => a),
      '1/4'
    )
  })
})

describe('a model may change its locals', () => {
  const handOf = (cards) =>
    M.gen(function* () {
      const hand = []
      const draw = M.gen(function* () {
        hand.push(yield* die)
      })
      for (let i = 0; i < cards; i++) yield* draw
      return sum(hand)
    })

  it('from a helper, a step or after a map of a vector', () => {
    expectExact(M.expectation(handOf(2), id), '7')
    const step = (total) =>
      M.gen(function* () {
        total += yield* die
        return total
      })
    expectExact(M.expectation(M.iterate(3, 0, step), id), '21/2')
    const shifted = M.gen(function* () {
      let v = yield* M.vec.iid(3, die)
      let m = M.vec.min(v)
      v = M.vec.map(v, (x) => x - m)
      m = M.vec.max(v)
      return M.vec.min(v)
    })
    expectExact(M.expectation(shifted, id), '0')
  })

  // The interval is widened to over five standard errors, which a right sampler misses once in a million.
  it('and is sampled where it has too many paths to run each', () => {
    const { value, lower, upper, kind } = M.expectation(handOf(20), id, { n: 5000 })
    expectCovers(
      { value, kind, lower: lower - (upper - lower), upper: upper + (upper - lower) },
      'sampled',
      70,
      2
    )
  })
})

describe('an impure function is refused, and quoted', () => {
  it.each([
    [
      'a counter',
      () => {
        let calls = 0
        return M.map((d) => d + calls++)(die)
      },
      'calls++'
    ],
    [
      'an outer deck',
      () => {
        const deck = Array.from({ length: 52 }, (_, i) => i)
        return M.map((d) => d + deck.pop())(die)
      },
      'deck.pop()'
    ],
    ['Math.random', () => M.map((d) => d + Math.random())(die), 'Math.random()']
  ])('%s', (_, make, quoted) =>
    expectRefusal(() => M.expectation(make(), id), 'invalid-parameter', 'outside the model', quoted)
  )

  it('but not where it changes nothing that matters', () => {
    let serial = 0
    expectExact(
      M.expectation(M.map((hp) => ({ id: serial++, hp }))(die), ({ hp }) => hp),
      '7/2'
    )
  })
})

describe('plain data', () => {
  it.each([
    ['another realm', runInNewContext('(x) => ({ odd: x, list: [new Map([[x, new Set([x])]])] })')],
    ['no prototype', (x) => Object.assign(Object.create(null), { odd: x })]
  ])('from %s merges', (_, make) => {
    expect(M.enumerate(M.map((d) => make(d % 2))(die)).entries).toHaveLength(2)
  })

  it('stays apart in mid-program if the program can tell', () => {
    const record = M.map((bare) => (bare ? Object.create(null) : {}))(coin)
    expect(fractions(M.enumerate(M.map((r) => 'toString' in r)(record)))).toEqual({
      false: '1/2',
      true: '1/2'
    })
  })

  it('of a scope can be cloned', () => {
    const m = pipe(
      M.Do,
      M.bind('a', () => coin),
      M.bind('b', () => coin),
      M.bind('c', () => coin),
      M.let('copy', (scope) => structuredClone(scope))
    )
    expectExact(
      M.probability(m, ({ copy }) => copy.a && copy.c),
      '1/4'
    )
  })
})

describe('what few paths do is still seen', () => {
  const twins = (count) => Array.from({ length: count }, () => ({ hp: 1 }))

  it('a helper that changes a local on one face in a hundred', () => {
    const m = M.gen(function* () {
      let crits = 0
      yield* M.map((roll) => void (crits += Number(roll === 100)))(M.uniformInt(1, 100))
      return crits
    })
    expectExact(M.expectation(m, id), '1/100')
  })

  it('one of many equal objects, or a pair of them', () => {
    const crowd = twins(5000)
    expectExact(
      M.probability(M.uniformFrom(crowd), (one) => one === crowd[57]),
      '1/5000'
    )
    expectExact(
      M.probability(M.replicate(2, M.uniformFrom(twins(100))), ([a, b]) => a === b),
      '1/100'
    )
  })

  it('one of many local objects, after a later draw', () => {
    const m = M.gen(function* () {
      const seats = Array.from({ length: 20 }, (_, number) => ({ number }))
      const seat = yield* M.map((i) => seats[i])(M.uniformInt(0, 19))
      yield* coin
      return seat === seats[7]
    })
    expectExact(M.probability(m, id), '1/20')
  })
})

describe('the functions of a fold may keep state', () => {
  const three = M.vec.iid(3, die)

  it('in a local', () => {
    const distinct = (v) => {
      const seen = new Set()
      return M.vec.count(v, (x) => !seen.has(x) && Boolean(seen.add(x)))
    }
    // 6 (1 − (5/6)³).
    expectExact(M.expectation(three, distinct), '91/36')
  })

  it('in an operand', () => {
    const adding = { empty: null, concat: (a, b) => (a ? Object.assign(a, { n: a.n + b.n }) : b) }
    expectExact(
      M.expectation(three, (v) => M.vec.foldMap(v, adding, (n) => ({ n })).n),
      '21/2'
    )
  })
})

describe('a helper changes a local on a rare path', () => {
  const flagged = (draw, isRare, result = () => undefined) =>
    M.gen(function* () {
      let hit = false
      yield* M.gen(function* () {
        const x = yield* draw
        if (isRare(x)) hit = true
        return result(x)
      })
      return hit
    })
  const dice = (count) => M.map(sum)(M.replicate(count, die))

  it.each([2, 7, 12])('two dice that total %i', (total) => {
    for (const result of [undefined, id])
      expect(
        M.probability(
          flagged(dice(2), (x) => x === total, result),
          id
        ).value
      ).toBeCloseTo((6 - Math.abs(total - 7)) / 36, 14)
  })

  it('the ends of many dice, and one face of a thousand', () => {
    expectExact(
      M.probability(
        flagged(dice(5), (x) => x === 5, id),
        id
      ),
      '1/7776'
    )
    expectExact(
      M.probability(
        flagged(dice(5), (x) => x === 30, id),
        id
      ),
      '1/7776'
    )
    expectExact(
      M.probability(
        flagged(M.uniformInt(1, 1000), (x) => x === 617),
        id
      ),
      '1/1000'
    )
  })

  it('a tail of an undecided Real', () => {
    const tail = flagged(M.symbolic(M.normal(0, 1)), (x) => M.R.gt(x, 2))
    expect(M.probability(tail, id).value).toBeCloseTo(0.022750131948179, 12)
  })

  it('a local of a flatMap', () => {
    const program = M.flatMap(() => {
      let hit = false
      return pipe(
        dice(2),
        M.map((total) => void (hit ||= total === 2)),
        M.map(() => hit)
      )
    })(coin)
    expectExact(M.probability(program, id), '1/36')
  })

  it('the late steps of an iterate', () => {
    const program = M.gen(function* () {
      let hp = 10
      const strike = (state) => M.map((hits) => ((hp -= Number(hits)), state))(coin)
      yield* M.iterate(12, 0, (state, step) => (step < 9 ? M.of(state) : strike(state)))
      return hp
    })
    expectExact(M.expectation(program, id), '17/2')
  })
})

it('says that a change is why there are too many paths', () => {
  const hand = M.uniformFrom([
    [3, 1, 2],
    [5, 2, 4]
  ])
  const total = M.iterate(30, 0, (sofar) => M.map((cards) => sofar + cards.sort()[0])(hand))
  const answer = M.expectation(total, id, { budget: 1e5, n: 2000, seed: 1 })
  expect(answer.notes.join()).toMatch(/changes a listed object.*Return new values/)
})
