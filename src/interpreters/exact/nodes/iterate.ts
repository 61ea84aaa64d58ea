import { nodeOf } from '../../../measure/measure.js'
import type { NodeOf } from '../../../measure/node.js'
import { Weight } from '../../../numeric/weight.js'
import { evaluate, type Evaluator, reachOf } from '../evaluate.js'
import { pool } from '../reals/pool.js'
import type { Run } from '../run.js'
import type { Ledger, Sink } from '../sink.js'
import { Tally } from '../tally.js'

type States = Pick<Tally, 'values' | 'weights' | 'worlds'>

const MANY_STATES = 1000
const STEADY_STEPS = 10

/** The states that are not negligible. The others are booked as unexplored. */
const thinned = (run: Run, states: States, steps: number, ledger: Ledger, weight: Weight): States => {
  const { values, weights, worlds } = states
  if (values.length <= MANY_STATES) return states
  const least = Math.exp(run.settings.logTail) / steps
  const isKept = (_: unknown, i: number): boolean => weights[i].toNumber() >= least
  ledger.lose(weight.mul(Weight.sum(weights.filter((_, i) => !isKept(_, i)))))
  run.notes.techniques.add('negligible states left out')
  return { values: values.filter(isKept), weights: weights.filter(isKept), worlds: worlds.filter(isKept) }
}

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
  const { weighings } = run
  let [growing, lastWork] = [0, run.work]
  /** Many states that keep growing will pass the budget. Without evidence, the rarest can be left out. */
  const watch = (index: number, before: number, after: number): void => {
    growing = after >= before && after > MANY_STATES ? growing + 1 : 0
    const projected = (run.work - lastWork) * (steps - index)
    lastWork = run.work
    const { thins, insistsOnFractions } = run.settings
    if (
      growing > STEADY_STEPS &&
      projected > run.limit - run.work &&
      !thins &&
      !insistsOnFractions &&
      run.weighings === weighings
    )
      throw run.restart({ kind: 'settings', change: { thins: true, exact: false } })
  }
  const from = (index: number, { values, weights, worlds }: States): void => {
    if (index === steps || values.length === 0)
      return level.forEach(values.length, (i) => sink.take(values[i], weight.mul(weights[i]), worlds[i]))
    const next = new Tally(run, world, reach, false, mark)
    level.later(() => {
      sink.ledger.absorb(next.ledger, weight)
      pool(run, next)
      run.noteTable(next.values.length, 'the states of iterate')
      watch(index + 1, values.length, next.values.length)
      from(
        index + 1,
        run.settings.thins && run.weighings === weighings
          ? thinned(run, next, steps, sink.ledger, weight)
          : next
      )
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
