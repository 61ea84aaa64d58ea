// Keys for values that no run can change. A measure has one if its functions are marked, since a function's code
// and what it captured identify it. Two measures with one key have one table.
import { markOf } from '../../measure/compiled.js'
import type { Distribution } from '../../measure/distribution.js'
import { EMPTY_SCOPE } from '../../measure/do.js'
import { Measure } from '../../measure/measure.js'
import type { Node, NodeOf } from '../../measure/node.js'
import { Rational } from '../../numeric/rational.js'
import { BorelSet } from '../../sets/borel.js'
import { OuterVariable } from '../../lifting/boxes.js'
import { isReference, type Surroundings } from './surroundings.js'

/** A larger measure is quicker to evaluate again than to compare. */
const MAX_PARTS = 400
const MAX_LISTED = 100

export const keyOfPrimitive = (value: unknown, surroundings: Surroundings): string => {
  switch (typeof value) {
    case 'number':
      return value === 0 && 1 / value < 0 ? '-0' : `${value}`
    case 'string':
      return `"${value.length}"${value}`
    case 'bigint':
      return `${value}n`
    case 'symbol':
      return `#${surroundings.numberFor(value)}`
    default:
      return String(value)
  }
}

/** Writes one key. Each method gives nothing if its part has none. */
class KeyWriter {
  private parts: number = 0
  private readonly functions: object[] = []

  constructor(private readonly surroundings: Surroundings) {}

  value(value: unknown): string | undefined {
    if (!isReference(value)) return keyOfPrimitive(value, this.surroundings)
    if (value instanceof OuterVariable) return value.write ? undefined : this.value(value.value)
    const id = this.surroundings.idOf(value)
    if (id !== undefined) return `#${id}`
    if (++this.parts > MAX_PARTS) return undefined
    if (value instanceof Measure) return this.node(value.node)
    if (value instanceof Rational) return `q${String(value)}`
    if (value instanceof BorelSet)
      return `b${value.intervals.map((interval) => Object.values(interval).join()).join(';')}`
    if (value === EMPTY_SCOPE) return 'Do'
    return this.closure(value)
  }

  node(node: Node): string | undefined {
    const id = this.surroundings.idOfNode(node)
    if (id !== undefined) return `#${id}`
    if (node.kind === 'primitive') return this.primitive(node)
    if (++this.parts > MAX_PARTS) return undefined
    return this.list(Object.entries(node), ([name, part]: [string, unknown]) => {
      if (name === 'source') return this.node(part as Node)
      if (name === 'components') return this.list(part as Node[], (each) => this.node(each))
      if (name === 'family') return `#${this.surroundings.numberFor(part)}`
      // These lists are the node's own, where a `value` or an `initial` state would be the user's.
      return name === 'values' || name === 'weights' || name === 'params'
        ? this.values(part as unknown[])
        : this.value(part)
    })
  }

  private list<A>(items: ReadonlyArray<A>, keyOf: (item: A) => string | undefined): string | undefined {
    let key = '('
    for (const item of items) {
      const part = keyOf(item)
      if (part === undefined) return undefined
      key += `${part},`
    }
    return `${key})`
  }

  private values(values: ReadonlyArray<unknown>): string | undefined {
    return values.length > MAX_LISTED ? undefined : this.list(values, (value) => this.value(value))
  }

  private closure(value: object): string | undefined {
    const mark = markOf(value)
    if (!mark?.code.outer || mark.code.setsOuter || Object.keys(value).length > 0) return undefined
    this.surroundings.meet(mark.code)
    // A recursive function captures itself.
    const place = this.functions.indexOf(value)
    if (place >= 0) return `^${place}`
    this.functions.push(value)
    const captured = this.values(mark.captured)
    return (
      captured &&
      `f${this.surroundings.numberFor(mark.constructor)}.${this.surroundings.numberFor(mark.code)}${captured}`
    )
  }

  private primitive({ distribution, family }: NodeOf<'primitive'>): string | undefined {
    const { surroundings } = this
    const params =
      family && distribution.params.every((param) => typeof param === 'number')
        ? this.values(distribution.params)
        : undefined
    if (params !== undefined) return `#${surroundings.numberFor(family)}${params}`
    return this.table(distribution)
  }

  /** A small law that is of no family is known by its table. */
  private table(distribution: Distribution): string | undefined {
    const isSmall =
      distribution.kind === 'finite'
        ? distribution.size <= MAX_LISTED
        : distribution.kind === 'integer' &&
          distribution.hi - distribution.lo < MAX_LISTED &&
          !distribution.numerics
    if (!isSmall || (distribution.kind !== 'finite' && distribution.kind !== 'integer')) return undefined
    const { values, weights } =
      distribution.kind === 'finite'
        ? distribution.support(true)
        : { values: [distribution.lo], weights: distribution.masses(distribution.lo, distribution.hi, true) }
    const outcomes = this.values(values)
    const masses = weights.map((weight) =>
      weight.exact ? `${weight.numerator}/${weight.denominator}` : weight.log()
    )
    return outcomes && `${distribution.kind}${outcomes}${masses.join()}`
  }
}

export const constantKey = (value: unknown, surroundings: Surroundings): string | undefined =>
  new KeyWriter(surroundings).value(value)

export const keyOfNode = (node: Node, surroundings: Surroundings): string | undefined =>
  new KeyWriter(surroundings).node(node)

const isSameConstant = (a: unknown, b: unknown, surroundings: Surroundings): boolean =>
  Object.is(a, b) && (!isReference(a) || surroundings.idOf(a) !== undefined)

/** A quick test that two nodes have one key, for a member of a family or an array of draws. It may miss that they do. */
export const isBuiltAlike = (a: Node, b: Node, surroundings: Surroundings): boolean => {
  if (a.kind === 'primitive' && b.kind === 'primitive') {
    const [own, other] = [a.distribution.params, b.distribution.params]
    const isSameNumber = (param: unknown, i: number): boolean =>
      typeof param === 'number' && Object.is(param, other[i])
    return (
      a.family !== undefined &&
      a.family === b.family &&
      own.length === other.length &&
      own.every(isSameNumber)
    )
  }
  if (a.kind !== 'array' || b.kind !== 'array' || a.count !== b.count) return false
  const [own, other] = [markOf(a.item), markOf(b.item)]
  return (
    own !== undefined &&
    own.code.file === undefined &&
    own.code === other?.code &&
    own.constructor === other.constructor &&
    own.captured.length === other.captured.length &&
    own.captured.every((value, i) => isSameConstant(value, other.captured[i], surroundings))
  )
}
