// The objects that a run of a generator did not make. Those keep their identity when the run is copied or
// compared, and the run must leave them as they are. All other objects belong to the run.
import { type Code, markOf, whereIs } from '../../measure/compiled.js'
import { containerKind, isObject } from '../../measure/containers.js'
import { contentsOf } from '../../measure/contents.js'
import { Measure } from '../../measure/measure.js'
import type { Node } from '../../measure/node.js'
import { Snapshot } from '../../measure/snapshot.js'
import { Box, OuterVariable } from '../../lifting/boxes.js'

/** Larger data is neither listed nor watched. What a run takes from it is then found by `addShared`. */
const MAX_PARTS = 300_000

const FEW_PARTS = 40
/** Larger surroundings are checked at every step too, until this many parts have been looked at: some milliseconds. */
const FREELY_CHECKED_PARTS = 2_000_000

export const isReference = (value: unknown): value is object => isObject(value) || typeof value === 'function'

/** The values that a node holds, and the nodes in it. */
const partsOfNode = (node: Node): ReadonlyArray<unknown> => {
  if (node.kind !== 'primitive')
    return Object.entries(node).flatMap(([name, part]: [string, unknown]) => {
      if (name === 'source') return [new Measure(part as Node)]
      if (name === 'components') return (part as Node[]).map((each) => new Measure(each))
      return name === 'family' ? [] : [part]
    })
  return (node.distribution.kind === 'finite' && node.distribution.listed) || []
}

/** All that a value leads to directly. Nothing if that cannot be seen. */
export const partsOf = (value: object): ReadonlyArray<unknown> | undefined => {
  if (typeof value === 'function') return markOf(value)?.captured
  if (value instanceof Measure) return partsOfNode(value.node)
  if (value instanceof OuterVariable) return [value.value]
  return ArrayBuffer.isView(value) ? [] : (contentsOf(value)?.read(value) ?? [])
}

const hidesCode = (value: object): boolean =>
  typeof value === 'function'
    ? markOf(value)?.code.outer === undefined
    : !containerKind(value) &&
      contentsOf(value) !== undefined &&
      !(value instanceof Box) &&
      !(value instanceof OuterVariable)

export class Surroundings {
  private readonly ids: Map<object, number> = new Map()
  private readonly snapshot: Snapshot = new Snapshot()
  private readonly nodes: Map<Node, number> = new Map()
  private readonly codes: Set<object> = new Set()
  private readonly tokens: Map<unknown, number> = new Map()
  private readonly root: Surroundings
  private count: number = 0
  private parts: number = 0
  private checkedParts: number = 0
  private hasHiddenCode: boolean = false
  private ownObstacle: string | undefined = undefined

  /** The outermost holds the top-level values of files. Each other holds what one generator captured. */
  constructor(private readonly outer?: Surroundings) {
    this.root = outer?.root ?? this
  }

  /** Whether code that is not compiled is within reach. It may have objects that nothing here lists. */
  get reachesUncompiled(): boolean {
    return this.hasHiddenCode || this.outer?.reachesUncompiled === true
  }

  /** Why runs would not be independent of each other, if that can be seen. */
  get obstacle(): string | undefined {
    return this.ownObstacle ?? this.outer?.obstacle
  }

  /** The parts that `restore` looks at. */
  get size(): number {
    return this.snapshot.size + (this.outer?.size ?? 0)
  }

  /** Whether `restore` is cheap enough for every step. */
  get isSmall(): boolean {
    return this.size <= FEW_PARTS
  }

  /** Whether `restore` can be afforded after this step. */
  affordsCheck(): boolean {
    return this.isSmall || (this.root.checkedParts += this.size) <= FREELY_CHECKED_PARTS
  }

  /** Makes this an `obstacle` to every generator, and returns it. */
  forbid(why: string): string {
    return (this.root.ownObstacle ??= why)
  }

  /** A number for an object that is part of the surroundings. */
  idOf(value: object): number | undefined {
    return this.ids.get(value) ?? this.outer?.idOf(value)
  }

