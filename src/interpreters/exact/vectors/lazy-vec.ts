import { GiryError } from '../../../errors/giry-error.js'
import { INSPECT } from '../../../errors/show.js'
import type { Question } from '../../../laws/discrete/folds.js'
import { asReal, type Fold, Vec } from '../../../measure/vector.js'
import { Weight } from '../../../numeric/weight.js'
import { Level, type Option } from '../level.js'
import { plainNumber } from '../reals/pin.js'
import { Drawn } from '../reals/variable.js'
import type { Run } from '../run.js'
import { Pending } from '../sink.js'
import { type Cell, stateIn } from '../world.js'
import { answersTo, repeatedAnswer } from './answers.js'
import { type Kind, listOrRefuse, refine, VecState } from './elements.js'
import { answersBeside, areStale, placesOf } from './pivot.js'
import { RankSearch, searchRank } from './ranks.js'

/** The maps applied to a vector, last first. */
type Maps = { readonly f: (a: unknown) => unknown; readonly past: Maps } | undefined

const MAX_ATTEMPTS = 3

/** A vector, whatever maps are applied to it. */
export interface VecCell extends Cell {
  readonly length: number
  /** Whether a map of it is running on its elements. */
  isBeingMapped: boolean
}

const composed = (maps: Maps): ((a: unknown) => unknown) => {
  const functions: Array<(a: unknown) => unknown> = []
  for (let map = maps; map; map = map.past) functions.push(map.f)
  return (value) => functions.reduceRight((a, f) => f(a), value)
}

/** A vector of independent draws whose values are never listed: each fold is a question with a law. */
export class LazyVec<A> extends Vec<A> {
  constructor(
    readonly run: Run,
    readonly cell: VecCell,
    private readonly maps: Maps
  ) {
    super()
  }

  get length(): number {
    return this.cell.length
  }

  map<B>(f: (a: A) => B): LazyVec<B> {
    return new LazyVec(this.run, this.cell, { f: f as (a: unknown) => unknown, past: this.maps })
  }

  fold(fold: Fold): unknown {
    if (fold.kind === 'list') throw listOrRefuse(this.run, this.length, this.state().kinds, 'vec.toArray')
    return this.ask(fold.kind === 'some' ? { kind: 'atLeast', count: 1 } : fold)
  }

  ask(question: Question): unknown {
    const { run } = this
    const [level] = Level.find(run, this.cell)
    // A replay skips the work behind a question, which is safe only if no level in between took part in it.
    const early = level === run.top ? undefined : this.options(level, question)
    const answer = level.decide(() => early ?? this.options(level, question))
    if (answer instanceof RankSearch) return searchRank(this, answer)
    if (question.kind === 'extremes') return (answer as unknown[]).slice()
    return answer instanceof Pending ? plainNumber(answer.real) : run.guard.handOut(answer)
  }

  private state(): VecState {
    const [, state] = Level.find(this.run, this.cell)
    if (state instanceof VecState) return state
    throw new GiryError('unsupported', 'A Vec was used in a program that did not draw it. Draw it there.')
  }

  private options(level: Level, question: Question): ReadonlyArray<Option<unknown>> {
    for (let attempt = 0; ; attempt++) {
      const state = this.state()
      // Both folds would see one undecided stand-in for what are different elements.
      const isAliased = this.cell.isBeingMapped && state.kinds.some(({ world }) => world !== undefined)
      if (attempt > MAX_ATTEMPTS || isAliased)
        throw listOrRefuse(this.run, this.length, state.kinds, 'a fold that folds its own vector')
      if (state.open === 'spent')
        throw listOrRefuse(this.run, this.length, state.kinds, 'a second fold after a sum or foldMap')
      if (state.open === 'pivoted') throw this.run.restart({ kind: 'settings', change: { cautious: true } })
      const kinds = this.inputs(state.kinds, question, level === this.run.top ? level : undefined)
      // The map may itself have folded this vector.
      if (this.state() !== state) continue
      const places = placesOf(kinds)
      if (areStale(places)) continue
      const asking = new VecState(this.run, kinds, state.answered, state.open)
      if (places.some((own) => own.length > 0)) return answersBeside(level, this, asking, places, question)
      const known = repeatedAnswer(state, kinds, question)
      if (known) return [{ result: known.answer, weight: Weight.ONE, world: level.world }]
      return answersTo(level, this, asking, question)
    }
  }

  /** The kinds of element, with one more column: their inputs to this fold. */
  private inputs(
    kinds: ReadonlyArray<Kind>,
    question: Question,
    pivotLevel: Level | undefined
  ): ReadonlyArray<Kind> {
    const { run, maps } = this
    const isNumeric = question.kind === 'sum' || question.kind === 'rank' || question.kind === 'extremes'
    const prepare = (input: unknown, world: Kind['world']): unknown => {
      if (question.kind === 'monoid' || input instanceof Pending) return input
      if (!isNumeric) return Boolean(input)
      const real = asReal(input)
      if (typeof real === 'number') return real + 0
      return real instanceof Drawn && stateIn(world, real.variable) ? real : plainNumber(real)
    }
    if (!maps && isNumeric)
      return kinds.map((kind) => ({ ...kind, columns: [...kind.columns, prepare(kind.value, kind.world)] }))
    const { cell } = this

    const f = composed(maps)
    const { isBeingMapped } = cell
    cell.isBeingMapped = true
    try {
      return refine(
        run,
        this.length,
        kinds,
        (value) => prepare(f(value), run.top?.world),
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
