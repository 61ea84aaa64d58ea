import { Heap } from '../../../numeric/heap.js'
import { Weight } from '../../../numeric/weight.js'
import { componentsOf } from './components.js'
import type { Cycle } from './cycles/elimination.js'
import { gainsWeight, visitsIn } from './cycles/visits.js'
import { type Graph, TRAPPED } from './graph.js'
import type { Carrier, Mass, Masses } from './masses.js'
import type { Meter } from './meter.js'

const ROUNDING = 8 * Number.EPSILON
const UNITS_PER_CYCLE = 10
const INTO_TRAP = { targets: [TRAPPED], weights: [Weight.ONE] }

/** What is carried through a graph. */
export interface Load {
  /** The mass at each slot; then, for a total, that mass times the total so far, and times its square. */
  readonly moments: ReadonlyArray<Masses>
  /** The signs of the amounts in cycles that are never left. */
  readonly endlessSigns: Set<number>
}

/** A strongly connected component, as its solver takes it. */
interface Component extends Cycle {
  /** Whether anything leaves from each state, so that its visits are wanted. */
  readonly doors: ReadonlyArray<boolean>
  readonly isExact: boolean
}

/** Carries a load through expanded states of a graph, and leaves it on the slots beyond them. */
export class Flow {
  /** Each slot's place in the component that is being solved, plus 1. */
  private places: Int32Array | undefined = undefined
  private readonly amountWeights: Map<number, Weight> = new Map()

  constructor(
    private readonly graph: Graph<unknown>,
    private readonly load: Load,
    private readonly carrier: Carrier,
    private readonly meter: Meter
  ) {}

  /** `isIn` marks the states. No other expanded state may lead to one of them. */
  through(isIn: Uint8Array): void {
    const { graph } = this
    for (const masses of this.load.moments) while (masses.length < graph.size) masses.push(undefined)
    if (!graph.leadsBack) {
      for (let slot = 0; slot < isIn.length; slot++) if (isIn[slot]) this.passOn(slot)
      return
    }
    this.meter.spend((graph.size + graph.moves) / 4)
    const { states, sizes } = componentsOf(graph, isIn, this.leadingMoves(isIn))
    for (let start = 0; start < states.length; start += sizes[start])
      if (sizes[start] === 1 && !this.staysPut(states[start])) this.passOn(states[start])
      else this.solve(states.subarray(start, start + sizes[start]))
  }

  /** Picks the moves that lie on paths with the fewest densities. The others are outranked, and so close no cycle. */
  private leadingMoves(isIn: Uint8Array): ((from: number, move: number) => boolean) | undefined {
    const { firstMove, endMove, targets, weights, moves } = this.graph
    if (weights.every(({ densities }, move) => densities === 0 || move >= moves)) return undefined
    const fewest = Float64Array.from(this.load.moments[0], (mass) => mass?.densities ?? Infinity)
    const queue = new Heap<number>()
    fewest.forEach((count, slot) => count < Infinity && queue.push(slot, -count))
    while (queue.size > 0) {
      const count = -queue.top
      const slot = queue.pop()
      if (count > fewest[slot] || !isIn[slot]) continue
      for (let move = firstMove[slot]; move < endMove[slot]; move++) {
        const onward = count + weights[move].densities
        if (onward < fewest[targets[move]]) queue.push(targets[move], -(fewest[targets[move]] = onward))
      }
    }
    return (from, move) => fewest[from] + weights[move].densities === fewest[targets[move]]
  }

  private staysPut(slot: number): boolean {
    const { firstMove, endMove, targets, weights } = this.graph
    for (let move = firstMove[slot]; move < endMove[slot]; move++)
      if (targets[move] === slot && weights[move].densities === 0) return true
    return false
  }

  private passOn(slot: number): void {
    const { moments } = this.load
    for (let order = 0; order < moments.length; order++) {
      const mass = this.carrier.take(moments[order], slot)
      if (mass) this.send(mass, slot, order)
    }
  }

  /** Sends one moment of a state along its moves. An amount a adds to the higher ones, as (t + a)² = t² + 2at + a². */
  private send(mass: Mass, slot: number, order: number): void {
    const { graph, carrier } = this
    const { moments } = this.load
    const first = graph.firstMove[slot]
    const end = graph.endMove[slot]
    carrier.send(mass, graph, first, end, moments[order])
    for (let higher = order + 1; higher < moments.length; higher++) {
      const moves = { targets: [] as number[], weights: [] as Weight[] }
      for (let move = first; move < end; move++) {
        if (graph.amounts[move] === 0) continue
        const amount = this.weightOf(graph.amounts[move], mass)
        const factor = higher === 1 ? amount : order === 0 ? amount.mul(amount) : amount.add(amount)
        moves.targets.push(graph.targets[move])
        moves.weights.push(graph.weights[move].mul(factor))
      }
      this.meter.spend(moves.targets.length)
      carrier.send(mass, moves, 0, moves.targets.length, moments[higher])
    }
  }

