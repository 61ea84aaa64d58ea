import { GiryError } from '../../../errors/giry-error.js'
import { gcd } from '../../../numeric/bigint.js'
import { Heap } from '../../../numeric/heap.js'
import { Weight } from '../../../numeric/weight.js'

/** A state of one strongly connected component. No weight here has densities. */
export interface Member {
  /** The weights of moves to other members. What stays put is implied by the rest. */
  readonly moves: Map<number, Weight>
  /** Weight that arrives from outside the component. */
  inflow: Weight
  /** Weight that leaves the component or fails a condition. */
  loss: Weight
  /** By how much the whole row exceeds 1. It is kept apart from `loss`, so that floats never cancel. */
  gain: Weight
  /** Whether anything leaves the component from here, so that its visits are wanted. */
  readonly isDoor: boolean
}

interface Pivot {
  readonly state: number
  /** One minus the weight of returning. */
  readonly escape: Weight
  readonly arrivals: ReadonlyArray<readonly [from: number, weight: Weight]>
}

/** Ties up to this fill are taken in turn, which halves a path again and again, and keeps fractions short. */
const FREE_FILL = 4
const CANCELLATION = 1e-13
const UNITS_PER_ENTRY = 3

const gainsWeight = (): GiryError =>
  new GiryError(
    'unsupported',
    'loop: a cycle of states gains weight from a score, so the total weight is infinite. ' +
      'Lower the score, or fix the number of steps with iterate.'
  )

/** Puts a fraction in lowest terms, and pays for it first. */
export const lowest = (weight: Weight, spend: (units: number) => void): Weight => {
  if (!weight.exact) return weight
  const { numerator, denominator, bits, densities } = weight
  spend(3 + bits / 4 + bits ** 2 / 20_000)
  const common = gcd(numerator, denominator)
  return common === 1n
    ? weight
    : Weight.fraction(numerator / common, denominator / common, undefined, densities)
}

const escapeFrom = ({ moves, loss, gain }: Member): Weight => {
  const escape = Weight.sum(moves.values()).add(loss).sub(gain)
  if (escape.exact || gain.isZero) return escape
  const size = escape.sign < 0 ? escape.neg() : escape
  return size.compare(gain.mul(Weight.float(CANCELLATION))) <= 0 ? Weight.ZERO : escape
}

/** Removes the states one by one, least fill first, and sends their weight straight on. */
const eliminate = (members: ReadonlyArray<Member>, spend: (units: number) => void): Pivot[] => {
  const sources = members.map(() => new Set<number>())
  members.forEach(({ moves }, from) => moves.forEach((_, to) => sources[to].add(from)))
  const fill = (state: number): number => Math.max(FREE_FILL, sources[state].size * members[state].moves.size)
  const plus = (sum: Weight, a: Weight, b: Weight): Weight =>
    a.isZero || b.isZero ? sum : lowest(sum.add(a.mul(b)), spend)

  // A state is queued again whenever it changes, and only its latest ticket counts.
  const queue = new Heap<number>()
  const ticketHolders: number[] = []
  const latestTicket = new Int32Array(members.length)
  const enqueue = (state: number): void => {
    latestTicket[state] = ticketHolders.push(state) - 1
    queue.push(latestTicket[state], -fill(state) - latestTicket[state] / 2 ** 32)
  }
  members.forEach((_, state) => enqueue(state))
  const pivots: Pivot[] = []
  while (pivots.length < members.length) {
    const ticket = queue.pop()
    const state = ticketHolders[ticket]
    if (ticket !== latestTicket[state]) continue
    const member = members[state]
    spend(UNITS_PER_ENTRY * (sources[state].size + 1) * (member.moves.size + 2))
    const escape = lowest(escapeFrom(member), spend)
    if (escape.sign < 0 || (escape.isZero && member.moves.size > 0)) throw gainsWeight()
    const arrivals: Array<readonly [number, Weight]> = []
    pivots.push({ state, escape, arrivals })
    if (escape.isZero) break
    for (const from of sources[state]) {
      const source = members[from]
      const arrival = source.moves.get(state) as Weight
      const share = arrival.div(escape)
      arrivals.push([from, arrival])
      source.moves.delete(state)
      source.loss = plus(source.loss, share, member.loss)
      source.gain = plus(source.gain, share, member.gain)
      for (const [to, weight] of member.moves) {
        if (to === from) continue
        const before = source.moves.get(to)
        if (before === undefined) sources[to].add(from)
        source.moves.set(to, plus(before ?? Weight.ZERO, share, weight))
      }
    }
    const passing = member.inflow.div(escape)
    for (const [to, weight] of member.moves) {
      members[to].inflow = plus(members[to].inflow, passing, weight)
      sources[to].delete(state)
    }
    for (const neighbour of new Set([...sources[state], ...member.moves.keys()])) enqueue(neighbour)
    member.moves.clear()
    sources[state].clear()
  }
  return pivots
}

/**
 * The total weight of all visits to each door of a component, or the weight trapped in a closed one. Pivots
 * are sums of what leaves, as in the method of Grassmann, Taksar and Heyman. It uses up `members`.
 */
export const visitsOf = (
  members: ReadonlyArray<Member>,
  spend: (units: number) => void
): { readonly visits: ReadonlyArray<Weight>; readonly trapped: Weight } => {
  const pivots = eliminate(members, spend)
  const visits = members.map(() => Weight.ZERO)
  const wanted = members.map(({ isDoor }) => isDoor)
  const last = pivots[pivots.length - 1]
  if (last.escape.isZero) {
    if (wanted.includes(true)) throw gainsWeight()
    return { visits, trapped: members[last.state].inflow }
  }
  for (const { state, arrivals } of pivots)
    if (wanted[state]) for (const [from] of arrivals) wanted[from] = true
  for (const { state, escape, arrivals } of pivots.reverse()) {
    if (!wanted[state]) continue
    let total = members[state].inflow
    for (const [from, weight] of arrivals) total = total.add(visits[from].mul(weight))
    visits[state] = lowest(total.div(escape), spend)
  }
  return { visits, trapped: Weight.ZERO }
}
