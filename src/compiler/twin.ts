// Rewrites the copy of a function so that every operation that could tell an undecided Real from a number goes
// through `Operators` (lifting/operators.ts).
import * as t from '@babel/types'
import type { Copy } from './copy.js'
import { plainAssignment, reusableTarget } from './desugar.js'
import type { Names } from './names.js'
import {
  assign,
  at,
  declare,
  id,
  invoke,
  isFixed,
  isFixedName,
  lineOf,
  mapChildren,
  methodOn,
  Unfollowable
} from './syntax.js'

const OPERATIONS: Partial<Record<t.BinaryExpression['operator'], string>> = {
  '+': 'add',
  '-': 'sub',
  '*': 'mul',
  '/': 'div',
  '**': 'pow',
  '<': 'lt',
  '<=': 'le',
  '>': 'gt',
  '>=': 'ge',
  '===': 'same',
  '==': 'equal'
}

const UNARY_OPERATIONS: Partial<Record<t.UnaryExpression['operator'], string>> = {
  '-': 'neg',
  '+': 'numeric'
}

/** These can only be an object, a boolean, or a primitive that is written out. */
const isNeverReal = (node: t.Node): boolean =>
  isFixed(node) || t.isLiteral(node) || t.isArrayExpression(node) || t.isObjectExpression(node)

class TwinWriter {
  private readonly temporaries: string[] = []
  private readonly locals: Set<string> = new Set()

  constructor(private readonly names: Names) {}

  whole({ captured, params, body }: Copy): Copy {
    for (const name of captured) this.locals.add(name)
    for (const node of [...params, ...body])
      t.traverseFast(node, (part) => {
        if (t.isVariableDeclarator(part) || params.some((param) => param === part))
          for (const name of Object.keys(t.getBindingIdentifiers(part))) this.locals.add(name)
      })
    const patterns = params.map((param) => this.pattern(param) as typeof param)
    if (this.temporaries.length > 0) throw new Unfollowable(params[0], 'a long default value')
    const statements = body.map((statement) => this.rewrite(statement))
    return { captured, params: patterns, body: [...declare(this.temporaries), ...statements] }
  }

  private readonly temporary = (): string => {
    const name = this.names.temporary()
    this.temporaries.push(name)
    return name
  }

  private operate(node: t.Node, operation: string, ...args: t.Expression[]): t.Expression {
    return at(node, invoke(this.names.operators, operation, args))
  }

  /** An operation that may have to give up, and then names the line. */
  private check(node: t.Node, operation: string, ...args: t.Expression[]): t.Expression {
    return this.operate(node, operation, ...args, t.numericLiteral(lineOf(node)))
  }

  /** An expression that JavaScript itself will look at, which therefore must not be a Real. */
  private plain(node: t.Expression, user: t.Node = node): t.Expression {
    return isNeverReal(node)
      ? this.rewrite(node)
      : this.check(node.loc ? node : user, 'plain', this.rewrite(node))
  }

  private truth(node: t.Expression): t.Expression {
    return this.operate(node, 'truth', this.rewrite(node))
  }

  private rewrite<N extends t.Node>(node: N): N {
    return (isFixed(node) || t.isFunction(node) ? node : this.rewriteByKind(node)) as N
  }

  private rewriteChildren<N extends t.Node>(
    node: N,
    special: Record<string, (child: t.Expression) => t.Node> = {}
  ): N {
    return mapChildren(node, (child, key) => {
      if (isFixedName(node, key)) return child
      return Object.hasOwn(special, key) ? special[key](child as t.Expression) : this.rewrite(child)
    })
  }

  private rewriteByKind(node: t.Node): t.Node {
    const plain = (child: t.Expression): t.Node => this.plain(child, node)
    const pattern = (child: t.Node): t.Node => this.pattern(child)
    switch (node.type) {
      case 'BinaryExpression':
        return this.binary(node)
      case 'UnaryExpression':
        return this.unary(node)
      case 'LogicalExpression':
        return this.logical(node)
      case 'AssignmentExpression':
        return this.assignment(node)
      case 'UpdateExpression':
        return this.update(node)
      case 'CallExpression':
        return this.call(node)
      case 'NewExpression':
        return this.check(node, 'construct', this.rewrite(node.callee), this.list(node))
      case 'YieldExpression':
        if (!node.delegate || !node.argument) throw new Unfollowable(node, 'a yield without its star')
        return { ...node, argument: this.check(node, 'delegate', this.rewrite(node.argument)) }
      case 'IfStatement':
      case 'ConditionalExpression':
      case 'WhileStatement':
      case 'DoWhileStatement':
      case 'ForStatement':
        return this.rewriteChildren(node, { test: (test) => this.truth(test) })
      case 'MemberExpression':
        return this.rewriteChildren(node, { object: plain, property: plain })
      case 'ObjectProperty':
        return this.rewriteChildren(node, { key: plain })
      case 'TemplateLiteral':
        return this.rewriteChildren(node, { expressions: plain })
      case 'SpreadElement':
        return this.rewriteChildren(node, { argument: plain })
      case 'SwitchStatement':
        return this.rewriteChildren(node, { discriminant: plain })
      case 'SwitchCase':
        return this.rewriteChildren(node, { test: plain })
      case 'ForInStatement':
      case 'ForOfStatement':
        return this.rewriteChildren(node, {
          right: plain,
          ...(t.isVariableDeclaration(node.left) ? {} : { left: pattern })
        })
      case 'VariableDeclarator':
        return this.rewriteChildren(node, {
          id: pattern,
          ...(t.isObjectPattern(node.id) ? { init: plain } : {})
        })
      case 'TryStatement':
        // It could catch the error by which a twin gives up.
        throw new Unfollowable(node, 'a try statement')
      case 'TaggedTemplateExpression':
      case 'OptionalMemberExpression':
      case 'OptionalCallExpression':
      case 'AwaitExpression':
        throw new Unfollowable(node, 'a tagged template, an await or an optional default')
      default:
        return this.rewriteChildren(node)
    }
  }

