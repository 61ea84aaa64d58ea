import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { expectMean, quickly } from '../support/posterior.js'

const { R } = M
const die = M.uniformInt(1, 6)
const id = (x: number) => x
/** Unrelated evidence, so that most moves keep the other draws. */
const evidence = M.flatMap((x: number) => M.observe(M.normal(x, 0.3), 1))(M.normal(0, 1))

describe.each(['mh', 'nuts'] as const)('under %s a model may', (method) => {
  it('sort a dirichlet', () => {
    const model = M.gen(function* () {
      const shares = (yield* M.dirichlet([1, 1, 1])) as number[]
      const first = shares[0]
      shares.sort((a, b) => a - b)
      yield* evidence
      return { first, shares }
    })
    const posterior = quickly(model, method)
    expectMean(posterior, ({ first }) => first, 1 / 3)
    expectMean(posterior, ({ shares }) => shares[0], 1 / 9)
    expect(posterior.draws.every(({ shares: [a, b, c] }) => a <= b && b <= c)).toBe(true)
  })

  it('change a vector on a rare branch, beside a large table', () => {
    const table = M.of(Array.from({ length: 6000 }, (_, i) => i))
    const model = M.gen(function* () {
      yield* table
      const xs = (yield* M.multivariateNormal([0], [[1]])) as number[]
      if (xs[0] > 2) xs[0] -= 40
      yield* evidence
      return xs[0]
    })
    expectMean(quickly(model, method), id, -40 * 0.022750131948179)
  })

  it('change symbolic draws, and data that it has observed', () => {
    const model = M.gen(function* () {
      const mean = (yield* M.symbolicArray(
        M.multivariateNormal(
          [0, 0],
          [
            [1, 0],
            [0, 1]
          ]
        )
      )) as M.Real[]
      const data = [4, -2]
      yield* M.observe(
        M.multivariateNormal(mean, [
          [1, 0],
          [0, 1]
        ]),
        data
      )
      data.reverse()
      return mean.reverse()
    })
    expectMean(quickly(model, method), (mean) => mean[0], -1)
  })

  it("change the user's own record, which is put back", () => {
    const monster = { hp: 10 as M.Real }
    const model = M.gen(function* () {
      const target = yield* M.of(monster)
      target.hp = R.sub(target.hp, yield* M.symbolic(M.uniform(0, 4)))
      return target
    })
    expectMean(quickly(model, method), ({ hp }) => hp, 8)
    expect(monster).toEqual({ hp: 10 })
  })

  it("return the user's own record, which keeps its identity", () => {
    const owner = { name: 'Ann' }
    const model = M.map((x: M.Real) => ({ owner, x }))(M.symbolic(M.normal(0, 1)))
    expect(quickly(model, method).draws.every((draw) => draw.owner === owner)).toBe(true)
  })
})

describe('under mh a model may', () => {
  const mh = <A>(m: M.Measure<A>) => quickly(M.tap(() => evidence)(m) as M.Measure<A>, 'mh')

  it('pop a shuffle', () => {
    const model = M.map((cards) => (cards as string[]).pop())(M.shuffle(['A', 'K', 'Q', 'J']))
    expectMean(mh(model), (top) => Number(top === 'A'), 1 / 4)
  })

  it('empty a multinomial', () => {
    const model = M.map((counts) => (counts as number[]).splice(0)[0])(M.multinomial(8, [0.25, 0.75]))
    expectMean(mh(model), id, 2)
  })

  type Monster = { hp: number }
  const pickers: Array<[string, (pair: Monster[]) => M.Measure<Monster>]> = [
    ['uniformFrom', (pair) => M.uniformFrom(pair)],
    ['categorical', (pair) => M.categorical(pair.map((monster) => [monster, 2] as const))],
    ['shuffle', (pair) => M.map(([first]: ReadonlyArray<Monster>) => first)(M.shuffle(pair))],
    [
      'normalize',
      (pair) =>
        pipe(
          M.uniformFrom([...pair, { hp: 0 }]),
          M.filter(({ hp }) => hp !== 0),
          M.normalize
        )
    ]
  ]
  describe.each(pickers)('wound twins picked by %s', (_, pick) => {
    const fight = (twins: () => Monster[]) =>
      M.gen(function* () {
        const pair = twins()
        const picked = pick(pair)
        const first = yield* picked
        first.hp -= yield* die
        const second = yield* picked
        second.hp -= yield* die
        return { isSame: first === second, isElder: first === pair[0], elder: pair[0].hp, first }
      })
    const check = (model: ReturnType<typeof fight>) => {
      const posterior = mh(model)
      expectMean(posterior, ({ isSame }) => Number(isSame), 1 / 2)
      expectMean(posterior, ({ isElder }) => Number(isElder), 1 / 2)
      expectMean(posterior, ({ elder }) => elder, 20 - 3.5)
      expectMean(posterior, ({ first }) => first.hp, 20 - 1.5 * 3.5)
    }

    it('that it builds in each run', () => check(fight(() => [{ hp: 20 }, { hp: 20 }])))

    it("that are the user's own", () => {
      const pair = [{ hp: 20 }, { hp: 20 }]
      check(fight(() => pair))
      expect(pair).toEqual([{ hp: 20 }, { hp: 20 }])
    })
  })

  it('change a record inside a normalize', () => {
    const monsters = [{ hp: 10 }, { hp: 10 }]
    const hit = M.gen(function* () {
      const monster = yield* M.uniformFrom(monsters)
      monster.hp -= yield* die
      yield* M.condition(monster.hp < 6)
      return monster
    })
    const posterior = mh(
      M.map((monster) => [Number(monster === monsters[0]), monsters[0].hp])(M.normalize(hit))
    )
    expectMean(posterior, ([isFirst]) => isFirst, 1 / 2)
    expectMean(posterior, ([, hp]) => hp, 10 - 5.5 / 2)
    expect(monsters).toEqual([{ hp: 10 }, { hp: 10 }])
  })

  it('draw from a normalize around a condition on a plain number', () => {
    const halfNormal = M.normalize(M.filter((x: number) => x > 0)(M.normal(0, 1)))
    expectMean(mh(halfNormal), id, Math.sqrt(2 / Math.PI))
  })

  it('pick among records whose weights and number vary', () => {
    const model = M.gen(function* () {
      const count = yield* M.uniformInt(1, 3)
      const records = Array.from({ length: count }, (_, i) => ({ weight: i + 1 }))
      const { weight } = yield* M.categorical(records.map((record) => [record, record.weight] as const))
      yield* M.score(Math.log(weight))
      return count
    })
    // The mean weight is 1, 5/3 and 7/3 for the three counts.
    expectMean(mh(model), id, (1 + 10 / 3 + 7) / 5)
  })
})
