import { invalid } from '../../errors/checks.js'
import { compiledBody } from '../../machine/compiled/run.js'
import { Surroundings } from '../../machine/compiled/surroundings.js'
import { MAX_GENERATOR_DEPTH } from '../../machine/limits.js'
import { copyOf, setField } from '../../machine/scope.js'
import { nodeOf } from '../../measure/measure.js'
import { asEither } from '../../measure/monad.js'
import { chainOf, type Node, type NodeOf } from '../../measure/node.js'
import type { Unknown } from '../../measure/unknown.js'
import { ArrayVec } from '../../measure/vector.js'
import { CompiledGen, type SweepHost } from './compiled-gen.js'
import type { Effects, Next } from './effects.js'
import { canHide, hiddenValue } from './hidden.js'
import { States } from './states.js'
import type { Outcome, Path, Request, Run } from './trail.js'

export interface SweepSettings {
  /** The nodes that may be run, and the outcomes that may be alive at one place. */
  readonly steps: number
  readonly states: number
  /** Whether equal objects may be taken for one another. */
  readonly byStructure: boolean
  /** Whether to sum out the members of lists that the program holds, in the hope that it will not look at them. */
  readonly hides: boolean
  /** Whether all code that may be given an undecided value is compiled. */
  readonly isLifted: boolean
  readonly copiesGenerators: boolean
}

/** Values so far, latest first. */
type History = { readonly value: unknown; readonly before: History } | undefined

const inOrder = (history: History): unknown[] => {
  const values: unknown[] = []
  for (let link = history; link !== undefined; link = link.before) values.push(link.value)
  return values.reverse()
}

/** A replayed step of a generator counts as this many, since its runs never merge. */
const REPLAY_COST = 4
/** A shorter array is never sealed. */
const LEAST_SEALED = 4

/** Follows all the ways that finite draws can fall at once, and merges runs that reach equal states. */
export class Sweep implements SweepHost {
  readonly states: States
  readonly surroundings: Surroundings = new Surroundings()
  readonly hidden: Unknown | undefined
  /** Whether any value has been hidden, so that an error may come from that. */
  hasHidden: boolean = false
  private work: number = 0
  private hasLooked: boolean = false

  constructor(
    readonly effects: Effects,
    private readonly settings: SweepSettings
  ) {
    this.states = new States(effects, settings.byStructure)
    this.hidden = settings.hides && settings.isLifted ? hiddenValue(() => this.look()) : undefined
  }

  outcomes(node: Node, isWanted: boolean): Outcome[] {
    const stack: Array<readonly [run: Run, isWanted: boolean]> = []
    try {
      return this.drive(stack, [node, this.effects.start, isWanted])
    } finally {
      // A generator that is left waiting still has to put back what it changed.
      for (const [run] of stack.reverse()) run.return([])
    }
  }

  private drive(stack: Array<readonly [run: Run, isWanted: boolean]>, first: Request): Outcome[] {
    let request: Request | undefined = first
    for (let result: Outcome[] = []; ;) {
      if (request !== undefined) {
        const entered = this.enter(request)
        if (Array.isArray(entered)) result = this.merged(entered, request[2])
        else if (stack.push([entered, request[2]]) > MAX_GENERATOR_DEPTH) throw this.effects.tooLarge()
      }
      const top = stack.at(-1)
      if (top === undefined) return result
      const step = top[0].next(result)
      // The program may have caught what a look threw.
      if (this.hasLooked) throw this.effects.tooLarge()
      request = step.done === true ? undefined : step.value
      if (step.done !== true) continue
      result = this.merged(step.value, top[1])
      stack.pop()
    }
  }

  spend(steps: number): void {
    if ((this.work += steps) > this.settings.steps) throw this.effects.tooLarge()
  }

  checked<A>(outcomes: A[]): A[] {
    if (outcomes.length > this.settings.states) throw this.effects.tooLarge()
    return outcomes
  }

  private merged(outcomes: Outcome[], isWanted: boolean = true): Outcome[] {
    if (outcomes.length < 2) return outcomes
    return this.checked(
      this.states.merge(isWanted ? outcomes : outcomes.map(({ path }) => ({ value: undefined, path })))
    )
  }

  private enter([node, path, isWanted]: Request): Outcome[] | Run {
    this.spend(1)
    switch (node.kind) {
      case 'pure':
        return [{ value: node.value, path }]
      case 'map':
        return this.map(node, path, isWanted)
      case 'flatMap':
        return this.flatMap(node, path, isWanted)
      case 'step':
        return this.chain(node, path, isWanted)
      case 'gen': {
        const body = this.settings.copiesGenerators ? compiledBody(node) : undefined
        return body ? new CompiledGen(this, body).run(path) : this.gen(node, path)
      }
      case 'array':
      case 'iid':
        return this.array(node, path, isWanted)
      case 'iterate':
        return this.iterate(node, path)
      case 'loop':
        return this.loop(node, path)
      default: {
        const nexts = this.effects.perform(node, path)
        this.spend(node.kind === 'observe' ? node.values.length : nexts.length)
        return nexts.some((next) => next.node !== undefined)
          ? this.follow(nexts, isWanted)
          : (nexts as Outcome[])
      }
    }
  }

  /** Runs a program from each outcome, and gathers what `finish` makes of each result. */
  private *each(
    outcomes: ReadonlyArray<Outcome>,
    program: (value: unknown) => Node,
    isWanted: boolean,
    finish: (result: unknown, before: unknown) => unknown = (result) => result
  ): Run {
    const all: Outcome[] = []
    for (const { value, path } of outcomes)
      for (const next of yield [program(value), path, isWanted])
        all.push({ value: finish(next.value, value), path: next.path })
    return all
  }

