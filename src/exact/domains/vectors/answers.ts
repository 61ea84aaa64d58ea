import type { Fact } from '../../../laws/discrete/conditional.js'
import { foldLaw, inputLaw, isMultiset, type Question } from '../../../laws/discrete/folds.js'
import { sharesOf } from '../../../laws/discrete/gather.js'
import type { Support } from '../../../measure/distribution.js'
import { isPlainData } from '../../../measure/outcome.js'
import { Weight } from '../../../numeric/weight.js'
import type { Option } from '../../core/call.js'
import type { Level } from '../../core/level.js'
import { withState } from '../../core/world.js'
import { PendingNumber } from '../../variables/plain-number.js'
import { Drawn } from '../../variables/variable.js'
import type { VecCell } from './cell.js'
import { type Answered, type Case, VecState } from './elements.js'
import { lawGiven } from './given.js'
import type { LazyVec } from './lazy-vec.js'
import { tellsAllCounts } from './pinned.js'
import { BY_RANKS, closeRank, rankAnswers } from './ranks.js'
import { squaredAnswers } from './squaring.js'
import { sweptLawGiven } from './swept.js'

const isSameQuestion = (a: Question, b: Question): boolean =>
  Object.entries(a).every(([name, value]) => (b as Record<string, unknown>)[name] === value)

/** The answer to an earlier fold that had the same question and the same inputs. */
export const repeatedAnswer = (
  { answered, open }: VecState,
  cases: ReadonlyArray<Case>,
  question: Question
): { readonly answer: unknown } | undefined => {
  const hasSameInputs = ({ column }: { readonly column: number }): boolean =>
    cases.every(({ columns }) => Object.is(columns[column], columns.at(-1)))
  if (
    typeof open === 'object' &&
    question.kind === 'rank' &&
    question.rank === open.rank &&
    hasSameInputs(open)
  )
    return cases.some(({ columns }) => columns[open.column] instanceof PendingNumber) &&
      open.answer instanceof Drawn
      ? { answer: new PendingNumber(open.answer) }
      : open
  return answered.find((fact) => isSameQuestion(fact.question, question) && hasSameInputs(fact))
}

/** The law of a fold of decided inputs, given the earlier answers. */
const lawOf = (
  cell: VecCell,
  { cases, answered }: VecState,
  question: Question,
  column: number
): Support<unknown> => {
  const isSwept = ({ question: asked }: Answered): boolean =>
    isMultiset(asked) || tellsAllCounts(asked, cell.length)
  if (isMultiset(question) || cell.drawing.kind !== 'iid' || answered.some(isSwept))
    return sweptLawGiven(cell, cases, answered, { question, column })
  const inputs = cases.map(({ columns }) => columns[column])
  const weights = cases.map(({ weight }) => weight)
  if (answered.length === 0) return foldLaw(question, cell.length, inputLaw(inputs, weights), cell.pass)
  const facts = answered.map((fact) => ({
    ...fact,
    inputs: cases.map(({ columns }) => columns[fact.column])
  }))
  const joint = lawGiven(cell, { question, inputs }, facts as Fact[], weights)
  return { values: joint.values, weights: sharesOf(joint.weights, Weight.sum(joint.weights)) }
}

/** The answers to a fold whose inputs are the last column of the state's cases, given the earlier answers. */
export const answersTo = (
  level: Level,
  vector: LazyVec<unknown>,
  asking: VecState,
  question: Question
): ReadonlyArray<Option<unknown>> => {
  const { cell } = vector
  const { pass } = cell
  const column = asking.cases[0].columns.length - 1
  const { state, world } = closeRank(level, cell, asking)
  const { cases, answered } = state
  const inputs = cases.map(({ columns }) => columns[column])
  // What goes by reference may be a new object for each element, where one case stands for them all.
  if (isMultiset(question) && !inputs.every(isPlainData))
    throw cell.needsListing(cases, `vec.${question.kind} of values that are not plain data`)
  const isUndecided = cases.some((each, i) => each.world !== undefined && !isPlainData(inputs[i]))
  if (isUndecided) {
    if (question.kind === 'rank') return rankAnswers(vector, state, world, column, question.rank)
    const isSymbolic = inputs.every((input) => typeof input === 'number' || input instanceof Drawn)
    if (question.kind === 'extremes' && question.count <= 2 && isSymbolic)
      return [{ result: BY_RANKS, weight: Weight.ONE, world: level.world }]
    const isFirst = answered.length === 0 && (question.kind === 'sum' || question.kind === 'monoid')
    const answers = isFirst ? squaredAnswers(cell, cases, world, column, question) : undefined
    if (answers) return answers
    throw cell.needsListing(cases, `this fold (${question.kind})`)
  }
  const law = lawOf(cell, state, question, column)
  if (law.values.some((value) => Number.isNaN(value)) && question.kind === 'sum')
    throw pass.unsupported({
      reason: 'vec.sum adds Infinity to -Infinity.',
      rewrite: 'Keep the elements finite.'
    })
  const possible = law.values.filter((_, i) => !law.weights[i].isZero)
  // A certain answer teaches nothing, which lets a fold ask about its own vector.
  if (possible.length === 1) return [{ result: possible[0], weight: Weight.ONE, world: level.world }]
  pass.report.noteTable(law.values.length, 'a fold of a vector')
  return law.values.map((answer, i) => ({
    result: answer,
    weight: law.weights[i],
    world: withState(world, cell, new VecState(cell, cases, [...answered, { question, column, answer }]))
  }))
}
