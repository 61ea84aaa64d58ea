import { type ErrorCode, GiryError } from '../../errors/giry-error.js'
import type { Support } from '../../measure/distribution.js'
import type { Node } from '../../measure/node.js'
import type { Clues } from '../../numeric/cube/clues.js'
import { type CubeFailure, type CubeIntegral, integrateCube, LEAST_PROBES } from '../../numeric/cube/cube.js'
import { LATTICES, latticePoints } from '../../numeric/cube/lattice.js'
import { NOTHING, type Probe, type Tail } from '../../numeric/cube/sample.js'
import { Weight } from '../../numeric/weight.js'
import { TableCollector } from './collectors.js'
import type { Request } from './options.js'
import { isDeep, runPass } from './pass.js'
import { Restart, type Run } from './run.js'
import type { World } from './world.js'

/** The place among the components of the unresolved mass, and of the first one that a caller adds. */
export const UNRESOLVED = 1
export const FIRST_COMPONENT = 2

const PILOT_POINTS = 64
/** A golden-ratio step through the lattice spreads any number of first points over the cube. */
const PILOT_STRIDE = 194
/** Setting up a pass, in units of work. */
const PASS_COST = 30
const PRUNING_FLOOR = Math.log(1e-13)

/** Adds an outcome, with its share of the mass at one point, to the components. */
export type Accumulate = (components: number[], value: unknown, share: number) => void

/** The pilot saw too few dimensions, or too many densities. */
class Surprise extends Error {}

/** The outcomes whose weights serve as clues. */
const MAX_ARRIVALS = 32

/** Also keeps the weights with which outcomes arrive, before equal ones merge and the lighter is lost to sight. */
class PointCollector extends TableCollector {
  readonly arrivals: Weight[] = []

  override take(outcome: unknown, weight: Weight, world: World): void {
    if (this.arrivals.length < MAX_ARRIVALS) this.arrivals.push(weight)
    super.take(outcome, weight, world)
  }

  get clues(): Clues | undefined {
    const { fits, distances } = this.run.clues
    if (fits.length === 0) return undefined
    const total = this.total().log()
    const product = fits.reduce((sum, fit) => sum + fit, 0)
    // Where one path makes all the observations, only the peaks of their product matter.
    if (total > -Infinity && Math.abs(product - total) <= 1e-9 * (1 + Math.abs(total)))
      return { fits: [total], distances }
    return { fits: [total, ...fits, ...this.arrivals.map((weight) => weight.log())], distances }
  }
}

const collect = (run: Run): PointCollector => new PointCollector(run)

const FAILURES: Record<CubeFailure['status'], readonly [ErrorCode, string]> = {
  empty: [
    'unsupported',
    'no point of the integration has a positive weight, so the evidence is rare or impossible. Draw with symbolic and state it with R, or use observe.'
  ],
  concentrated: [
    'unsupported',
    "the program's mass is too concentrated, or too far in a tail, to integrate. Use infer."
  ],
  heavy: [
    'unsupported',
    'a few points carry the mean, whose tails may be too heavy for it to exist. Use a quantile.'
  ],
  // Sampling could do no better with these two, so they are not refusals.
  diverging: [
    'invalid-parameter',
    'the tails are too heavy: the mean is infinite or does not exist, or it lies further out than doubles reach. Use a quantile.'
  ],
  unsettled: [
    'invalid-parameter',
    'the answer rests on values closer to a pole, or to the end of a support, than doubles can tell, and a mean may not exist. Use a quantile, or draw the distance from that point, or its log.'
  ]
}

/** The error for a program that has no integral. */
export const notIntegrable = (operation: string, status: CubeFailure['status']): GiryError =>
  new GiryError(FAILURES[status][0], `${operation}: ${FAILURES[status][1]}`)

/** The note on every integrated answer. `unmet` is the mass that can lie between the points. */
export const sliverNote = (unmet: number): string =>
  `The program was tried at finitely many points. A part of an event, of a condition or of a function that holds under about ${unmet.toPrecision(1)} of the draws' mass can lie between them, and the interval does not allow for it.`

