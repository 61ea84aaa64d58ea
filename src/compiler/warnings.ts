// Finds a measure that is tested or dropped. Either is a forgotten `yield*`, which changes the law silently.
import type { NodePath } from '@babel/core'
import * as t from '@babel/types'
import { type Binding, sourceOf } from './imports.js'
import { lineOf } from './syntax.js'

/** A likely mistake in a compiled file. */
export interface Warning {
  readonly file: string
  readonly line: number
  /** It begins with the file and the line. */
  readonly message: string
}

/** The functions at the top of giry-ts that give something other than a measure. */
const GIVES_NO_MEASURE =
  /^(is|same|table|infer|sample|enumerate|law|explain|describe|expect|probability|quantile|optimize|attempt|count|merge|least|rough|split|ratio|written|components|by|memo)/

/** Follows `M.bernoulli` or `bernoulli` to the name that giry-ts exports. */
const libraryName = (callee: t.Node, { scope }: NodePath): string | undefined => {
  const [root, member] = t.isMemberExpression(callee, { computed: false })
    ? [callee.object, callee.property]
    : [callee]
  const binding = t.isIdentifier(root) ? scope.getBinding(root.name) : undefined
  if (sourceOf(binding) !== 'giry-ts') return undefined
  const specifier = binding?.path.node
  const name = t.isImportSpecifier(specifier) ? (member ? undefined : specifier.imported) : member
  return t.isIdentifier(name) ? name.name : undefined
}

const isTested = ({ parent, parentPath, key }: NodePath): boolean =>
  (key === 'test' && !t.isSwitchCase(parent)) ||
  t.isUnaryExpression(parent, { operator: '!' }) ||
  (t.isLogicalExpression(parent) && parent.operator !== '??' && isTested(parentPath as NodePath))

export const warningsFor = (program: NodePath<t.Program>, file: string): Warning[] => {
  // The functions whose results are drawn from somewhere in the file.
  const drawnFrom = new Set<Binding | undefined>()
  program.traverse({
    YieldExpression: ({ node: { delegate, argument }, scope }) => {
      if (delegate && t.isCallExpression(argument) && t.isIdentifier(argument.callee))
        drawnFrom.add(scope.getBinding(argument.callee.name))
    }
  })
  drawnFrom.delete(undefined)

  const isMeasureCall = (node: t.Node | null | undefined, path: NodePath): boolean => {
    if (!t.isCallExpression(node)) return false
    const name = libraryName(node.callee, path)
    if (name !== undefined) return !GIVES_NO_MEASURE.test(name)
    return t.isIdentifier(node.callee) && drawnFrom.has(path.scope.getBinding(node.callee.name))
  }
  const isMeasure = (path: NodePath): boolean => {
    if (!path.isIdentifier()) return isMeasureCall(path.node, path)
    const binding = path.scope.getBinding(path.node.name)
    const declared = binding?.constant === true ? binding.path : undefined
    return (
      declared?.isVariableDeclarator() === true &&
      t.isIdentifier(declared.node.id) &&
      isMeasureCall(declared.node.init, declared)
    )
  }

  const warnings: Warning[] = []
  program.traverse({
    Expression: (path) => {
      const isDropped =
        t.isExpressionStatement(path.parent) && path.getFunctionParent()?.node.generator === true
      if (!(isDropped || isTested(path)) || !isMeasure(path)) return
      const line = lineOf(path.node)
      const fault = isDropped
        ? 'is dropped, so it has no effect'
        : 'is used as a condition, so it always counts as true'
      warnings.push({ file, line, message: `${file}:${line}: a measure ${fault}. Put yield* before it.` })
    }
  })
  return warnings
}
