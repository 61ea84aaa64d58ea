import { Measure, nodeOf } from '../../../measure/measure.js'
import { asEither, of } from '../../../measure/monad.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import { Weight } from '../../../numeric/weight.js'
import { evaluate, type Evaluator } from '../evaluate.js'
import type { Pass } from '../pass.js'
import type { Outcomes } from '../plugins.js'
import type { Sink } from '../sink.js'
import { ledgerWithin } from '../subprogram.js'
import { Tally } from '../tally.js'

const DROPPED =
  'An iterate has too many states to keep them all, so the rarest are left out. Keep less in its state.'

/** The states that are not negligible. The others are booked as unexplored. */
const withoutRareStates = (pass: Pass, states: Outcomes, steps: number): Outcomes => {
  const { values, weights, worlds, ledger } = states
  const least = Math.exp(pass.settings.logTail) / steps
  const isKept = (_: unknown, i: number): boolean => weights[i].toNumber() >= least
  ledger.leaveOut(Weight.sum(weights.filter((_, i) => !isKept(_, i))), DROPPED)
  pass.report.techniques.add('negligible states left out')
  return {
    values: values.filter(isKept),
    weights: weights.filter(isKept),
    worlds: worlds.filter(isKept),
    ledger
  }
}

/** Says after each step whether the states, which are many and keep growing, will pass the budget. */
export const forecaster = (pass: Pass): ((before: number, after: number, stepsLeft: number) => boolean) => {
  const { budget } = pass
  const { manyStates, growingSteps } = pass.settings.limits
  let [growing, spentBefore] = [0, budget.spent]
  return (before, after, stepsLeft) => {
    growing = after >= before && after > manyStates ? growing + 1 : 0
    const projected = (budget.spent - spentBefore) * stepsLeft
    spentBefore = budget.spent
    return growing > growingSteps && projected > budget.remaining
  }
}

/** Runs the steps one after another, each on the distinct states that the last one left. */
export const evaluateIterate: Evaluator<NodeOf<'iterate'>> = (
  level,
  { steps, initial, step },
  path,
  sink
) => {
  const { pass, tasks } = level
  const { dropsRareStates, insistsOnFractions, limits } = pass.settings
  const firstBirth = pass.nextBirth
  const ledger = ledgerWithin(pass, sink.ledger, path)
  const willPassBudget = forecaster(pass)
  pass.report.techniques.add('merged states')
  pass.report.constructs.add('iterate')
  if (steps * 3 > pass.budget.limit) throw pass.tooCostly(`iterates ${steps} times`)

  const next = (index: number, before: number, states: Outcomes): void => {
    const count = states.values.length
    pass.report.noteTable(count, 'the states of iterate')
    // Evidence could make a rare state the likeliest.
    const mayDrop = !ledger.isWeighted && count > limits.manyStates
    if (willPassBudget(before, count, steps - index) && mayDrop && !dropsRareStates && !insistsOnFractions)
      throw pass.need({ kind: 'fewerStates' })
    from(index, mayDrop && dropsRareStates ? withoutRareStates(pass, states, steps) : states)
  }

  const from = (index: number, { values, weights, worlds }: Outcomes): void => {
    if (index === steps || values.length === 0) {
      sink.ledger.absorb(ledger, path.weight)
      return tasks.forEach(values.length, (i) =>
        sink.take(values[i], { weight: path.weight.mul(weights[i]), world: worlds[i], depth: path.depth })
      )
    }
    const tally = new Tally(pass, path.world, ledger, firstBirth)
    tasks.later(() => next(index + 1, values.length, tally.finish()))
    const f = (state: unknown): unknown => step(state, index)
    const depth = values.length > 1 ? path.depth + 1 : path.depth
    const stepped: Sink = {
      ledger,
      take: (m, called) => evaluate(level, nodeOf(m, 'iterate'), called, tally)
    }
    tasks.forEach(values.length, (i) =>
      level.call(f, values[i], { weight: weights[i], world: worlds[i], depth }, stepped)
    )
  }

  from(0, { values: [initial], weights: [Weight.ONE], worlds: [path.world], ledger })
}

/** One step of a loop, from a state. */
export const stepFrom = ({ step }: NodeOf<'loop'>, state: unknown): Node => ({
  kind: 'flatMap',
  source: { kind: 'pure', value: state },
  f: (current) => new Measure(nodeOf(step(current), 'loop'))
})

/** A loop as plain recursion. */
export const unrolled = (node: NodeOf<'loop'>, state: unknown): Node => ({
  kind: 'flatMap',
  source: stepFrom(node, state),
  f: (drawn) => {
    const outcome = asEither(drawn)
    return outcome._tag === 'Right' ? of(outcome.right) : new Measure(unrolled(node, outcome.left))
  }
})
