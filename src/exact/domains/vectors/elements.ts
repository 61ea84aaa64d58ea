import type { Question } from '../../../laws/discrete/folds.js'
import { Ledger } from '../../core/ledger.js'
import { Level, type Purpose } from '../../core/level.js'
import type { Sink } from '../../core/sink.js'
import type { State } from '../../core/world.js'
import type { Tied } from '../../variables/states.js'
import type { Drawn } from '../../variables/variable.js'
import type { Origin, VecCell } from './cell.js'

/** One case of what an element can be: an outcome of one draw, with what the folds so far have asked of it. */
export interface Case extends Origin {
  readonly value: unknown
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
  readonly link: Tied
}

/** What a path knows of a vector. */
export class VecState implements State {
  private serial: number | undefined

  constructor(
    private readonly cell: VecCell,
    readonly cases: ReadonlyArray<Case>,
    readonly answered: ReadonlyArray<Answered> = [],
    /** 'spent' or 'pivoted' after a fold whose answer says something of the elements that cannot be written down. */
    readonly open?: OpenRank | 'spent' | 'pivoted'
  ) {}

  key(): string {
    return String((this.serial ??= this.cell.newSerial()))
  }
}

/** The purpose of a level that evaluates one element, which stands for all of a vector's. */
export class Elements implements Purpose {
  readonly name: string = 'a vector'

  /** `pivotLevel` is the level whose draws the elements may be ordered against. */
  constructor(
    private readonly cell: VecCell,
    readonly pivotLevel?: Level
  ) {}

  readonly onPlainNumber = (): Error => this.cell.needsPlainElements()
}

/** Runs `start` on a level for the elements, whose outcomes it gives to `take`. It runs inside a call. */
export const onElements = (
  cell: VecCell,
  take: Sink['take'],
  start: (level: Level, sink: Sink) => void,
  pivotLevel?: Level
): void => {
  const caller = cell.pass.top as Level
  const level = new Level(cell.pass, new Elements(cell, pivotLevel))
  // No case of an element is ever pruned.
  const ledger = new Ledger(Infinity)
  level.complete(() => start(level, { ledger, take }))
  caller.running.ledger.absorbFacts(ledger)
  // The error is met once for each element.
  caller.relyOn(ledger.error, 1 / cell.length)
}

/** Adds a column of `f` of each case, splitting the cases about which `f` asks something undecided. */
export const refine = (
  cell: VecCell,
  cases: ReadonlyArray<Case>,
  f: (value: unknown, each: Case) => unknown,
  input: (each: Case) => unknown,
  pivotLevel?: Level
): Case[] => {
  const { pass } = cell
  const refined: Case[] = []
  let current: Case
  const take: Sink['take'] = (result, { weight, world }) => {
    const { value, group, columns } = current
    if (refined.push({ value, weight, world, group, columns: [...columns, result] }) > 1000)
      pass.reserve(refined.length, "the values of a vector's element", 280)
  }
  const apply = (value: unknown): unknown => f(value, current)
  const start = (level: Level, sink: Sink): void =>
    // Each case is finished, with all its forks, before the next starts.
    level.tasks.forEach(cases.length, (i) => {
      current = cases[i]
      level.call(apply, input(current), { weight: current.weight, world: current.world, depth: 0 }, sink)
    })
  pass.spend(2 * cases.length)
  onElements(cell, take, start, pivotLevel)
  return refined
}
