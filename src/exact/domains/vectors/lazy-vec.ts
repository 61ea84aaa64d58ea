import { GiryError } from '../../../errors/giry-error.js'
import { INSPECT } from '../../../errors/show.js'
import { isMultiset, type Question } from '../../../laws/discrete/folds.js'
import { asWhole, type Count } from '../../../measure/multiset.js'
import { Unknown } from '../../../measure/unknown.js'
import { asReal, type Fold, Vec } from '../../../measure/vector.js'
import { Weight } from '../../../numeric/weight.js'
import type { Option } from '../../core/call.js'
import { Level } from '../../core/level.js'
import type { Pass } from '../../core/pass.js'
import { Pending } from '../../core/sink.js'
import { alone, Derived } from '../../variables/derived.js'
import { PendingNumber, plainNumber, WITH_ANOTHER } from '../../variables/plain-number.js'
import { Drawn } from '../../variables/variable.js'
import { answersTo, repeatedAnswer } from './answers.js'
import type { VecCell } from './cell.js'
import { type Case, refine, VecState } from './elements.js'
import { matchesAsRead } from './matches.js'
import { blocksOf } from './pinned.js'
import { answersBeside, areStale, placesOf } from './pivot.js'
import { BY_RANKS, RankSearch, searchRank } from './ranks.js'

/** The maps applied to a vector, last first. */
type Maps = { readonly f: (a: unknown) => unknown; readonly past: Maps } | undefined

const MAX_ATTEMPTS = 3

/** A fold can work with the law of a continuous draw, but needs any other pending value decided. */
const mustBeDecided = ({ value }: Case): boolean =>
  value instanceof Derived || (value instanceof Pending && !(value instanceof PendingNumber))

const composed = (maps: Maps): ((a: unknown) => unknown) => {
  const functions: Array<(a: unknown) => unknown> = []
  for (let map = maps; map; map = map.past) functions.push(map.f)
  return (value) => functions.reduceRight((a, f) => f(a), value)
}

/** A vector of draws whose values are never listed: each fold is a question with a law. */
export class LazyVec<A> extends Vec<A> {
  constructor(
    readonly cell: VecCell,
    private readonly maps: Maps
  ) {
    super()
  }

  get length(): number {
    return this.cell.length
  }

  private get pass(): Pass {
    return this.cell.pass
  }

  map<B>(f: (a: A) => B): LazyVec<B> {
    return new LazyVec(this.cell, { f: f as (a: unknown) => unknown, past: this.maps })
  }

  fold(fold: Fold): unknown {
    if (fold.kind === 'list') throw this.cell.needsListing(this.state().cases, 'vec.toArray')
    if (fold.kind === 'monoid')
      return this.ask({ kind: 'monoid', monoid: this.cell.domain.guarded(fold.monoid) })
    const { hasWholeMatches, limits } = this.cell.domain.settings
    if (fold.kind === 'matches' && this.length > limits.lengthForWholeMatches && !hasWholeMatches)
      return matchesAsRead(this)
    return this.ask(fold.kind === 'some' ? { kind: 'atLeast', count: 1 } : fold)
  }

  ask(question: Question): unknown {
    const { pass } = this
    const [level] = Level.find(pass, this.cell)
    // A replay skips the work behind a question, which is safe only if no level in between took part in it.
    const early = level === pass.top ? undefined : this.options(level, question)
    const answer = level.decide(() => early ?? this.options(level, question))
    if (answer instanceof RankSearch) return searchRank(this, answer)
    if (answer === BY_RANKS && question.kind === 'extremes')
      return Array.from({ length: question.count }, (_, i) =>
        this.ask({ kind: 'rank', rank: question.highest ? this.length - i : i + 1 })
      )
    if (question.kind === 'extremes' || question.kind === 'matches') return (answer as unknown[]).slice()
    if (question.kind === 'counts')
      return (answer as Count[]).map(([value, count]) => [level.handOut(value), count])
    return level.handOut(answer)
  }

  private state(): VecState {
    const [, state] = Level.find(this.pass, this.cell)
    if (state instanceof VecState) return state
    throw new GiryError('unsupported', 'A Vec was used in a program that did not draw it. Draw it there.')
  }

  private options(level: Level, question: Question): ReadonlyArray<Option<unknown>> {
    for (let attempt = 0; ; attempt++) {
      const state = this.state()
      // Both folds would see one undecided stand-in for what are different elements.
      const isAliased = this.cell.isBeingMapped && state.cases.some(({ world }) => world !== undefined)
      if (attempt > MAX_ATTEMPTS || isAliased)
        throw this.cell.needsListing(state.cases, 'a fold that folds its own vector')
      if (state.open === 'spent')
        throw this.cell.needsListing(state.cases, 'a second fold after a sum or foldMap')
      if (state.open === 'pivoted') throw this.pass.need({ kind: 'separateValues' })
      const possible = blocksOf(this.cell, state.cases, state.answered)?.flatMap((block) => block.cases)
      const cases = this.inputs(
        possible ?? state.cases,
        question,
        level === this.pass.top ? level : undefined
      )
      // The map may itself have folded this vector.
      if (this.state() !== state) continue
      const places = placesOf(cases)
      if (areStale(places)) continue
      const asking = new VecState(this.cell, cases, state.answered, state.open)
      if (places.some((own) => own.length > 0))
        return answersBeside(level, this.cell, asking, places, question)
      const known = repeatedAnswer(state, cases, question)
      if (known) return [{ result: known.answer, weight: Weight.ONE, world: level.world }]
      return answersTo(level, this, asking, question)
    }
  }

  /** The cases of element, with one more column: their inputs to this fold. */
  private inputs(
    cases: ReadonlyArray<Case>,
    question: Question,
    pivotLevel: Level | undefined
  ): ReadonlyArray<Case> {
    const { pass, maps } = this
    const isNumeric = question.kind === 'sum' || question.kind === 'rank' || question.kind === 'extremes'
    const prepare = (input: unknown, world: Case['world']): unknown => {
      if (question.kind === 'monoid' || input instanceof PendingNumber) return input
      if (isMultiset(question)) {
        const isOuter = input instanceof Unknown && !(input instanceof Drawn && input.stateIn(world))
        const plain = isOuter ? pass.plainNumber(input) : input
        return question.kind === 'longestRun' ? asWhole(plain) : plain === 0 ? 0 : plain
      }
      if (!isNumeric) return Boolean(input)
      const real = asReal(input)
      if (typeof real === 'number') return real + 0
      if (!(real instanceof Drawn)) return pass.plainNumber(real)
      return real.stateIn(world) ? real : plainNumber(real, WITH_ANOTHER)
    }
    if (!maps && (isNumeric || isMultiset(question)) && !cases.some(mustBeDecided))
      return cases.map((each) => ({ ...each, columns: [...each.columns, prepare(each.value, each.world)] }))
    const { cell } = this

    const f = composed(maps)
    const { isBeingMapped } = cell
    cell.isBeingMapped = true
    try {
      return refine(
        cell,
        cases,
        (value) => {
          const input = f(value)
          const simple = input instanceof Derived ? alone(input) : input
          return prepare(simple, pass.top?.world)
        },
        ({ value }) => value,
        pivotLevel
      )
    } finally {
      cell.isBeingMapped = isBeingMapped
    }
  }

  toJSON(): never {
    throw new GiryError(
      'unsupported',
      'An undecided Vec cannot be written out. Fold it, or list it with vec.toArray.'
    )
  }

  [INSPECT](): string {
    return `an undecided Vec of ${this.length}`
  }
}
