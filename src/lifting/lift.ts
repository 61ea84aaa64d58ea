// Rewrites a program as its author would have had to without the compiler: continuous draws are `symbolic`, and
// each function is its twin. Interpreters then need know nothing of twins.
import { type AnyFunction, type Code, markOf, withMark } from '../measure/compiled.js'
import { Measure } from '../measure/measure.js'
import type { Node, NodeOf } from '../measure/node.js'
import { Operators, TwinMark } from './operators.js'

type Step = (...args: unknown[]) => unknown
type Body = Iterator<Measure<unknown>, unknown, unknown>

/** The mark of the body of a lifted `gen`. What it draws from must be lifted too. */
export class LiftedMark extends TwinMark {
  constructor(
    code: Code,
    captured: ReadonlyArray<unknown>,
    readonly lifting: Lifting
  ) {
    super(code, captured, lifting.operators)
  }
}

const symbolic = (source: Node): Node => ({ kind: 'symbolic', source })

/** One attempt to run a program on undecided values. It ends with `NotFollowed` where that cannot be done. */
export class Lifting {
  private readonly lifted: WeakMap<Node, Node> = new WeakMap()

  constructor(readonly operators: Operators = new Operators()) {}

  /** The whole program. Its outcome has the type that it had. */
  program(node: Node): Node {
    return { kind: 'concrete', source: this.lift(node) }
  }

  lift(node: Node): Node {
    // These are made anew at each step of a program, and are not worth keeping.
    if (node.kind === 'dependent' || node.kind === 'observe') return this.rewrite(node)
    // A chain of a million binds is lifted from its start, so that the call stack stays short.
    const spine: Node[] = []
    for (let link: Node = node; isLink(link) && !this.lifted.has(link); link = link.source) spine.push(link)
    for (const link of spine.reverse()) this.remember(link)
    return this.remember(node)
  }

  private remember(node: Node): Node {
    let lifted = this.lifted.get(node)
    if (!lifted) {
      lifted = this.rewrite(node)
      if (lifted !== node) this.lifted.set(node, lifted)
    }
    return lifted
  }

  private measure(value: unknown): unknown {
    return value instanceof Measure ? new Measure(this.lift(value.node)) : value
  }

  private plainStep<F extends AnyFunction>(f: F): F {
    return this.operators.follow(f) as F
  }

  /** A function that gives a measure. */
  private drawingStep<F extends AnyFunction>(f: F): F {
    const followed = this.operators.follow(f) as Step
    const step: Step = (...args) => this.measure(followed(...args))
    const mark = markOf(followed)
    return (mark ? withMark(step, new LiftedMark(mark.code, mark.captured, this)) : step) as unknown as F
  }

  /** A law that is observed or truncated, and so is not drawn from as it stands. */
  private law(node: Node): Node {
    if (node.kind === 'primitive' || node.kind === 'dependent') return node
    if (node.kind === 'truncate') return { ...node, source: this.law(node.source) }
    if (node.kind === 'mixture') return { ...node, components: node.components.map((each) => this.law(each)) }
    return { kind: 'concrete', source: this.lift(node) }
  }

  private generator({ body }: NodeOf<'gen'>): Node {
    const { operators } = this
    const followed = operators.follow(body) as () => Body
    const lifted = (): Body => {
      const running = (operators.delegate(followed()) as Iterable<unknown>)[Symbol.iterator]() as Body
      return {
        next: (outcome) => {
          const next = running.next(outcome)
          return next.done === true ? next : { value: this.measure(next.value) as Measure<unknown> }
        }
      }
    }
    const mark = markOf(followed)
    return {
      kind: 'gen',
      body: mark ? withMark(lifted, new LiftedMark(mark.code, mark.captured, this)) : lifted
    }
  }

  protected rewrite(node: Node): Node {
    switch (node.kind) {
      case 'pure':
      case 'fail':
      case 'score':
        return node
      case 'primitive':
        return node.distribution.kind === 'continuous' || node.distribution.kind === 'vector'
          ? symbolic(node)
          : node
      case 'dependent':
      case 'truncate':
        return symbolic(this.law(node))
      case 'observe':
        return { ...node, source: this.law(node.source) }
      case 'mixture':
        return { ...node, components: node.components.map((each) => this.lift(each)) }
      case 'symbolic':
      case 'concrete':
        return this.lift(node.source)
      case 'iid':
      case 'normalize':
        return { ...node, source: this.lift(node.source) }
      case 'map':
        return { ...node, source: this.lift(node.source), f: this.plainStep(node.f) }
      case 'flatMap':
        return { ...node, source: this.lift(node.source), f: this.drawingStep(node.f) }
      case 'step':
        return {
          ...node,
          source: this.lift(node.source),
          f: node.mode === 'let' ? this.plainStep(node.f) : this.drawingStep(node.f)
        }
      case 'array':
        return { ...node, item: this.drawingStep(node.item) }
      case 'iterate':
        return { ...node, step: this.drawingStep(node.step) }
      case 'loop': {
        const total = node.total && { ...node.total, step: this.drawingStep(node.total.step) }
        return { ...node, step: this.drawingStep(node.step), total }
      }
      case 'gen':
        return this.generator(node)
    }
  }
}

const isLink = (node: Node): node is NodeOf<'map' | 'flatMap' | 'step'> =>
  node.kind === 'map' || node.kind === 'flatMap' || node.kind === 'step'
