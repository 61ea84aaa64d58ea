'use giry'
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { describe, expect, test } from 'vitest'
import { asCompiled, asWritten } from './support/load.js'

const die = M.uniformInt(1, 6)
const coin = M.bernoulli(0.5)

const fraction = (answer) => `${answer.kind} ${answer.rational}`
const chance = (m, event = (x) => x) => fraction(M.probability(m, event, { sampling: false }))
const mean = (m) => fraction(M.expectation(m, { sampling: false }))
const obstaclesOf = (m) => M.explain(m).compilation.obstacles.join()
/** Replay could not list the paths of so many draws, so a program that makes them must have been followed. */
function* manyDraws() {
  for (let i = 0; i < 60; i++) yield* die
}

describe('states', () => {
  test('an alias stays one object, and equal objects stay two', () => {
    const model = M.gen(function* () {
      const a = { n: 0 }
      const b = (yield* coin) ? a : { n: 0 }
      yield* manyDraws()
      b.n++
      return [a.n, a === b]
    })
    expect(
      M.enumerate(model)
        .entries.map(({ value }) => String(value))
        .sort()
    ).toEqual(['0,false', '1,true'])
  })

  test.each([
    ['a field of an array', '[]', 'held.odd = 1', 'held.odd === 1'],
    ['a field of a map', 'new Map()', "held['odd'] = 1", "'odd' in held"],
    ['a symbol', '{}', 'held[Symbol.iterator] = 1', 'Symbol.iterator in held'],
    [
      'a getter',
      '{ n: 0 }',
      'held = { get n() { return 0 } }',
      "!!Object.getOwnPropertyDescriptor(held, 'n').get"
    ],
    ['freezing', '{ n: 1 }', 'Object.freeze(held)', 'Object.isFrozen(held)'],
    ['sealing', '[1]', 'Object.seal(held)', 'Object.isSealed(held)'],
    ['a view', 'new Uint8Array(1)', 'held = new Uint8Array(2).subarray(1)', 'held.byteOffset > 0']
  ])('%s keeps a state apart from one that looks the same', (_, initial, change, isChanged) => {
    const { model } = asCompiled(`exports.model = M.gen(function* () { let held = ${initial}
      for (let i = 0; i < 3; i++) if ((yield* M.uniformInt(1, 6)) === 6) ${change}
      yield* M.bernoulli(0.5)
      return ${isChanged} })`)
    expect(chance(model)).toBe('exact 91/216')
  })

  test("an alias in an inner generator's outcome is seen by a rare change", () => {
    const deal = M.gen(function* () {
      const players = [{ hp: 10 }, { hp: 10 }]
      return { players, leader: players[yield* M.uniformInt(0, 1)] }
    })
    const game = M.gen(function* () {
      const { players, leader } = yield* deal
      if ((yield* die) === 1 && (yield* die) === 2 && (yield* die) === 3) leader.hp -= 216
      return players[0].hp
    })
    expect(mean(game)).toBe('exact 19/2')
  })

  test('a large scratch array is seen to change on a rare branch, though each run resets it', () => {
    const { model } = asCompiled(`const board = new Array(100).fill(0)
      exports.model = M.gen(function* () {
        if ((yield* M.uniformInt(1, 100)) === 77) board[7] = 100
        yield* M.bernoulli(0.5); yield* M.bernoulli(0.5)
        const found = board[7]; board[7] = 0
        return found })`)
    expect(mean(model)).toBe('exact 1')
  })

  test('a listed object keeps its identity', () => {
    const [alice, bob] = [{ age: 1 }, { age: 2 }]
    const model = M.gen(function* () {
      const who = yield* M.uniformFrom([alice, bob, bob])
      yield* manyDraws()
      return who === alice
    })
    expect(chance(model)).toBe('exact 1/3')
  })

  test('a run may pick one of its own objects and change it', () => {
    const model = M.gen(function* () {
      const party = [
        { name: 'a', hp: 20 },
        { name: 'b', hp: 20 }
      ]
      for (let i = 0; i < 20; i++) (yield* M.uniformFrom(party)).hp--
      return party[0].hp === 10
    })
    expect(chance(model)).toBe('exact 46189/262144')
  })

  test('closures share their variables, and each turn has its own let', () => {
    const model = M.gen(function* () {
      let total = 0
      const adders = []
      for (let i = 1; i <= 3; i++) {
        const face = yield* die
        adders.push(() => (total += i * face))
      }
      yield* manyDraws()
      for (const add of adders) add()
      return total
    })
    expect(mean(model)).toBe('exact 21')
  })

  test('an inner gen may change what it captured', () => {
    const strike = (target) =>
      M.gen(function* () {
        target.hp -= yield* die
      })
    const model = M.gen(function* () {
      const ogre = { hp: 200 }
      for (let i = 0; i < 30; i++) yield* strike(ogre)
      return ogre.hp
    })
    expect(mean(model)).toBe('exact 95')
  })

  test('a loop over a set sees what is added and deleted on the way', () => {
    const model = M.gen(function* () {
      const todo = new Set([1, 2, 3])
      let visits = 0
      for (const n of todo) {
        yield* manyDraws()
        visits++
        todo.delete(n)
        if (n === 1 && (yield* coin)) todo.delete(3)
        if (n === 2 && (yield* coin)) todo.add(4).add(5)
      }
      return visits
    })
    expect(mean(model)).toBe('exact 7/2')
  })

  test('a set whose order cannot be seen merges without it', () => {
    const model = M.gen(function* () {
      const seen = new Set()
      let boxes = 0
      for (; seen.size < 10; boxes++) seen.add(yield* M.uniformInt(1, 10))
      return boxes
    })
    expect(mean(model)).toBe('exact 7381/252')
  })

  test('a measure in a local is compared by what it is', () => {
    const model = M.gen(function* () {
      for (;;) {
        const roll = M.uniformInt(1, yield* M.uniformFrom([2, 4]))
        if ((yield* roll) === 1) return (yield* roll) === 1
      }
    })
    expect(chance(model)).toBe('exact 5/12')
  })

  test('sums of floats stay as JavaScript rounds them', () => {
    const model = M.gen(function* () {
      let total = 0
      for (let i = 0; i < 3; i++) total += yield* M.uniformFrom([0.1, 0.2, 0.3])
      return total
    })
    const tenths = [0.1, 0.2, 0.3]
    const sums = tenths.flatMap((a) => tenths.flatMap((b) => tenths.map((c) => a + b + c)))
    expect(new Set(M.enumerate(model).entries.map(({ value }) => value))).toEqual(new Set(sums))
  })
})