  private follow(nexts: ReadonlyArray<Next>, isWanted: boolean): Run {
    return this.each(
      nexts.map(({ node, path }) => ({ value: node, path })),
      (node) => node as Node,
      isWanted
    )
  }

  private *map({ source, f }: NodeOf<'map'>, start: Path, isWanted: boolean): Run {
    const outcomes = yield [source, start, isWanted]
    return isWanted ? outcomes.map(({ value, path }) => ({ value: f(value), path })) : outcomes
  }

  private *flatMap({ source, f }: NodeOf<'flatMap'>, path: Path, isWanted: boolean): Run {
    return yield* this.each(yield [source, path, true], (value) => nodeOf(f(value), 'flatMap'), isWanted)
  }

  private *chain(last: NodeOf<'step'>, start: Path, isWanted: boolean): Run {
    const { base, steps } = chainOf(last)
    let scopes = yield [base, start, true]
    for (const [index, { mode, name, f }] of steps.entries()) {
      const extended = (value: unknown, scope: unknown): unknown => {
        if (mode === 'tap') return scope
        const copy = copyOf(scope)
        setField(copy, name, value)
        this.spend(index / 8)
        return copy
      }
      const keeps = mode === 'bind' && (isWanted || index < steps.length - 1)
      scopes = this.checked(
        mode === 'let'
          ? scopes.map(({ value, path }) => ({ value: extended(f(value), value), path }))
          : yield* this.each(scopes, (scope) => nodeOf(f(scope), mode), keeps, extended)
      )
    }
    return scopes
  }

  private *iterate({ steps, initial, step }: NodeOf<'iterate'>, path: Path): Run {
    let states: Outcome[] = [{ value: initial, path }]
    for (let index = 0; index < steps && states.length > 0; index++)
      states = this.merged(yield* this.each(states, (state) => nodeOf(step(state, index), 'iterate'), true))
    return states
  }

  /** The states that have observed least go first, so that runs which took different numbers of steps still meet. */
  private *loop({ initial, step }: NodeOf<'loop'>, start: Path): Run {
    const results: Outcome[] = []
    let states: Outcome[] = [{ value: initial, path: start }]
    while (states.length > 0) {
      const least = states.reduce((fewest, { path }) => Math.min(fewest, path.observed), Infinity)
      const due = this.merged(states.filter(({ path }) => path.observed === least))
      states = states.filter(({ path }) => path.observed !== least)
      this.spend(states.length / 8)
      for (const { value, path } of yield* this.each(due, (state) => nodeOf(step(state), 'loop'), true)) {
        const next = asEither(value)
        if (next._tag === 'Left') states.push({ value: next.left, path })
        else results.push({ value: next.right, path })
      }
    }
    return results
  }

  /** A generator cannot be copied, so each further outcome of a draw runs it again from its start. */
  private *gen({ body }: NodeOf<'gen'>, start: Path): Run {
    const results: Outcome[] = []
    const waiting: Array<readonly [History, Outcome]> = [[undefined, { value: undefined, path: start }]]
    for (let job = waiting.pop(); job !== undefined; job = waiting.pop()) {
      let [history, outcome]: [History, Outcome | undefined] = [job[0], job[1]]
      const generator = body()
      if (typeof (generator as Partial<typeof generator> | undefined)?.next !== 'function')
        throw invalid('gen', 'the result of the body', generator, 'a generator: write function* () { … }')
      const earlier = inOrder(history)
      this.spend(REPLAY_COST * earlier.length)
      for (const value of earlier) generator.next(value)
      while (outcome !== undefined) {
        const next = generator.next(outcome.value)
        if (next.done === true) {
          results.push({ value: next.value, path: outcome.path })
          break
        }
        history = { value: outcome.value, before: history }
        const outcomes: Outcome[] = yield [nodeOf(next.value, 'gen'), outcome.path, true]
        for (let i = outcomes.length - 1; i > 0; i--) waiting.push([history, outcomes[i]])
        outcome = outcomes.at(0)
      }
    }
    return results
  }

  private *array(node: NodeOf<'array' | 'iid'>, start: Path, isWanted: boolean): Run {
    const seals = this.settings.hides && node.count >= LEAST_SEALED
    const hidden: number[] = []
    let lists: Outcome[] = [{ value: undefined, path: start }]
    for (let index = 0; index < node.count && lists.length > 0; index++) {
      const item = (): Node => (node.kind === 'iid' ? node.source : nodeOf(node.item(index), 'traverseArray'))
      lists = this.checked(yield* this.each(lists, item, isWanted, (value, before) => ({ value, before })))
      if (!seals || lists.length < 2) continue
      // Compiled code is given a stand-in, which could not pass for an object.
      if (this.hidden && !lists.every(({ value }) => canHide((value as History)?.value))) continue
      if (lists.some(({ value }) => (value as History)?.before !== (lists[0].value as History)?.before))
        continue
      this.hasHidden = true
      hidden.push(index)
      lists = [{ value: lists[0].value, path: this.effects.merge(lists.map(({ path }) => path)) }]
    }
    this.spend((lists.length * node.count) / 8)
    return lists.map(({ value, path }) => {
      const items = this.sealed(inOrder(value as History), hidden)
      const vector = node.kind === 'iid' ? new ArrayVec(items) : items
      if (hidden.length > 0 && !this.hidden) this.states.sealed.add(items).add(vector)
      return { value: vector, path }
    })
  }

  /** Makes it an error to read these members, whose values were summed out. */
  private sealed(items: unknown[], places: ReadonlyArray<number>): unknown[] {
    for (const place of places)
      if (this.hidden) items[place] = this.hidden
      else Object.defineProperty(items, place, { get: () => this.look(), enumerable: true })
    return items
  }

  private look(): never {
    this.hasLooked = true
    throw this.effects.tooLarge()
  }
}
