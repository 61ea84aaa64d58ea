import { OutcomeMap } from '../../../measure/outcome.js'
import { Heap } from '../../../numeric/heap.js'
import { Weight } from '../../../numeric/weight.js'
import { solveChain, type Row } from './solve-chain.js'

/** What one step of a loop does from one state. Exits are numbered by the caller, from `FIRST_EXIT` on. */
export interface Transitions {
  readonly moves: ReadonlyArray<readonly [state: unknown, weight: Weight]>
  readonly exits: ReadonlyArray<readonly [exit: number, weight: Weight]>
}

/** The exit for mass that was not explored. */
export const UNEXPLORED = 0
/** The exit for mass that never terminates. */
export const TRAPPED = 1
export const FIRST_EXIT = 2

/** What the exploration needs from the evaluator. */
export interface LoopHost {
  /** Nothing if the states are not plain data, and so cannot be told apart. */
  step(state: unknown): Transitions | undefined
  exitCount(): number
  work(): number
  spend(units: number): void
  /** The log of the share of mass that may stay unexplored. */
  readonly logTail: number
  /** The work after which an endless loop is answered as well as it can be by then. */
  readonly patience: number
  /** The work that goes into finding out whether the states are finite, even if few of them matter. */
  readonly workToProveFinite: number
  readonly maxStates: number
}

/** The total weight of each exit of a loop, and how many states went into it. */
export interface SolvedLoop {
  readonly exits: ReadonlyArray<Weight>
  readonly states: number
  /** Whether some of its states were left out. A step may leave out mass of its own without that. */
  readonly isCut: boolean
}

const FIRST_PREFIX = 64

/** Solves a loop, exploring its states by falling mass. */
export const solveLoop = (initial: unknown, host: LoopHost): SolvedLoop | undefined => {
  const numbers = new OutcomeMap<number>(false)
  const states: unknown[] = []
  /** Each state's place in the order of exploration; -1 until then. */
  const places: number[] = []
  const rows: Row[] = []
  const frontier = new Heap<number>()
  const numberOf = (state: unknown): number =>
    numbers.obtain(state, () => (places.push(-1), states.push(state) - 1))
  frontier.push(numberOf(initial), 0)

  const addRowsWhile = (goOn: () => boolean): boolean => {
    while (frontier.size > 0 && goOn()) {
      const reach = frontier.top
      const number = frontier.pop()
      if (places[number] >= 0) continue
      const step = host.step(states[number])
      if (!step) return false
      places[number] = rows.length
      const moves = step.moves.map(([state, weight]) => [numberOf(state), weight] as const)
      rows.push({ moves, exits: step.exits })
      host.spend(10 + 6 * moves.length)
      for (const [next, weight] of moves)
        if (places[next] < 0) frontier.push(next, reach + Math.min(0, weight.log()))
    }
    return true
  }

  const solve = (count: number, inFloats: boolean): Weight[] => {
    const convert = ([to, weight]: readonly [number, Weight]): readonly [number, Weight] => [
      to,
      inFloats ? weight.toFloat() : weight
    ]
    const isInside = ([to]: readonly [number, Weight]): boolean => places[to] >= 0 && places[to] < count
    const chain = rows.slice(0, count).map(({ moves, exits }) => {
      const beyond = Weight.sum(
        moves.filter((move) => !isInside(move)).map(([, weight]) => weight.withDensities(0))
      )
      return {
        moves: moves.filter(isInside).map(([to, weight]) => convert([places[to], weight])),
        exits: (beyond.isZero ? exits : [...exits, [UNEXPLORED, beyond] as const]).map(convert)
      }
    })
    const { exits, trapped } = solveChain(chain, host.exitCount(), (units) => host.spend(units))
    exits[TRAPPED] = exits[TRAPPED].add(trapped)
    return exits
  }

  const start = host.work()
  const isPatient = (): boolean => host.work() - start < host.patience && rows.length < host.maxStates
  if (!addRowsWhile(() => host.work() - start < Math.min(host.workToProveFinite, host.patience)))
    return undefined
  for (let count = FIRST_PREFIX; frontier.size > 0; count *= 3) {
    if (!addRowsWhile(() => rows.length < count && isPatient())) return undefined
    if (frontier.size === 0) break
    const exits = solve(count, true)
    const solved = Math.min(count, rows.length)
    if (exits[UNEXPLORED].log() <= host.logTail || !isPatient())
      return { exits, states: solved, isCut: solved < states.length }
  }
  return { exits: solve(rows.length, false), states: rows.length, isCut: false }
}
