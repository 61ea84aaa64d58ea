import { GiryError } from '../errors/giry-error.js'
import { invalid } from '../errors/checks.js'
import { INSPECT, show } from '../errors/show.js'
import type { Distribution } from './distribution.js'
import type { Node } from './node.js'

/** What `yield*` steps through: the measure goes out, and its outcome comes back. */
class Draw<A> implements Iterator<Measure<unknown>, A, unknown> {
  constructor(private waiting: Measure<A> | undefined) {}

  next(outcome?: unknown): IteratorResult<Measure<unknown>, A> {
    const measure = this.waiting
    this.waiting = undefined
    return measure === undefined ? { done: true, value: outcome as A } : { done: false, value: measure }
  }
}

/** A call such as 'normal(0, 1)', for messages. */
export const describe = ({ name, params }: Pick<Distribution, 'name' | 'params'>): string =>
  `${name}(${params.map(show).join(', ')})`

/** A probabilistic program with outcomes of type `A`. It is an immutable value: building one draws nothing. */
export class Measure<out A> {
  /** @internal Measures are made with the distributions and the combinators. */
  constructor(
    /** @internal The syntax that interpreters walk. */
    readonly node: Node
  ) {}

  /** Lets `gen` draw from it with `yield*`. */
  [Symbol.iterator](): Iterator<Measure<unknown>, A, unknown> {
    return new Draw<A>(this)
  }

  /** A short name for it, such as `Measure(normal(0, 1))`. */
  toString(): string {
    return `Measure(${this.node.kind === 'primitive' ? describe(this.node.distribution) : this.node.kind})`
  }

  /** @internal Refuses `m >= 12` and `2 * m`, which would be silently false or NaN. */
  [Symbol.toPrimitive](hint: string): string {
    if (hint !== 'number') return this.toString()
    throw new GiryError(
      'invalid-parameter',
      `${this.toString()} was used as a number. Draw from it first: put yield* before it in a gen, or use map.`
    )
  }

  /** How `console.log` prints it. */
  [INSPECT](): string {
    return this.toString()
  }
}

/** The type of a measure's outcomes. Of a union of measures, it is the union of theirs. */
export type OutcomeOf<M> = M extends Measure<infer A> ? A : never

/** Whether a value is a `Measure`. */
export const isMeasure = (value: unknown): value is Measure<unknown> => value instanceof Measure

/** The syntax of what should be a measure. Untyped callers often return a bare value by mistake. */
export const nodeOf = (value: unknown, operation: string): Node => {
  if (value instanceof Measure) return value.node
  throw invalid(operation, 'the program', value, 'a Measure: wrap a plain value in of, or use map or let')
}
