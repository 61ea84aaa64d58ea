import { compiledFileOf, type SourceFile } from '../../measure/compiled.js'
import { isObject } from '../../measure/containers.js'
import { EMPTY_SCOPE } from '../../measure/do.js'
import { Measure } from '../../measure/measure.js'
import type { Node } from '../../measure/node.js'
import { Snapshot } from '../../measure/snapshot.js'
import { Vec } from '../../measure/vector.js'
import { fingerprint } from './fingerprint.js'

const MAX_RECORDED_PARTS = 20_000

/** Something that happened in a trial run. */
export interface Happening {
  /** Whether it is part of the program's meaning: a draw's parameters, a weight, or the final outcome. */
  readonly matters: boolean
  readonly fingerprint: number
  readonly value: unknown
  /** The user's function that ran last. */
  readonly source: unknown
}

const holdsFunctions = (node: Node): boolean => {
  let inner = node
  while (
    inner.kind === 'symbolic' ||
    inner.kind === 'concrete' ||
    inner.kind === 'iid' ||
    inner.kind === 'observe'
  )
    inner = inner.source
  return !['pure', 'primitive', 'dependent', 'fail', 'score'].includes(inner.kind)
}

/** What one trial run met. */
export class TrialLog {
  readonly happenings: Happening[] = []
  /** The lists of the user's own values that were drawn from. */
  readonly lists: Set<ReadonlyArray<unknown>> = new Set()
  /** How many values it observed, and how many of those under a law that may have a density. */
  readonly observed: { all: number; continuous: number } = { all: 0, continuous: 0 }
  /** The programs that its functions made, or picked, and that hold functions of their own. */
  readonly made: Set<Node> = new Set()
  isFinished: boolean = false
  metGenerator: boolean = false
  /** The file of the first compiled function that it called. */
  compiledFile: SourceFile | undefined = undefined
  metObject: boolean = false
  /** Whether a function made a program, which may hold its locals, or returned nothing, and so ran for an effect. */
  metClosure: boolean = false
  /** Whether a condition or an error ended it, so that the rest of the program is unseen. */
  wasRejected: boolean = false
  private source: unknown = undefined

  /** `touched` records every object that passes, so that changes can be seen and undone. */
  constructor(readonly touched: Snapshot = new Snapshot()) {}

  /** Adds a happening. */
  note(value: unknown, matters: boolean): void {
    this.happenings.push({ matters, fingerprint: fingerprint(value), value, source: this.source })
  }

  /** Saves what a value holds, and returns it. */
  saved(value: unknown): unknown {
    if (!isObject(value) || value === EMPTY_SCOPE) return value
    this.touched.record(value, MAX_RECORDED_PARTS)
    this.metObject ||= !(value instanceof Vec)
    return value
  }

  /** Notes and saves a value on its way through the program, and returns it. */
  passing(value: unknown): unknown {
    this.note(value, false)
    return this.saved(value)
  }

  /** Takes in the result of the user's function `source`, and returns it. */
  returned(source: unknown, result: unknown): unknown {
    this.source = source
    this.compiledFile ??= compiledFileOf(source)
    if (result instanceof Measure && holdsFunctions(result.node)) this.made.add(result.node)
    this.metClosure ||= this.made.size > 0 || result === undefined
    if (!(result instanceof Measure)) this.passing(result)
    return result
  }
}
