import type { Support } from '../../../measure/distribution.js'
import { Measure, nodeOf } from '../../../measure/measure.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import { ArrayVec } from '../../../measure/vector.js'
import { Weight } from '../../../numeric/weight.js'
import type { Evaluator } from '../evaluate.js'
import type { Path } from '../path.js'
import { Pending, type Sink } from '../sink.js'
import { collect, ledgerWithin } from '../subprogram.js'
import { leavesWorld } from '../tally.js'
import { plainSupport } from './primitive.js'

/** The independent tables of the items so far, last first. */
type Items = { readonly table: Support<unknown>; readonly past: Items; readonly size: number } | undefined

const ARRAY_OF_DRAWS = 'an array of draws (replicate, product or traverseArray)'
const CERTAIN: ReadonlyArray<Weight> = [Weight.ONE]

const extend = (past: Items, table: Support<unknown>): Items => ({
  table,
  past,
  size: (past?.size ?? 1) * table.values.length
})

const tablesOf = (items: Items): Array<Support<unknown>> => {
  const tables: Array<Support<unknown>> = []
  for (let item = items; item; item = item.past) tables.push(item.table)
  return tables.reverse()
}

const massOf = (items: Items): Weight =>
  tablesOf(items).reduce((mass, { weights }) => mass.mul(Weight.sum(weights)), Weight.ONE)

/** Sends every combination to the sink, like an odometer, and never holds more than one. */
const emitProduct: Evaluator<Items> = (level, items, { weight, world, depth }, sink) => {
  const { pass } = level
  const tables = tablesOf(items)
  const size = items?.size ?? 1
  const cost = 1 + tables.length / 8
  pass.report.noteTable(size, ARRAY_OF_DRAWS)
  if (size * (cost + 2) > pass.budget.remaining) throw pass.tooManyOutcomes(size, ARRAY_OF_DRAWS)
  // With nothing undecided there is one such product, and plain values that differ here differ in a table.
  const isPlain = (value: unknown): boolean => value !== Object(value) && !Object.is(value, -0)
  const isFresh =
    pass.nextBirth === 0 && sink.takeFresh && tables.every(({ values }) => values.every(isPlain))
  const takeFresh = isFresh ? sink.takeFresh : undefined
  const current = tables.map(({ values }) => values[0])
  const wheels = tables.flatMap(({ values }, i) => (values.length > 1 ? [i] : []))
  // A wheel whose outcomes are equally likely weighs the same wherever it stands.
  const isEven = tables.map(({ weights }) =>
    weights.every((each) => each === weights[0] || each.equals(weights[0]))
  )
  const digits = wheels.map(() => 0)
  const products = [tables.reduce((all, { weights }, i) => (isEven[i] ? all.mul(weights[0]) : all), weight)]
  level.tasks.forEach(size, (index) => {
    let turned = 0
    if (index > 0) {
      turned = wheels.length - 1
      while (++digits[turned] === tables[wheels[turned]].values.length) digits[turned--] = 0
    }
    for (let wheel = turned; wheel < wheels.length; wheel++) {
      const { values, weights } = tables[wheels[wheel]]
      current[wheels[wheel]] = values[digits[wheel]]
      products[wheel + 1] = isEven[wheels[wheel]]
        ? products[wheel]
        : products[wheel].mul(weights[digits[wheel]])
    }
    pass.spend(cost)
    const path = { weight: products[wheels.length], world, depth }
    if (takeFresh) takeFresh(current.slice(), path)
    else sink.take(current.slice(), path)
  })
}

/** Keeps the table of each item apart for as long as it can, and multiplies them out at the end. */
export const evaluateArray: Evaluator<NodeOf<'array'>> = (level, { count, item }, start, sink) => {
  const { pass, tasks } = level
  const { ledger } = sink
  if (count > 1e6) pass.reserve(count, ARRAY_OF_DRAWS, 100)

  const from = (index: number, items: Items, path: Path): void => {
    if (tasks.isTooDeep()) return tasks.later(() => from(index, items, path))
    if (index === count) return emitProduct(level, items, path, sink)
    const takeOne: Sink['take'] = (value, next) =>
      from(index + 1, extend(items, { values: [value], weights: CERTAIN }), next)
    const take: Sink['take'] = (measure, called) => {
      const node = nodeOf(measure, 'traverseArray')
      if (node.kind === 'pure') return takeOne(node.value, called)
      const support = plainSupport(pass, node)
      if (support) return from(index + 1, extend(items, support), called)
      collect(level, node, called, ledgerWithin(pass, ledger, called), (outcomes) => {
        const { values, weights, worlds } = outcomes
        const { weight, world, depth } = called
        ledger.absorb(outcomes.ledger, outcomes.ledger.isResolved ? weight : weight.mul(massOf(items)))
        if (values.length === 0) return
        if (leavesWorld(outcomes, world) && !values.some((value) => value instanceof Pending))
          return from(index + 1, extend(items, outcomes), called)
        tasks.forEach(values.length, (i) =>
          level.settle(
            values[i],
            { weight: weight.mul(weights[i]), world: worlds[i], depth },
            ledger,
            takeOne
          )
        )
      })
    }
    level.call(item as (index: unknown) => unknown, index, path, { ledger, take })
  }

  from(0, undefined, start)
}

/** A vector of independent draws as an array of them. */
export const listed = ({ count, source }: NodeOf<'iid'>): Node => {
  const element = new Measure(source)
  return {
    kind: 'map',
    source: { kind: 'array', count, item: () => element },
    f: (items) => new ArrayVec(items as unknown[])
  }
}
