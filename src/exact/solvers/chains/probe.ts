import { Heap } from '../../../numeric/heap.js'
import type { Pass } from '../../core/pass.js'
import type { Chain } from './chain.js'
import { Exploration } from './exploration.js'
import { FIRST_FREE_SLOT, WAITING } from './graph.js'

/** Expands first the state with the likeliest path. It bounds a widely branching chain soonest, but forgets nothing. */
export class Probe<S> extends Exploration<S> {
  private readonly frontier: Heap<number> = new Heap()

  constructor(pass: Pass, chain: Chain<S>, order: number) {
    super(pass, chain, order)
    this.frontier.push(FIRST_FREE_SLOT, 0)
  }

  protected step(): boolean {
    const { graph, frontier } = this
    const { firstMove, endMove, targets, weights } = graph
    const reach = frontier.top
    const slot = frontier.pop()
    if (firstMove[slot] !== WAITING) return true
    if (!graph.expand(slot)) return false
    this.pass.spend(2 * (endMove[slot] - firstMove[slot]))
    for (let move = firstMove[slot]; move < endMove[slot]; move++)
      if (firstMove[targets[move]] === WAITING)
        frontier.push(targets[move], reach + Math.min(0, weights[move].toFloat().log()))
    return true
  }
}
