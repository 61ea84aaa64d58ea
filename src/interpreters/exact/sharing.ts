import { GiryError } from '../../errors/giry-error.js'
import { isObject } from '../../measure/containers.js'
import { deepCopy } from '../../measure/contents.js'
import type { Node } from '../../measure/node.js'
import { Snapshot } from '../../measure/snapshot.js'
import { audit, type AuditAllowance } from '../audit/index.js'
import { PathByPath } from '../path-by-path.js'

/** How the paths of an evaluation share the values that they draw. */
export type Sharing =
  /** The program changes none, so one object serves every path. */
  | { readonly kind: 'objects' }
  /** It changes some, so each function is given copies, of all but the user's own `constants`. */
  | { readonly kind: 'copies'; readonly constants: ReadonlySet<object> }
  /** Each path runs from the start. */
  | { readonly kind: 'nothing' }

const NO_SHARING: Sharing = { kind: 'nothing' }

/** With this few paths, running each from the start is quick, and relies on no audit. */
const FEW_PATHS = 3000
const THOROUGH: AuditAllowance = { steps: 100_000, paths: 300, repeats: 1000 }
const TOO_MANY_PATHS = 1e9
/** Objects are checked for changes, and let go, in batches of this many parts. */
const BATCH_PARTS = 2000

/** Picks the most sharing that an audit of the program allows. */
export const chooseSharing = (operation: string, node: Node, allowance?: AuditAllowance): Sharing => {
  const { mutates, isEntangled, hasTwins, paths, constants } = audit(operation, node, allowance)
  if (!isEntangled && !((mutates || hasTwins) && paths <= FEW_PATHS))
    return mutates ? { kind: 'copies', constants } : { kind: 'objects' }
  const flattened = new PathByPath(node)
  let isHopeless = paths > TOO_MANY_PATHS && paths < Infinity
  try {
    isHopeless ||= audit(operation, flattened.node).isEntangled
  } finally {
    flattened.restore()
  }
  if (!isHopeless) return NO_SHARING
  throw new GiryError(
    'unsupported',
    `${operation}: parts of the program share a local or an object that they change, or compare objects by ` +
      'identity, so its paths cannot be merged. Return new values in place of changing old ones, or use sample.'
  )
}

/** What to share once a program has been seen to change a value that `failed` let its paths share. */
export const lessSharing = (operation: string, node: Node, failed: Sharing | undefined): Sharing => {
  const next = failed?.kind === 'copies' ? NO_SHARING : chooseSharing(operation, node, THOROUGH)
  return next.kind === 'objects' ? NO_SHARING : next
}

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
  evaluating(node: Node, evaluate: (guarded: Node) => void): void
}

/** Hands out the objects themselves, and ends the pass if one is changed after all. */
class Watch implements Guard {
  readonly copies: boolean = false
  /** The first objects are often the longest lived, so they are watched to the end. */
  private readonly earliest: Snapshot = new Snapshot()
  private readonly latest: Snapshot = new Snapshot()

  constructor(private readonly onChange: () => Error) {}

  handOut(value: unknown): unknown {
    if (this.earliest.size < BATCH_PARTS) this.earliest.record(value, 10 * BATCH_PARTS)
    else if (this.latest.record(value, BATCH_PARTS).size > BATCH_PARTS) {
      if (this.latest.changed().length > 0) throw this.onChange()
      this.latest.clear()
    }
    return value
  }

  evaluating(node: Node, evaluate: (guarded: Node) => void): void {
    try {
      evaluate(node)
    } catch (error) {
      // The change may be what made the program fail.
      if (!this.undo()) throw error
      throw this.onChange()
    }
    if (this.undo()) throw this.onChange()
  }

  private undo(): boolean {
    return [this.latest.restore(), this.earliest.restore()].includes(true)
  }
}

/** Hands out copies. The user's own objects keep their identity, and so are watched. */
class Copier extends Watch {
  override readonly copies: boolean = true
  private readonly listed: WeakSet<object> = new WeakSet()

  constructor(
    private readonly constants: ReadonlySet<object>,
    onChange: () => Error
  ) {
    super(onChange)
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

const replaying = (spend: (units: number) => void): Guard => ({
  copies: false,
  handOut: (value) => value,
  evaluating: (node, evaluate) => {
    const flattened = new PathByPath(node, spend)
    try {
      evaluate(flattened.node)
    } finally {
      flattened.restore()
    }
  }
})

/** `onChange` gives the error that ends a pass whose program changed what paths share. */
export const guardFor = (
  sharing: Sharing | undefined,
  spend: (units: number) => void,
  onChange: () => Error
): Guard => {
  if (sharing?.kind === 'nothing') return replaying(spend)
  return sharing?.kind === 'copies' ? new Copier(sharing.constants, onChange) : new Watch(onChange)
}