describe('counters', () => {
  const rolls = (stops) =>
    M.gen(function* () {
      for (let n = 1; ; n++) if (stops(yield* die)) return n
    })

  test('have an exact mean and variance, and bounded tails', () => {
    const untilSix = rolls((face) => face === 6)
    expect(mean(untilSix)).toBe('exact 6')
    expect(M.law(untilSix).variance()).toBeCloseTo(30, 12)
    const tail = M.probability(untilSix, (n) => n > 10)
    expect(tail.lower <= (5 / 6) ** 10 && (5 / 6) ** 10 <= tail.upper && tail.upper - tail.lower < 1e-9).toBe(
      true
    )
  })

  test('have an infinite mean if the loop may never stop', () => {
    expect(
      M.expectation(
        pipe(
          die,
          M.flatMap((k) => rolls((face) => face < k))
        )
      ).value
    ).toBe(Infinity)
  })

  test('stay in the state once the program reads them', () => {
    const model = M.gen(function* () {
      let n = 0
      while (n < 3 && (yield* coin)) n++
      return n
    })
    expect(mean(model)).toBe('exact 7/8')
  })
})

describe('sub-programs', () => {
  test('a recursion in last place is a loop', () => {
    const ruin = (stake) =>
      M.gen(function* () {
        if (stake === 0 || stake === 50) return stake === 50
        return yield* ruin((yield* coin) ? stake + 1 : stake - 1)
      })
    expect(chance(ruin(10))).toBe('exact 1/5')
  })

  test('a plain generator that recurses shares its tables', () => {
    function* leaves(n) {
      if (n < 2) return n
      const left = yield* M.uniformInt(0, n - 1)
      return (yield* leaves(left)) + (yield* leaves(n - 1 - left))
    }
    // A random binary search tree of n > 1 keys has (n + 1) / 3 leaves.
    expect(mean(M.gen(() => leaves(29)))).toBe('exact 10')
  })

  // Each level agrees with the one below, which multiplies the odds by 3/2.
  const odds = `exact ${3n ** 31n}/${3n ** 31n + 2n ** 31n}`

  test('thirty levels of normalize in gen are each solved once', () => {
    const guess = (level) =>
      M.normalize(
        M.gen(function* () {
          const mine = yield* M.bernoulli(0.6)
          if (level > 0) yield* M.condition(mine === (yield* guess(level - 1)))
          return mine
        })
      )
    expect(chance(guess(30))).toBe(odds)
  })

  test('and so are they in Do', () => {
    const guess = (level) =>
      level === 0
        ? M.bernoulli(0.6)
        : pipe(
            M.Do,
            M.bind('mine', () => M.bernoulli(0.6)),
            M.tap(({ mine }) =>
              pipe(
                guess(level - 1),
                M.flatMap((theirs) => M.condition(mine === theirs))
              )
            ),
            M.map(({ mine }) => mine),
            M.normalize
          )
    expect(chance(guess(30))).toBe(odds)
  })
})

