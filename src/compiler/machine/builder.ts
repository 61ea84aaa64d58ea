import * as t from '@babel/types'
import type { Names } from '../names.js'
import { assign, at, id, nothing } from '../syntax.js'
import type { Block, End } from './blocks.js'

/** Collects the blocks of a machine, in the order in which they are written. */
export class Builder {
  readonly blocks: Block[] = []
  /** The variables that belong to the whole machine, and not to one statement in it. */
  readonly locals: Set<string> = new Set()
  private current: Block = this.block()

  constructor(readonly names: Names) {
    this.blocks.push(this.current)
  }

  block(): Block {
    return { statements: [], end: { kind: 'return', value: nothing() } }
  }

  add(statement: t.Statement): void {
    this.current.statements.push(statement)
  }

  run(expression: t.Expression): void {
    this.add(at(expression, t.expressionStatement(expression)))
  }

  /** Ends the current block. What follows goes into `then`, which by default nothing leads to. */
  end(end: End, then: Block = this.block()): void {
    this.current.end = end
    this.blocks.push((this.current = then))
  }

  /** Goes on in another block. */
  enter(next: Block): void {
    this.end({ kind: 'jump', next }, next)
  }

  /** Goes on in a new block if the test holds, and jumps to `otherwise` if not. */
  when(test: t.Expression, otherwise: Block): void {
    const next = this.block()
    this.end({ kind: 'branch', value: test, next, otherwise }, next)
  }

  readonly temporary = (): string => {
    const name = this.names.temporary()
    this.locals.add(name)
    return name
  }

  /** Evaluates an expression now, and gives the variable that holds it. */
  save(value: t.Expression): t.Identifier {
    const name = this.temporary()
    this.run(at(value, assign(id(name), value)))
    return id(name)
  }
}
