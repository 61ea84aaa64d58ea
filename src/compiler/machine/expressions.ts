// Takes each `yield*` out of the expression around it, and keeps the order of evaluation.
import * as t from '@babel/types'
import { plainAssignment } from '../desugar.js'
import {
  assign,
  at,
  field,
  hasYield,
  id,
  invoke,
  isFixed,
  isFromLibrary,
  lineOf,
  methodOn,
  sets,
  Unfollowable
} from '../syntax.js'
import type { Builder } from './builder.js'

type Operand = t.Expression | t.SpreadElement

export class Expressions {
  constructor(private readonly out: Builder) {}

  /** Writes all of an expression up to its last `yield*`, and returns the rest. */
  value(node: t.Expression): t.Expression {
    if (!hasYield(node)) return node
    switch (node.type) {
      case 'YieldExpression':
        this.draw(node, false)
        return this.out.save(field(id(this.out.names.driver), 'value'))
      case 'SequenceExpression':
        for (const each of node.expressions.slice(0, -1)) this.effect(each)
        return this.value(node.expressions[node.expressions.length - 1])
      case 'ConditionalExpression':
        return this.conditional(node)
      case 'LogicalExpression':
        return this.logical(node)
      case 'AssignmentExpression':
        return this.assignment(node)
      case 'CallExpression':
      case 'NewExpression':
        return this.call(node)
      case 'BinaryExpression': {
        const [left, right] = this.inOrder([node.left as t.Expression, node.right])
        return { ...node, left, right }
      }
      case 'UnaryExpression':
      case 'UpdateExpression':
        return { ...node, argument: this.value(node.argument) }
      case 'MemberExpression':
        return this.member(node, [])[0]
      case 'ArrayExpression': {
        const elements = this.inOrder(node.elements.filter((element) => element !== null))
        return { ...node, elements: node.elements.map((element) => element && (elements.shift() as Operand)) }
      }
      case 'ObjectExpression':
        return this.object(node)
      case 'TemplateLiteral':
        return this.template(node)
      default:
        throw new Unfollowable(node, 'a yield* in a tagged template')
    }
  }

  /** Writes an expression whose value is not used. */
  effect(node: t.Expression): void {
    if (t.isSequenceExpression(node)) for (const each of node.expressions) this.effect(each)
    else if (t.isYieldExpression(node)) this.draw(node, false)
    else this.out.run(this.value(node))
  }

  /** Writes a `yield*`. If it `isLast`, its outcome is the result of the generator. */
  draw(node: t.YieldExpression, isLast: boolean): void {
    const { out } = this
    const { driver, operators } = out.names
    if (!node.delegate || !node.argument) throw new Unfollowable(node, 'a yield without its star')
    // In a twin, the driver itself makes the check that `delegate` stands for.
    const isChecked = methodOn(operators, node.argument) === 'delegate'
    const argument = (
      isChecked ? (node.argument as t.CallExpression).arguments[0] : node.argument
    ) as t.Expression
    if (t.isConditionalExpression(argument)) {
      const either = (operand: t.Expression) => () => this.draw({ ...node, argument: operand }, isLast)
      return this.choose(this.value(argument.test), either(argument.consequent), either(argument.alternate))
    }
    const operand = this.value(argument)
    const [line, merged, next] = [lineOf(node), out.block(), out.block()]
    out.end({ kind: 'merge', next: merged, line }, merged)
    const value = at(node, this.handOver(operand) ?? invoke(driver, 'draw', [operand]))
    out.end({ kind: 'draw', value, next: isLast ? undefined : next, line }, next)
  }

  /** Writes one thing if the test holds, and another if not. */
  choose(test: t.Expression, then: () => void, otherwise?: () => void): void {
    const { out } = this
    const [other, after] = [out.block(), out.block()]
    out.when(test, otherwise ? other : after)
    then()
    if (otherwise) {
      out.end({ kind: 'jump', next: after }, other)
      otherwise()
    }
    out.enter(after)
  }

  /** Leaves a call to the driver, which runs a compiled generator as a machine in place of calling it. */
  private handOver(operand: t.Expression): t.Expression | undefined {
    const { driver, operators } = this.out.names
    if (!t.isCallExpression(operand)) return undefined
    const operation = methodOn(operators, operand)
    if (operation !== undefined)
      return operation === 'call' || operation === 'method'
        ? invoke(driver, operation, operand.arguments)
        : undefined
    const callee = operand.callee as t.Expression
    if (isFromLibrary(callee)) return undefined
    const args = t.arrayExpression(operand.arguments as Operand[])
    if (!t.isMemberExpression(callee) || isFixed(callee)) return invoke(driver, 'call', [callee, args])
    const key = callee.computed
      ? (callee.property as t.Expression)
      : t.stringLiteral((callee.property as t.Identifier).name)
    return invoke(driver, 'method', [callee.object, key, args])
  }

  /** Whether an expression will have the same value after the `later` ones have run. */
  private isSteady(node: t.Expression, later: ReadonlyArray<t.Node>): boolean {
    if (isFixed(node) || (t.isLiteral(node) && !t.isTemplateLiteral(node))) return true
    if (!t.isIdentifier(node)) return false
    const { locals, names } = this.out
    const isOurs = locals.has(node.name) || names.original(node.name) === undefined
    return isOurs && !later.some((each) => sets(each, node.name))
  }

