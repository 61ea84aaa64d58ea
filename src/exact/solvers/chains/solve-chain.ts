import { Heap } from '../../../numeric/heap.js'
import { Weight } from '../../../numeric/weight.js'
import { componentsOf } from './components.js'
import { lowest, type Member, visitsOf } from './visits.js'

/** Where one step from a state leads. The weights need not sum to 1. */
export interface Row {
  readonly moves: ReadonlyArray<readonly [state: number, weight: Weight]>
  readonly exits: ReadonlyArray<readonly [exit: number, weight: Weight]>
}

const UNITS_PER_STATE = 8
const ROUNDING = 8 * Number.EPSILON

/** The fewest densities on a path from state 0 to each state. */
const fewestDensities = (chain: ReadonlyArray<Row>): Float64Array => {
  const fewest = new Float64Array(chain.length)
  if (chain.every(({ moves }) => moves.every(([, weight]) => weight.densities === 0))) return fewest
  fewest.fill(Infinity, 1)
  const queue = new Heap<number>()
  queue.push(0, 0)
  while (queue.size > 0) {
    const count = -queue.top
    const state = queue.pop()
    if (count > fewest[state]) continue
    for (const [to, { densities, isZero }] of chain[state].moves)
      if (!isZero && count + densities < fewest[to]) queue.push(to, -(fewest[to] = count + densities))
  }
  return fewest
}

/** One minus the sum of a row's masses. A row of floats within rounding of 1 is taken to sum to 1. */
const shortfallOf = ({ moves, exits }: Row): Weight => {
  let shortfall = Weight.ONE
  for (const entries of [moves, exits])
    for (const [, weight] of entries) if (weight.densities === 0) shortfall = shortfall.sub(weight)
  const rounding = ROUNDING * (moves.length + exits.length)
  return !shortfall.exact && Math.abs(shortfall.toNumber()) <= rounding ? Weight.ZERO : shortfall
}

/**
 * Solves an absorbing chain that starts in state 0: the total weight of all paths to each exit, and the weight
 * that is `trapped` for ever. `spend` is told of work before it is done, and may throw.
 */
export const solveChain = (
  chain: ReadonlyArray<Row>,
  exitCount: number,
  spend: (units: number) => void
): { exits: Weight[]; trapped: Weight } => {
  spend(chain.reduce((units, { moves, exits }) => units + UNITS_PER_STATE + moves.length + exits.length, 0))
  const fewest = fewestDensities(chain)
  // Any other move is outranked. No cycle of these has a density, so a component shares one count of them.
  const leading = chain.map(({ moves }, from) =>
    moves.filter(([to, weight]) => !weight.isZero && fewest[from] + weight.densities === fewest[to])
  )
  const inflow = chain.map((_, state) => (state === 0 ? Weight.ONE : Weight.ZERO))
  const exits = Array.from({ length: exitCount }, () => Weight.ZERO)
  const position = new Int32Array(chain.length).fill(-1)
  let trapped = Weight.ZERO

  const memberFor = (state: number): Member => {
    const shortfall = shortfallOf(chain[state])
    const moves = new Map<number, Weight>()
    let loss = shortfall.sign > 0 ? shortfall : Weight.ZERO
    for (const [, weight] of chain[state].exits) if (weight.densities === 0) loss = loss.add(weight)
    for (const [to, weight] of chain[state].moves) {
      if (to === state || weight.densities > 0 || weight.isZero) continue
      if (position[to] < 0) loss = loss.add(weight)
      else moves.set(position[to], weight.add(moves.get(position[to]) ?? Weight.ZERO))
    }
    const isDoor =
      chain[state].exits.some(([, weight]) => !weight.isZero) ||
      leading[state].some(([to]) => position[to] < 0)
    const gain = shortfall.sign < 0 ? shortfall.neg() : Weight.ZERO
    return { moves, inflow: inflow[state].withDensities(0), loss, gain, isDoor }
  }

  const passOn = (state: number, visits: Weight): void => {
    spend(visits.cost * (leading[state].length + chain[state].exits.length))
    for (const [to, weight] of leading[state])
      if (position[to] < 0) inflow[to] = inflow[to].add(visits.mul(weight))
    for (const [exit, weight] of chain[state].exits) exits[exit] = exits[exit].add(visits.mul(weight))
  }

  for (const component of componentsOf(leading.map((moves) => moves.map(([to]) => to)))) {
    const [first] = component
    if (component.length === 1 && leading[first].every(([to]) => to !== first)) passOn(first, inflow[first])
    else {
      component.forEach((state, index) => (position[state] = index))
      const solution = visitsOf(component.map(memberFor), spend)
      trapped = trapped.add(solution.trapped.withDensities(fewest[first]))
      solution.visits.forEach((visits, index) => {
        if (!visits.isZero) passOn(component[index], visits.withDensities(fewest[first]))
      })
    }
    for (const state of component) {
      position[state] = -1
      inflow[state] = Weight.ZERO
    }
  }
  return { exits, trapped: lowest(trapped, spend) }
}
