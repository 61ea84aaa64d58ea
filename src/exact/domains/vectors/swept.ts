import { Gather, sharesOf } from '../../../laws/discrete/gather.js'
import { type Column, needsOrder, type Pool, sweptLaw } from '../../../laws/discrete/sweep/index.js'
import type { Support } from '../../../measure/distribution.js'
import { Weight } from '../../../numeric/weight.js'
import type { VecCell } from './cell.js'
import type { Answered, Case } from './elements.js'
import { type Block, blocksOf, fixedAnswer, isFixedBy } from './pinned.js'

/** The law of the last of some folds, by the key of the earlier answers. */
type Joint = ReadonlyMap<string, Support<unknown>>

/** The joint tables of one pass, which every path that asks the same folds of a like pool shares. */
export class JointTables {
  private readonly known: Map<string, Joint> = new Map()
  private entries: number = 0

  constructor(private readonly mostEntries: number) {}

  obtain(key: string, tabulate: () => Joint): Joint {
    let joint = this.known.get(key)
    if (joint) return joint
    joint = tabulate()
    if (this.entries > this.mostEntries) {
      this.known.clear()
      this.entries = 0
    }
    this.entries += key.length / 100
    for (const { values } of joint.values()) this.entries += values.length
    this.known.set(key, joint)
    return joint
  }
}

/** Some folds of a pool, of which the last is asked, and the others have these answers. */
interface Problem {
  readonly cases: ReadonlyArray<Case>
  /** The group of each case, and of each element. */
  readonly homes: ReadonlyArray<number>
  readonly groups: ReadonlyArray<number> | undefined
  readonly folds: ReadonlyArray<Fold>
}

type Fold = Pick<Answered, 'question' | 'column'> & Partial<Answered>

const columnOf = (cases: ReadonlyArray<Case>, { question, column }: Fold): Column => ({
  question,
  inputs: cases.map(({ columns }) => columns[column])
})

const tabulate = (cell: VecCell, { cases, homes, groups, folds }: Problem): Joint => {
  const { pass, length, drawing, domain } = cell
  const count = (homes.at(-1) as number) + 1
  pass.report.techniques.add('sweep over values')
  pass.reserve(count * cases.length, 'the faces of a mixed pool', 32)
  const pool: Pool = {
    kind: drawing.kind === 'dealt' ? 'deck' : 'dice',
    length,
    weights: Array.from({ length: count }, (_, group) =>
      cases.map(({ weight }, i) => (homes[i] === group ? weight : Weight.ZERO))
    ),
    groups
  }
  const columns = folds.map((fold) => columnOf(cases, fold))
  const { values, weights } = sweptLaw(pool, columns, pass.exact, pass)
  pass.spend(values.length * 5 * folds.length)
  const laws = new Map<string, Gather<unknown>>()
  values.forEach((answers, place) => {
    const key = folds.length > 1 ? domain.keys.of(answers.slice(0, -1)) : ''
    let law = laws.get(key)
    if (!law) laws.set(key, (law = new Gather<unknown>()))
    law.add(answers.at(-1), weights[place])
  })
  const given = ({ values: answers, weights: masses }: Support<unknown>): Support<unknown> => ({
    values: answers,
    weights: sharesOf(masses, Weight.sum(masses))
  })
  return new Map([...laws].map(([key, law]) => [key, given(law)]))
}

/** A text that is equal for cases that weigh the same, and give the same inputs to these folds. */
const caseKey = ({ domain }: VecCell, { weight, columns }: Case, folds: ReadonlyArray<Fold>): string => {
  let key = weight.exact
    ? `${weight.numerator}/${weight.denominator}`
    : `${weight.mantissa}e${weight.exponent}`
  for (const { column } of folds) {
    const input = columns[column]
    key += ` ${(typeof input === 'number' && input !== 0) || typeof input === 'boolean' ? input : domain.keys.of(input)}`
  }
  return key
}

const solve = (cell: VecCell, problem: Problem, content: () => string): Support<unknown> => {
  const { pass, length, drawing } = cell
  const { keys, tables } = cell.domain
  const { folds } = problem
  pass.spend(problem.cases.length * folds.length)
  // A user's monoid could look at another undecided value, and so mean something else on the next path.
  const isReusable = pass.nextBirth === 1 || folds.every(({ question }) => question.kind !== 'monoid')
  const name = (): string =>
    `${drawing.kind} ${length} ${folds.map(({ question }) => keys.of(question)).join()} ${content()}`
  const joint = isReusable ? tables.obtain(name(), () => tabulate(cell, problem)) : tabulate(cell, problem)
  const law = joint.get(folds.length > 1 ? keys.of(folds.slice(0, -1).map(({ answer }) => answer)) : '')
  if (law) return law
  throw pass.unsupported({
    reason: 'a second fold cannot be matched to an earlier foldMap.',
    rewrite: 'Its monoid must be associative, and its values plain data.'
  })
}

/** Blocks are independent groups, and those that look alike share a table: 6,175 sets of ranks have 6 patterns. */
const lawOverBlocks = (
  cell: VecCell,
  blocks: ReadonlyArray<Block>,
  all: ReadonlyArray<Fold>
): Support<unknown> => {
  const asked = all[all.length - 1]
  cell.pass.spend(cell.length)
  if (isFixedBy(blocks, asked.column))
    return { values: [fixedAnswer(blocks, asked.column, asked.question)], weights: [Weight.ONE] }
  const folds = all.filter(({ column }) => !isFixedBy(blocks, column))
  const named = blocks
    .map((block) => ({
      block,
      key: `${block.count}:${block.cases.map((each) => caseKey(cell, each, folds)).join()}`
    }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
  const problem = {
    cases: named.flatMap(({ block }) => block.cases),
    homes: named.flatMap(({ block }, group) => block.cases.map(() => group)),
    groups: named.flatMap(({ block }, group) => new Array<number>(block.count).fill(group)),
    folds
  }
  return solve(cell, problem, () => named.map(({ key }) => key).join(';'))
}

/** The law of a fold given the earlier answers, by a sweep over the cases of an element. */
export const sweptLawGiven = (
  cell: VecCell,
  cases: ReadonlyArray<Case>,
  answered: ReadonlyArray<Answered>,
  asked: Fold
): Support<unknown> => {
  const { drawing, length } = cell
  const folds = [...answered, asked]
  const blocks = blocksOf(cell, cases, answered)
  if (blocks && !folds.some((fold) => needsOrder(columnOf(cases, fold), length)))
    return lawOverBlocks(cell, blocks, folds)
  const groups = drawing.kind === 'mixed' ? drawing.groups : undefined
  const content = (): string =>
    `${groups?.join() ?? ''} ${cases.map((each) => `${each.group}=${caseKey(cell, each, folds)}`).join()}`
  return solve(cell, { cases, homes: cases.map(({ group }) => group), groups, folds }, content)
}
