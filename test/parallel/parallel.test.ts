// Workers load built JavaScript, so these tests run against dist.
import { execFileSync } from 'node:child_process'
import { afterEach, beforeEach, describe, expect, it } from 'vitest'
import * as M from '../../dist/index.js'
import { inferParallel, sampleParallel } from '../../dist/parallel/index.js'
import conjugate from './models.js'

const module = new URL('./models.js', import.meta.url)
const few = { n: 4, seed: 1, workers: 2 }

let threads: Array<{ threadId: number }> = []
const track = (thread: { threadId: number }) => threads.push(thread)
beforeEach(() => {
  threads = []
  process.on('worker', track)
})
afterEach(() => {
  process.off('worker', track)
  expect(threads.filter(({ threadId }) => threadId !== -1)).toHaveLength(0)
})

describe('sampleParallel', () => {
  it('gives the documented blocks, with any number of workers', async () => {
    const block = (i: number) => M.sample(M.uniformInt(1, 6), { n: i < 62 ? 16 : 8, seed: M.splitSeed(7, i) })
    const expected = Array.from({ length: 63 }, (_, i) => block(i)).flat()
    for (const workers of [1, 3])
      expect(
        await sampleParallel({ module, export: 'die', args: [6] }, { n: 1000, seed: 7, workers })
      ).toEqual(expected)
    expect(threads).toHaveLength(4)
  })

  it('carries vectors and fractions across', async () => {
    type Rich = { v: M.Vec<number>; share: Map<string, M.Rational> }
    const [{ v, share }] = await sampleParallel<Rich>({ module, export: 'rich' }, few)
    expect([M.vec.sum(v), String(share.get('a'))]).toEqual([8, '1/3'])
  })

  it('gives the model its arguments whole', async () => {
    const p = M.ratio(1, 3)
    const data = {
      p,
      inside: [new Map([['p', p]])],
      set: M.sets.icc(p, 1),
      v: M.vec.fromArray([1, 2]),
      pattern: /a/
    }
    const args = [Object.assign(data, { self: data })]
    expect(await sampleParallel({ module, export: 'echo', args }, { n: 1, seed: 1 })).toEqual([
      ['4/3', true, true, 3, true, true]
    ])
  })

  class Deck {
    size = 52
  }
  it.each([
    [[new Deck()], 'args[0] is an instance of the class Deck'],
    [[1, { decks: new Set([new Deck()]) }], "args[1]['decks'][0] is an instance of the class Deck"],
    [[new (class Hand extends Array {})()], 'the class Hand'],
    [[M.normal(0, 1)], 'the class Measure'],
    [[{ f: () => 1 }], "args[0]['f'] is a function"]
  ])('refuses by name an argument that would not arrive whole: %#', (args, text) =>
    expect(sampleParallel({ module, export: 'die', args }, few)).rejects.toThrow(text)
  )

  it('loads TypeScript', async () => {
    const typed = { module: 'test/parallel/typed-model.ts', export: 'seven' }
    expect(await sampleParallel(typed, { ...few, workers: 1 })).toEqual([7, 7, 7, 7])
  })

  it('runs under tsx', () => {
    const options = { encoding: 'utf8', timeout: 60_000 } as const
    expect(execFileSync(process.execPath, ['--import', 'tsx', 'test/parallel/under-tsx.ts'], options)).toBe(
      '7 6\n'
    )
  })

  it.each([
    ['default', 'unsupported', 'infer'],
    ['closure', 'unsupported', 'cannot cross threads'],
    ['three', 'invalid-input', 'must be a Measure'],
    ['throws', 'invalid-input', 'SyntaxError'],
    ['exits', 'invalid-input', 'a worker died']
  ])('explains what is wrong with the export %s', async (name, code, text) => {
    const failing = sampleParallel({ module, export: name }, few)
    await expect(failing).rejects.toMatchObject({
      name: 'GiryError',
      code,
      message: expect.stringContaining(text)
    })
  })

  it('names a module that is missing', async () => {
    await expect(sampleParallel({ module: 'absent.js' }, few)).rejects.toThrow('absent.js')
  })

  it('stops busy workers when cancelled', async () => {
    const running = sampleParallel({ module, export: 'hangs' }, { ...few, signal: AbortSignal.timeout(500) })
    await expect(running).rejects.toMatchObject({ name: 'TimeoutError' })
  })
})

describe('inferParallel', () => {
  it.each(['importance', 'smc', 'mh', 'nuts'] as const)('gives what infer gives by %s', async (method) => {
    const options = { method, seed: 1, n: method === 'importance' ? 40_000 : 100, chains: 3, warmup: 100 }
    const progress: number[] = []
    const posterior = await inferParallel(
      { module },
      { ...options, workers: 2, onProgress: (done) => progress.push(done) }
    )
    expect(JSON.stringify(posterior)).toBe(JSON.stringify(M.infer(conjugate, options)))
    expect([progress.at(-1), progress]).toEqual([1, progress.toSorted((a, b) => a - b)])
  })
})