describe('what cannot be followed is replayed, and explained', () => {
  test.each([
    ['try { n = yield* M.uniformInt(1, 6) } finally { n++ }', /line 3 of model.js has a try/],
    [
      'const o = new plain.Box(); o.n = yield* M.uniformInt(1, 6); n = o.n + 1',
      /line 3 .* an instance of Box/
    ],
    ['const o = { get n() { return 1 } }; n = yield* M.uniformInt(1, 6); n += o.n', /a getter/],
    [
      'outer = 1; n = yield* M.uniformInt(1, 6); outer += n; yield* M.uniformInt(1, 2); n = outer',
      /line 3 .* top-level variable/
    ]
  ])('%s', (statements, why) => {
    const source = `let outer; exports.model = M.gen(function* () { let n\n${statements}; return n })`
    const { model } = asCompiled(source, {
      Box: class Box {
        n = 0
      }
    })
    expect(mean(model)).toBe('exact 9/2')
    expect(obstaclesOf(model)).toMatch(why)
  })
})

describe('explain', () => {
  const source = `exports.model = M.gen(function* () {
    let [total, last] = [0, 0]
    for (let i = 0; i < 12; i++) { const face = yield* M.uniformInt(1, 6); if (face !== last) total += face; last = face }
    return total > 30
  })`

  test('names the locals that make the state large', () => {
    expect(String(M.explain(asCompiled(source).model))).toMatch(
      /compiled: yes[^]*largest state: \d+ states at line 4 of model.js, from total \(\d+ values\), i \(\d+ values\), last \(\d values\)/
    )
  })

  test('an uncompiled program that would gain is told so', () => {
    const { model } = asWritten(source)
    expect(M.explain(model, { budget: 1e5 }).compilation.isCompiled).toBe(false)
    expect(M.probability(model, (x) => x, { budget: 1e5, n: 1000 }).notes.join()).toContain("'use giry'")
  })

  test('a sampled answer says which line was the obstacle', () => {
    const { model } = asCompiled(
      source.replace('last = face', 'try { yield* M.of(0) } finally { last = face }')
    )
    const notes = M.probability(model, (x) => x, { budget: 1e5, n: 1000 }).notes.join()
    expect(notes).toContain('line 4 of model.js has a try')
    expect(notes).not.toContain("'use giry'")
  })
})

test('SMC runs each step of each particle once', () => {
  const source = `exports.filter = (steps) => M.gen(function* () {
    const state = { x: 0 }
    for (let t = 0; t < steps; t++) {
      state.x = yield* M.normal(state.x, 1)
      yield* M.observe(M.normal(state.x, 0.5), Math.sin(t))
    }
    return state.x
  })`
  const { sin } = Math
  const calls = (steps) => {
    let count = 0
    Math.sin = (x) => (count++, sin(x))
    try {
      M.infer(asCompiled(source).filter(steps), { method: 'smc', n: 200, seed: 1 })
    } finally {
      Math.sin = sin
    }
    return count
  }
  expect(calls(400) / calls(40)).toBeLessThan(11)
})
