import { onInterval, toLine } from '../../density/transforms.js'
import { isOverflow } from '../../errors/overflow.js'
import { isFault } from '../../machine/faults.js'
import { NEGLIGIBLE } from '../tolerance.js'
import { areAlike, type Choice, type Site, type Trace, type Tracer } from './trace.js'

/** Beyond this size a coordinate may overflow what is computed from it. */
const FAR = 30
/** The logs of doubles lie within this. It stands for a value that was rounded onto an end of its support. */
const LOG_LIMIT = 745
/** An ordinary invalid value must be well clear of the posterior: by this share of the way, it has fallen so far. */
const CLEAR_SHARE = 0.75
const CLEAR_FALL = 10
const PEAK_POINTS = 8
const MAX_BISECTIONS = 60

/** A log density along a line, from 0 at a sound point to 1 at a faulty one. It is NaN where a run is faulty. */
type Line = (share: number) => number

/** The share of the way up to which runs are sound, to within a few percent. */
const edgeOf = (line: Line): number => {
  let [sound, faulty] = [0, 1]
  for (let i = 0; i < MAX_BISECTIONS && faulty - sound > sound / 64; i++) {
    const middle = (sound + faulty) / 2
    if (Number.isNaN(line(middle))) faulty = middle
    else sound = middle
  }
  return sound
}

/** The highest of a few even points before the edge. */
const peakOf = (line: Line, edge: number): number => {
  const shares = Array.from({ length: PEAK_POINTS }, (_, i) => (i * edge) / PEAK_POINTS)
  const heights = shares.map(line)
  return shares[heights.reduce((best, height, i) => (height > heights[best] ? i : best), 0)]
}

const finite = (coordinate: number): number =>
  Number.isFinite(coordinate) ? coordinate : Math.sign(coordinate) * LOG_LIMIT

/** A site's value as coordinates on the whole line. A value that is no number has none. */
const coordinatesOf = ({ choice, value }: Site): ReadonlyArray<number> => {
  if (choice.kind === 'continuous') return [finite(toLine(value as number, choice.lo, choice.hi))]
  if (choice.kind === 'integer') return [value as number]
  if (choice.kind !== 'vector' || choice.domain === 'correlation') return []
  const vector = value as ReadonlyArray<number>
  return choice.domain !== 'simplex' ? vector : vector.map((x) => finite(Math.log(x)))
}

/** The inverse of `coordinatesOf`. */
const valueAt = (choice: Choice, coordinates: ReadonlyArray<number>): unknown => {
  if (choice.kind === 'continuous') return onInterval(coordinates[0], choice.lo, choice.hi).value
  if (choice.kind !== 'vector') return Math.round(coordinates[0])
  if (choice.domain !== 'simplex') return coordinates
  const total = coordinates.reduce((sum, q) => sum + Math.exp(q), 0)
  return coordinates.map((q) => Math.exp(q) / total)
}

/** A site's log density in its coordinates, where no density is infinite at the end of a support. */
const logDensityOnLine = (site: Site): number => {
  const { choice, logDensity } = site
  if (choice.kind === 'continuous')
    return logDensity + (onInterval(coordinatesOf(site)[0], choice.lo, choice.hi).logJacobian as number)
  const isSimplex = choice.kind === 'vector' && choice.domain === 'simplex'
  return isSimplex ? coordinatesOf(site).reduce((sum, q) => sum + q, logDensity) : logDensity
}

const heightOf = ({ sites, logWeight, fault }: Trace): number =>
  fault === undefined
    ? sites.map(logDensityOnLine).reduce((sum, log) => (Number.isFinite(log) ? sum + log : sum), logWeight)
    : NaN

/** Where a line starts, for a site of the faulty run; or nothing, if the site keeps its value all the way. */
type Anchor = (site: Site) => ReadonlyArray<number> | undefined

/** Finds out whether a proposal's error lies where the posterior has mass, by runs on the way to it. */
class Inquest {
  constructor(
    private readonly tracer: Tracer,
    private readonly current: Trace,
    private readonly faulty: Trace,
    private readonly overflowed: boolean
  ) {}

  logRatioAtEdge(): number {
    let line = this.lineFrom((site) => this.before(site))
    // A discrete choice may have brought into play a value that had drifted far out while nothing read it.
    if (Number.isNaN(line(0)) && this.overflowed) line = this.lineFrom((site) => this.calmed(site))
    if (Number.isNaN(line(0))) return 0
    const height = heightOf(this.current)
    const edge = edgeOf(line)
    if (this.overflowed) return line(edge) - height
    // The chain may be in the opposite tail, so the way is measured from its highest point.
    const peak = peakOf(line, edge)
    const floor = Math.max(height, line(peak)) - CLEAR_FALL
    return line(edge) < floor && line(peak + CLEAR_SHARE * (edge - peak)) < floor ? -Infinity : 0
  }

  private before(site: Site): ReadonlyArray<number> | undefined {
    const old = this.current.at(site.lane, site.place)
    if (old === undefined || !areAlike(old.choice, site.choice) || old.value === site.value) return undefined
    const [from, to] = [coordinatesOf(old), coordinatesOf(site)]
    // A likely whole number near the chain's own is a case of the program, like a boolean, and no tail.
    const isCase =
      site.choice.kind === 'integer' && Math.abs(to[0] - from[0]) < FAR && site.logDensity > -NEGLIGIBLE
    return isCase || from.length === 0 || from.length !== to.length ? undefined : from
  }

  private calmed(site: Site): ReadonlyArray<number> | undefined {
    const coordinates = this.before(site) ?? coordinatesOf(site)
    const isFar = (q: number): boolean => Math.abs(q) > FAR
    return coordinates.some(isFar) ? coordinates.map((q) => (isFar(q) ? 0 : q)) : this.before(site)
  }

  private lineFrom(anchor: Anchor): Line {
    const { tracer, current, faulty } = this
    const valueOf = (share: number, choice: Choice, lane: number, place: number): unknown => {
      const reached = faulty.at(lane, place)
      const site = reached ?? current.at(lane, place)
      if (site === undefined || !areAlike(site.choice, choice)) return undefined
      const from = reached && anchor(reached)
      if (from === undefined) return site.value
      const to = coordinatesOf(site)
      return valueAt(
        site.choice,
        from.map((q, i) => q + share * (to[i] - q))
      )
    }
    return (share) => heightOf(tracer.runWith((choice, lane, place) => valueOf(share, choice, lane, place)))
  }
}

/** The log of the density where a proposal's error sets in, over the chain's. It is 0 if no way leads there. */
export const investigate = (tracer: Tracer, current: Trace, faulty: Trace, fault: Error): number => {
  const overflowed = isOverflow(fault) || !isFault(fault)
  return new Inquest(tracer, current, faulty, overflowed).logRatioAtEdge()
}
