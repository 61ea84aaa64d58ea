import { show } from '../errors/show.js'
import { type ByOutcome, byOutcome, type Law, sets, type Table } from '../index.js'

/** An event whose count is tested, with bounds on its probability. */
export interface Bin {
  readonly lower: number
  readonly upper: number
  readonly hits: number
  readonly label: () => string
}

/** Counts draws into events that were fixed beforehand. */
export interface Tally {
  /** Returns false for a draw that the law cannot give. */
  add(outcome: unknown): boolean
  /** Families of events, from the most specific. */
  bins(): ReadonlyArray<ReadonlyArray<Bin>>
}

/** What a tally needs of a law on the line. */
export type Line = Pick<
  Law,
  'kind' | 'method' | 'atoms' | 'cdf' | 'quantile' | 'logMass' | 'logDensity' | 'measure'
>

/** Up to this many atoms each get a bin. Beyond it, those that a quantile lands on do. */
const MAX_ATOMS = 2000

/** How many draws between the bins' edges have their own mass or density looked up. */
const SPOT_CHECKS = 5000

const CELLS = 100
const PILOT_CELLS = 12
const PILOT_DRAWS_PER_CELL = 50

const TAIL_LEVELS = [1e-6, 1e-5, 1e-4, 1e-3, 3e-3]

/** An edge is dropped if rounding a draw could move more mass than this across it. */
const ROUNDING_MASS = 1e-9

const merge = (bins: ReadonlyArray<Bin>, label: () => string): Bin => {
  const total = (part: 'lower' | 'upper' | 'hits'): number => bins.reduce((sum, bin) => sum + bin[part], 0)
  return { lower: total('lower'), upper: total('upper'), hits: total('hits'), label }
}

/** Each bin with all before it. These see a slight lean that no single bin shows. */
const runningTotals = (bins: ReadonlyArray<Bin>, label: (index: number) => string): Bin[] => {
  const totals: Bin[] = []
  for (let i = 0; i < bins.length - 1; i++) totals.push(merge([...totals.slice(-1), bins[i]], () => label(i)))
  return totals
}

/** Where a quantile is a search of many integrals, those of some draws that are not counted will do. */
const pilotQuantiles = (draw: () => unknown): number[] =>
  Array.from({ length: PILOT_CELLS * PILOT_DRAWS_PER_CELL }, draw)
    .filter((x) => typeof x === 'number')
    .sort((a, b) => a - b)
    .filter((_, i) => i > 0 && i % PILOT_DRAWS_PER_CELL === 0)
    // Just above a draw, an edge is clear of the rounding in an atom.
    .map((x) => x + 1e-9 * Math.abs(x))

const edgesOf = (law: Line): number[] => {
  const edges: number[] = []
  if (law.kind === 'discrete' || law.kind === 'mixed')
    for (const { value } of law.atoms) if (edges.push(value) >= MAX_ATOMS) break
  const levels = Array.from({ length: CELLS - 1 }, (_, i) => (i + 1) / CELLS)
  levels.push(...TAIL_LEVELS.flatMap((p) => [p, 1 - p]))
  for (const x of levels.map((p) => law.quantile(p))) {
    if (!Number.isFinite(x)) continue
    const blur = Math.max(Math.abs(x) * 4 * Number.EPSILON, 1e-300)
    const isAtom = law.logMass(x) > -Infinity
    if (isAtom || law.cdf(x + blur) - law.cdf(x - blur) <= ROUNDING_MASS) edges.push(x)
  }
  return edges
}

/** The number of ascending edges below x. */
const rank = (edges: ReadonlyArray<number>, x: number): number => {
  let lo = 0
  for (let hi = edges.length; lo < hi;) {
    const middle = (lo + hi) >> 1
    if (edges[middle] < x) lo = middle + 1
    else hi = middle
  }
  return lo
}

