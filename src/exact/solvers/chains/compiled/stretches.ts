// What a generator does with the outcomes of a draw often depends on few of its locals: it passes the others on, or
// only adds to them. It is then worked out once, with equal effects merged, for all states that agree on those few.
import { type Activation, holdsUnlisted } from '../../../../machine/compiled/run.js'
import type { State } from '../../../../machine/compiled/state.js'
import { Finished, type Stepper, type Waiting } from '../../../../machine/compiled/stepper.js'
import { isReference } from '../../../../machine/compiled/surroundings.js'
import type { Place, Role, Saved } from '../../../../measure/compiled.js'
import type { Support } from '../../../../measure/distribution.js'
import type { Weight } from '../../../../numeric/weight.js'

/** Where some outcomes lead from a state whose other locals are blank. */
interface Effect {
  readonly end: State | Finished
  weight: Weight
}

interface Known {
  readonly drawn: Support<unknown>
  /** Nothing if what was added is not a whole number. */
  readonly effects: ReadonlyArray<Effect> | undefined
}

interface Memory {
  readonly known: Map<string | number, Known>
  hits: number
}

/** Past this many, a place is given up unless what is known has been of use. */
const TRIED_STATES = 2000
const MAX_KNOWN = 50_000

const isSmallWhole = (value: unknown): value is number =>
  typeof value === 'number' && (value | 0) === value && !Object.is(value, -0)

const isSameTable = (a: Support<unknown>, b: Support<unknown>): boolean =>
  a === b ||
  (a.values.length === b.values.length &&
    a.values.every(
      (value, i) =>
        Object.is(value, b.values[i]) && (a.weights[i] === b.weights[i] || a.weights[i].equals(b.weights[i]))
    ))

export class Stretches {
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
    return effects.every(({ end, weight }) =>
      report(end instanceof Finished ? end : this.filledIn(end, stack, place), weight)
    )
  }

  private effectsFor(
    waiting: Waiting,
    stack: Activation,
    place: Place,
    roles: ReadonlyArray<Role>,
    drawn: Support<unknown>
  ): Known['effects'] {
    const { stepper } = this
    const memory = this.memories.get(place) ?? { known: new Map<string | number, Known>(), hits: 0 }
    this.memories.set(place, memory)
    const { known } = memory
    if (known.size > MAX_KNOWN || (known.size > TRIED_STATES && memory.hits < known.size)) return undefined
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
    else
      known.set(
        blank.key,
        (found = { drawn, effects: this.workOut({ ...waiting, stack: blank.stack }, place, drawn) })
      )
    return found.effects
  }

  private workOut(blank: Waiting, place: Place, { values, weights }: Support<unknown>): Known['effects'] {
    const effects = new Map<unknown, Effect>()
    this.stepper.host.spend(2 * values.length)
    for (let i = 0; i < values.length; i++) {
      const end = this.stepper.proceed(blank, values[i], true)
      if (!(end instanceof Finished) && (end.opaque.length > 0 || !this.addsWholeNumbers(end, place)))
        return undefined
      const key = end instanceof Finished ? end : end.key
      const same = effects.get(key)
      if (same) same.weight = same.weight.add(weights[i])
      else effects.set(key, { end, weight: weights[i] })
    }
    return [...effects.values()]
  }

  /** Calls `visit` with the slots, at its end and at its start, of each local that a stretch does not read. */
  private eachUnread(
    end: Activation,
    { ids, roles }: Place,
    visit: (slot: number, from: number, role: Role) => void
  ): void {
    const after = end.machine.places[end.saved[0]].ids
    for (let i = 0; roles && i < roles.length; i++) {
      const slot = roles[i] === 'read' ? -1 : after.indexOf(ids[i])
      if (slot >= 0) visit(slot + 1, i + 1, roles[i])
    }
  }

  private addsWholeNumbers({ stack }: State, place: Place): boolean {
    const end = stack as Activation
    let areWhole = true
    this.eachUnread(end, place, (slot) => (areWhole &&= isSmallWhole(end.saved[slot])))
    return areWhole
  }

  private filledIn({ stack }: State, start: Activation, place: Place): State | Finished {
    const { stepper } = this
    const end = stack as Activation
    const saved = end.saved.slice()
    this.eachUnread(end, place, (slot, from, role) => {
      saved[slot] =
        role === 'added to' ? (start.saved[from] as number) + (saved[slot] as number) : start.saved[from]
    })
    const { code, machine, depth } = end
    const filled: Activation = { code, machine, saved: saved as unknown as Saved, caller: undefined, depth }
    if (!machine.places[end.saved[0]].isTurn) return stepper.read(filled)
    return stepper.proceed(
      { stack: filled, hasObjects: holdsUnlisted(filled, stepper.surroundings) },
      undefined
    )
  }
}
