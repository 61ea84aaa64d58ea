import type { Support } from '../../../measure/distribution.js'
import { nodeOf } from '../../../measure/measure.js'
import type { NodeOf } from '../../../measure/node.js'
import { Weight } from '../../../numeric/weight.js'
import { collect, type Evaluator, reachOf } from '../evaluate.js'
import type { Level } from '../level.js'
import { asPlain, Pending, type Sink } from '../sink.js'
import type { World } from '../world.js'
import { smallSupport } from './primitive.js'

/** The independent tables of the items so far, last first. */
type Factors = { readonly table: Support<unknown>; readonly past: Factors; readonly size: number } | undefined

const STEP = 'an array of draws (replicate, product or traverseArray)'
const UNIT: ReadonlyArray<Weight> = [Weight.ONE]

const extend = (past: Factors, table: Support<unknown>): Factors => ({
  table,
  past,
  size: (past?.size ?? 1) * table.values.length
})

const tablesOf = (factors: Factors): Array<Support<unknown>> => {
  const tables: Array<Support<unknown>> = []
  for (let factor = factors; factor; factor = factor.past) tables.push(factor.table)
  return tables.reverse()
}

const massOf = (factors: Factors): Weight =>
  tablesOf(factors).reduce((mass, { weights }) => mass.mul(Weight.sum(weights)), Weight.ONE)

/** Sends every combination to the sink, like an odometer, and never holds more than one. */
const emitProduct = (level: Level, factors: Factors, weight: Weight, world: World, sink: Sink): void => {
  const { run } = level
  const tables = tablesOf(factors)
  const size = factors?.size ?? 1
  const cost = 1 + tables.length / 8
  run.noteTable(size, STEP)
  if (size * (cost + 2) > run.limit - run.work) throw run.tooMany(size, STEP)
  // With nothing undecided there is one such product, and plain values that differ here differ in a table.
  const isPlain = (value: unknown): boolean => value !== Object(value) && !Object.is(value, -0)
  const takeUnique =
    run.births === 0 && sink.takeUnique && tables.every(({ values }) => values.every(isPlain))
      ? sink.takeUnique
      : undefined
  const current = tables.map(({ values }) => values[0])
  const wheels = tables.flatMap(({ values }, i) => (values.length > 1 ? [i] : []))
  // A wheel whose outcomes are equally likely weighs the same wherever it stands.
  const isEven = tables.map(({ weights }) =>
    weights.every((each) => each === weights[0] || each.equals(weights[0]))
  )
  const digits = wheels.map(() => 0)
  const products = [tables.reduce((all, { weights }, i) => (isEven[i] ? all.mul(weights[0]) : all), weight)]
  level.forEach(size, (index) => {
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
    run.spend(cost)
    if (takeUnique) takeUnique(current.slice(), products[wheels.length])
    else sink.take(current.slice(), products[wheels.length], world)
  })
}

export const evaluateArray: Evaluator<NodeOf<'array'>> = (
  level,
  { count, item },
  weight,
  world,
  sink,
  depth
) => {
  const { run } = level
  const { ledger } = sink
  const itemAt = item as (index: unknown) => unknown
  if (count > 1e6) run.reserve(count, STEP, 100)
  const from = (index: number, factors: Factors, reached: Weight, known: World): void => {
    if (level.isTooDeep()) return level.later(() => from(index, factors, reached, known))
    if (index === count) return emitProduct(level, factors, reached, known, sink)
    const chosen: Sink = {
      ledger,
      take: (value, asked, learnt) =>
        from(index + 1, extend(factors, { values: [value], weights: UNIT }), asked, learnt)
    }
    const take: Sink['take'] = (m, asked, learnt) => {
      const node = nodeOf(m, 'traverseArray')
      if (node.kind === 'pure') return chosen.take(node.value, asked, learnt)
      const support = node.kind === 'primitive' ? smallSupport(run, node.distribution) : undefined
      if (support) return from(index + 1, extend(factors, support), asked, learnt)
      collect(level, node, learnt, reachOf(run, ledger, asked), depth, (tally) => {
        const { values, weights, worlds } = tally
        if (!tally.ledger.isEmpty) ledger.absorb(tally.ledger, asked.mul(massOf(factors)))
        if (values.length === 0) return
        if (tally.isPlain && !values.some((value) => value instanceof Pending))
          return from(index + 1, extend(factors, tally), asked, learnt)
        level.forEach(values.length, (i) =>
          level.call(asPlain, values[i], asked.mul(weights[i]), worlds[i], chosen)
        )
      })
    }
    level.call(itemAt, index, reached, known, { ledger, take })
  }
  from(0, undefined, weight, world)
}
