import { Measure, nodeOf } from '../../../measure/measure.js'
import { asEither, of } from '../../../measure/monad.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import { OutcomeMap } from '../../../measure/outcome.js'
import type { Weight } from '../../../numeric/weight.js'
import { FIRST_EXIT, solveLoop, type Step, TRAPPED, UNEXPLORED } from '../../loops/explore.js'
import { evaluate, evaluateApart, type Evaluator } from '../evaluate.js'
import type { Run } from '../run.js'
import { adopt, type World } from '../world.js'

interface Solved {
  readonly results: ReadonlyArray<{ readonly value: unknown; readonly world: World }>
  /** By the numbers of the exits. */
  readonly exits: ReadonlyArray<Weight>
}

const stepFrom = ({ step }: NodeOf<'loop'>, state: unknown): Node => ({
  kind: 'flatMap',
  source: { kind: 'pure', value: state },
  f: (current) => new Measure(nodeOf(step(current), 'loop'))
})

const solve = (run: Run, node: NodeOf<'loop'>): Solved | undefined => {
  const results: Array<Solved['results'][number]> = []
  const numbers = new OutcomeMap<number>(false)
  const exitFor = (value: unknown, world: World): number => {
    const add = (): number => results.push({ value, world }) - 1 + FIRST_EXIT
    return world ? add() : numbers.obtain(value, add)
  }
  const step = (state: unknown): Step | undefined => {
    const { values, weights, worlds, ledger } = evaluateApart(run, stepFrom(node, state), 'loop')
    const moves: Array<readonly [unknown, Weight]> = []
    const exits: Array<readonly [number, Weight]> = []
    for (let i = 0; i < values.length; i++) {
      const outcome = asEither(values[i])
      if (outcome._tag === 'Right') exits.push([exitFor(outcome.right, worlds[i]), weights[i]])
      else if (worlds[i]) return undefined
      else moves.push([outcome.left, weights[i]])
    }
    if (!ledger.unexplored.isZero) exits.push([UNEXPLORED, ledger.unexplored])
    if (!ledger.trapped.isZero) exits.push([TRAPPED, ledger.trapped])
    return { moves, exits }
  }
  // Patience follows the settings alone, so that a replay explores the same states.
  const solved = solveLoop(node.initial, {
    step,
    exitCount: () => results.length + FIRST_EXIT,
    work: () => run.work,
    spend: (units) => run.spend(units),
    logTail: run.settings.logTail,
    patience: run.settings.budget / 5
  })
  if (!solved) return undefined
  run.notes.techniques.add('absorbing Markov chain')
  run.noteTable(solved.states, 'the states of loop')
  return { results, exits: solved.exits }
}

/** The loop as plain recursion, for states that hold something undecided. */
const unrolled = (node: NodeOf<'loop'>, state: unknown): Node => ({
  kind: 'flatMap',
  source: stepFrom(node, state),
  f: (drawn) => {
    const outcome = asEither(drawn)
    return outcome._tag === 'Right' ? of(outcome.right) : new Measure(unrolled(node, outcome.left))
  }
})

export const evaluateLoop: Evaluator<NodeOf<'loop'>> = (level, node, weight, world, sink, depth) =>
  level.call(() => solve(level.run, node), undefined, weight, world, {
    ledger: sink.ledger,
    take: (solved, reached, known) => {
      if (!solved) return evaluate(level, unrolled(node, node.initial), reached, known, sink, depth)
      const { results, exits } = solved as Solved
      sink.ledger.lose(reached.mul(exits[UNEXPLORED]))
      sink.ledger.lose(reached.mul(exits[TRAPPED]), 'trapped')
      level.forEach(results.length, (i) => {
        const share = exits[i + FIRST_EXIT]
        if (!share.isZero) sink.take(results[i].value, reached.mul(share), adopt(known, results[i].world))
      })
    }
  })
