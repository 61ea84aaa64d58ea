// What a generator does with the outcomes of a draw often depends on few of its locals: it passes the others on, or
// only adds to them. It is then worked out once, with equal effects merged, for all states that agree on those few.
import { type Activation, holdsUnlisted } from '../../../../machine/compiled/run.js'
import { packed, type State } from '../../../../machine/compiled/state.js'
import { Finished, type Stepper, type Waiting } from '../../../../machine/compiled/stepper.js'
import { isReference } from '../../../../machine/compiled/surroundings.js'
import type { Place, Role, Saved } from '../../../../measure/compiled.js'
import type { Support } from '../../../../measure/distribution.js'
import type { Weight } from '../../../../numeric/weight.js'
import { Numbering } from '../numbering.js'

/** Where some outcomes lead from a state whose other locals are blank. */
interface Effect {
  readonly end: State | Finished
  readonly unread: ReadonlyArray<Unread>
  /** Room to fill in the locals of `end`. */
  readonly filled: unknown[]
  weight: Weight
}

/** A local that a stretch does not read: its slots at the end and at the start, and whether it is added to. */
interface Unread {
  readonly slot: number
  readonly from: number
  readonly isAddedTo: boolean
}

interface Known {
  readonly drawn: Support<unknown>
  /** Nothing if what was added is not a whole number. */
  readonly effects: ReadonlyArray<Effect> | undefined
}

interface Memory {
  readonly known: Map<string | number, Known>
  hits: number
  /** Of all that is known. */
  effects: number
}

/** Past this many, a place is given up unless what is known has been of use. */
const TRIED_STATES = 2000
const MAX_EFFECTS = 100_000
/** A few layers of a chain, which is as far back as its states lead to the same ends. */
const MAX_RECENT = 4096

const isSmallWhole = (value: unknown): value is number =>
  typeof value === 'number' && (value | 0) === value && !Object.is(value, -0)

const isSameTable = (a: Support<unknown>, b: Support<unknown>): boolean =>
  a === b ||
  (a.values.length === b.values.length &&
    a.values.every(
      (value, i) =>
        Object.is(value, b.values[i]) && (a.weights[i] === b.weights[i] || a.weights[i].equals(b.weights[i]))
    ))

const unreadLocals = ({ stack }: State, { ids, roles = [] }: Place): Unread[] => {
  const { machine, saved } = stack as Activation
  const after = machine.places[saved[0]].ids
  return roles.flatMap((role, i) => {
    const slot = role === 'read' ? 0 : after.indexOf(ids[i]) + 1
    return slot > 0 ? [{ slot, from: i + 1, isAddedTo: role === 'added to' }] : []
  })
}

export class Stretches {
  /** The states that the latest ends led to, by the packed locals of those ends. */
  private readonly recent: Numbering = new Numbering()
  private recentStates: State[] = []
  private readonly memories: Map<Place, Memory> = new Map()

  constructor(private readonly stepper: Stepper) {}

  /** Gives `report` what the outcomes lead to. It returns nothing, before any report, if it has no shortcut. */
  follow(
    waiting: Waiting,
    drawn: Support<unknown>,
    report: (next: State | Finished, weight: Weight) => boolean
  ): boolean | undefined {
    const { stack } = waiting
    if (!stack || stack.caller || drawn.values.length < 3) return undefined
    const place = stack.machine.places[stack.saved[0]]
    const effects = place.roles && this.effectsFor(waiting, stack, place, place.roles, drawn)
    if (!effects) return undefined
    this.stepper.host.spend(effects.length * 2)
    for (const effect of effects) if (!report(this.filledIn(effect, stack.saved), effect.weight)) return false
    return true
  }

  private effectsFor(
    waiting: Waiting,
    stack: Activation,
    place: Place,
    roles: ReadonlyArray<Role>,
    drawn: Support<unknown>
  ): Known['effects'] {
    const { stepper } = this
    const memory = this.memories.get(place) ?? {
      known: new Map<string | number, Known>(),
      hits: 0,
      effects: 0
    }
    this.memories.set(place, memory)
    const { known } = memory
    if (memory.effects > MAX_EFFECTS || (known.size > TRIED_STATES && memory.hits < known.size))
      return undefined
    const saved = stack.saved.slice()
    for (let i = 0; i < roles.length; i++) {
      const value = saved[i + 1]
      if (roles[i] === 'read') continue
      // An object that is passed on could be changed through one that is read.
      if (
        roles[i] === 'added to'
          ? !isSmallWhole(value)
          : isReference(value) && stepper.surroundings.idOf(value) === undefined
      )
        return undefined
      saved[i + 1] = 0
    }
    const blank = stepper.read({ ...stack, saved: saved as unknown as Saved })
    if (blank.opaque.length > 0) return undefined
    let found = known.get(blank.key)
    if (found && isSameTable(found.drawn, drawn)) memory.hits++
    else {
      found = { drawn, effects: this.workOut({ ...waiting, stack: blank.stack }, place, drawn) }
      known.set(blank.key, found)
      memory.effects += 1 + (found.effects?.length ?? 0)
    }
    return found.effects
  }

  private workOut(blank: Waiting, place: Place, { values, weights }: Support<unknown>): Known['effects'] {
    const effects = new Map<unknown, Effect>()
    this.stepper.host.spend(2 * values.length)
    for (let i = 0; i < values.length; i++) {
      const end = this.stepper.proceed(blank, values[i], true)
      if (!(end instanceof Finished) && end.opaque.length > 0) return undefined
      const key = end instanceof Finished ? end : end.key
      const same = effects.get(key)
      if (same) same.weight = same.weight.add(weights[i])
      else if (end instanceof Finished) effects.set(key, { end, unread: [], filled: [], weight: weights[i] })
      else {
        const unread = unreadLocals(end, place)
        const filled = (end.stack as Activation).saved.slice()
        if (!unread.every(({ slot }) => isSmallWhole(filled[slot]))) return undefined
        effects.set(key, { end, unread, filled, weight: weights[i] })
      }
    }
    return [...effects.values()]
  }

  private filledIn({ end, unread, filled }: Effect, start: Saved): State | Finished {
    if (end instanceof Finished) return end
    const blank = end.stack as Activation
    for (const { slot, from, isAddedTo } of unread)
      filled[slot] = isAddedTo ? (start[from] as number) + (blank.saved[slot] as number) : start[from]
    const key =
      blank.machine === this.stepper.initial.stack?.machine ? packed(filled as unknown as Saved) : undefined
    const known = key === undefined ? -1 : this.recent.get(key)
    if (known >= 0) return this.recentStates[known]
    const next = this.goOn({ ...blank, saved: filled.slice() as unknown as Saved, caller: undefined })
    if (key !== undefined && !(next instanceof Finished)) this.remember(key, next)
    return next
  }

  /** Runs on from the start of a loop's turn, to where runs merge. */
  private goOn(stack: Activation): State | Finished {
    const { stepper } = this
    if (!stack.machine.places[stack.saved[0]].isTurn) return stepper.read(stack)
    return stepper.proceed({ stack, hasObjects: holdsUnlisted(stack, stepper.surroundings) }, undefined)
  }

  private remember(key: number, state: State): void {
    if (this.recentStates.length === MAX_RECENT) {
      this.recent.clear()
      this.recentStates = []
    }
    this.recent.add(key, this.recentStates.push(state) - 1)
  }
}
