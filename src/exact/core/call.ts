import { Weight } from '../../numeric/weight.js'
import type { Ledger } from './ledger.js'
import type { Path } from './path.js'
import type { World } from './world.js'

/** One answer to a question: what the program is told, its probability, and what the path then knows. */
export interface Option<T> {
  readonly result: T
  readonly weight: Weight
  readonly world: World
}

/** The answers given in one call, newest first. No `option` marks a question that was still being worked out. */
export type Answers = { readonly option: Option<unknown> | undefined; readonly past: Answers } | undefined

/** Another way that a call could have gone: the answers that lead there, and the weight of the path then. */
export interface Fork {
  readonly answers: Answers
  readonly weight: Weight
}

type Script = ReadonlyArray<Option<unknown> | undefined>

const NO_SCRIPT: Script = []

const scriptOf = (answers: Answers): Script => {
  const script: Array<Option<unknown> | undefined> = []
  for (let entry = answers; entry; entry = entry.past) script.push(entry.option)
  return script.reverse()
}

/**
 * One run of a user's function. When it asks something undecided, it gets the first answer, and the others
 * become forks. A fork is run as a new call that replays the earlier answers, knowing questions by their position.
 */
export class Call {
  weight: Weight
  world: World
  answers: Answers = undefined
  forks: Fork[] | undefined = undefined
  /** How many of its questions had more than one possible answer. */
  branchings: number = 0
  private readonly script: Script
  private cursor: number = 0

  /** `replayed` are the answers that it is given first. */
  constructor(
    private readonly start: Path,
    readonly ledger: Ledger,
    replayed: Answers
  ) {
    this.weight = start.weight
    this.world = start.world
    this.script = replayed ? scriptOf(replayed) : NO_SCRIPT
  }

  /** Where the call has brought its path. */
  get path(): Path {
    const { start, weight, script } = this
    // A loop may explore less in a replay, and stop short of the answers that this path stands for.
    const world = this.cursor < script.length ? script.at(-1)?.world : this.world
    return weight === start.weight && world === start.world ? start : { weight, world, depth: start.depth }
  }

  /**
   * The answer to the next question, or nothing if it has none. `options` is not worked out again in a replay.
   * `isLeftOut` may drop one of several, given the weight of its path.
   */
  ask<T>(
    options: () => ReadonlyArray<Option<T>>,
    isLeftOut: (weight: Weight) => boolean
  ): Option<T> | undefined {
    const past = this.answers
    const replayed = this.cursor < this.script.length ? this.script[this.cursor++] : undefined
    if (replayed) return this.follow(replayed as Option<T>, past)
    this.answers = { option: undefined, past }
    const possible = options().filter(({ weight }) => !weight.isZero)
    const before = this.weight
    let first: Option<T> | undefined
    for (const option of possible) {
      const weight = before.mulConditional(option.weight)
      if (possible.length > 1 && isLeftOut(weight)) continue
      if (first) (this.forks ??= []).push({ answers: { option, past }, weight })
      else [first, this.weight] = [option, weight]
    }
    return first && this.follow(first, past)
  }

  private follow<T>(option: Option<T>, past: Answers): Option<T> {
    this.answers = { option, past }
    if (option.weight !== Weight.ONE) this.branchings++
    this.world = option.world
    return option
  }
}
