import { expect, it } from 'vitest'
import { createRng, type Seed, splitSeed } from '../../src/numeric/random.js'

it('keeps seeds short and apart, however deep they are split', () => {
  const seeds = new Set<Seed>()
  for (const root of [1, '1', 'x'.repeat(1000)]) {
    let seed: Seed = root
    for (let depth = 0; depth < 2000; depth++) {
      seeds.add(splitSeed(seed, 'side')).add((seed = splitSeed(seed, 0)))
      expect(seed.length).toBeLessThanOrEqual(256)
    }
  }
  expect(seeds.size).toBe(12_000)
})

it('keeps the short seeds of release 0.1.0', () =>
  expect(splitSeed(splitSeed(7, 'a'), 2)).toBe('["[7,\\"a\\"]",2]'))

it('gives unrelated streams to neighbouring labels under a long seed', () => {
  const count = 10_000
  const firsts = Array.from({ length: count + 1 }, (_, i) => createRng(splitSeed('x'.repeat(300), i)).int32())
  // Six standard deviations for each of 32 bits: a false alarm less than once in ten million.
  for (let bit = 0; bit < 32; bit++) {
    const flips = firsts.slice(1).filter((x, i) => ((x ^ firsts[i]) >>> bit) & 1).length
    expect(Math.abs(flips - count / 2)).toBeLessThan(3 * Math.sqrt(count))
  }
})
