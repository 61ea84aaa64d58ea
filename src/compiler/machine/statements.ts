// Turns the control flow of a generator into blocks.
import * as t from '@babel/types'
import {
  assign,
  at,
  field,
  hasYield,
  id,
  invoke,
  lineOf,
  methodOn,
  nothing,
  partsOf,
  Unfollowable
} from '../syntax.js'
import type { Block } from './blocks.js'
import type { Builder } from './builder.js'
import { Expressions } from './expressions.js'

/** A statement that `break` or `continue` may name. */
interface Target {
  readonly labels: ReadonlyArray<string>
  /** Whether a `break` without a label means it. */
  readonly takesBareBreak: boolean
  readonly after: Block
  readonly again?: Block
  /** The variable that holds the cursor of a `for…of`, which must be closed if the loop is left early. */
  readonly cursor?: string
}

const VIEWS = ['entries', 'keys', 'values']

/** Whether running a statement may jump to somewhere outside it. */
const leaves = (node: t.Node, inside: ReadonlyArray<t.Node> = []): boolean => {
  if (t.isReturnStatement(node)) return true
  if (!t.isBreakStatement(node) && !t.isContinueStatement(node))
    return partsOf(node).some((part) => leaves(part, [...inside, node]))
  const { label } = node
  return !inside.some((outer) =>
    label
      ? t.isLabeledStatement(outer) && outer.label.name === label.name
      : t.isLoop(outer) || (t.isSwitchStatement(outer) && t.isBreakStatement(node))
  )
}

export class Statements {
  private readonly expressions: Expressions
  private readonly targets: Target[] = []

  constructor(private readonly out: Builder) {
    this.expressions = new Expressions(out)
  }

  write(node: t.Statement, labels: ReadonlyArray<string> = []): void {
    const { out, expressions } = this
    switch (node.type) {
      case 'EmptyStatement':
        return
      case 'BlockStatement':
        for (const each of node.body) this.write(each)
        return
      case 'ExpressionStatement':
        return expressions.effect(node.expression)
      case 'VariableDeclaration':
        return this.declaration(node)
      case 'IfStatement': {
        const { test, consequent, alternate } = node
        return expressions.choose(
          expressions.value(test),
          () => this.write(consequent),
          alternate ? () => this.write(alternate) : undefined
        )
      }
      case 'ReturnStatement':
        return this.return(node.argument ?? nothing())
      case 'ThrowStatement':
        out.add({ ...node, argument: expressions.value(node.argument) })
        return out.end({ kind: 'return', value: nothing() })
      case 'BreakStatement':
      case 'ContinueStatement':
        return this.jump(node)
      default:
        return labels.length > 0 || hasYield(node) || leaves(node)
          ? this.compound(node, labels)
          : out.add(node)
    }
  }

  private compound(node: t.Statement, labels: ReadonlyArray<string>): void {
    switch (node.type) {
      case 'LabeledStatement': {
        const [names, after] = [[...labels, node.label.name], this.out.block()]
        const isLabelled = t.isLoop(node.body) || t.isLabeledStatement(node.body)
        this.inside({ labels: [node.label.name], takesBareBreak: false, after }, () =>
          this.write(node.body, isLabelled ? names : [])
        )
        return this.out.enter(after)
      }
      case 'WhileStatement':
        return this.loop(labels, node.test, node.body, undefined)
      case 'ForStatement':
        if (t.isVariableDeclaration(node.init)) this.declaration(node.init)
        else if (node.init) this.expressions.effect(node.init)
        return this.loop(labels, node.test, node.body, node.update)
      case 'DoWhileStatement':
        return this.doWhile(labels, node)
      case 'ForOfStatement':
        return this.forEach(labels, node)
      case 'ForInStatement':
        return this.forEach(labels, this.asForOf(node))
      case 'SwitchStatement':
        return this.switch(node)
      default:
        throw new Unfollowable(node, 'a try statement around a yield*, a return or a break')
    }
  }

  private inside(target: Target, write: () => void): void {
    this.targets.push(target)
    write()
    this.targets.pop()
  }

  private declare(pattern: t.Node): void {
    for (const name of Object.keys(t.getBindingIdentifiers(pattern))) this.out.locals.add(name)
  }

  private declaration({ declarations }: t.VariableDeclaration): void {
    for (const each of declarations) {
      const init = each.init ?? nothing()
      const isUnused = t.isIdentifier(each.id) && this.out.names.isUnused(each.id.name)
      if (!isUnused) this.declare(each.id)
      this.expressions.effect(isUnused ? init : at(each, assign(each.id, init)))
    }
  }

  /** Closes the cursors of the loops that a jump leaves, innermost first. */
  private closeFrom(first: number): void {
    for (const { cursor } of this.targets.slice(first).reverse())
      if (cursor !== undefined) this.out.run(invoke(cursor, 'close', []))
  }

  private return(value: t.Expression): void {
    const { out, expressions } = this
    if (this.targets.some(({ cursor }) => cursor !== undefined)) {
      const result = out.save(expressions.value(value))
      this.closeFrom(0)
      out.end({ kind: 'return', value: result })
    } else if (t.isYieldExpression(value)) expressions.draw(value, true)
    else if (t.isConditionalExpression(value) && hasYield(value))
      expressions.choose(
        expressions.value(value.test),
        () => this.return(value.consequent),
        () => this.return(value.alternate)
      )
    else out.end({ kind: 'return', value: expressions.value(value) })
  }