  private binary(node: t.BinaryExpression): t.Expression {
    const { operator, right } = node
    const left = node.left as t.Expression
    if (operator === '!==' || operator === '!=')
      return t.unaryExpression('!', this.binary({ ...node, operator: operator === '!=' ? '==' : '===' }))
    const operation = OPERATIONS[operator]
    return operation === undefined
      ? { ...node, left: this.plain(left), right: this.plain(right) }
      : this.check(node, operation, this.rewrite(left), this.rewrite(right))
  }

  private unary(node: t.UnaryExpression): t.Expression {
    const { operator, argument } = node
    if (operator === '!') return { ...node, argument: this.truth(argument) }
    if (operator === '~') return { ...node, argument: this.plain(argument) }
    // No outer variable holds a Real, and `typeof` may name one that does not exist.
    if (operator === 'typeof' && !this.isOuter(argument))
      return this.operate(node, 'typeOf', this.rewrite(argument))
    const operation = UNARY_OPERATIONS[operator]
    return operation === undefined || t.isNumericLiteral(argument)
      ? this.rewriteChildren(node)
      : this.operate(node, operation, this.rewrite(argument))
  }

  private logical(node: t.LogicalExpression): t.Expression {
    if (node.operator === '??') return this.rewriteChildren(node)
    const name = this.temporary()
    const test = this.operate(node, 'truth', assign(id(name), this.rewrite(node.left)))
    const right = this.rewrite(node.right)
    return node.operator === '&&'
      ? t.conditionalExpression(test, right, id(name))
      : t.conditionalExpression(test, id(name), right)
  }

  private isOuter(target: t.Node): boolean {
    return t.isIdentifier(target) && !this.locals.has(target.name) && !this.names.isTemporary(target.name)
  }

  private keyOf({ property, computed }: t.MemberExpression): t.Expression {
    return computed ? this.plain(property as t.Expression) : t.stringLiteral((property as t.Identifier).name)
  }

  /** Sets a target to a value that has been rewritten already. */
  private store(node: t.Node, target: t.Node, value: t.Expression): t.Expression {
    if (t.isMemberExpression(target))
      return this.check(node, 'set', this.plain(target.object), this.keyOf(target), value)
    if (this.isOuter(target)) return at(node, assign(target, this.check(node, 'release', value)))
    return at(
      node,
      assign(this.pattern(target), t.isObjectPattern(target) ? this.check(node, 'plain', value) : value)
    )
  }

  private assignment(node: t.AssignmentExpression): t.Expression {
    if (node.operator !== '=') return this.rewrite(plainAssignment(node, this.temporary))
    return this.store(node, node.left, this.rewrite(node.right))
  }

  private update(node: t.UpdateExpression): t.Expression {
    const [first, again] = reusableTarget(node.argument, this.temporary)
    const old = this.temporary()
    const stepped = (value: t.Expression, by: number): t.Expression =>
      this.operate(node, 'step', value, t.valueToNode(by))
    const stored = this.store(
      node,
      first,
      stepped(assign(id(old), this.rewrite(again)), node.operator === '++' ? 1 : -1)
    )
    return node.prefix ? stored : t.sequenceExpression([stored, stepped(id(old), 0)])
  }

  private pattern(node: t.Node): t.Node {
    const pattern = (child: t.Node): t.Node => this.pattern(child)
    if (t.isMemberExpression(node))
      return t.memberExpression(
        this.check(node, 'slot', this.plain(node.object), this.keyOf(node)),
        id('value')
      )
    // A Real has none of a number's methods.
    if (t.isObjectProperty(node) && t.isIdentifier(node.key) && node.key.name in Number.prototype)
      throw new Unfollowable(node, `a pattern that takes ${node.key.name}`)
    if (this.isOuter(node)) throw new Unfollowable(node, 'a pattern that sets a top-level variable')
    return this.rewriteChildren(node, {
      elements: pattern,
      properties: pattern,
      argument: pattern,
      left: pattern,
      value: pattern,
      key: (key) => this.plain(key)
    })
  }

  private list(node: t.CallExpression | t.NewExpression): t.Expression {
    return t.arrayExpression(node.arguments.map((argument) => this.rewrite(argument as t.Expression)))
  }

  private call(node: t.CallExpression): t.Expression {
    const { callee } = node
    const { runtime, operators } = this.names
    if ((methodOn(runtime, node) ?? methodOn(operators, node)) !== undefined) return node
    if (!t.isExpression(callee) || t.isImport(callee)) throw new Unfollowable(node, 'an import')
    // The standard functions that are called on a global, and those of modules, do not look at `this`.
    return t.isMemberExpression(callee) && !isFixed(callee)
      ? this.check(node, 'method', this.rewrite(callee.object), this.keyOf(callee), this.list(node))
      : this.check(node, 'call', this.rewrite(callee), this.list(node))
  }
}

export const twinOf = (copy: Copy, names: Names): Copy => new TwinWriter(names).whole(copy)
