// The whole law of a total needs the total back in the state. Each step of the chain under it is still taken once.
import type { Weight } from '../../../numeric/weight.js'
import { Ledger } from '../../core/ledger.js'
import type { Pass } from '../../core/pass.js'
import type { Chain, Successors } from './chain.js'
import { componentsOf } from './components.js'
import { EXIT, FIRST_FREE_SLOT, Graph, TRAPPED, UNEXPLORED, WAITING } from './graph.js'
import { mayBeReplayed } from './replays.js'

/** The steps of at most this many states are kept. */
const MAX_KEPT = 2 ** 16
const MAX_KEPT_IN_REPLAYS = 2000

/** A state with its total so far. It is named by its slot in the kept graph, or else held as it is. */
interface Running<S> {
  readonly slot: number | undefined
  readonly state: S | undefined
  readonly total: number
}

type Extent = Pick<Chain<unknown>, 'isFinite' | 'isEndless'>

/** The slots from which a result can be reached. In the others the total no longer matters. */
const hopefulIn = ({ size, firstMove, endMove, targets, resultSlots }: Graph<unknown>): Uint8Array => {
  const sources = Array.from({ length: size }, (): number[] => [])
  for (let slot = 0; slot < size; slot++)
    for (let move = firstMove[slot]; move < endMove[slot]; move++) sources[targets[move]].push(slot)
  const isHopeful = new Uint8Array(size)
  const open = [...resultSlots]
  for (let slot = open.pop(); slot !== undefined; slot = open.pop()) {
    if (isHopeful[slot]) continue
    isHopeful[slot] = 1
    for (const source of sources[slot]) open.push(source)
  }
  return isHopeful
}

/** Whether the totals of a whole graph are known to be finitely many with no cycle, or infinitely many. */
const extentOf = (graph: Graph<unknown>, isHopeful: Uint8Array): Extent => {
  const { size, firstMove, endMove, targets, amounts, weights } = graph
  const { states, sizes } = componentsOf(graph, new Uint8Array(size).fill(1))
  const homes = new Int32Array(size)
  let [isFinite, isEndless] = [true, false]
  for (let start = 0; start < size; start += sizes[start]) {
    const members = states.subarray(start, start + sizes[start])
    for (const slot of members) homes[slot] = start + 1
    const signs = new Set<number>()
    let hasDensity = false
    for (const slot of members)
      for (let move = firstMove[slot]; move < endMove[slot]; move++) {
        if (homes[targets[move]] !== start + 1) continue
        isFinite = false
        hasDensity ||= weights[move].densities > 0
        if (isHopeful[slot] && amounts[move] !== 0) signs.add(Math.sign(amounts[move]))
      }
    // Amounts of both signs may cancel round every cycle.
    isEndless ||= signs.size === 1 && !hasDensity
  }
  return { isFinite, isEndless }
}

/**
 * The chain whose result is the total of this one's amounts, or nothing if this one declines. `work` may go into
 * learning its first steps by heart.
 */
export const withRunningTotal = <S>(
  pass: Pass,
  chain: Chain<S>,
  work: number
): Chain<Running<S>> | undefined => {
  const graph = new Graph(chain, pass)
  const [end, most] = mayBeReplayed(pass)
    ? [Infinity, MAX_KEPT_IN_REPLAYS]
    : [pass.budget.spent + work, MAX_KEPT]
  for (let slot = FIRST_FREE_SLOT; slot < graph.size && graph.size < most && pass.budget.spent < end; slot++)
    if (graph.firstMove[slot] === WAITING && !graph.expand(slot)) return undefined
  const isHopeful = graph.waiting === 0 ? hopefulIn(graph) : undefined
  const extent: Extent = isHopeful ? extentOf(graph, isHopeful) : { isFinite: chain.isFinite }
  const { size, firstMove, endMove, targets, amounts } = graph
  const weights = extent.isEndless ? graph.weights.map((weight) => weight.toFloat()) : graph.weights

  const replay = (slot: number, total: number, out: Successors<Running<S>>): void => {
    for (let move = firstMove[slot]; move < endMove[slot]; move++) {
      const to = targets[move]
      const sum = total + amounts[move]
      if (to === UNEXPLORED || to === TRAPPED) out.met(unresolved(to, weights[move]))
      else if (firstMove[to] === EXIT) out.stop(sum, weights[move])
      else out.next({ slot: to, state: undefined, total: isHopeful?.[to] === 0 ? 0 : sum }, weights[move])
    }
    out.met(graph.ledger)
  }

  const stepAfresh = (state: S, total: number, out: Successors<Running<S>>): boolean =>
    chain.expand(state, {
      next: (next, weight, amount = 0) =>
        out.next({ slot: graph.slotFor(next), state: next, total: total + amount }, weight),
      stop: (_, weight, amount = 0) => out.stop(total + amount, weight),
      met: (ledger, weight) => out.met(ledger, weight)
    })

  return {
    name: chain.name,
    initial: { slot: FIRST_FREE_SLOT, state: chain.initial, total: 0 },
    ...extent,
    keyOf: ({ slot, state, total }) => {
      if (slot !== undefined)
        return Number.isInteger(total) && Math.abs(total) < 2 ** 30 ? total * size + slot : `${total} ${slot}`
      const key = chain.keyOf(state as S)
      return `${total}${typeof key === 'number' ? '#' : ':'}${key}`
    },
    expand: ({ slot, state, total }, out) => {
      if (slot === undefined) return stepAfresh(state as S, total, out)
      if (firstMove[slot] === WAITING) return stepAfresh(graph.stateAt(slot), total, out)
      replay(slot, total, out)
      return true
    }
  }
}

const unresolved = (slot: number, weight: Weight): Ledger => {
  const ledger = new Ledger()
  if (slot === TRAPPED) ledger.trap(weight)
  else ledger.leaveOut(weight)
  return ledger
}