/** Cuts the line at atoms and quantiles. Cell 2i ends at edge i, and cell 2i + 1 is that edge if it is an atom. */
export const lineTally = (law: Line, draw: () => unknown): Tally => {
  const cuts = law.kind === 'unknown' ? pilotQuantiles(draw) : edgesOf(law)
  const edges = [...new Set(cuts.filter(Number.isFinite))].sort((a, b) => a - b)
  const isAtom = edges.map((x) => law.kind !== 'unknown' && law.logMass(x) > -Infinity)
  const cells = [...edges, Infinity].flatMap((edge, i) => [
    sets.interval(i === 0 ? -Infinity : edges[i - 1], edge, false, !isAtom[i]),
    sets.point(isAtom[i] ? edge : Infinity)
  ])
  const hits = new Float64Array(cells.length)
  const isPossible = (x: number): boolean =>
    law.kind === 'unknown' || law.logMass(x) > -Infinity || law.logDensity(x) > -Infinity
  let checks = law.method === 'numeric' ? SPOT_CHECKS / 100 : SPOT_CHECKS
  let [least, most] = [Infinity, -Infinity]
  return {
    add(x) {
      if (typeof x !== 'number' || Number.isNaN(x)) return false
      const i = rank(edges, x)
      const onAtom = i < edges.length && edges[i] === x && isAtom[i]
      const isFirst = hits[2 * i + Number(onAtom)]++ === 0
      if (onAtom) return true
      const isRecord = x < least || x > most
      least = Math.min(least, x)
      most = Math.max(most, x)
      return !(isFirst || isRecord || checks-- > 0) || isPossible(x)
    },
    bins() {
      const used = cells.flatMap((set, i) => (set.intervals.length > 0 ? [{ set, i }] : []))
      const bins = used.map(({ set, i }): Bin => {
        const { lower, upper } = law.measure(set)
        const label = (): string =>
          i % 2 === 1 ? `the outcome ${edges[i >> 1]}` : `the interval ${String(set)}`
        return { lower, upper, hits: hits[i], label }
      })
      const upTo = (index: number): string => {
        const [{ hi, hiClosed }] = used[index].set.intervals
        return `the interval ${String(sets.interval(-Infinity, hi, false, hiClosed))}`
      }
      return [bins, runningTotals(bins, upTo)]
    }
  }
}

/** For outcomes that are arrays, the events that one place holds one value. */
const byPlace = (values: ReadonlyArray<unknown>, bins: ReadonlyArray<Bin>): Bin[] => {
  const places: Array<ByOutcome<Bin[]>> = []
  const groups: Array<readonly [members: Bin[], label: () => string]> = []
  values.forEach((value, i) => {
    if (!Array.isArray(value)) return
    value.forEach((item: unknown, place) => {
      const open = (): Bin[] =>
        groups[groups.push([[], () => `an outcome with ${show(item)} at index ${place}`]) - 1][0]
      ;(places[place] ??= byOutcome()).obtain(item, open).push(bins[i])
    })
  })
  return groups.map(([members, label]) => merge(members, label))
}

/** Gives each outcome of a table a bin. */
export const tableTally = ({
  entries,
  unresolved
}: Pick<Table<unknown>, 'entries' | 'unresolved'>): Tally => {
  const indices = byOutcome<number>()
  entries.forEach(({ value }, i) => indices.obtain(value, () => i))
  const hits = new Float64Array(entries.length + 1)
  return {
    add(outcome) {
      const index = indices.get(outcome)
      hits[index ?? entries.length]++
      return index !== undefined || unresolved > 0
    },
    bins() {
      const values = entries.map(({ value }) => value)
      const bins = entries.map(({ value, probability }, i): Bin => ({
        lower: probability,
        upper: probability,
        hits: hits[i],
        label: () => `the outcome ${show(value)}`
      }))
      const rest: Bin = {
        lower: 0,
        upper: 0,
        hits: hits[entries.length],
        label: () => 'an outcome that the table lacks'
      }
      const upTo = (index: number): string =>
        `an outcome from ${show(values[0])} to ${show(values[index])} in the table`
      return [[...bins, rest], byPlace(values, bins), runningTotals(bins, upTo)].map((family) =>
        family.map((bin) => ({ ...bin, upper: bin.upper + unresolved }))
      )
    }
  }
}
