import { Refusal } from '../../errors/giry-error.js'
import { PathByPath } from '../../machine/path-by-path.js'
import { isObject } from '../../measure/containers.js'
import { deepCopy } from '../../measure/contents.js'
import type { Node } from '../../measure/node.js'
import { Snapshot } from '../../measure/snapshot.js'
import type { Attempt, Failure } from './attempt.js'
import type { Pass } from './pass.js'

/** How the paths of an evaluation share the values that they draw. */
export type Sharing =
  /** The program changes none, so one object serves every path. */
  | { readonly kind: 'objects' }
  /** It changes some, so each function is given copies, of all but the user's own `constants`. */
  | { readonly kind: 'copies'; readonly constants: ReadonlySet<object> }
  /** Each path runs from the start. */
  | { readonly kind: 'nothing' }

/** Stands between the evaluator and the user's functions, so that no path sees what another has changed. */
export interface Guard {
  /** Whether functions are given copies. */
  readonly copies: boolean
  /** What a function is given in place of `value`. */
  handOut(value: unknown): unknown
  /** Told of the values that a draw picks from. */
  noteListed?(values: ReadonlyArray<unknown>): void
  /** Told of what a function was given, once it has returned. Only a closure could change that now. */
  noteReturned?(given: unknown): void
  /** Runs `evaluate` on the program, or on its equivalent, and leaves the user's objects as they were. */
  evaluating<A>(node: Node, evaluate: (guarded: Node) => Attempt<A>): Attempt<A>
}

/** Objects are checked for changes, and let go, in batches of this many parts. */
const BATCH_PARTS = 2000
const CHANGED = { needs: { kind: 'lessSharing' } } as const satisfies Failure

/** Hands out the objects themselves, and ends the pass if one is changed after all. */
class Watch implements Guard {
  readonly copies: boolean = false
  /** The first objects are often the longest lived, so they are watched to the end. */
  private earliest: Snapshot | undefined = undefined
  private latest: Snapshot | undefined = undefined

  constructor(private readonly pass: Pass) {}

  handOut(value: unknown): unknown {
    const earliest = (this.earliest ??= new Snapshot())
    if (earliest.size < BATCH_PARTS) earliest.record(value, 10 * BATCH_PARTS)
    else if ((this.latest ??= new Snapshot()).record(value, BATCH_PARTS).size > BATCH_PARTS) {
      if (this.latest.changed().length > 0) throw this.pass.interrupt(CHANGED)
      this.latest = undefined
    }
    return value
  }

  evaluating<A>(node: Node, evaluate: (guarded: Node) => Attempt<A>): Attempt<A> {
    let attempt: Attempt<A>
    try {
      attempt = evaluate(node)
    } catch (error) {
      // The change may be what made the program fail.
      if (this.undo()) return CHANGED
      throw error
    }
    return this.undo() ? CHANGED : attempt
  }

  private undo(): boolean {
    return [this.latest?.restore(), this.earliest?.restore()].includes(true)
  }
}

/** Hands out copies. The user's own objects keep their identity, and so are watched. */
class Copier extends Watch {
  override readonly copies: boolean = true
  private readonly listed: WeakSet<object> = new WeakSet()

  constructor(
    pass: Pass,
    private readonly constants: ReadonlySet<object>
  ) {
    super(pass)
  }

  override handOut(value: unknown): unknown {
    return deepCopy(value, (part) => {
      const isOwn = this.constants.has(part) || this.listed.has(part)
      if (isOwn) super.handOut(part)
      return !isOwn
    })
  }

  noteReturned(given: unknown): void {
    super.handOut(given)
  }

  noteListed(values: ReadonlyArray<unknown>): void {
    if (this.listed.has(values)) return
    this.listed.add(values)
    for (const value of values) if (isObject(value)) this.listed.add(value)
  }
}

/** Shares nothing, by evaluating the program as one generator that draws only numbers. */
const replaying = (pass: Pass): Guard => ({
  copies: false,
  handOut: (value) => value,
  evaluating: (node, evaluate) => {
    pass.report.diagnosis = new Refusal(pass.settings.operation, {
      code: 'budget-exceeded',
      reason:
        'the program changes a listed object or a shared local, or tells equal objects apart, so each path runs ' +
        'from the start, and there are too many.',
      rewrite: 'Return new values in place of changing old ones. A lazy getter or a sort is a change too.',
      otherwise: 'Or use sample, or raise budget.'
    })
    const flattened = new PathByPath(node, (units) => pass.spend(units))
    try {
      return evaluate(flattened.node)
    } finally {
      flattened.restore()
    }
  }
})

export const guardFor = (sharing: Sharing, pass: Pass): Guard => {
  switch (sharing.kind) {
    case 'objects':
      return new Watch(pass)
    case 'copies':
      return new Copier(pass, sharing.constants)
    case 'nothing':
      return replaying(pass)
  }
}
