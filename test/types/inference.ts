// Checked by the compiler, and never run.
import { sequenceS } from 'fp-ts/lib/Apply.js'
import { left, right } from 'fp-ts/lib/Either.js'
import { pipe } from 'fp-ts/lib/function.js'
import * as RA from 'fp-ts/lib/ReadonlyArray.js'
import * as M from 'giry-ts'
import { choose, denot, labelSample } from 'giry-ts/stump'
import { expectTypeOf } from 'vitest'

const die = M.uniformInt(1, 6)
type Outcome<T> = T extends M.Measure<infer A> ? A : never
declare const outcome: <T>(m: T) => Outcome<T>

const scoped = pipe(
  M.Do,
  M.bind('n', () => die),
  M.let('label', ({ n }) => `${n}`),
  M.apS('flag', M.bernoulli(0.5)),
  M.tap(({ flag }) => M.condition(flag))
)
expectTypeOf(outcome(scoped)).toEqualTypeOf<{
  readonly n: number
  readonly label: string
  readonly flag: boolean
}>()
pipe(
  scoped,
  // @ts-expect-error a name is bound once
  M.bind('n', () => die)
)
pipe(
  scoped,
  // @ts-expect-error no such field
  M.map(({ missing }) => missing)
)
pipe(
  M.Do,
  // @ts-expect-error a bind returns a measure
  M.bind('n', () => 1)
)

let built: M.Measure<Record<string, number>> = M.Do
for (const name of ['a', 'b'])
  built = pipe(
    built,
    M.bind(name, (scope) => M.uniformInt(0, scope.a ?? 1))
  )

const generated = M.gen(function* () {
  const n = yield* die
  return [n, yield* M.uniformFrom(['a', 'b'])] as const
})
expectTypeOf(outcome(generated)).toEqualTypeOf<readonly [number, 'a' | 'b']>()
expectTypeOf(
  outcome(
    M.categorical([
      ['x', 1],
      ['y', M.ratio(1, 3)]
    ])
  )
).toEqualTypeOf<'x' | 'y'>()
expectTypeOf(
  outcome(
    pipe(
      M.uniformFrom([1, 'a']),
      M.filter((x) => typeof x === 'string')
    )
  )
).toEqualTypeOf<'a'>()

expectTypeOf(outcome(pipe(M.vec.iid(3, die), M.map(M.vec.sum)))).toEqualTypeOf<number>()
expectTypeOf(outcome(pipe(M.vec.iid(3, M.symbolic(die)), M.map(M.vec.max)))).toEqualTypeOf<M.Real>()
expectTypeOf(outcome(pipe(M.vec.iid(3, die), M.map(M.vec.highest(2))))).toEqualTypeOf<ReadonlyArray<number>>()
expectTypeOf(
  outcome(
    pipe(
      M.vec.iid(3, die),
      M.map((v) => M.vec.count(v, (x) => x > 3))
    )
  )
).toEqualTypeOf<number>()
expectTypeOf(
  outcome(pipe(M.vec.iid(3, die), M.map(M.vec.map((x) => x * 2)), M.map(M.vec.sum)))
).toEqualTypeOf<number>()
expectTypeOf(outcome(pipe(M.vec.iid(3, die), M.map(labelSample(2)), M.map(choose)))).toEqualTypeOf<number>()
// @ts-expect-error only numbers have a sum
M.vec.sum(M.vec.fromArray(['a']))
pipe(
  M.symbolic(die),
  // @ts-expect-error a Real has no arithmetic of its own
  M.map((x) => x + 1)
)
// @ts-expect-error a die shows no text
M.observe(die, 'six')

expectTypeOf(outcome(denot(die, 4, 4))).toEqualTypeOf<number>()
expectTypeOf(outcome(sequenceS(M.Apply)({ n: die }))).toEqualTypeOf<{ n: number }>()
expectTypeOf(outcome(RA.traverse(M.Applicative)((n: number) => M.of(`${n}`))([1]))).toEqualTypeOf<
  ReadonlyArray<string>
