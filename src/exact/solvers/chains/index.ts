import { asEither } from '../../../measure/monad.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import { OutcomeKeys, OutcomeMap } from '../../../measure/outcome.js'
import { Weight } from '../../../numeric/weight.js'
import { Ledger } from '../../core/ledger.js'
import type { Level } from '../../core/level.js'
import { stepFrom } from '../../core/nodes/iterate.js'
import type { Outcomes, Solver } from '../../core/plugins.js'
import { evaluateApart } from '../../core/subprogram.js'
import type { World } from '../../core/world.js'
import type { Pass } from '../../core/pass.js'
import type { Sink } from '../../core/sink.js'
import type { Chain } from './chain.js'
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

  solve({ pass }: Level, node: Node, sink: Sink): Outcomes | undefined {
    const loop = node as NodeOf<'loop'>
    const keys = new OutcomeKeys(false)
    pass.report.constructs.add('loop')
    const expand: Chain<unknown>['expand'] = (state, out) => {
      const { values, weights, worlds, ledger } = evaluateApart(pass, stepFrom(loop, state), LOOP)
      for (let i = 0; i < values.length; i++) {
        const outcome = asEither(values[i])
        if (outcome._tag === 'Right') out.stop(outcome.right, weights[i], 0, worlds[i])
        else if (worlds[i]) return false
        else out.next(outcome.left, weights[i])
      }
      out.met(ledger)
      return true
    }
    const chain = { name: 'loop', initial: loop.initial, keyOf: (state: unknown) => keys.of(state), expand }
    return this.solveChain(pass, chain, sink)
  }

  /** The outcomes of any chain, or nothing if it declines. `sink` is where they will go. */
  solveChain<S>(pass: Pass, chain: Chain<S>, sink?: Sink): Outcomes | undefined {
    void sink
    const ledger = new Ledger()
    const results: Array<{ readonly value: unknown; readonly world: World }> = []
    const numbers = new OutcomeMap<number>(false)
    const exitFor = (value: unknown, world: World): number => {
      const add = (): number => results.push({ value, world }) - 1 + FIRST_EXIT
      return world ? add() : numbers.obtain(value, add)
    }
    const states = new Map<unknown, readonly [S, number]>()
    const named = (state: S, total: number): string => {
      const key = chain.keyOf(state)
      const name = `${total} ${typeof key} ${key}`
      if (!states.has(name)) states.set(name, [state, total])
      return name
    }
    const step = (name: unknown): Transitions | undefined => {
      const [state, total] = states.get(name) as readonly [S, number]
      const moves: Array<readonly [unknown, Weight]> = []
      const exits: Array<readonly [number, Weight]> = []
      const isFollowed = chain.expand(state, {
        next: (next, weight, amount = 0) =>
          moves.push([named(next, chain.isTotal ? total + amount : 0), weight]),
        stop: (result, weight, amount = 0, world) =>
          exits.push([exitFor(chain.isTotal ? total + amount : result, world), weight]),
        met: (met, weight = Weight.ONE) => {
          if (!met.unexplored.isZero) exits.push([UNEXPLORED, met.unexplored.mul(weight)])
          if (!met.trapped.isZero) exits.push([TRAPPED, met.trapped.mul(weight)])
          ledger.absorbFacts(met)
          // How often the state is visited is not known yet, so it counts as once for certain.
          if (!met.massOnNumericLaws.isZero) ledger.relyOn(met.error, Weight.ONE)
        }
      })
      return isFollowed ? { moves, exits } : undefined
    }

    const { budget } = pass
    // Patience follows the settings alone, so that a replay explores the same states.
    const solved = solveLoop(named(chain.initial, 0), {
      ...this.limits,
      patience: pass.settings.budget * this.limits.patience,
      logTail: pass.settings.logTail,
      step,
      exitCount: () => results.length + FIRST_EXIT,
      work: () => budget.spent,
      spend: (units) => pass.spend(units)
    })
    if (!solved) return undefined
    const { exits, isCut } = solved
    pass.report.techniques.add('absorbing Markov chain')
    pass.report.noteTable(solved.states, `the states of ${chain.name}`)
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
