// Finds a local that is only added to and returned. The mean of the result then needs no state for it.
import * as t from '@babel/types'
import { targetsOf } from '../syntax.js'
import { type Block, reachableFrom, successorsOf } from './blocks.js'
import { mentionedIn } from './liveness.js'

const mentions = (node: t.Node, name: string): number =>
  mentionedIn(node).filter((each) => each === name).length

/** Whether an expression is the variable, plus or minus terms that do not name it. */
const isOffset = (node: t.Node, name: string): boolean => {
  if (t.isIdentifier(node, { name })) return true
  if (!t.isBinaryExpression(node) || mentions(node, name) !== 1) return false
  if (node.operator === '+') return isOffset(node.left, name) || isOffset(node.right, name)
  return node.operator === '-' && isOffset(node.left, name)
}

const adds = (code: t.Node, name: string): boolean => {
  if (t.isUpdateExpression(code)) return t.isIdentifier(code.argument, { name })
  if (!t.isAssignmentExpression(code) || !t.isIdentifier(code.left, { name })) return false
  if (code.operator === '=') return isOffset(code.right, name)
  return (code.operator === '+=' || code.operator === '-=') && mentions(code.right, name) === 0
}

const starts = (code: t.Node, name: string): boolean =>
  t.isAssignmentExpression(code, { operator: '=' }) &&
  targetsOf(code.left).includes(name) &&
  mentions(code, name) === 1

const isCounter = (blocks: ReadonlyArray<Block>, name: string): boolean => {
  const others = blocks.flatMap((block) =>
    block.statements
      .map((statement) => ({
        block,
        code: t.isExpressionStatement(statement) ? statement.expression : statement
      }))
      .filter(({ code }) => mentions(code, name) > 0 && !adds(code, name))
  )
  if (others.length !== 1 || !starts(others[0].code, name)) return false
  const later = reachableFrom(successorsOf(others[0].block))
  if (later.has(others[0].block)) return false
  return [others[0].block, ...later].every(({ end, statements }) => {
    if (end.kind === 'return') return isOffset(end.value, name) || t.isThrowStatement(statements.at(-1))
    return end.kind === 'draw' && !end.next ? false : !('value' in end) || mentions(end.value, name) === 0
  })
}

export const counterIn = (blocks: ReadonlyArray<Block>, locals: Iterable<string>): string | undefined => {
  const returned = new Set(blocks.flatMap(({ end }) => (end.kind === 'return' ? mentionedIn(end.value) : [])))
  return [...locals].find((name) => returned.has(name) && isCounter(blocks, name))
}
