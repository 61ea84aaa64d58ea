// Small tools for building and walking syntax trees.
import * as t from '@babel/types'

/** Thrown while a twin or a machine is being written, where the source has something that it cannot express. */
export class Unfollowable extends Error {
  readonly line: number

  /** `what` is a noun phrase, such as "a try around a yield*". */
  constructor(
    node: t.Node,
    readonly what: string
  ) {
    super(what)
    this.line = lineOf(node)
  }
}

export const lineOf = (node: t.Node): number => node.loc?.start.line ?? 0

export const id = (name: string): t.Identifier => t.identifier(name)
export const nothing = (): t.Expression => t.unaryExpression('void', t.numericLiteral(0))
export const field = (object: t.Expression, name: string): t.MemberExpression =>
  t.memberExpression(object, id(name))

/** `object.method(...args)`. */
export const invoke = (
  object: string,
  method: string,
  args: t.CallExpression['arguments']
): t.CallExpression => t.callExpression(field(id(object), method), args)

/** The name of the method, if the node is a call of one on the variable `object`. */
export const methodOn = (object: string, node: t.Node): string | undefined =>
  t.isCallExpression(node) &&
  t.isMemberExpression(node.callee) &&
  t.isIdentifier(node.callee.object, { name: object }) &&
  t.isIdentifier(node.callee.property)
    ? node.callee.property.name
    : undefined

export const assign = (target: t.Node, value: t.Expression): t.AssignmentExpression =>
  t.assignmentExpression('=', target as t.LVal, value)

export const declare = (names: Iterable<string>): t.Statement[] => {
  const declarators = Array.from(names, (name) => t.variableDeclarator(id(name)))
  return declarators.length > 0 ? [t.variableDeclaration('let', declarators)] : []
}

/** A function that gives a list, so that nothing in it is evaluated before it is needed. */
export const lazyList = (items: Iterable<t.Expression>): t.Expression =>
  t.arrowFunctionExpression([], t.arrayExpression([...items]))

/** An object literal without the fields that are absent. */
export const record = (fields: Readonly<Record<string, t.Expression | undefined>>): t.ObjectExpression =>
  t.objectExpression(
    Object.entries(fields).flatMap(([name, value]) => (value ? [t.objectProperty(id(name), value)] : []))
  )

/** Gives a new node the position of the one that it stands for, for the source map. */
export const at = <N extends t.Node>(original: t.Node, node: N): N =>
  Object.assign(node, { loc: original.loc })

type Children = Record<string, t.Node | ReadonlyArray<t.Node | null> | null | undefined>

const TYPE_KEYS = new Set(['typeAnnotation', 'returnType', 'typeParameters', 'typeArguments', 'predicate'])

const isList = (child: Children[string]): child is ReadonlyArray<t.Node | null> => Array.isArray(child)

/** A copy of a node without its types and comments, in which `f` has replaced each child. */
export const mapChildren = <N extends t.Node>(node: N, f: (child: t.Node, key: string) => t.Node): N => {
  const copy = t.removeComments({ ...node })
  const children = copy as unknown as Children
  for (const key of t.VISITOR_KEYS[node.type]) {
    const child = children[key]
    if (TYPE_KEYS.has(key)) children[key] = null
    else if (isList(child)) children[key] = child.map((item) => item && f(item, key))
    else if (child) children[key] = f(child, key)
  }
  return copy
}

/** Whether this child is the name of a field or a label, and so is no expression. */
export const isFixedName = (parent: t.Node, key: string): boolean =>
  key === 'label' ||
  t.isMetaProperty(parent) ||
  ((key === 'property' || key === 'key') && !(parent as t.MemberExpression).computed)

/** The children of a node that run when it does. Those of a function run later. */
export const partsOf = (node: t.Node): t.Node[] => {
  const parts: t.Node[] = []
  for (const key of t.isFunction(node) ? [] : t.VISITOR_KEYS[node.type]) {
    const child = (node as unknown as Children)[key]
    if (isList(child)) parts.push(...child.filter((item) => item !== null))
    else if (child && !isFixedName(node, key)) parts.push(child)
  }
  return parts
}

export const contains = (node: t.Node, test: (part: t.Node) => boolean): boolean =>
  test(node) || partsOf(node).some((part) => contains(part, test))

export const hasYield = (node: t.Node): boolean => contains(node, t.isYieldExpression)

/** The variables that a pattern sets. */
export const targetsOf = (pattern: t.Node): string[] => Object.keys(t.getAssignmentIdentifiers(pattern))

/** Whether the code may set the variable. */
export const sets = (node: t.Node, name: string): boolean =>
  contains(node, (part) =>
    t.isUpdateExpression(part)
      ? t.isIdentifier(part.argument, { name })
      : t.isAssignmentExpression(part) && targetsOf(part.left).includes(name)
  )

/** Notes that an expression always has the same value, as an import does. It need not be saved at a pause. */
export const asFixed = <N extends t.Node>(node: N, isLibrary: boolean = false): N =>
  Object.assign(node, { extra: { ...node.extra, isFixed: true, isLibrary } })

export const isFixed = (node: t.Node): boolean => node.extra?.isFixed === true

export const isFromLibrary = (node: t.Node): boolean => node.extra?.isLibrary === true
