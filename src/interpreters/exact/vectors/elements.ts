import type { Question } from '../../../laws/discrete/folds.js'
import type { Weight } from '../../../numeric/weight.js'
import { Level } from '../level.js'
import type { Drawn } from '../reals/variable.js'
import type { Run } from '../run.js'
import { Ledger, type Sink } from '../sink.js'
import type { State, World } from '../world.js'

/** One kind of element: an outcome of one draw, with what the folds so far have asked of it. */
export interface Kind {
  readonly value: unknown
  readonly weight: Weight
  readonly world: World
  /** Its input to each fold. */
  readonly columns: ReadonlyArray<unknown>
}

/** A fold that has been answered, by the column of its inputs. */
export interface Answered {
  readonly question: Question
  readonly column: number
  readonly answer: unknown
}

/** An answered order statistic of continuous elements, which is not yet written as counts. */
export interface OpenRank {
  readonly rank: number
  readonly column: number
  readonly answer: number | Drawn
  readonly link: State
}

/** What a path knows of a vector. */
export class VecState implements State {
  private serial: number | undefined

  constructor(
    private readonly run: Run,
    readonly kinds: ReadonlyArray<Kind>,
    readonly answered: ReadonlyArray<Answered> = [],
    /** 'spent' or 'pivoted' after a fold whose answer says something of the elements that cannot be written down. */
    readonly open?: OpenRank | 'spent' | 'pivoted'
  ) {}

  key(): string {
    return String((this.serial ??= this.run.serials++))
  }
}

/** Adds a column of `f` of each kind, splitting the kinds about which `f` asks something undecided. */
export const refine = (
  run: Run,
  length: number,
  kinds: ReadonlyArray<Kind>,
  f: (value: unknown, kind: Kind) => unknown,
  input: (kind: Kind) => unknown,
  pivotLevel?: Level
): Kind[] => {
  const refined: Kind[] = []
  const level = new Level(run, length)
  level.pivotLevel = pivotLevel
  const ledger = new Ledger(Infinity)
  run.spend(2 * kinds.length)
  level.complete(() =>
    level.forEach(kinds.length, (i) => {
      const kind = kinds[i]
      const take: Sink['take'] = (result, weight, world) => {
        if (refined.push({ value: kind.value, weight, world, columns: [...kind.columns, result] }) > 1000)
          run.reserve(refined.length, "the values of a vector's element", 280)
      }
      level.call((value) => f(value, kind), input(kind), kind.weight, kind.world, { ledger, take })
    })
  )
  return refined
}

/** Listing is tried for up to this many continuous elements. */
const MAX_LISTED_REALS = 64

/** Ends the pass, to list the vector's values where that is feasible, or else to refuse. */
export const listOrRefuse = (run: Run, length: number, kinds: ReadonlyArray<Kind>, what: string): Error => {
  const vectors = kinds.length ** length
  const isContinuous = kinds.some(({ world }) => world !== undefined)
  if (isContinuous && (length > MAX_LISTED_REALS || vectors > 1e5))
    return run.unsupported(
      `${what} has no closed form for ${length} continuous draws. Use sample, or a query that may sample.`
    )
  if (vectors * (3 + length / 8) > run.settings.budget)
    return run.tooMany(vectors, `${what}, which lists every vector of ${length} draws,`)
  return run.restart({ kind: 'settings', change: { listUpTo: length } })
}
