import { drawNormal } from '../../distributions/draws/normal.js'
import { isFault } from '../../machine/faults.js'
import type { Rng } from '../../numeric/random.js'
import type { Tolerance } from '../tolerance.js'
import { investigate } from './inquest.js'
import { areAlike, logDensityOf, type Site, type Trace, type Tracer } from './trace.js'
import { canWalk, walk, wholeStep } from './walks.js'

/** The best acceptance rate for a random walk in one dimension. */
const TARGET_ACCEPTANCE = 0.44
/** How often a site that can walk is drawn from its prior instead. */
const REDRAW_SHARE = 0.2
const MAX_ARCHIVED_NUMBERS = 2_000_000

interface Scale {
  log: number
  updates: number
}

const continuousSites = (trace: Trace): Site[] =>
  trace.sites.filter(({ choice }) => choice.kind === 'continuous')

/** The moves of a chain. Each leaves the posterior as it is, once `adapting` is off. */
export class Moves {
  adapting: boolean = true
  proposals: number = 0
  accepted: number = 0
  private readonly scales: Array<Scale[] | undefined> = []
  /** The continuous values of states met in warm-up. */
  private readonly archive: Float64Array[] = []

  constructor(
    public current: Trace,
    private readonly tracer: Tracer,
    private readonly rng: Rng,
    private readonly tolerance: Tolerance
  ) {}

  /** Changes one site: by a random walk with a step size of its own, or from its prior. */
  single(): void {
    const { current, rng, tracer } = this
    const site = current.sites[this.below(current.sites.length)]
    const choosing = (next: Trace): number => Math.log(current.sites.length / next.sites.length)
    if (!canWalk(site) || rng.unit() < REDRAW_SHARE) {
      const next = tracer.rerun(current, (other) => other === site)
      this.decide(next, choosing(next))
      return
    }
    const scale = ((this.scales[site.lane] ??= [])[site.place] ??= { log: 0, updates: 0 })
    const { value, logCorrection } = walk(site, rng, Math.exp(scale.log))
    let moved = false
    if (logCorrection > -Infinity && logDensityOf(site.choice, value) > -Infinity) {
      const next = this.propose([site], [value])
      moved = this.decide(next, logCorrection + choosing(next))
    }
    if (!this.adapting) return
    const gain = 2 / Math.sqrt(1 + scale.updates++ / 10)
    const least = site.choice.kind === 'integer' ? -1 : -700
    scale.log = Math.min(Math.max(scale.log + gain * (Number(moved) - TARGET_ACCEPTANCE), least), 700)
  }

  /** Draws each site afresh with probability `share`, which gets past conditions that tie sites together. */
  block(share: number): void {
    this.decide(
      this.tracer.rerun(this.current, () => this.rng.unit() < share),
      0
    )
  }

  /** Swaps two discrete sites, or moves two whole numbers so as to keep their sum or their difference. */
  pair(): void {
    const { current, rng } = this
    const count = current.sites.length
    const [a, b] = [current.sites[this.below(count)], current.sites[this.below(count)]]
    if (a === b) return
    let values = [b.value, a.value]
    if (a.choice.kind === 'integer' && b.choice.kind === 'integer' && rng.unit() < 0.75) {
      const step = wholeStep(rng, 1)
      values = [(a.value as number) + step, (b.value as number) + (rng.unit() < 0.3 ? step : -step)]
    } else if (!areAlike(a.choice, b.choice) || a.value === b.value || values.includes(undefined)) return
    const next = this.propose([a, b], values)
    if (this.tracer.taken === 2) this.decide(next, 2 * Math.log(count / next.sites.length))
  }

  /** Moves all continuous sites by the gap between two archived states, and so follows their correlations. */
  joint(): void {
    const { archive, current, rng } = this
    if (archive.length < 8) return
    const recent = (): Float64Array => archive[archive.length - 1 - this.below(archive.length >> 1)]
    const [from, to] = [recent(), recent()]
    const sites = continuousSites(current)
    if (from === to || sites.length < 2 || from.length !== sites.length || to.length !== sites.length) return
    // A whole gap can jump between modes.
    const factor = rng.unit() < 0.1 ? 1 : (1.7 * Math.exp(0.5 * drawNormal(rng))) / Math.sqrt(sites.length)
    const values = sites.map(({ value }, i) => (value as number) + factor * (to[i] - from[i]))
    const next = this.propose(sites, values)
    if (this.tracer.takenInOrder === sites.length && continuousSites(next).length === sites.length)
      this.decide(next, 0)
  }

  remember(): void {
    const values = Float64Array.from(continuousSites(this.current), ({ value }) => value as number)
    if (this.archive.push(values) * (values.length + 32) > MAX_ARCHIVED_NUMBERS)
      this.archive.splice(0, this.archive.length >> 1)
  }

  private below(count: number): number {
    return Math.floor(this.rng.unit() * count)
  }

  private propose(sites: ReadonlyArray<Site>, values: ReadonlyArray<unknown>): Trace {
    for (let i = 0; i < sites.length; i++) sites[i].proposed = values[i]
    const next = this.tracer.rerun(this.current)
    for (const site of sites) site.proposed = undefined
    return next
  }

  private decide(next: Trace, logCorrection: number): boolean {
    const accepted =
      next.fault === undefined ? this.accepts(next, logCorrection) : this.excuse(next, next.fault)
    if (accepted) this.current = next
    if (!this.adapting) {
      this.proposals++
      this.accepted += Number(accepted)
    }
    return accepted
  }

  /** In warm-up the chain may itself be far out, so only a run that was too long to repeat often is looked into. */
  private excuse(next: Trace, fault: Error): false {
    if (!this.adapting || !isFault(fault))
      this.tolerance.charge(fault, investigate(this.tracer, this.current, next, fault))
    return false
  }

  private accepts(next: Trace, logCorrection: number): boolean {
    const { current } = this
    const logRatio = next.logWeight - current.logWeight + this.tracer.logRatio + logCorrection
    return next.densities === current.densities
      ? logRatio >= 0 || Math.log(this.rng.unit()) < logRatio
      : next.densities < current.densities && next.logWeight > -Infinity
  }
}
