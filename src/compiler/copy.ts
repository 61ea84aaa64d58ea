// Copies a function so that it can stand at the top level. What it captured is passed to it, each local gets a
// name of its own, and a variable that functions share and change is kept in a box.
import * as t from '@babel/types'
import { withoutOptionals } from './desugar.js'
import type { Binding } from './imports.js'
import type { Names } from './names.js'
import type { Facts, Survey } from './survey.js'
import { asFixed, assign, at, declare, field, id, invoke, isFixedName, mapChildren } from './syntax.js'
import { isOnlyTypes, isTypeWrapper } from './variables.js'

/** A function in parts. It has no `var`, no function declaration, no optional chain and no types. */
export interface Copy {
  readonly captured: ReadonlyArray<string>
  readonly params: ReadonlyArray<t.Function['params'][number]>
  readonly body: ReadonlyArray<t.Statement>
}

/** Writes what makes an inner function, from the variables that it captures. */
export type Closer = (inner: Facts, captured: t.Expression[]) => t.Expression

const BOX_FIELD = 'value'

const let_ = (name: string, value?: t.Expression): t.VariableDeclarator =>
  t.variableDeclarator(id(name), value)

class Copier {
  private readonly renamed: Map<Binding, string> = new Map()
  /** What a boxed parameter is called until it has been put in its box. */
  private readonly arriving: Map<Binding, string> = new Map()
  private readonly taken: Set<string>
  private readonly temporaries: string[] = []
  private isInParameters: boolean = false

  constructor(
    private readonly facts: Facts,
    private readonly survey: Survey,
    private readonly names: Names,
    private readonly close: Closer
  ) {
    this.taken = new Set(survey.outerNames)
  }

  whole(): Copy {
    const { node } = this.facts.path
    const captured = [...this.facts.captured.keys()].map((binding) => this.nameOf(binding))
    this.isInParameters = true
    const declared = node.params.filter((param) => !t.isIdentifier(param, { name: 'this' }))
    const [params, boxes] = this.entering(declared, () => declared.map((param) => this.copy(param)))
    this.isInParameters = false
    const statements = t.isBlockStatement(node.body)
      ? node.body.body
      : [at(node.body, t.returnStatement(node.body))]
    const vars = Object.values(this.facts.path.scope.bindings).filter(({ kind }) => kind === 'var')
    const hoisted = vars.map((binding) =>
      let_(this.nameOf(binding), this.survey.boxed.has(binding) ? this.box() : undefined)
    )
    const body = this.block(statements)
    return {
      captured,
      params,
      body: [...declare(this.temporaries), ...this.declaring([...boxes, ...hoisted]), ...body]
    }
  }

  private nameOf(binding: Binding): string {
    const { name } = binding.identifier
    if (!this.renamed.has(binding))
      this.renamed.set(binding, this.taken.has(name) ? this.names.variant(name) : name)
    this.taken.add(name)
    return this.renamed.get(binding) as string
  }

  private box(value?: t.Expression): t.Expression {
    return invoke(this.names.runtime, 'box', value ? [value] : [])
  }

  private declaring(declarators: t.VariableDeclarator[]): t.Statement[] {
    return declarators.length > 0 ? [t.variableDeclaration('let', declarators)] : []
  }

  private bindingsOf(patterns: ReadonlyArray<t.Node>): Binding[] {
    const identifiers = patterns.flatMap((pattern) => Object.values(t.getBindingIdentifiers(pattern)))
    return identifiers.flatMap((identifier) => this.survey.locals.get(identifier) ?? [])
  }

  private boxedIn(patterns: ReadonlyArray<t.Node>): Binding[] {
    return this.bindingsOf(patterns).filter((binding) => this.survey.boxed.has(binding))
  }

  /** Copies patterns that a call, a loop or a `catch` fills, and gives what then puts their variables in boxes. */
  private entering<A>(patterns: ReadonlyArray<t.Node>, copy: () => A): readonly [A, t.VariableDeclarator[]] {
    const arriving = this.boxedIn(patterns).map(
      (binding) => [binding, this.names.variant(binding.identifier.name)] as const
    )
    for (const [binding, name] of arriving) this.arriving.set(binding, name)
    const copied = copy()
    this.arriving.clear()
    return [copied, arriving.map(([binding, name]) => let_(this.nameOf(binding), this.box(id(name))))]
  }

  private copy<N extends t.Node>(node: N): N {
    const copied = this.copyByKind(node)
    return (this.survey.fixed.has(node) ? asFixed(copied, this.survey.fromLibrary.has(node)) : copied) as N
  }

  private copyByKind(node: t.Node): t.Node {
    if (isTypeWrapper(node)) return this.copy(node.expression)
    if (isOnlyTypes(node) || t.isFunctionDeclaration(node)) return t.emptyStatement()
    if (t.isFunction(node)) return this.inner(node)
    if (t.isForXStatement(node)) return this.forEach(node)
    switch (node.type) {
      case 'Identifier':
        return this.variable(node)
      case 'BlockStatement':
        return at(node, t.blockStatement(this.block(node.body)))
      case 'SwitchStatement': {
        const opening = this.opening(node.cases.flatMap(({ consequent }) => consequent))
        return t.blockStatement([...opening, this.copyChildren(node)])
      }
      case 'VariableDeclaration':
        return this.declaring(this.declarators(node))[0] ?? t.emptyStatement()
      case 'ForStatement':
        return this.forLoop(node)
      case 'CatchClause': {
        const { param } = node
        const [copied, boxes] = this.entering(param ? [param] : [], () => param && this.copy(param))
        return t.catchClause(copied, t.blockStatement([...this.declaring(boxes), this.copy(node.body)]))
      }
      case 'ObjectProperty':
        return { ...this.copyChildren(node), shorthand: false }
      case 'CallExpression': {
        const call = this.copyChildren(node)
        return t.isIdentifier(node.callee)
          ? { ...call, callee: this.unbound(call.callee as t.Expression) }
          : call
      }
      case 'OptionalMemberExpression':
      case 'OptionalCallExpression':
        if (this.isInParameters) return this.copyChildren(node)
        return withoutOptionals(
          node,
          (part) => this.copy(part as t.Expression),
          () => this.temporary()
        )
      default:
        return this.copyChildren(node)
    }
  }