/** A program as a function on the unit cube: its law, with its plain continuous draws fixed at a point. */
export class Integration {
  dimensions: number = 1
  /** How many evaluations the budget allows. */
  readonly probes: number
  private densities: number = Infinity
  private isUnderWay: boolean = false
  private work: number = 0

  constructor(
    private readonly node: Node,
    private readonly request: Request
  ) {
    const { budget, operation } = request.settings
    let count = 0
    const points = [...latticePoints(LATTICES.small, 0)]
    for (let place = 0; ; place = (place + PILOT_STRIDE) % points.length) {
      const point = points[place]
      this.outcomesAt(point)
      if (++count >= PILOT_POINTS || this.work > budget / 10) break
    }
    this.probes = (budget * count) / this.work
    request.notes.techniques.add('numeric integration')
    if (this.probes < LEAST_PROBES[this.dimensions])
      throw new GiryError(
        'budget-exceeded',
        `${operation}: the program is too slow to integrate numerically. Use sample or infer, or raise budget.`
      )
  }

  /** The outcomes at a point, without those that need more densities than some other path does. */
  outcomesAt(
    point: ReadonlyArray<Tail>
  ): Support<unknown> & { readonly lost: Weight; readonly run: Run; readonly clues?: Clues } {
    const { settings, notes } = this.request
    let pass
    try {
      pass = runPass(this.node, { ...settings, exact: false, point }, notes, collect)
    } catch (error) {
      throw isDeep(error) ? new Restart({ kind: 'settings', change: { logFloor: PRUNING_FLOOR } }) : error
    }
    const { run, collector } = pass
    const { values, weights } = collector.tally
    this.work += run.work + PASS_COST
    if (this.work > 3 * settings.budget) throw run.overBudget('is too slow to integrate numerically')
    const least = weights.reduce((fewest, { densities }) => Math.min(fewest, densities), this.densities)
    const isNew = run.dimensions > this.dimensions || (least < this.densities && this.densities < Infinity)
    this.dimensions = Math.max(this.dimensions, run.dimensions)
    this.densities = least
    if (isNew && this.isUnderWay) throw new Surprise()
    const kept = weights.map((weight) => (weight.densities === least ? weight.withDensities(0) : Weight.ZERO))
    return { values, weights: kept, lost: collector.ledger.total, run, clues: collector.clues }
  }

  /** Repeats `compute` until it has run with the right number of dimensions throughout. */
  steadily<T>(compute: () => T): T {
    this.isUnderWay = true
    for (;;) {
      try {
        return compute()
      } catch (error) {
        if (!(error instanceof Surprise)) throw error
        this.work /= 2
      }
    }
  }

  /** `areShares` says that the components are probabilities. */
  integrate(accumulate: Accumulate, areShares: boolean): CubeIntegral {
    const { operation } = this.request.settings
    const probe = (point: ReadonlyArray<Tail>): Probe => {
      const { values, weights, lost, run, clues } = this.outcomesAt(point)
      const total = Weight.sum(weights).add(lost)
      const { dimensions: used, saturated } = run
      if (total.isZero) return { ...NOTHING, clues, used, saturated }
      const components = [1, lost.isZero ? 0 : lost.div(total).toNumber()]
      for (let i = 0; i < values.length; i++)
        if (!weights[i].isZero) accumulate(components, values[i], weights[i].div(total).toNumber())
      this.work += components.length / 4
      return { log: total.log(), values: components, clues, used, saturated }
    }
    const integral = this.steadily(() =>
      integrateCube(probe, { dimensions: this.dimensions, probes: this.probes, areShares })
    )
    if (integral.status !== 'integrated') throw notIntegrable(operation, integral.status)
    if (!(integral.means[UNRESOLVED] < 1e-6)) throw notIntegrable(operation, 'concentrated')
    return integral
  }
}
