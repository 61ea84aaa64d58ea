import { nodeOf } from '../../../measure/measure.js'
import type { NodeOf } from '../../../measure/node.js'
import { Weight } from '../../../numeric/weight.js'
import { evaluate, type Evaluator, reachOf } from '../evaluate.js'
import { pool } from '../reals/pool.js'
import type { Sink } from '../sink.js'
import { Tally } from '../tally.js'

type States = Pick<Tally, 'values' | 'weights' | 'worlds'>

export const evaluateIterate: Evaluator<NodeOf<'iterate'>> = (
  level,
  { steps, initial, step },
  weight,
  world,
  sink,
  depth
) => {
  const { run } = level
  const mark = run.births
  const reach = reachOf(run, sink.ledger, weight)
  run.notes.techniques.add('merged states')
  if (steps * 3 > run.limit) throw run.overBudget(`iterates ${steps} times`)
  const from = (index: number, { values, weights, worlds }: States): void => {
    if (index === steps || values.length === 0)
      return level.forEach(values.length, (i) => sink.take(values[i], weight.mul(weights[i]), worlds[i]))
    const next = new Tally(run, world, reach, false, mark)
    level.later(() => {
      sink.ledger.absorb(next.ledger, weight)
      pool(run, next)
      run.noteTable(next.values.length, 'the states of iterate')
      from(index + 1, next)
    })
    const f = (state: unknown): unknown => step(state, index)
    const deep = values.length > 1 ? depth + 1 : depth
    const stepped: Sink = {
      ledger: next.ledger,
      take: (m, reached, known) => evaluate(level, nodeOf(m, 'iterate'), reached, known, next, deep)
    }
    level.forEach(values.length, (i) => level.call(f, values[i], weights[i], worlds[i], stepped))
  }
  from(0, { values: [initial], weights: [Weight.ONE], worlds: [world] })
}
