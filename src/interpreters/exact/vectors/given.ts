import { type Asked, type Fact, lawGivenCounts } from '../../../laws/discrete/conditional.js'
import type { Effort } from '../../../laws/discrete/effort.js'
import { Gather } from '../../../laws/discrete/gather.js'
import { jointLaw } from '../../../laws/discrete/joint.js'
import type { Support } from '../../../measure/distribution.js'
import { OutcomeKeys } from '../../../measure/outcome.js'
import type { Weight } from '../../../numeric/weight.js'
import type { Run } from '../run.js'

/** The law of the last fold, by the key of the earlier answers. */
type Joint = ReadonlyMap<string, Support<unknown>>

/** What the paths that ask the same folds share. */
interface Shared {
  joint: Joint | undefined
  /** The work that they have spent one by one, and the amount at which the joint table is next tried. */
  spent: number
  nextTry: number
}

const FIRST_TRY = 50_000

class OutOfAllowance extends Error {}

/** The run's budget, but only so much of it. */
const limited = (run: Run, allowance: number): Effort => {
  const end = run.work + allowance
  const spend = (units: number): void => {
    if (run.work + units > Math.min(end, run.limit)) throw new OutOfAllowance()
    run.spend(units)
  }
  return { spend, spendOnDigits: spend, reserve: (entries) => spend(entries > 300_000 ? Infinity : 0) }
}

/**
 * The weights of a fold's answers together with the earlier answers. Counting elements costs little on each
 * path, and a joint table costs much but serves all paths, so the table is tried as the paths add up.
 */
export const lawGiven = (
  run: Run,
  asked: Asked,
  facts: ReadonlyArray<Fact>,
  length: number,
  weights: ReadonlyArray<Weight>
): Support<unknown> => {
  const keys = (run.keys ??= new OutcomeKeys(false))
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
  const fresh = (): Shared => ({ joint: undefined, spent: 0, nextTry: FIRST_TRY })
  // A user's monoid could look at another undecided value, and so mean something else on the next path.
  const isReusable = run.births === 1 || folds.every(({ question }) => question.kind !== 'monoid')
  const content = weights.map(
    ({ numerator, denominator, mantissa, exponent }) => `${numerator}/${denominator} ${mantissa} ${exponent}`
  )
  const shared = isReusable ? run.remember(keys.of([length, content, folds]), fresh) : fresh()
  run.spend(weights.length * folds.length)
  if (!shared.joint && shared.spent > shared.nextTry && facts.length > 1) {
    shared.nextTry = 4 * shared.spent
    try {
      shared.joint = tabulate(limited(run, 2 * shared.spent))
    } catch (error) {
      if (!(error instanceof OutOfAllowance)) throw error
    }
  }
  if (!shared.joint) {
    const start = run.work
    const counted = lawGivenCounts(asked, facts, length, weights, run)
    shared.spent += run.work - start
    if (counted) return counted
    shared.joint = tabulate(run)
  }
  const law = shared.joint.get(keys.of(facts.map(({ answer }) => answer)))
  if (law) return law
  throw run.unsupported(
    'a second fold cannot be matched to an earlier foldMap. Its monoid must be associative, and its values plain data.'
  )
}