>()
expectTypeOf(
  outcome(
    M.iterate(3, 0, (total) =>
      pipe(
        die,
        M.map((n) => total + n)
      )
    )
  )
).toEqualTypeOf<number>()
expectTypeOf(outcome(M.iterate(3, true, (state) => M.bernoulli(state ? 0.7 : 0.3)))).toEqualTypeOf<boolean>()
expectTypeOf(
  outcome(
    M.loop(0, (n) =>
      pipe(
        die,
        M.map((face) => (face === 6 ? right(`${n}`) : left(n + 1)))
      )
    )
  )
).toEqualTypeOf<string>()
expectTypeOf(M.enumerate(generated).entries[0].value[1]).toEqualTypeOf<'a' | 'b'>()

const fitted = M.gen(function* () {
  const x = yield* M.symbolic(M.normal(0, 1))
  const xs = yield* M.vec.iid(2, M.symbolic(M.normal(0, 1)))
  return { x, xs, rows: [[x]], pair: [x, 'a'] as const, when: new Date(0) }
})
const nuts = { method: 'nuts', seed: 1 } as const
const [draw] = M.infer(fitted, nuts).draws
expectTypeOf(draw).toEqualTypeOf<{
  x: number
  xs: M.Vec<number>
  rows: number[][]
  pair: readonly [number, 'a']
  when: Date
}>()
expectTypeOf((await M.inferAsync(M.symbolic(die), nuts)).draws[0]).toEqualTypeOf<number>()
expectTypeOf(M.mergeParts([M.inferPart(fitted, nuts, 0)], nuts).draws[0].x).toEqualTypeOf<number>()
export const annotated: M.Posterior<Outcome<typeof fitted>> = M.infer(fitted, nuts)
export const generic = <A>(m: M.Measure<A>): M.Posterior<A> => M.infer(m, nuts)
type Tree = { readonly height: M.Real; readonly children: ReadonlyArray<Tree> }
declare const tree: M.Measure<Tree>
expectTypeOf(M.infer(tree, nuts).draws[0].children[0].height).toEqualTypeOf<number>()

// The measure may come first, and branches of different types give a union.
const either = (face: number) => (face > 3 ? die : M.bernoulli(0.5))
expectTypeOf(M.flatMap(die, (face) => M.of(`${face}`))).toEqualTypeOf<M.Measure<string>>()
expectTypeOf(M.tap(die, (face) => M.condition(face > 3))).toEqualTypeOf<M.Measure<number>>()
for (const union of [
  M.flatMap(die, (face) => (face > 3 ? die : M.bernoulli(0.5))),
  pipe(
    die,
    M.flatMap((face) => (face > 3 ? die : M.bernoulli(0.5)))
  ),
  pipe(
    die,
    M.bindTo('face'),
    M.bind('next', ({ face }) => either(face)),
    M.map(({ next }) => next)
  ),
  pipe(
    [1, 6],
    M.traverseArray(either),
    M.map(([first]) => first)
  ),
  M.mixture([
    [die, 1],
    [M.bernoulli(0.5), 2]
  ]),
  M.gen(function* () {
    return yield* either(yield* die)
  })
])
  expectTypeOf(outcome(union)).toEqualTypeOf<number | boolean>()
// @ts-expect-error a branch is no measure
M.flatMap(die, (face) => (face > 3 ? die : face))

// An overloaded function loses its types when it is passed as a value, so these have one signature.
expectTypeOf(pipe((face: number) => face > 3, M.map)(die)).toEqualTypeOf<M.Measure<boolean>>()
expectTypeOf(pipe((face: number) => M.of(`${face}`), M.chain)(die)).toEqualTypeOf<M.Measure<string>>()
expectTypeOf(pipe((face: number) => M.of(face > 3), M.traverseArray)([1])).toEqualTypeOf<
  M.Measure<ReadonlyArray<boolean>>
>()
expectTypeOf(pipe(die, M.flatMap(M.of))).toEqualTypeOf<M.Measure<number>>()
expectTypeOf(M.flatMap<number, string>((face) => M.of(`${face}`))(die)).toEqualTypeOf<M.Measure<string>>()

// Results are covariant.
export const posterior: M.Posterior<unknown> = M.infer(die, { method: 'mh', seed: 1 })
export const widen = (
  results: [M.Posterior<number>, M.Table<number>, M.Part<number>, M.Optimum<number>]
): [M.Posterior<unknown>, M.Table<unknown>, M.Part<unknown>, M.Optimum<unknown>] => results
