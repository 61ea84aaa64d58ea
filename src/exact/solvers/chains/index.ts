import { asEither } from '../../../measure/monad.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import { OutcomeMap } from '../../../measure/outcome.js'
import { Weight } from '../../../numeric/weight.js'
import { Ledger } from '../../core/ledger.js'
import type { Level } from '../../core/level.js'
import { stepFrom } from '../../core/nodes/iterate.js'
import type { Outcomes, Solver } from '../../core/plugins.js'
import { evaluateApart } from '../../core/subprogram.js'
import type { World } from '../../core/world.js'
import { FIRST_EXIT, solveLoop, type Transitions, TRAPPED, UNEXPLORED } from './explore.js'

/** How far the states of a loop are explored. */
export interface ChainLimits {
  readonly workToProveFinite: number
  readonly maxStates: number
  /** The share of the budget after which an endless loop is answered as well as it can be by then. */
  readonly patience: number
}

const LOOP = { name: 'loop' }
const ENDLESS =
  'A loop has infinitely many states, or too many, so the rarest are left out. Keep less in its state, or cap it.'
const NEVER_STOPS = 'A loop may never stop. That mass belongs to no outcome, and so widens the interval.'

/** Solves a `loop` as an absorbing Markov chain. It declines if a state holds something undecided. */
export class ChainSolver implements Solver {
  constructor(private readonly limits: ChainLimits) {}

  appliesTo(_: Level, node: Node): boolean {
    return node.kind === 'loop'
  }

  solve({ pass }: Level, node: Node): Outcomes | undefined {
    const loop = node as NodeOf<'loop'>
    const ledger = new Ledger()
    const results: Array<{ readonly value: unknown; readonly world: World }> = []
    const numbers = new OutcomeMap<number>(false)
    const exitFor = (value: unknown, world: World): number => {
      const add = (): number => results.push({ value, world }) - 1 + FIRST_EXIT
      return world ? add() : numbers.obtain(value, add)
    }
    const step = (state: unknown): Transitions | undefined => {
      const { values, weights, worlds, ledger: met } = evaluateApart(pass, stepFrom(loop, state), LOOP)
      const moves: Array<readonly [unknown, Weight]> = []
      const exits: Array<readonly [number, Weight]> = []
      for (let i = 0; i < values.length; i++) {
        const outcome = asEither(values[i])
        if (outcome._tag === 'Right') exits.push([exitFor(outcome.right, worlds[i]), weights[i]])
        else if (worlds[i]) return undefined
        else moves.push([outcome.left, weights[i]])
      }
      if (!met.unexplored.isZero) exits.push([UNEXPLORED, met.unexplored])
      if (!met.trapped.isZero) exits.push([TRAPPED, met.trapped])
      ledger.absorbFacts(met)
      // How often the state is visited is not known yet, so it counts as once for certain.
      if (!met.massOnNumericLaws.isZero) ledger.relyOn(met.error, Weight.ONE)
      return { moves, exits }
    }

    pass.report.constructs.add('loop')
    const { budget } = pass
    // Patience follows the settings alone, so that a replay explores the same states.
    const solved = solveLoop(loop.initial, {
      ...this.limits,
      patience: pass.settings.budget * this.limits.patience,
      logTail: pass.settings.logTail,
      step,
      exitCount: () => results.length + FIRST_EXIT,
      work: () => budget.spent,
      spend: (units) => pass.spend(units)
    })
    if (!solved) return undefined
    const { exits, states, isCut } = solved
    pass.report.techniques.add('absorbing Markov chain')
    pass.report.noteTable(states, 'the states of loop')
    ledger.leaveOut(exits[UNEXPLORED], isCut ? ENDLESS : undefined)
    ledger.trap(exits[TRAPPED])
    if (!exits[TRAPPED].isZero) ledger.note(NEVER_STOPS)
    const reached = results
      .map((result, i) => ({ ...result, weight: exits[i + FIRST_EXIT] }))
      .filter(({ weight }) => !weight.isZero)
    return {
      values: reached.map(({ value }) => value),
      weights: reached.map(({ weight }) => weight),
      worlds: reached.map(({ world }) => world),
      ledger
    }
  }
}
