// Finds the sets and maps whose order a machine cannot see. States that differ only in that order can merge.
import * as t from '@babel/types'
import { partsOf } from '../syntax.js'
import type { Block } from './blocks.js'

const QUESTIONS = ['has', 'get', 'delete', 'clear']
/** These return the collection itself. */
const CHANGES = ['add', 'set']

const isMember = (node: t.Node, names: ReadonlyArray<string>): node is t.MemberExpression =>
  t.isMemberExpression(node, { computed: false }) &&
  t.isIdentifier(node.object) &&
  t.isIdentifier(node.property) &&
  names.includes(node.property.name)

const isNewCollection = (node: t.Node): node is t.NewExpression =>
  t.isNewExpression(node) && t.isIdentifier(node.callee) && ['Set', 'Map'].includes(node.callee.name)

export const unorderedIn = (blocks: ReadonlyArray<Block>): Set<string> => {
  const made = new Set<string>()
  const exposed = new Set<string>()
  const visit = (node: t.Node): void => {
    const dropped = t.isExpressionStatement(node) ? node.expression : undefined
    if (
      t.isAssignmentExpression(dropped, { operator: '=' }) &&
      t.isIdentifier(dropped.left) &&
      isNewCollection(dropped.right)
    ) {
      made.add(dropped.left.name)
      dropped.right.arguments.forEach(visit)
    } else if (t.isCallExpression(dropped) && isMember(dropped.callee, CHANGES))
      dropped.arguments.forEach(visit)
    else if (t.isCallExpression(node) && isMember(node.callee, QUESTIONS)) node.arguments.forEach(visit)
    else if (t.isIdentifier(node)) exposed.add(node.name)
    else if (!isMember(node, ['size'])) partsOf(node).forEach(visit)
  }
  for (const { statements, end } of blocks)
    [...statements, ...('value' in end ? [end.value] : [])].forEach(visit)
  return new Set([...made].filter((name) => !exposed.has(name)))
}
