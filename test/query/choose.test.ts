import * as M from 'giry-ts'
import { text } from 'giry-ts/plot'
import { assertSameLaw, assertSamplesFrom } from 'giry-ts/testing'
import { describe, expect, it } from 'vitest'
import { bestOf, choose, isMuchUnexplored } from '../../src/query/choose.js'

const shifted = M.map((k: number) => k + 1)(M.poisson(3))
const tosses = M.gen(function* () {
  let count = 1
  while (yield* M.bernoulli(0.5)) count++
  return count
})

describe('choosing a method', () => {
  const refuse = (): string => {
    throw new M.GiryError('unsupported', 'refused')
  }
  const best = (...methods: Array<() => string>) => bestOf(choose(methods, (result) => result === 'loose'))

  it('passes over refusals and loose results, and falls back on a loose one', () => {
    expect(
      best(
        refuse,
        () => 'loose',
        () => 'tight'
      )
    ).toBe('tight')
    expect(best(() => 'loose', refuse)).toBe('loose')
    expect(() => best(refuse)).toThrow('refused')
  })

  it('knows loose bounds from tight ones', () => {
    expect(isMuchUnexplored(M.enumerate(tosses))).toBe(false)
    expect(isMuchUnexplored(M.law(shifted))).toBe(false)
  })
})

it.for([[shifted], [tosses]])('plots and tests an ordinary bounded law: %#', ([m]) => {
  expect(M.law(m).method).toBe('bounded')
  expect(text(M.law(m))).toContain('probability')
  assertSamplesFrom(M.sampler(m, { seed: 1 }), m, { n: 20_000 })
  assertSameLaw(m, m)
})
