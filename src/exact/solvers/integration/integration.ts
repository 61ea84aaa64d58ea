import { Refusal } from '../../../errors/giry-error.js'
import type { Support } from '../../../measure/distribution.js'
import type { Clues } from '../../../numeric/cube/clues.js'
import { type CubeIntegral, integrateCube, LEAST_PROBES } from '../../../numeric/cube/cube.js'
import { LATTICES, latticePoints } from '../../../numeric/cube/lattice.js'
import { NOTHING, type Probe, type Tail } from '../../../numeric/cube/sample.js'
import { Site } from '../../../numeric/cube/site.js'
import { Weight } from '../../../numeric/weight.js'
import type { Attempt, Failure } from '../../core/attempt.js'
import type { Budget } from '../../core/budget.js'
import type { Pass } from '../../core/pass.js'
import { notIntegrable, TOO_SLOW } from './failures.js'
import { SiteResults } from './site-results.js'

/** The place among the components of the unresolved mass, and of the first one that a caller adds. */
export const UNRESOLVED = 1
export const FIRST_COMPONENT = 2

/** A golden-ratio step through the lattice spreads any number of first points over the cube. */
const PILOT_STRIDE = 194

/** By the number of dimensions, a gap between doubles, beside a law's spread, that the integral's own error covers. */
const HARMLESS_GAPS = [0, 1e-10, 1e-7, 1e-5]

/** A program whose plain continuous draws can be fixed, and what integrating it may cost. */
export interface Integrand {
  readonly operation: string
  /** The work that one integration should take. */
  readonly work: number
  /** What every evaluation is charged to. */
  readonly budget: Budget
  readonly limits: {
    readonly pilotPoints: number
    readonly pilotShare: number
    readonly unresolved: number
    readonly cloudPoints: number
    readonly leastEffectiveSize: number
    /** By the number of dimensions. */
    readonly outcomes: ReadonlyArray<number>
  }
  evaluate(site: Site, gather: (pass: Pass) => SiteResults): Attempt<SiteResults>
}

/** The outcomes at one point, without those that need more densities than some other path does. */
export interface Slice extends Support<unknown> {
  readonly unresolved: Weight
  readonly site: Site
  readonly clues?: Clues
}

/** Adds an outcome, with its share of the mass at one point, to the components. It may end the integration. */
export type Accumulate = (components: number[], value: unknown, share: number) => Failure | undefined

const gather = (pass: Pass): SiteResults => new SiteResults(pass)

/** A program as a function on the unit cube: its law, with its plain continuous draws fixed at a point. */
export class Integration {
  dimensions: number = 1
  /** How many evaluations the work allows. */
  probes: number = 0
  /** What the evaluations said of their own accuracy. */
  readonly notes: Set<string> = new Set()
  private densities: number = Infinity
  /** Finding a law's spread takes time, so it goes on only if the first few points met a coarse draw. */
  private watchesRounding: boolean = true
  /** Once set, every further point is empty, so that the computation under way ends quickly. */
  private stop: Failure | 'stale' | undefined = undefined

  private constructor(readonly integrand: Integrand) {}

  /** Tries a few points, to learn the number of dimensions and the cost of one point. */
  static start(integrand: Integrand): Attempt<Integration> {
    const { operation, work, budget, limits } = integrand
    const integration = new Integration(integrand)
    const points = [...latticePoints(LATTICES.small, 0)]
    const before = budget.spent
    let count = 0
    let coarse = 0
    do {
      coarse |= integration.sliceAt(points[(count++ * PILOT_STRIDE) % points.length]).site.coarse
      if (typeof integration.stop === 'object') return integration.stop
      integration.stop = undefined
    } while (count < limits.pilotPoints && budget.spent - before <= work * limits.pilotShare)
    integration.watchesRounding = coarse > 0
    integration.probes = (work * count) / (budget.spent - before)
    const isTooSlow = integration.probes < LEAST_PROBES[integration.dimensions]
    return isTooSlow ? { declined: new Refusal(operation, TOO_SLOW) } : { solved: integration }
  }

  sliceAt(point: ReadonlyArray<Tail>): Slice {
    const site = new Site(point, this.watchesRounding ? HARMLESS_GAPS[this.dimensions] : Infinity)
    const attempt = this.stop ? undefined : this.integrand.evaluate(site, gather)
    if (!attempt || !('solved' in attempt)) {
      const { budget, operation } = this.integrand
      this.stop ??= budget.remaining < 0 ? { declined: new Refusal(operation, TOO_SLOW) } : attempt
      return { values: [], weights: [], unresolved: Weight.ZERO, site }
    }
    const { tally, ledger } = attempt.solved
    const { values, weights } = tally
    const least = weights.reduce((fewest, { densities }) => Math.min(fewest, densities), this.densities)
    // The points so far were placed for too few dimensions, or weighed paths that are now outranked.
    if (site.dimensions > this.dimensions || (least < this.densities && this.densities < Infinity))
      this.stop = 'stale'
    this.dimensions = Math.max(this.dimensions, site.dimensions)
    this.densities = least
    if (ledger.notes) for (const note of ledger.notes) this.notes.add(note)
    const kept = weights.map((weight) => (weight.densities === least ? weight.withDensities(0) : Weight.ZERO))
    return { values, weights: kept, unresolved: ledger.unresolved, site, clues: attempt.solved.cluesAt(site) }
  }

  /** Repeats `compute` until it has run with the right number of dimensions throughout. */
  steadily<T>(compute: () => T): Attempt<T> {
    for (;;) {
      this.stop = undefined
      const solved = compute()
      const stop = this.stop as Integration['stop']
      if (stop !== 'stale') return stop ?? { solved }
    }
  }

  /** `areShares` says that the components are probabilities. */
  integrate(accumulate: Accumulate, areShares: boolean): Attempt<CubeIntegral> {
    const { operation, budget, limits } = this.integrand
    const probe = (point: ReadonlyArray<Tail>): Probe => {
      const { values, weights, unresolved, site, clues } = this.sliceAt(point)
      const total = Weight.sum(weights).add(unresolved)
      const { dimensions: used, saturated, coarse } = site
      if (total.isZero || this.stop) return { ...NOTHING, clues, used, saturated, coarse }
      const components = [1, unresolved.isZero ? 0 : unresolved.div(total).toNumber()]
      for (let i = 0; i < values.length; i++)
        if (!weights[i].isZero)
          this.stop ??= accumulate(components, values[i], weights[i].div(total).toNumber())
      budget.spend(components.length / 4)
      return { log: total.log(), values: components, clues, used, saturated, coarse }
    }
    const attempt = this.steadily(() =>
      integrateCube(probe, { dimensions: this.dimensions, probes: this.probes, areShares })
    )
    if (!('solved' in attempt)) return attempt
    const integral = attempt.solved
    if (integral.status !== 'integrated') return { declined: notIntegrable(operation, integral.status) }
    const isResolved = integral.means[UNRESOLVED] < limits.unresolved
    return isResolved ? { solved: integral } : { declined: notIntegrable(operation, 'concentrated') }
  }
}