  /** Evaluates operands from left to right. Each that comes before a `yield*` is saved. */
  private inOrder<N extends Operand>(operands: ReadonlyArray<N>): Array<N | t.Expression> {
    return operands.map((operand, i) => {
      const later = operands.slice(i + 1)
      const mustWait = later.some(hasYield)
      if (t.isSpreadElement(operand)) {
        const spread = t.spreadElement(this.value(operand.argument))
        return (mustWait ? t.spreadElement(this.out.save(t.arrayExpression([spread]))) : spread) as N
      }
      const value = this.value(operand)
      return mustWait && !this.isSteady(value, later) ? this.out.save(value) : value
    })
  }

  /** Evaluates the parts of a member, and then the `later` operands. */
  private member<N extends Operand>(
    node: t.MemberExpression,
    later: ReadonlyArray<N>
  ): readonly [t.MemberExpression, Array<N | t.Expression>] {
    const key = node.computed ? [node.property as t.Expression] : []
    const [object, ...rest] = this.inOrder<N | t.Expression>([node.object, ...key, ...later])
    const property = node.computed ? (rest.shift() as t.Expression) : node.property
    return [{ ...node, object: object as t.Expression, property }, rest]
  }

  private call(node: t.CallExpression | t.NewExpression): t.Expression {
    const args = node.arguments as Operand[]
    if (t.isCallExpression(node) && t.isMemberExpression(node.callee) && !isFixed(node.callee)) {
      const [callee, rest] = this.member(node.callee, args)
      return { ...node, callee, arguments: rest }
    }
    const [callee, ...rest] = this.inOrder([node.callee as t.Expression, ...args])
    return { ...node, callee: callee as t.Expression, arguments: rest }
  }

  private assignment(node: t.AssignmentExpression): t.Expression {
    const { left, right, operator } = node
    const isLogical = ['||=', '&&=', '??='].includes(operator)
    if (t.isIdentifier(left) && !isLogical && this.isSteady(left, [right]))
      return { ...node, right: this.value(right) }
    if (operator !== '=') return this.value(plainAssignment(node, this.out.temporary))
    if (t.isMemberExpression(left)) {
      const [target, [value]] = this.member(left, [right])
      return { ...node, left: target, right: value }
    }
    if (hasYield(left)) throw new Unfollowable(left, 'a yield* in a pattern')
    return { ...node, right: this.value(right) }
  }

  private conditional({ test, consequent, alternate }: t.ConditionalExpression): t.Expression {
    const holds = this.value(test)
    if (!hasYield(consequent) && !hasYield(alternate))
      return t.conditionalExpression(holds, consequent, alternate)
    const result = this.out.temporary()
    const giving = (value: t.Expression) => () => this.out.run(assign(id(result), this.value(value)))
    this.choose(holds, giving(consequent), giving(alternate))
    return id(result)
  }

  private logical(node: t.LogicalExpression): t.Expression {
    const left = this.value(node.left)
    if (!hasYield(node.right)) return { ...node, left }
    const { name } = this.out.save(left)
    const tests = {
      '&&': id(name),
      '||': t.unaryExpression('!', id(name)),
      '??': t.logicalExpression(
        '||',
        t.binaryExpression('===', id(name), t.nullLiteral()),
        t.binaryExpression('===', id(name), t.buildUndefinedNode())
      )
    }
    this.choose(tests[node.operator], () => this.out.run(assign(id(name), this.value(node.right))))
    return id(name)
  }

  private object(node: t.ObjectExpression): t.Expression {
    const properties = node.properties.map((property, i) => {
      const later = node.properties.slice(i + 1)
      const kept = (value: t.Expression, after: ReadonlyArray<t.Node>): t.Expression =>
        after.some(hasYield) && !this.isSteady(value, after) ? this.out.save(value) : value
      if (t.isObjectMethod(property)) {
        if (property.computed) throw new Unfollowable(property, 'a computed method beside a yield*')
        return property
      }
      if (t.isSpreadElement(property)) {
        const spread = t.spreadElement(this.value(property.argument))
        return later.some(hasYield) ? t.spreadElement(this.out.save(t.objectExpression([spread]))) : spread
      }
      const key = property.computed
        ? kept(this.value(property.key as t.Expression), [property.value, ...later])
        : property.key
      return {
        ...property,
        key,
        value: kept(this.value(property.value as t.Expression), later)
      }
    })
    return { ...node, properties }
  }

  /** Each part becomes text before the next is evaluated. */
  private template(node: t.TemplateLiteral): t.Expression {
    const empty = (): t.TemplateElement => t.templateElement({ raw: '' })
    const parts = node.expressions as t.Expression[]
    const expressions = parts.map((part, i) => {
      const value = this.value(part)
      return parts.slice(i + 1).some(hasYield)
        ? this.out.save(t.templateLiteral([empty(), empty()], [value]))
        : value
    })
    return { ...node, expressions }
  }
}
