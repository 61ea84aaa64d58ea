// Which values of a file come from giry-ts or fp-ts. The compiler knows how those behave without seeing them.
import type { NodePath } from '@babel/core'
import * as t from '@babel/types'

export type Binding = NonNullable<ReturnType<NodePath['scope']['getBinding']>>

/** These only pass values on, so they may be given undecided ones. */
const TRANSPARENT_IN_FP_TS = new Set(['pipe', 'flow', 'identity', 'tuple', 'left', 'right', 'some'])

/** The module that `require` loads somewhere in this expression, as CommonJS and its interop helpers write it. */
const required = (node: t.Node | null | undefined): string | undefined => {
  if (!t.isCallExpression(node)) return undefined
  const [first] = node.arguments
  return t.isIdentifier(node.callee, { name: 'require' }) && t.isStringLiteral(first)
    ? first.value
    : required(first)
}

/** The module that a top-level variable is imported from, directly or by picking it from a namespace. */
export const sourceOf = (binding: Binding | undefined): string | undefined => {
  if (!binding?.scope.path.isProgram()) return undefined
  const { node, parent } = binding.path
  // Babel does not call a named import constant, since the module that exports it could set it.
  if (t.isImportDeclaration(parent)) return parent.source.value
  if (!binding.constant || !t.isVariableDeclarator(node)) return undefined
  const from =
    t.isObjectPattern(node.id) && t.isIdentifier(node.init)
      ? binding.scope.getBinding(node.init.name)
      : undefined
  return from && isNamespace(from) ? sourceOf(from) : required(node.init)
}

export const isNamespace = ({ path: { node } }: Binding): boolean =>
  t.isImportNamespaceSpecifier(node) ||
  (t.isVariableDeclarator(node) && t.isIdentifier(node.id) && required(node.init) !== undefined)

export const isGiry = (source: string | undefined): boolean => /^giry-ts(\/|$)/.test(source ?? '')

export const isLibrary = (source: string | undefined): boolean =>
  isGiry(source) || /^fp-ts(\/|$)/.test(source ?? '')

/** Whether what a chain of names picks from this module may be given undecided values. */
export const takesReals = (source: string | undefined, chain: ReadonlyArray<string>): boolean =>
  isGiry(source) || TRANSPARENT_IN_FP_TS.has(chain[chain.length - 1])

/** The longest chain such as `M.vec.max` that starts at a variable, up to `length` names. */
export const chainFrom = (start: NodePath<t.Identifier>, length: number): t.Node[] => {
  const chain: t.Node[] = [start.node]
  for (
    let path: NodePath = start;
    chain.length < length && path.key === 'object';
    path = path.parentPath as NodePath
  ) {
    const { parent } = path
    if (!t.isMemberExpression(parent, { computed: false }) || !t.isIdentifier(parent.property)) break
    if (parent.property.name in Function.prototype) break
    chain.push(parent)
  }
  return chain
}

/** The names in a chain. */
export const namesIn = (chain: ReadonlyArray<t.Node>): string[] =>
  chain.map((link) => ((t.isMemberExpression(link) ? link.property : link) as t.Identifier).name)
