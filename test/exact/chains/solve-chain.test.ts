import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { GiryError, ratio } from 'giry-ts'
import { solveChain, type Row } from '../../../src/exact/solvers/chains/solve-chain.js'
import { Weight } from '../../../src/numeric/weight.js'
import { expectRefusal } from '../../support/errors.js'

const free = () => undefined
const row = (moves: number[][], exits: number[][] = [], exact = true): Row => {
  const weigh = ([to, weight, densities = 0]: number[]) =>
    [to, Weight.of(weight, exact).withDensities(densities)] as const
  return { moves: moves.map(weigh), exits: exits.map(weigh) }
}
const text = (weight: Weight) => String(weight.toRational())

/** Fortunes 1 to goal - 1, rotated so that `start` is state 0. Exit 1 is the win. */
const ruin = (goal: number, start: number, up: number, down: number, exact: boolean) => {
  const stateOf = (fortune: number) => (fortune - start + goal - 1) % (goal - 1)
  const chain: Row[] = []
  for (let fortune = 1; fortune < goal; fortune++) {
    const [moves, exits]: number[][][] = [[], []]
    if (fortune === 1) exits.push([0, down])
    else moves.push([stateOf(fortune - 1), down])
    if (fortune === goal - 1) exits.push([1, up])
    else moves.push([stateOf(fortune + 1), up])
    chain[stateOf(fortune)] = row(moves, exits, exact)
  }
  return chain
}

describe('solveChain', () => {
  it("solves gambler's ruin with 1,000 states in fractions", () => {
    const odds = ratio(51, 49)
    const { exits, trapped } = solveChain(ruin(1000, 500, 0.49, 0.51, true), 2, free)
    expect(text(exits[1])).toBe(String(odds.pow(500).sub(1).div(odds.pow(1000).sub(1))))
    expect(trapped.isZero).toBe(true)
  })

  it('keeps relative accuracy over 100,000 states in floats', () => {
    const { exits } = solveChain(ruin(100_000, 50_000, 0.49, 0.51, false), 2, free)
    expect(exits[1].log()).toBeCloseTo(-50_000 * Math.log(51 / 49), 8)
  })

  it('does not cancel when a state almost never leaves', () => {
    const rare = [
      [0, 1e-20],
      [1, 3e-20]
    ]
    expect(solveChain([row([[0, 1]], rare, false)], 2, free).exits[1].toNumber()).toBeCloseTo(0.75, 14)
  })

  it('reports what never ends, but not what conditions remove', () => {
    const start = row(
      [
        [1, 0.25],
        [3, 0.25]
      ],
      [[0, 0.5]]
    )
    const { exits, trapped } = solveChain([start, row([[2, 1]]), row([[1, 1]]), row([[3, 0.5]])], 1, free)
    expect([text(exits[0]), text(trapped)]).toEqual(['1/2', '1/4'])
  })

  it('refuses a cycle that gains weight, unless it is out of reach', () => {
    for (const exact of [true, false])
      for (const back of [2, 3]) {
        const chain = [row([[1, 0.5]], [[0, 0.5]], exact), row([[0, back]], [], exact)]
        expectRefusal(() => solveChain(chain, 1, free), 'unsupported', 'loop')
      }
    expect(text(solveChain([row([], [[0, 1]]), row([[1, 2]])], 1, free).exits[0])).toBe('1')
  })

  it('lets the paths with the fewest densities win', () => {
    const chain = [
      row([
        [0, 5, 1],
        [1, 0.5, 1]
      ]),
      row(
        [[1, 0.5]],
        [
          [0, 0.5],
          [1, 3, 1]
        ]
      )
    ]
    const { exits } = solveChain(chain, 2, free)
    expect(exits.map((weight) => [text(weight), weight.densities])).toEqual([
      ['1/2', 1],
      ['3', 2]
    ])
  })

  it('stops when the budget is gone', () => {
    const size = 2000
    const chain = Array.from({ length: size }, (_, i) =>
      row(
        [1, 7, 31, 101].map((k) => [(i * k + k) % size, 0.2]),
        [[0, 0.2]],
        false
      )
    )
    let left = 1e6
    const spend = (units: number) => {
      if ((left -= units) < 0) throw new GiryError('budget-exceeded', 'spent')
    }
    expectRefusal(() => solveChain(chain, 1, spend), 'budget-exceeded')
  })

  it('agrees with running the chain', () => {
    const entry = fc.tuple(fc.nat(9), fc.constantFrom(0, 0.1, 0.2, 0.3))
    fc.assert(
      fc.property(fc.array(fc.array(entry, { maxLength: 3 }), { minLength: 8, maxLength: 8 }), (rows) => {
        const chain = rows.map((entries) =>
          row(
            entries.filter(([to]) => to < 8),
            entries.filter(([to]) => to >= 8).map(([to, p]) => [to - 8, p])
          )
        )
        let mass = [1, ...new Array(9).fill(0)]
        for (let step = 0; step < 400; step++) {
          const next = mass.map((m, state) => (state < 8 ? 0 : m))
          rows.forEach((entries, from) => entries.forEach(([to, p]) => (next[to] += mass[from] * p)))
          mass = next
        }
        solveChain(chain, 2, free).exits.forEach((weight, i) =>
          expect(weight.toNumber()).toBeCloseTo(mass[8 + i], 12)
        )
      }),
      { seed: 1, numRuns: 300 }
    )
  })
})
