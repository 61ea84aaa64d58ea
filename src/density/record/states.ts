import { isRecord } from '../../measure/outcome.js'
import { Unknown } from '../../measure/unknown.js'
import { ArrayVec } from '../../measure/vector.js'
import { Variable } from '../graph/arithmetic.js'
import type { Effects } from './effects.js'
import type { Outcome } from './trail.js'

/** Deeper states are not merged. */
const MAX_DEPTH = 12
/** How many parts of a state go into its hash. */
const HASHED_PARTS = 200

const hashOfText = (text: string): number => {
  let hash = 3
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0
  return hash
}

/** Merges runs whose values are equal. */
export class States {
  /** Arrays whose members may not be read. */
  readonly sealed: Set<unknown> = new Set()
  private partsLeft: number = 0

  /** Without `byStructure`, arrays and records are equal only to themselves. */
  constructor(
    private readonly effects: Effects,
    private readonly byStructure: boolean
  ) {}

  /** One outcome for each distinct value. `depth` is how far into the values to look. */
  merge(outcomes: Outcome[], depth: number = this.byStructure ? MAX_DEPTH : 0): Outcome[] {
    if (outcomes.length < 2) return outcomes
    const groups: Outcome[][] = []
    const buckets = new Map<number, Outcome[][]>()
    for (const outcome of outcomes) {
      this.partsLeft = HASHED_PARTS
      const hash = outcomes.length > 8 ? this.hash(outcome.value, depth) : 0
      const bucket = buckets.get(hash) ?? []
      const group = bucket.find(
        ([{ value, path }]) => path.cursor === outcome.path.cursor && this.equal(value, outcome.value, depth)
      )
      if (group !== undefined) group.push(outcome)
      else {
        groups.push([outcome])
        bucket.push(groups[groups.length - 1])
        buckets.set(hash, bucket)
      }
    }
    return groups.map((group) =>
      group.length === 1
        ? group[0]
        : { value: group[0].value, path: this.effects.merge(group.map(({ path }) => path)) }
    )
  }

  private partsOf(value: unknown): ArrayLike<unknown> | undefined {
    if (typeof value !== 'object' || value === null || this.sealed.has(value)) return undefined
    if (value instanceof Unknown) return undefined
    if (Array.isArray(value)) return value as unknown[]
    if (value instanceof ArrayVec) return value.items
    return isRecord(value) ? Object.entries(value).flat() : undefined
  }

  equal(a: unknown, b: unknown, depth: number): boolean {
    if (Object.is(a, b)) return true
    if (a instanceof Variable && b instanceof Variable) {
      const { nodes } = this.effects.reals
      const isSameNode = a.node === b.node || nodes.identity(a.node) === nodes.identity(b.node)
      return a.scale === b.scale && a.shift === b.shift && isSameNode
    }
    const xs = depth > 0 ? this.partsOf(a) : undefined
    const ys = xs && this.partsOf(b)
    if (!xs || xs.length !== ys?.length || Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false
    // Later members are the likelier to differ.
    for (let i = xs.length - 1; i >= 0; i--) if (!this.equal(xs[i], ys[i], depth - 1)) return false
    return true
  }

  private hash(value: unknown, depth: number): number {
    this.partsLeft--
    if (typeof value === 'number') return (value * 1e6) ^ (value * 1e-3)
    if (typeof value === 'boolean') return value ? 1 : 2
    if (typeof value === 'string') return hashOfText(value)
    if (value instanceof Variable) return this.hash(this.effects.reals.current(value), 0)
    const parts = depth > 0 ? this.partsOf(value) : undefined
    let hash = 0
    for (let i = (parts?.length ?? 0) - 1; i >= 0 && this.partsLeft > 0; i--)
      hash = Math.imul(hash ^ (hash >>> 15) ^ this.hash(parts?.[i], depth - 1), 0x9e3779b1) + 1
    return hash
  }
}
