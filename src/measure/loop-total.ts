import type { Either } from 'fp-ts/lib/Either.js'
import { invalid } from '../errors/checks.js'
import { Measure, nodeOf } from './measure.js'
import { asEither, erase } from './monad.js'

/** Checks what the step of a `loopTotal` drew. */
export const asAmountAndEither = (outcome: unknown): readonly [number, Either<unknown, unknown>] => {
  if (!Array.isArray(outcome) || outcome.length !== 2)
    throw invalid(
      'loopTotal',
      'the outcome of a step',
      outcome,
      'a pair: [amount, left(state) or right(result)]'
    )
  const [amount, next] = outcome as unknown[]
  if (typeof amount !== 'number' || !Number.isFinite(amount))
    throw invalid('loopTotal', 'an amount', amount, 'a finite number')
  return [amount, asEither(next)]
}

/** It runs as a loop with the total in its state. Exact interpreters may use `total`, which has it apart. */
const totalling = (initial: unknown, step: (state: unknown) => Measure<unknown>): Measure<number> =>
  new Measure({
    kind: 'loop',
    initial: [initial, 0],
    step: (running) => {
      const [state, total] = running as readonly [unknown, number]
      const f = (drawn: unknown): Either<unknown, number> => {
        const [amount, next] = asAmountAndEither(drawn)
        return next._tag === 'Left'
          ? { _tag: 'Left', left: [next.left, total + amount] }
          : { _tag: 'Right', right: total + amount }
      }
      return new Measure({ kind: 'map', source: nodeOf(step(state), 'loopTotal'), f })
    },
    total: { initial, step }
  })

/**
 * The sum of the amounts that the steps of a loop give, the last one included. With finitely many states its mean
 * and variance are exact. The mean is `Infinity` if the loop may never stop.
 * @example
 * import { left, right } from 'fp-ts/lib/Either.js'
 * const untilSix = M.loopTotal(0, () =>
 *   M.map((face: number) => [face, face === 6 ? right(0) : left(0)] as const)(M.uniformInt(1, 6))
 * )
 * assert.equal(String(M.expectation(untilSix).rational), '21')
 */
export const loopTotal = <S>(
  initial: S,
  step: (state: S) => Measure<readonly [amount: number, next: Either<S, unknown>]>
): Measure<number> => totalling(initial, erase(step, 'loopTotal'))

const once = (next: unknown): readonly [number, unknown] => [1, next]

/**
 * How many times `loop(initial, step)` calls `step`. With finitely many states its mean and variance are exact. The
 * mean is `Infinity` if the loop may never stop.
 * @example
 * import { left, right } from 'fp-ts/lib/Either.js'
 * const rolls = M.loopSteps(0, () => M.map((face: number) => (face === 6 ? right(0) : left(0)))(M.uniformInt(1, 6)))
 * assert.equal(M.law(rolls).variance(), 30)
 */
export const loopSteps = <S>(
  initial: S,
  step: (state: S) => Measure<Either<S, unknown>>
): Measure<number> => {
  const erased = erase(step, 'loopSteps')
  return totalling(
    initial,
    (state) => new Measure({ kind: 'map', source: nodeOf(erased(state), 'loopSteps'), f: once })
  )
}
