import { type Asked, type Fact, lawGivenCounts } from '../../../laws/discrete/conditional.js'
import type { Effort } from '../../../laws/discrete/effort.js'
import { Gather } from '../../../laws/discrete/gather.js'
import { jointLaw } from '../../../laws/discrete/joint.js'
import type { Support } from '../../../measure/distribution.js'
import type { Weight } from '../../../numeric/weight.js'
import type { VecCell } from './cell.js'

/** The law of the last fold, by the key of the earlier answers. */
type Joint = ReadonlyMap<string, Support<unknown>>

/** What the paths that ask the same folds share. */
interface Shared {
  joint: Joint | undefined
  /** The work that they have spent one by one, and the amount at which the joint table is next tried. */
  spent: number
  nextTry: number
}

/** The result of `compute` if it needs no more than `allowance`, and no table beyond the limit. */
const ifCheap = <A>(
  { pass, limits }: VecCell,
  allowance: number,
  compute: (effort: Effort) => A
): A | undefined => {
  const spend = (units: number): void => pass.spend(units)
  const reserve = (entries: number, step: string): void => {
    if (entries > limits.jointTableEntries) throw pass.tooCostly(`needs too large a table for ${step}`)
  }
  const attempt = pass.budget.lend(allowance, (portion) =>
    pass.attempt(() => compute({ spend, spendOnDigits: spend, reserve }), portion)
  )
  if ('solved' in attempt) return attempt.solved
  if ('declined' in attempt && attempt.declined.code === 'budget-exceeded') return undefined
  throw pass.interrupt(attempt)
}

/**
 * The weights of a fold's answers together with the earlier answers. Counting elements costs little on each
 * path, and a joint table costs much but serves all paths, so the table is tried as the paths add up.
 */
export const lawGiven = (
  cell: VecCell,
  asked: Asked,
  facts: ReadonlyArray<Fact>,
  weights: ReadonlyArray<Weight>
): Support<unknown> => {
  const { pass, length, limits } = cell
  const keys = cell.domain.keys
  const folds = [...facts.map(({ question, inputs }) => ({ question, inputs })), asked]
  const tabulate = (effort: Effort): Joint => {
    const { values, weights: masses } = jointLaw(folds, length, weights, effort)
    const joint = new Map<string, Gather<unknown>>()
    values.forEach((answers, place) => {
      const key = keys.of(answers.slice(0, -1))
      const law = joint.get(key) ?? new Gather<unknown>()
      law.add(answers.at(-1), masses[place])
      joint.set(key, law)
    })
    return joint
  }
  const fresh = (): Shared => ({ joint: undefined, spent: 0, nextTry: limits.workBeforeJointTable })
  // A user's monoid could look at another undecided value, and so mean something else on the next path.
  const isReusable = pass.nextBirth === 1 || folds.every(({ question }) => question.kind !== 'monoid')
  const content = weights.map(
    ({ numerator, denominator, mantissa, exponent }) => `${numerator}/${denominator} ${mantissa} ${exponent}`
  )
  const shared = isReusable ? pass.remember(keys.of([length, content, folds]), fresh) : fresh()
  pass.spend(weights.length * folds.length)
  if (!shared.joint && shared.spent > shared.nextTry && facts.length > 1) {
    shared.nextTry = 4 * shared.spent
    shared.joint = ifCheap(cell, 2 * shared.spent, tabulate)
  }
  if (!shared.joint) {
    const start = pass.budget.spent
    const counted = lawGivenCounts(asked, facts, length, weights, pass)
    shared.spent += pass.budget.spent - start
    if (counted) return counted
    shared.joint = tabulate(pass)
  }
  const law = shared.joint.get(keys.of(facts.map(({ answer }) => answer)))
  if (law) return law
  throw pass.unsupported({
    reason: 'a second fold cannot be matched to an earlier foldMap.',
    rewrite: 'Its monoid must be associative, and its values plain data.'
  })
}
