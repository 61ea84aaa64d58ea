// Which locals a machine may still read. Only those are saved when it pauses, so runs that differ in others merge.
import * as t from '@babel/types'
import type { Names } from '../names.js'
import { partsOf, targetsOf } from '../syntax.js'
import { type Block, successorsOf } from './blocks.js'

/** Each variable that the code names, once for each mention. */
export const mentionedIn = (node: t.Node): string[] =>
  t.isIdentifier(node) ? [node.name] : partsOf(node).flatMap(mentionedIn)

/** The variables that a pattern reads, in its keys, its defaults and the objects whose fields it sets. */
const readByPattern = (node: t.Node): string[] => {
  if (t.isIdentifier(node)) return []
  if (t.isAssignmentPattern(node)) return [...readByPattern(node.left), ...mentionedIn(node.right)]
  if (t.isObjectProperty(node))
    return [...(node.computed ? mentionedIn(node.key) : []), ...readByPattern(node.value)]
  return t.isMemberExpression(node) ? mentionedIn(node) : partsOf(node).flatMap(readByPattern)
}

const assignedIn = (node: t.Node): string[] => [
  ...(t.isAssignmentExpression(node, { operator: '=' }) ? targetsOf(node.left) : []),
  ...partsOf(node).flatMap(assignedIn)
]

/** What some code surely sets, and what it may read before that. */
const effectOf = (node: t.Node, names: Names): { readonly sets: string[]; readonly reads: string[] } => {
  const code = t.isExpressionStatement(node) ? node.expression : node
  const isAssignment = t.isAssignmentExpression(code, { operator: '=' })
  const rest = isAssignment ? [code.left, code.right] : [code]
  const temporaries = rest.flatMap(assignedIn).filter((name) => names.isTemporary(name))
  const reads = isAssignment ? [...readByPattern(code.left), ...mentionedIn(code.right)] : mentionedIn(code)
  return {
    sets: [...(isAssignment ? targetsOf(code.left) : []), ...temporaries],
    reads: reads.filter((name) => !temporaries.includes(name))
  }
}

/** The locals that are live at the start of each block. */
export const liveness = (
  blocks: ReadonlyArray<Block>,
  locals: ReadonlySet<string>,
  names: Names
): Map<Block, Set<string>> => {
  const live = new Map(blocks.map((block) => [block, new Set<string>()]))
  const backwards = blocks.toReversed().map((block) => {
    const code = [...block.statements, ...('value' in block.end ? [block.end.value] : [])]
    return { block, effects: code.map((node) => effectOf(node, names)).reverse() }
  })
  for (let hasGrown = true; hasGrown;) {
    hasGrown = false
    for (const { block, effects } of backwards) {
      const now = new Set(successorsOf(block).flatMap((next) => [...(live.get(next) ?? [])]))
      for (const { sets, reads } of effects) {
        for (const name of sets) now.delete(name)
        for (const name of reads) if (locals.has(name)) now.add(name)
      }
      hasGrown ||= now.size > (live.get(block)?.size ?? 0)
      live.set(block, now)
    }
  }
  return live
}
