import type { Question } from '../../../laws/discrete/folds.js'
import { type Count, countsOf } from '../../../measure/multiset.js'
import { OutcomeMap } from '../../../measure/outcome.js'
import { ArrayVec } from '../../../measure/vector.js'
import type { VecCell } from './cell.js'
import type { Answered, Case } from './elements.js'

/** Some elements that are known to be of these cases, and are independent of the other elements. */
export interface Block {
  readonly count: number
  readonly cases: ReadonlyArray<Case>
}

export const tellsAllCounts = (question: Question, length: number): boolean =>
  question.kind === 'counts' || (question.kind === 'extremes' && question.count === length)

/** The elements by their input to an earlier fold that told how often each occurs, if there was one. */
export const blocksOf = (
  { drawing, length }: VecCell,
  cases: ReadonlyArray<Case>,
  answered: ReadonlyArray<Answered>
): Block[] | undefined => {
  const fact = answered.find(({ question }) => tellsAllCounts(question, length))
  // In a mixed pool it is not known which die showed which value, and that ties the blocks together.
  if (!fact || drawing.kind === 'mixed') return undefined
  const counts =
    fact.question.kind === 'counts' ? (fact.answer as Count[]) : countsOf(fact.answer as unknown[])
  const byValue = new OutcomeMap<Case[]>(true)
  const blocks = counts.map(([value, count]) => ({ count, cases: byValue.obtain(value, () => []) }))
  for (const each of cases) byValue.get(each.columns[fact.column])?.push(each)
  return blocks
}

/** Whether a column has one input throughout each block, so that a fold that ignores order has a sure answer. */
export const isFixedBy = (blocks: ReadonlyArray<Block>, column: number): boolean =>
  blocks.every(({ cases }) =>
    cases.every(({ columns }) => Object.is(columns[column], cases[0].columns[column]))
  )

/** That answer. */
export const fixedAnswer = (blocks: ReadonlyArray<Block>, column: number, question: Question): unknown => {
  const inputs: unknown[] = []
  for (const { count, cases } of blocks) for (let i = 0; i < count; i++) inputs.push(cases[0].columns[column])
  const vector = new ArrayVec(inputs)
  return question.kind === 'atLeast'
    ? (vector.fold({ kind: 'count' }) as number) >= question.count
    : vector.fold(question)
}
