import { invalid } from '../errors/checks.js'
import * as M from '../index.js'
import { checkedFunction, type Example, type Learner, type Loss, lossAt, zeroOne } from './learn.js'

/** A member of a finite class: a function from a point to a label. */
export type Hypothesis<X, Y> = (x: X) => Y

/** The members of a larger class are not passed as arguments, and so are not followed where they are compiled. */
const MOST_FOLLOWED = 1000

export const checkedClass = <H>(operation: string, hypotheses: ReadonlyArray<H>): ReadonlyArray<H> => {
  const isList = (value: unknown): boolean => Array.isArray(value)
  if (!isList(hypotheses) || hypotheses.length === 0)
    throw invalid(operation, 'hypotheses', hypotheses, 'an array of at least one function')
  return Array.from(hypotheses, (h) => checkedFunction(operation, 'a hypothesis', h))
}

type Sample<X, Y> = M.Vec<Example<X, Y>>
type LossAt<X, Y> = (example: Example<X, Y>) => M.Real

/** Plain totals that differ by no more than this share are equal: 0.1 + 0.2 ties with 0.3. */
const placeOfLeast = (totals: ReadonlyArray<M.Real>, rounding: number = 0): number => {
  const isBelow = (a: M.Real, b: M.Real): boolean =>
    M.R.lt(
      a,
      typeof b === 'number' && typeof a === 'number' && Number.isFinite(b) ? b - rounding * Math.abs(b) : b
    )
  return totals.reduce<number>((best, total, place) => (isBelow(total, totals[best]) ? place : best), 0)
}

const total = <X, Y>(sample: Sample<X, Y>, loss: LossAt<X, Y>): M.Real => M.vec.sum(M.vec.map(sample, loss))

/**
 * The same place as the totals give, found from what an exact interpreter can track more cheaply: whether each
 * hypothesis errs at all, and failing that, how many more errors it makes than the first.
 */
const placeOfFewestErrors = <X, Y>(sample: Sample<X, Y>, losses: ReadonlyArray<LossAt<X, Y>>): number => {
  const consistent = losses.findIndex((loss) => !M.vec.some(sample, (example) => loss(example) === 1))
  if (consistent >= 0) return consistent
  const [first, ...others] = losses
  const excess = others.map((loss) => total(sample, (example) => M.R.sub(loss(example), first(example))))
  return placeOfLeast([0, ...excess])
}

const minimiser = /* @__PURE__ */ M.combinator(
  <X, Y, P>(
    hypotheses: ReadonlyArray<Hypothesis<X, P>>,
    loss: Loss<Y, P>,
    ...followed: ReadonlyArray<Hypothesis<X, P>>
  ) => {
    const losses = (followed.length > 0 ? followed : hypotheses).map((h) => lossAt(h, loss))
    return (sample: Sample<X, Y>): Hypothesis<X, P> =>
      hypotheses[
        loss === zeroOne
          ? placeOfFewestErrors(sample, losses)
          : placeOfLeast(
              losses.map((each) => total(sample, each)),
              2 * sample.length * Number.EPSILON
            )
      ]
  }
)

/**
 * Empirical risk minimisation: the first of `hypotheses` whose total loss on the sample is least.
 * @example
 * const { erm } = await import('giry-ts/learning')
 * const hypotheses = [(x: number) => x > 0, (x: number) => x > 2]
 * assert.equal(erm(hypotheses)(M.vec.fromArray([[1, false], [3, true]])), hypotheses[1])
 */
export const erm = <X, P, Y = unknown>(
  hypotheses: ReadonlyArray<Hypothesis<X, P>>,
  loss: Loss<Y, P> = zeroOne
): Learner<X, Y, Hypothesis<X, P>> => {
  const members = checkedClass('erm', hypotheses)
  checkedFunction('erm', 'the loss', loss)
  return minimiser(members, loss, ...(members.length <= MOST_FOLLOWED ? members : []))
}
