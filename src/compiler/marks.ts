// The one change to a function where it stands: a call that marks it with its code and what it captured.
import type { NodePath } from '@babel/core'
import * as t from '@babel/types'
import { sourceOf } from './imports.js'
import type { Names } from './names.js'
import type { Facts, Survey } from './survey.js'
import { assign, id, invoke, lazyList } from './syntax.js'
import { isTypeWrapper } from './variables.js'

const LIST_METHODS = new Set(
  'map filter reduce reduceRight forEach some every find findIndex findLast findLastIndex sort toSorted'.split(
    ' '
  )
)

/**
 * Whether a function is written in a call such as `xs.map(…)`. No interpreter meets such a function, and a mark
 * would slow a hot loop. A method of an import, such as `M.map`, is another matter.
 */
export const isListCallback = ({ parent, listKey, scope }: NodePath): boolean => {
  if (listKey !== 'arguments' || !t.isCallExpression(parent) || !t.isMemberExpression(parent.callee))
    return false
  const { property, object } = parent.callee
  let root: t.Node = object
  while (t.isMemberExpression(root)) root = root.object
  const isImported = t.isIdentifier(root) && sourceOf(scope.getBinding(root.name)) !== undefined
  return t.isIdentifier(property) && LIST_METHODS.has(property.name) && !isImported
}

/** The name that JavaScript gives a function from where it stands. Nothing if only the running program knows. */
export const inferredName = (path: NodePath<t.Function>): string | undefined => {
  const own = (path.node as t.FunctionExpression).id
  if (own) return own.name
  let outer: NodePath = path
  while (isTypeWrapper(outer.parent)) outer = outer.parentPath as NodePath
  const { parent, key } = outer
  const nameOf = (target: t.Node): string => (t.isIdentifier(target) ? target.name : '')
  if (t.isVariableDeclarator(parent)) return nameOf(parent.id)
  if (t.isAssignmentPattern(parent) || t.isAssignmentExpression(parent)) return nameOf(parent.left)
  if (t.isExportDefaultDeclaration(parent)) return 'default'
  if (!t.isProperty(parent) || key !== 'value') return ''
  if ((parent as t.ObjectProperty).computed) return undefined
  if (t.isIdentifier(parent.key)) return parent.key.name
  return t.isStringLiteral(parent.key) || t.isNumericLiteral(parent.key)
    ? String(parent.key.value)
    : undefined
}

/** A function expression that keeps a name wherever it is put. */
export const named = (name: string | undefined, fn: t.Expression): t.Expression => {
  if (!name) return fn
  const key = (): t.Expression => t.stringLiteral(name)
  return t.memberExpression(
    t.objectExpression([t.objectProperty(key(), fn, name === '__proto__')]),
    key(),
    true
  )
}

/** What a function captured, as its copies expect it. Its variables stay where they are, so a box reaches for them. */
const capturedBy = ({ captured }: Facts, { boxed }: Survey, names: Names): t.Expression =>
  lazyList(
    [...captured].map(([binding, isSet]) => {
      const { name } = binding.identifier
      if (!boxed.has(binding)) return id(name)
      const value = names.temporary()
      const setter = isSet ? [t.arrowFunctionExpression([id(value)], assign(id(name), id(value)))] : []
      return invoke(names.runtime, 'outer', [t.arrowFunctionExpression([], id(name)), ...setter])
    })
  )

/** Whether a function is marked where it stands. The mark of one that cannot be copied only says why. */
export const isMarked = ({ path, obstacle }: Facts): boolean =>
  !path.isMethod() &&
  (obstacle ? path.node.generator === true : !isListCallback(path)) &&
  inferredName(path) !== undefined

/** Marks the functions. It changes the tree, so all copies must have been made. */
export const markAll = (codes: ReadonlyMap<Facts, string>, survey: Survey, names: Names): void => {
  const openings: Array<() => void> = []
  const marked = [...codes]
    .filter(([facts]) => isMarked(facts))
    .map(([facts, code]) => ({ facts, code, name: inferredName(facts.path) }))
  for (const { facts, code, name } of marked) {
    const { node, container, key } = facts.path
    const captured = facts.obstacle || facts.captured.size === 0 ? [] : [capturedBy(facts, survey, names)]
    const marking = (fn: t.Expression): t.Expression =>
      invoke(names.runtime, 'mark', [fn, id(code), ...captured])
    if (t.isFunctionDeclaration(node)) {
      // It exists from the start of its block.
      const holder = facts.path.parentPath.isExportDeclaration()
        ? facts.path.parentPath.parent
        : facts.path.parent
      const own = node.id?.name
      if (own !== undefined && t.isBlock(holder))
        openings.push(() => holder.body.unshift(t.expressionStatement(marking(id(own)))))
    } else {
      const hasOwnName = t.isFunctionExpression(node) && node.id
      const slots = container as unknown as Record<string, t.Node>
      slots[key as string] = t.addComment(
        marking(named(hasOwnName ? '' : name, node as t.Expression)),
        'leading',
        '#__PURE__'
      )
    }
  }
  // Adding a statement moves the others, so this comes last.
  for (const open of openings) open()
}