  private copyChildren<N extends t.Node>(node: N): N {
    return mapChildren(node, (child, key) => (isFixedName(node, key) ? t.cloneNode(child) : this.copy(child)))
  }

  private temporary(): string {
    const name = this.names.temporary()
    this.temporaries.push(name)
    return name
  }

  /** A function in a box must not get the box as `this`. */
  private unbound(callee: t.Expression): t.Expression {
    return t.isMemberExpression(callee) ? t.sequenceExpression([t.numericLiteral(0), callee]) : callee
  }

  private variable(node: t.Identifier): t.Expression {
    const binding = this.survey.locals.get(node)
    const name = at(node, id(binding ? (this.arriving.get(binding) ?? this.nameOf(binding)) : node.name))
    const isBoxed = binding && this.survey.boxed.has(binding) && !this.arriving.has(binding)
    return isBoxed ? at(node, field(name, BOX_FIELD)) : name
  }

  private inner(node: t.Function): t.Node {
    const facts = this.survey.functions.get(node) as Facts
    // It captures nothing, or this function would not be copied.
    if (facts.obstacle)
      return t.isFunctionDeclaration(node) ? t.toExpression(t.cloneNode(node)) : t.cloneNode(node)
    return at(
      node,
      this.close(
        facts,
        [...facts.captured.keys()].map((binding) => id(this.nameOf(binding)))
      )
    )
  }

  private block(statements: ReadonlyArray<t.Statement>): t.Statement[] {
    return [...this.opening(statements), ...statements.map((statement) => this.copy(statement))]
  }

  /** What exists from the start of a block: its boxes, and the functions that it declares. */
  private opening(statements: ReadonlyArray<t.Statement>): t.Statement[] {
    const functions = statements.filter((statement) => t.isFunctionDeclaration(statement))
    const lexical = statements.filter(
      (statement) => t.isVariableDeclaration(statement) && statement.kind !== 'var'
    )
    const isNew = ({ kind }: Binding): boolean => kind !== 'var' && kind !== 'param'
    const declared = new Set(this.bindingsOf(functions.map((each) => each.id as t.Node)).filter(isNew))
    return [
      ...this.declaring(
        [...this.boxedIn(lexical), ...declared].map((binding) =>
          let_(this.nameOf(binding), this.survey.boxed.has(binding) ? this.box() : undefined)
        )
      ),
      ...functions.map((each) =>
        t.expressionStatement(assign(this.copy(each.id as t.Node), this.inner(each) as t.Expression))
      )
    ]
  }

  /** A `var` and a box exist already, so a declaration only sets them. */
  private declarators({ kind, declarations }: t.VariableDeclaration): t.VariableDeclarator[] {
    return declarations.flatMap((each) => {
      const boxed = this.boxedIn([each.id])
      const init = each.init && this.copy(each.init)
      if (kind !== 'var' && boxed.length === 0)
        return [at(each, t.variableDeclarator(this.copy(each.id), init))]
      const fresh =
        kind === 'var' ? [] : this.bindingsOf([each.id]).filter((binding) => !boxed.includes(binding))
      const setting = init ? [let_(this.names.unused(), at(each, assign(this.copy(each.id), init)))] : []
      return [...fresh.map((binding) => let_(this.nameOf(binding))), ...setting]
    })
  }

  private forLoop(node: t.ForStatement): t.Statement {
    const { init } = node
    if (!t.isVariableDeclaration(init)) return this.copyChildren(node)
    const boxes = (init.kind === 'var' ? [] : this.boxedIn([init])).map((binding) => this.nameOf(binding))
    // Each turn has its own variables, and so has the initialiser.
    const renewals = (): t.Expression[] =>
      boxes.map((name) => assign(id(name), this.box(field(id(name), BOX_FIELD))))
    const [start] = this.declaring([
      ...boxes.map((name) => let_(name, this.box())),
      ...this.declarators(init),
      ...renewals().map((renewal) => let_(this.names.unused(), renewal))
    ]) as [t.VariableDeclaration | undefined]
    const updates = [...renewals(), ...(node.update ? [this.copy(node.update)] : [])]
    const update = updates.length > 1 ? t.sequenceExpression(updates) : updates[0]
    return at(node, t.forStatement(start, node.test && this.copy(node.test), update, this.copy(node.body)))
  }

  private forEach(node: t.ForXStatement): t.Statement {
    const { left } = node
    if (!t.isVariableDeclaration(left)) return this.copyChildren(node)
    const pattern = left.declarations[0].id as t.Identifier
    if (left.kind === 'var') return this.copyChildren({ ...node, left: pattern })
    const [copied, boxes] = this.entering([pattern], () => this.copy(pattern))
    return {
      ...node,
      left: t.variableDeclaration('let', [t.variableDeclarator(copied)]),
      right: this.copy(node.right),
      body: t.blockStatement([...this.declaring(boxes), this.copy(node.body)])
    }
  }
}

export const copyOf = (facts: Facts, survey: Survey, names: Names, close: Closer): Copy =>
  new Copier(facts, survey, names, close).whole()
