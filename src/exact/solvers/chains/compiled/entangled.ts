// An audit may find that the parts of a program change each other's objects, or tell equal objects apart. A compiled
// generator gets that right among the generators on its stack. These checks see to it that nothing else takes part.
import { audit } from '../../../../machine/audit/index.js'
import { keyOfNode } from '../../../../machine/compiled/constant-keys.js'
import { compiledBody } from '../../../../machine/compiled/run.js'
import { isReference, type Surroundings } from '../../../../machine/compiled/surroundings.js'
import { contentsOf } from '../../../../measure/contents.js'
import type { Node } from '../../../../measure/node.js'
import type { Pass } from '../../../core/pass.js'

const AUDIT_COST = 1000

export class EntangledProgram {
  private readonly audited: Set<string> = new Set()

  constructor(private readonly pass: Pass) {}

  /** The error to throw to have each path run from the start. */
  giveUp(): Error {
    return this.pass.need({ kind: 'lessSharing' })
  }

  /** Checks a program that is to be evaluated apart from the generator that draws from it. */
  checkDraw(node: Node, surroundings: Surroundings): void {
    if (isFreeOfFunctions(node) || compiledBody(node)) return
    const key = keyOfNode(node, surroundings)
    if (key === undefined) throw this.giveUp()
    if (this.audited.has(key)) return
    this.audited.add(key)
    this.pass.spend(AUDIT_COST)
    const { mutates, isEntangled, hasEqualObjects } = audit(this.pass.settings.operation, node)
    if (mutates || isEntangled || hasEqualObjects) throw this.giveUp()
  }

  /** Checks an outcome that a table will merge with those equal to it: it must have no identity to lose. */
  checkOutcome(outcome: unknown, surroundings: Surroundings): void {
    if (!isReference(outcome)) return
    const seen = new Set<object>()
    const waiting = [outcome]
    for (let part = waiting.pop(); part; part = waiting.pop()) {
      const contents = contentsOf(part)
      if (
        typeof part === 'function' ||
        (contents && (seen.has(part) || surroundings.idOf(part) !== undefined))
      )
        throw this.giveUp()
      seen.add(part)
      for (const inner of contents?.read(part) ?? []) if (isReference(inner)) waiting.push(inner)
    }
  }
}

const isFreeOfFunctions = (node: Node): boolean => {
  if (node.kind === 'symbolic' || node.kind === 'observe')
    return node.source.kind === 'primitive' || node.source.kind === 'dependent'
  return ['pure', 'primitive', 'dependent', 'score', 'fail'].includes(node.kind)
}

/** Whether an outcome holds one object of its own in two places. A table would merge it with one that holds two. */
export const hasAliases = (outcome: unknown, surroundings: Surroundings): boolean => {
  const seen = new Set<object>()
  const waiting = isReference(outcome) ? [outcome] : []
  for (let part = waiting.pop(); part; part = waiting.pop()) {
    const contents = surroundings.idOf(part) === undefined ? contentsOf(part) : undefined
    if (!contents) continue
    if (seen.has(part)) return true
    seen.add(part)
    for (const inner of contents.read(part)) if (isReference(inner)) waiting.push(inner)
  }
  return false
}
