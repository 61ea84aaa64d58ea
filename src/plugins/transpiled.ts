// Under tsx the compiler gets a file after esbuild has had it. This undoes what would stand in its way.
import { types as t } from '@babel/core'
import type { SourceMap } from 'node:module'
import { originOf } from './source-maps.js'

/** Gives each node its place in the user's file, which warnings, `explain` and the next source map then name. */
export const relocate = (file: t.File, map: SourceMap): void => {
  t.traverseFast(file, (node) => {
    const start = node.loc && originOf(map, node.loc.start)
    const end = node.loc && originOf(map, { ...node.loc.end, column: Math.max(0, node.loc.end.column - 1) })
    node.loc = start && end ? ({ ...node.loc, start, end } as t.SourceLocation) : null
  })
}

/** Takes a script out of the function that tsx wraps it in, and gives what wraps the compiled code again. */
export const unwrap = ({ program }: t.File): ((compiled: t.Program) => void) | undefined => {
  const last = program.body.at(-1)
  const call = t.isExpressionStatement(last) ? last.expression : undefined
  const block =
    t.isCallExpression(call) && t.isArrowFunctionExpression(call.callee) ? call.callee.body : undefined
  if (program.directives.length > 0 || !t.isBlockStatement(block)) return undefined
  const outer = program.body
  program.body = block.body
  program.directives = block.directives
  return (compiled) => {
    block.body = compiled.body
    block.directives = compiled.directives
    compiled.body = outer
    compiled.directives = []
  }
}

/** The function of a call `__name(f, name)`, if that is its name already. */
const alreadyNamed = (node: t.Node | null | undefined, inferred?: t.Node): t.Expression | undefined => {
  if (!t.isCallExpression(node) || !t.isIdentifier(node.callee, { name: '__name' })) return undefined
  const [target, name] = node.arguments
  if (!t.isStringLiteral(name) || !t.isExpression(target)) return undefined
  const own = t.isIdentifier(target)
    ? target
    : t.isFunctionExpression(target)
      ? (target.id ?? inferred)
      : inferred
  return t.isIdentifier(own, { name: name.value }) ? target : undefined
}

/** esbuild passes functions to a helper that names them, which the compiler could not follow. */
export const dropNaming = (file: t.File): void => {
  t.traverseFast(file, (node) => {
    if (t.isVariableDeclarator(node)) node.init = alreadyNamed(node.init, node.id) ?? node.init
    else if (t.isObjectProperty(node, { computed: false }))
      node.value = alreadyNamed(node.value, node.key) ?? node.value
    else if (t.isAssignmentExpression(node)) node.right = alreadyNamed(node.right, node.left) ?? node.right
    else if (t.isBlockStatement(node) || t.isProgram(node))
      node.body = node.body.filter(
        (each) => !(t.isExpressionStatement(each) && t.isIdentifier(alreadyNamed(each.expression)))
      )
  })
}