  private jump(node: t.BreakStatement | t.ContinueStatement): void {
    const isBreak = t.isBreakStatement(node)
    const place = this.targets.findLastIndex(
      ({ labels, takesBareBreak, again }) =>
        (isBreak || again !== undefined) && (node.label ? labels.includes(node.label.name) : takesBareBreak)
    )
    const { after, again } = this.targets[place]
    this.closeFrom(isBreak ? place : place + 1)
    this.out.end({ kind: 'jump', next: isBreak ? after : (again as Block) })
  }

  private turn(body: t.Statement): void {
    const next = this.out.block()
    this.out.end({ kind: 'turn', next, line: lineOf(body) }, next)
  }

  private loop(
    labels: ReadonlyArray<string>,
    test: t.Expression | null | undefined,
    body: t.Statement,
    update: t.Expression | null | undefined
  ): void {
    const { out, expressions } = this
    const [start, again, after] = [out.block(), out.block(), out.block()]
    out.enter(start)
    if (hasYield(body)) this.turn(body)
    const isEndless = !test || t.isBooleanLiteral(test, { value: true })
    if (!isEndless) out.when(expressions.value(test), after)
    this.inside({ labels, takesBareBreak: true, after, again }, () => this.write(body))
    out.enter(again)
    if (update) expressions.effect(update)
    out.end({ kind: 'jump', next: start }, after)
  }

  private doWhile(labels: ReadonlyArray<string>, { test, body }: t.DoWhileStatement): void {
    const { out } = this
    const [start, again, after] = [out.block(), out.block(), out.block()]
    out.enter(start)
    this.inside({ labels, takesBareBreak: true, after, again }, () => this.write(body))
    out.enter(again)
    out.end({ kind: 'branch', value: this.expressions.value(test), next: start, otherwise: after }, after)
  }

  /** The cursor over what a loop goes through. An iterator cannot be copied, so `xs.entries()` is taken apart. */
  private cursorOver(node: t.ForXStatement): t.Expression {
    const { runtime, operators } = this.out.names
    const whole = this.expressions.value(node.right)
    const source =
      methodOn(operators, whole) === 'plain'
        ? ((whole as t.CallExpression).arguments[0] as t.Expression)
        : whole
    if (methodOn(operators, source) === 'method') {
      const [object, name, args, line] = (source as t.CallExpression).arguments
      if (
        t.isStringLiteral(name) &&
        VIEWS.includes(name.value) &&
        t.isArrayExpression(args) &&
        args.elements.length === 0
      )
        return invoke(runtime, 'cursor', [invoke(operators, 'container', [object, line]), name])
    } else if (
      t.isCallExpression(source) &&
      source.arguments.length === 0 &&
      t.isMemberExpression(source.callee, { computed: false })
    ) {
      const { name } = source.callee.property as t.Identifier
      if (VIEWS.includes(name))
        return invoke(runtime, 'cursor', [source.callee.object, t.stringLiteral(name)])
    }
    return invoke(runtime, 'cursor', [whole])
  }

  /** A `for…in`, as a loop over the names that passes over those that have been deleted since. */
  private asForOf(node: t.ForInStatement): t.ForXStatement {
    const { out } = this
    const object = out.save(
      t.callExpression(field(id(out.names.runtime), 'objectOf'), [this.expressions.value(node.right)])
    )
    const name = id(out.temporary())
    const { left } = node
    const taking = t.isVariableDeclaration(left)
      ? t.variableDeclaration('let', [t.variableDeclarator(left.declarations[0].id, name)])
      : t.expressionStatement(assign(left, name))
    const body = t.ifStatement(
      t.binaryExpression('in', t.cloneNode(name), object),
      t.blockStatement([taking, node.body])
    )
    return t.forOfStatement(
      t.cloneNode(name),
      invoke(out.names.runtime, 'namesIn', [t.cloneNode(object)]),
      body
    )
  }

  private forEach(labels: ReadonlyArray<string>, node: t.ForXStatement): void {
    const { out } = this
    const { name: cursor } = out.save(at(node.right, this.cursorOver(node)))
    const [again, after] = [out.block(), out.block()]
    const target = t.isVariableDeclaration(node.left) ? node.left.declarations[0].id : node.left
    if (t.isVariableDeclaration(node.left)) this.declare(target)
    if (hasYield(target)) throw new Unfollowable(target, 'a yield* in a pattern')
    out.enter(again)
    out.when(invoke(cursor, 'advance', []), after)
    out.run(at(target, assign(target, field(id(cursor), 'item'))))
    this.inside({ labels, takesBareBreak: true, after, again, cursor }, () => this.write(node.body))
    out.end({ kind: 'jump', next: again }, after)
  }

  private switch({ discriminant, cases }: t.SwitchStatement): void {
    const { out, expressions } = this
    const { name } = out.save(expressions.value(discriminant))
    const [bodies, after] = [cases.map(() => out.block()), out.block()]
    cases.forEach(({ test }, i) => {
      if (test) out.when(t.binaryExpression('!==', id(name), expressions.value(test)), bodies[i])
    })
    out.end({ kind: 'jump', next: bodies[cases.findIndex(({ test }) => !test)] ?? after })
    this.inside({ labels: [], takesBareBreak: true, after }, () =>
      cases.forEach(({ consequent }, i) => {
        out.enter(bodies[i])
        for (const each of consequent) this.write(each)
      })
    )
    out.enter(after)
  }
}