  idOfNode(node: Node): number | undefined {
    return this.nodes.get(node) ?? this.outer?.idOfNode(node)
  }

  /** A number for something that only has an identity, such as a code or a symbol. */
  numberFor(token: unknown): number {
    const { root } = this
    let id = root.tokens.get(token)
    if (id === undefined) root.tokens.set(token, (id = root.count++))
    return id
  }

  /** Adds the top-level values that some code uses. */
  meet(code: Code): void {
    const { root } = this
    if (root.codes.has(code)) return
    root.codes.add(code)
    if (code.setsOuter)
      root.ownObstacle ??= `${whereIs(code, code.setsOuter.line)} has ${code.setsOuter.what}.`
    root.hasHiddenCode ||= code.usesGlobals === true
    if (code.file && !root.codes.has(code.file)) {
      root.codes.add(code.file)
      for (const value of [...code.file.transparent(), ...code.file.opaque()]) root.addLibrary(value)
    }
    root.add(code.outer?.() ?? [])
  }

  /** Adds some values, and all that they lead to. */
  add(values: ReadonlyArray<unknown>): void {
    const waiting = values.filter(isReference)
    for (let value = waiting.pop(); value; value = waiting.pop()) {
      if (this.idOf(value) !== undefined) continue
      const isKnownNode = value instanceof Measure && this.idOfNode(value.node) !== undefined
      this.ids.set(value, this.root.count++)
      if (isKnownNode) continue
      if (value instanceof Measure) this.nodes.set(value.node, this.root.count++)
      const code = markOf(value)?.code
      if (code) this.meet(code)
      if (value instanceof OuterVariable && value.write)
        this.ownObstacle ??= 'it sets a variable of the function that made it.'
      this.hasHiddenCode ||= hidesCode(value) || this.parts > MAX_PARTS
      if (this.parts > MAX_PARTS) continue
      const parts = partsOf(value) ?? []
      this.parts += parts.length + 1
      if (isObject(value) && !(value instanceof OuterVariable)) this.snapshot.recordOne(value)
      for (const part of parts) if (isReference(part)) waiting.push(part)
    }
  }

  /** Adds what a generator with a key needs of its captured values: the top-level values, and its outer variables. */
  addConstants(values: ReadonlyArray<unknown>): void {
    this.add(values.filter((value) => value instanceof OuterVariable))
    for (const value of this.unlisted(values)) {
      const code = markOf(value)?.code
      if (code) this.meet(code)
    }
  }

  /** Adds the objects that two runs both hold, which neither can have made, unless both were `given` them. */
  addShared(
    first: ReadonlyArray<unknown>,
    second: ReadonlyArray<unknown>,
    given: ReadonlyArray<unknown>
  ): void {
    const held = this.unlisted(first)
    const common = held.size > 0 ? [...this.unlisted(second)].filter((value) => held.has(value)) : []
    const shared = common.length > 0 ? this.unlisted(given) : undefined
    if (shared) this.add(common.filter((value) => !shared.has(value)))
  }

  /** The objects within some values that are not part of the surroundings. */
  unlisted(values: ReadonlyArray<unknown>): Set<object> {
    const isUnlisted = (value: unknown): value is object =>
      isReference(value) && this.idOf(value) === undefined
    const found = new Set(values.filter(isUnlisted))
    for (const value of found) for (const part of partsOf(value) ?? []) if (isUnlisted(part)) found.add(part)
    return found
  }

  /** Puts back what a run has changed. That is an `obstacle` from then on, for every generator that may have seen it. */
  restore(): boolean {
    const hasChanged = this.snapshot.size > 0 && this.snapshot.restore()
    if (hasChanged) this.ownObstacle ??= 'it changes an object that it did not make.'
    return this.outer?.restore() === true || hasChanged
  }

  private addLibrary(value: unknown): void {
    if (!isReference(value) || this.ids.has(value)) return
    this.ids.set(value, this.count++)
    if (isObject(value) && !(value instanceof Measure))
      for (const member of Object.values(value)) this.addLibrary(member)
  }
}
