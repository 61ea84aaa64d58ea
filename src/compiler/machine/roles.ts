// What a machine does with each local between a draw and its next pause. If it only passes one on, or only adds to
// it, then what it does is the same for every value of that local, and need be worked out only once.
import * as t from '@babel/types'
import type { Role } from '../../measure/compiled.js'
import { partsOf } from '../syntax.js'
import { type Block, successorsOf } from './blocks.js'
import { mentionedIn } from './liveness.js'

const pauses = ({ end }: Block): boolean => end.kind === 'merge' || end.kind === 'turn'

/** The blocks that may run from `start` up to a pause. */
const stretchFrom = (start: ReadonlyArray<Block>): Set<Block> => {
  const blocks = new Set(start)
  for (const block of blocks) if (!pauses(block)) for (const next of successorsOf(block)) blocks.add(next)
  return blocks
}

/** If the code only adds to a variable: its name, and what it adds. */
const additionIn = (code: t.Node): { readonly name: string; readonly amount: t.Expression } | undefined => {
  if (t.isUpdateExpression(code) && t.isIdentifier(code.argument))
    return { name: code.argument.name, amount: t.numericLiteral(1) }
  const isAddition = t.isAssignmentExpression(code) && (code.operator === '+=' || code.operator === '-=')
  return isAddition && t.isIdentifier(code.left) ? { name: code.left.name, amount: code.right } : undefined
}

const isWhole = (node: t.Node): boolean => t.isNumericLiteral(node) && Number.isInteger(node.value)

export const rolesAfter = (start: Block, live: ReadonlyArray<string>): Role[] => {
  const read = new Set<string>()
  const stepped = new Set<string>()
  // Only one addition of any other amount is allowed, since several could round.
  const summed: string[] = []
  const visit = (node: t.Node, isOnce: boolean): void => {
    const addition = t.isExpressionStatement(node) ? additionIn(node.expression) : undefined
    if (addition && (isOnce || isWhole(addition.amount))) {
      if (isWhole(addition.amount)) stepped.add(addition.name)
      else summed.push(addition.name)
      visit(addition.amount, false)
    } else if (t.isIdentifier(node)) read.add(node.name)
    else for (const part of partsOf(node)) visit(part, false)
  }
  for (const block of stretchFrom([start])) {
    const isOnce = pauses(block) || !stretchFrom(successorsOf(block)).has(block)
    for (const statement of block.statements) visit(statement, isOnce)
    if ('value' in block.end) for (const name of mentionedIn(block.end.value)) read.add(name)
  }
  return live.map((name) => {
    const sums = summed.filter((each) => each === name).length
    if (read.has(name) || sums > (stepped.has(name) ? 0 : 1)) return 'read'
    return sums > 0 || stepped.has(name) ? 'added to' : 'passed on'
  })
}
