// Finite draws in programs that are not compiled.
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { expect, it } from 'vitest'
import { expectRefusal } from '../support/errors.js'
import { expectMean } from '../support/posterior.js'
import { expectAgreement } from './support.js'

const { R } = M
const nuts = <A>(m: M.Measure<A>) => M.infer(m, { method: 'nuts', seed: 1, warmup: 200, n: 600, chains: 2 })
const share = M.symbolic(M.uniform(0, 1))

/** Each coin is seen through noise that says nothing. The first two are also seen plainly, so the share is beta(3, 1). */
const coin = (p: M.Real, i: number) => M.tap((heads: boolean) => M.condition(heads || i > 1))(M.bernoulli(p))
const coins = (p: M.Real, count: number) => M.traverseArray((_, i) => coin(p, i))(Array(count).fill(0))

it.for([
  ['reverse', share],
  ['differences', M.uniform(0, 1)]
] as const)('sums each member of a list by itself, with gradients by %s', ([gradient, prior]) => {
  const posterior = nuts(M.flatMap((p: M.Real) => coins(p, gradient === 'reverse' ? 200 : 8))(prior))
  expect(posterior.chains[0].gradient).toBe(gradient)
  expectMean(posterior, (all) => Number(all[5]), 3 / 4)
  expectMean(posterior, (all) => Number(all[5] && all[7]), 3 / 5)
  expect(posterior.draws.every(([a, b]) => a && b)).toBe(true)
})

it('leaves the last maps to the plain run, which may look at every member', () => {
  const count = pipe(
    share,
    M.flatMap((p) => coins(p, 42)),
    M.map((all) => all.filter(Boolean).length)
  )
  expectMean(nuts(count), (heads) => heads, 2 + 40 * 0.75)
})

it('lists the arrays that the program looks at, even if it catches errors', () => {
  const isAll = (all: ReadonlyArray<boolean>) => {
    try {
      return all.every(Boolean)
    } catch {
      return false
    }
  }
  const m = M.flatMap((p: M.Real) =>
    M.tap((all: ReadonlyArray<boolean>) => M.score(isAll(all) ? 3 : 0))(coins(p, 7))
  )(share)
  const reference = ([q]: Float64Array) => {
    const p = R.logistic(q) as number
    return Math.log(p * (1 - p) * (p ** 2 + p ** 7 * Math.expm1(3)))
  }
  expectAgreement(m, Float64Array.of(0.4), { reference })
})

it('replays a generator, and refuses a long one', () => {
  const flips = (count: number) =>
    M.gen(function* () {
      const p = yield* share
      let last = false
      for (let i = 0; i < count; i++) last = yield* coin(p, i)
      return last
    })
  expectMean(nuts(flips(8)), Number, 3 / 4)
  expectRefusal(() => nuts(flips(300)), 'unsupported', 'bernoulli(', 'too large', "'use giry'")
})

it('gives back the very objects that were listed', () => {
  const options = [{ size: 1 }, { size: 1 }, { size: 2 }]
  const posterior = nuts(
    M.flatMap((p: M.Real) => M.categorical(options.map((option, i) => [option, i === 1 ? p : 0.5] as const)))(
      share
    )
  )
  expectMean(posterior, (option) => Number(option === options[1]), 1 - Math.LN2)
})