  private weightOf(amount: number, mass: Mass): Weight {
    if (amount === 1) return Weight.ONE
    if (!mass.denominator) return Weight.float(amount)
    let weight = this.amountWeights.get(amount)
    if (!weight) this.amountWeights.set(amount, (weight = Weight.of(amount)))
    return weight
  }

  private solve(members: Int32Array): void {
    const { carrier, meter } = this
    const { moments } = this.load
    const slots = Array.from(members)
    const densities = slots.reduce(
      (least, slot) => Math.min(least, moments[0][slot]?.densities ?? least),
      Infinity
    )
    const component = this.componentOf(slots)
    const { doors } = component
    const isExact =
      component.isExact && slots.every((slot) => !moments[0][slot] || moments[0][slot].denominator)
    const isOpen = doors.includes(true)
    // With no door, only conditions take weight away. It then reaches nothing, and needs no solving.
    const isLost =
      !isOpen &&
      component.gains.every(({ isZero }) => isZero) &&
      !component.losses.every(({ isZero }) => isZero)
    if (isLost || densities === Infinity) return
    const visits = visitsIn(component, isExact, meter)
    if (!visits && isOpen) throw gainsWeight()
    if (!visits) return this.trap(slots)
    moments.forEach((masses, order) => {
      const inflows = slots.map((slot) => {
        const mass = carrier.take(masses, slot)
        return mass?.densities === densities ? mass.weight.withDensities(0) : Weight.ZERO
      })
      if (inflows.every(({ isZero }) => isZero)) return
      const found = visits(inflows, order === moments.length - 1 ? doors : undefined)
      carrier.massesOf(found).forEach((mass, place) => {
        if (!mass) return
        mass.densities = densities
        this.send(mass, slots[place], order)
      })
      // What was sent within the component is counted in its visits already.
      for (const slot of slots) carrier.take(masses, slot)
    })
  }

  private trap(slots: ReadonlyArray<number>): void {
    const { firstMove, endMove, amounts } = this.graph
    const [masses] = this.load.moments
    for (const slot of slots) {
      const mass = this.carrier.take(masses, slot)
      if (mass) this.carrier.send(mass, INTO_TRAP, 0, 1, masses)
      for (const amount of amounts.slice(firstMove[slot], endMove[slot]))
        if (amount !== 0) this.load.endlessSigns.add(Math.sign(amount))
    }
  }

  private componentOf(slots: ReadonlyArray<number>): Component {
    const { graph } = this
    const places = (this.places ??= new Int32Array(graph.size))
    slots.forEach((slot, place) => (places[slot] = place + 1))
    const [firstMove, targets]: number[][] = [[0], []]
    const [weights, losses, gains]: Weight[][] = [[], [], []]
    const doors: boolean[] = []
    const moveTo = slots.map(() => -1)
    let isExact = true
    slots.forEach((slot, from) => {
      let [total, loss, isDoor] = [Weight.ZERO, Weight.ZERO, false]
      for (let move = graph.firstMove[slot]; move < graph.endMove[slot]; move++) {
        const weight = graph.weights[move]
        const to = places[graph.targets[move]] - 1
        isDoor ||= to < 0
        if (weight.densities > 0) continue
        total = total.add(weight)
        if (to < 0) loss = loss.add(weight)
        else if (to === from) continue
        else if (moveTo[to] >= firstMove[from]) weights[moveTo[to]] = weights[moveTo[to]].add(weight)
        else {
          moveTo[to] = targets.push(to) - 1
          weights.push(weight)
        }
      }
      const shortfall = shortfallOf(total, graph.endMove[slot] - graph.firstMove[slot])
      isExact &&= total.exact
      losses.push(shortfall.sign > 0 ? loss.add(shortfall) : loss)
      gains.push(shortfall.sign < 0 ? shortfall.neg() : Weight.ZERO)
      doors.push(isDoor)
      firstMove.push(targets.length)
    })
    for (const slot of slots) places[slot] = 0
    this.meter.spend(UNITS_PER_CYCLE + slots.length + targets.length / 2)
    return { firstMove, targets, weights, losses, gains, doors, isExact }
  }
}

/** One minus the sum of `count` weights. Floats within rounding of 1 are taken to sum to 1. */
const shortfallOf = (total: Weight, count: number): Weight => {
  if (total.isOne) return Weight.ZERO
  const shortfall = Weight.ONE.sub(total)
  return !shortfall.exact && Math.abs(shortfall.toNumber()) <= ROUNDING * count ? Weight.ZERO : shortfall
}
