import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { fits } from '../support/frequency.js'

type Kernel = (x: number) => M.Measure<number>

const PROGRAMS = 40
const sum = (xs: ReadonlyArray<number>) => xs.reduce((a, b) => a + b, 0) % 4

/** A random program from 0..3 to 0..3. Every part of it has positive mass, whatever its input. */
const generate = (below: (count: number) => number, depth: number, weighted: boolean): Kernel => {
  const part = () => generate(below, depth - 1, weighted)
  const k = below(4)
  const leaves: Kernel[] = [
    (x) => M.uniformInt(0, (x + k) % 4),
    (x) => M.binomial(3, (1 + ((x + k) % 4)) / 5),
    (x) =>
      M.categorical([
        [x, 2],
        [k, 1],
        [3 - x, 1]
      ]),
    (x) => M.filter((y: number) => y !== (x + k) % 4)(M.uniformInt(0, 3))
  ]
  if (depth === 0) return leaves[below(leaves.length)]
  const [f, g] = [part(), part()]
  const plain: Kernel[] = [
    (x) => M.flatMap(g)(f(x)),
    (x) => M.flatMap((y: number) => (y % 2 === 0 ? g(y) : M.of(y)))(f(x)),
    (x) =>
      M.mixture([
        [f(x), 1 + x],
        [g(x), 2]
      ]),
    (x) => M.flatMap((y: number) => M.normalize(g(y)))(f(x)),
    (x) => M.flatMap((y: number) => M.map(sum)(M.replicate(y % 3, g(x))))(f(x)),
    (x) => M.map((v: M.Vec<number>) => M.vec.max(v))(M.vec.iid(2, f(x))),
    (x) => M.iterate(2, x, f),
    (x) =>
      pipe(
        M.Do,
        M.bind('a', () => f(x)),
        M.bind('b', ({ a }) => g(a)),
        M.map(({ a, b }) => sum([a, b]))
      ),
    (x) =>
      M.gen(function* () {
        const a = yield* f(x)
        return a === k ? a : sum([a, yield* g(a)])
      })
  ]
  const weighing: Kernel[] = [
    (x) => M.tap((y: number) => M.observe(M.binomial(3, (1 + y) / 5), k))(f(x)),
    (x) => M.tap((y: number) => M.score(y === k ? 1 : -0.5))(f(x)),
    (x) => M.tap((y: number) => M.observe(M.map((z: number) => z % 2)(M.uniformInt(0, 1 + y)), 1))(f(x)),
    (x) => M.tap((y: number) => (y === k ? M.observe(M.bernoulli(0.3), true) : M.of(undefined)))(f(x))
  ]
  const forms = weighted ? [...plain, ...weighing, ...weighing] : plain
  return forms[below(forms.length)]
}

const program = (seed: number, weighted: boolean) => {
  const unit = M.sampler(M.uniform(0, 1), { seed })
  return generate((count) => Math.floor(unit() * count), 3, weighted)(seed % 4)
}

const seeds = Array.from({ length: PROGRAMS }, (_, seed) => seed)

describe('on generated programs, enumerate agrees with', () => {
  it('sample', () => {
    for (const seed of seeds) {
      const m = program(seed, false)
      const draws = M.sample(m, { n: 4000, seed })
      for (const { value, probability } of M.enumerate(m).entries) {
        const hits = draws.filter((draw) => draw === value).length
        expect(fits(hits, draws.length, probability), `program ${seed}, outcome ${value}`).toBe(true)
      }
    }
  })

  // Five standard errors on 40 means: a false alarm once in 40,000. Their squares also show a small, shared bias.
  it.each(['importance', 'smc', 'mh'] as const)('%s', (method) => {
    let squares = 0
    for (const seed of seeds) {
      const m = program(seed, true)
      const table = M.enumerate(m)
      const posterior = M.infer(m, { method, seed, n: method === 'mh' ? 500 : 4000, warmup: 50 })
      const { mean, mcse } = posterior.summary((x) => x)
      const z = (mean - table.expectation((x) => x).value) / (mcse + 1e-9)
      squares += z * z
      expect(Math.abs(z), `program ${seed}`).toBeLessThan(5)
      if (method !== 'mh')
        expect(Math.abs((posterior.logEvidence ?? NaN) - table.logEvidence)).toBeLessThan(0.3)
    }
    expect(squares / PROGRAMS).toBeLessThan(2.3)
  })
})

describe('the exact law stands in', () => {
  const rate = <A>(m: M.Measure<A>, event: (a: A) => boolean, n = 4000) =>
    M.sample(m, { n, seed: 1 }).filter(event).length

  it('for a normalize that is weighted on only some paths, from the first draw', () => {
    const m = M.normalize(
      M.tap((b: boolean) => (b ? M.score(Math.log(3)) : M.of(undefined)))(M.bernoulli(0.5))
    )
    const firsts = Array.from({ length: 1000 }, (_, seed) => M.sampler(m, { seed })())
    expect(fits(firsts.filter((b) => b).length, 1000, 3 / 4)).toBe(true)
  })

  it('where rejection is hopeless', () => {
    const rare = M.filter((heads: number) => heads >= 99)(M.binomial(100, 0.5))
    expect(
      fits(
        rate(rare, (heads) => heads === 99),
        4000,
        100 / 101
      )
    ).toBe(true)
  })
})
