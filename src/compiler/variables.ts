// Where the variables of a file are declared, read, set and captured.
import type { NodePath } from '@babel/core'
import * as t from '@babel/types'
import type { Binding } from './imports.js'
import { isFixedName } from './syntax.js'

/** One place at which a variable is named. */
export interface Mention {
  readonly path: NodePath<t.Identifier>
  readonly role: 'declares' | 'reads' | 'sets'
  /** The functions and classes between it and the variable's scope, innermost first. They capture the variable. */
  readonly within: ReadonlyArray<NodePath>
  /** Whether the text has come to the end of the variable's declaration by here. */
  readonly isAfterDeclaration: boolean
}

export const isTypeWrapper = (
  node: t.Node
): node is
  | t.TSAsExpression
  | t.TSSatisfiesExpression
  | t.TSNonNullExpression
  | t.TSTypeAssertion
  | t.TSInstantiationExpression
  | t.ParenthesizedExpression =>
  t.isTSAsExpression(node) ||
  t.isTSSatisfiesExpression(node) ||
  t.isTSNonNullExpression(node) ||
  t.isTSTypeAssertion(node) ||
  t.isTSInstantiationExpression(node) ||
  t.isParenthesizedExpression(node)

export const isOnlyTypes = (node: t.Node): boolean =>
  t.isTSType(node) ||
  t.isTSTypeAnnotation(node) ||
  t.isTSInterfaceDeclaration(node) ||
  t.isTSTypeAliasDeclaration(node) ||
  t.isTSDeclareFunction(node) ||
  t.isTSIndexSignature(node) ||
  (node as t.VariableDeclaration).declare === true

const isInPattern = ({ parent, parentPath, key, listKey }: NodePath): boolean =>
  isTypeWrapper(parent) ||
  t.isRestElement(parent) ||
  (t.isArrayPattern(parent) && listKey === 'elements') ||
  t.isObjectPattern(parent) ||
  (t.isAssignmentPattern(parent) && key === 'left') ||
  (key === 'value' && t.isObjectPattern(parentPath?.parent))

const roleOf = (name: NodePath): Mention['role'] => {
  let path = name
  while (isInPattern(path)) path = path.parentPath as NodePath
  const { parent, key, listKey } = path
  if (key === 'id' || key === 'param' || listKey === 'params') return 'declares'
  const isTarget = key === 'left' && (t.isAssignmentExpression(parent) || t.isForXStatement(parent))
  return isTarget || t.isUpdateExpression(parent) ? 'sets' : 'reads'
}

/** The mentions of each variable. Those of globals are under `undefined`. */
export const mentionsIn = (program: NodePath<t.Program>): Map<Binding | undefined, Mention[]> => {
  const mentions = new Map<Binding | undefined, Mention[]>()
  const declared = new Set<t.Node>()
  program.traverse({
    enter: (path) => {
      if (isOnlyTypes(path.node) || path.isImportDeclaration() || path.isExportSpecifier()) path.skip()
    },
    VariableDeclarator: { exit: ({ node }) => void declared.add(node) },
    Identifier: (path) => {
      if (isFixedName(path.parent, String(path.key))) return
      const namesDeclaration = path.key === 'id' && t.isDeclaration(path.parent)
      const home = namesDeclaration ? path.parentPath : path
      const binding = (namesDeclaration ? (home.parentPath as NodePath) : home).scope.getBinding(
        path.node.name
      )
      const within: NodePath[] = []
      for (let up = home.parentPath; up && up.node !== binding?.scope.block; up = up.parentPath)
        if (up.isFunction() || up.isClass()) within.push(up)
      const isAfterDeclaration =
        binding !== undefined &&
        (binding.kind === 'param' || binding.path.isCatchClause() || declared.has(binding.path.node))
      const mention: Mention = { path, role: roleOf(path), within, isAfterDeclaration }
      if (mentions.get(binding)?.push(mention) === undefined) mentions.set(binding, [mention])
    }
  })
  return mentions
}

const isInside = ({ path }: Mention, part: t.Node | null | undefined): boolean =>
  path.find(({ node }) => node === part) !== null

/** Each turn of a `for` has its own `let`, so one that only the update sets is a constant to the body. */
const isLoopCounter = ({ scope: { block } }: Binding, mentions: ReadonlyArray<Mention>): boolean =>
  t.isForStatement(block) &&
  mentions.every((mention) => mention.role !== 'sets' || isInside(mention, block.update)) &&
  mentions.every((mention) => mention.within.length === 0 || isInside(mention, block.body))

/** Whether a function may capture the variable before it has its last value, and so must share a box with it. */
export const needsBox = (binding: Binding, mentions: ReadonlyArray<Mention>): boolean => {
  const captures = mentions.filter(({ within }) => within.length > 0)
  if (captures.length === 0) return false
  const { kind, scope } = binding
  if (kind === 'var' || t.isSwitchStatement(scope.block)) return true
  if (mentions.filter(({ role }) => role === 'declares').length > 1) return true
  if (mentions.some(({ role }) => role === 'sets') && !isLoopCounter(binding, mentions)) return true
  const isHoisted = ({ within }: Mention): boolean =>
    kind !== 'param' && within[within.length - 1].isFunctionDeclaration()
  return captures.some((capture) => !capture.isAfterDeclaration || isHoisted(capture))
}
