// Rewrites shorthand into the few forms that twins and machines know.
import * as t from '@babel/types'
import { assign, at, id, isFixed, nothing } from './syntax.js'

/** Gives the name of a new temporary variable. */
export type Temporary = () => string

type Rest = (link: t.Expression) => t.Expression

/** An expression for the first use of a value, and one for later uses. */
const reusable = (value: t.Expression, temporary: Temporary): readonly [t.Expression, t.Expression] => {
  if (t.isIdentifier(value) || (t.isLiteral(value) && !t.isTemplateLiteral(value)) || isFixed(value))
    return [value, t.cloneNode(value)]
  const name = temporary()
  return [assign(id(name), value), id(name)]
}

/** A target for its first use, and for later ones, so that its parts are evaluated once. */
export const reusableTarget = (
  target: t.Node,
  temporary: Temporary
): readonly [t.Expression, t.Expression] => {
  if (!t.isMemberExpression(target)) return reusable(target as t.Expression, temporary)
  const { computed } = target
  const key = target.property as t.Expression
  // A key may set the variable that holds the object.
  const isSimple = !computed || t.isIdentifier(key) || t.isNumericLiteral(key)
  const name = isSimple ? undefined : temporary()
  const objects =
    name === undefined ? reusable(target.object, temporary) : [assign(id(name), target.object), id(name)]
  const keys = reusable(key, temporary)
  const use = (i: number): t.Expression => at(target, t.memberExpression(objects[i], keys[i], computed))
  return [use(0), use(1)]
}

/** `a += b` as `a = a + b`, and `a ||= b` as `a || (a = b)`. */
export const plainAssignment = (node: t.AssignmentExpression, temporary: Temporary): t.Expression => {
  const [first, again] = reusableTarget(node.left, temporary)
  const operator = node.operator.slice(0, -1)
  if (operator === '||' || operator === '&&' || operator === '??')
    return at(node, t.logicalExpression(operator, first, at(node, assign(again, node.right))))
  return at(
    node,
    assign(first, at(node, t.binaryExpression(operator as t.BinaryExpression['operator'], again, node.right)))
  )
}

const unlessAbsent = (value: t.Expression, then: t.Expression): t.Expression =>
  t.conditionalExpression(t.binaryExpression('==', value, t.nullLiteral()), nothing(), then)

/** `a?.b` as `a == null ? undefined : a.b`, through a whole chain. `copy` is applied to each of its parts. */
export const withoutOptionals = (
  chain: t.Expression,
  copy: (part: t.Node) => t.Expression,
  temporary: Temporary
): t.Expression => {
  const unchain = (node: t.Expression, rest: Rest): t.Expression => {
    if (t.isTSNonNullExpression(node)) return unchain(node.expression, rest)
    if (t.isOptionalMemberExpression(node)) {
      const key = node.computed ? copy(node.property) : t.cloneNode(node.property)
      const pick: Rest = (object) => rest(at(node, t.memberExpression(object, key, node.computed)))
      return unchain(node.object, (object) => {
        if (!node.optional) return pick(object)
        const [first, again] = reusable(object, temporary)
        return unlessAbsent(first, pick(again))
      })
    }
    if (!t.isOptionalCallExpression(node)) return rest(copy(node))
    const call: Rest = (callee) => rest(at(node, t.callExpression(callee, node.arguments.map(copy))))
    return unchain(node.callee, (callee) => {
      if (!node.optional) return call(callee)
      const [first, again] = reusableTarget(callee, temporary)
      return unlessAbsent(first, call(again))
    })
  }
  return unchain(chain, (whole) => whole)
}
