import { GiryError } from '../../errors/giry-error.js'
import type { Support } from '../../measure/distribution.js'
import type { Node } from '../../measure/node.js'
import { type CubeIntegral, integrateCube, LEAST_PROBES } from '../../numeric/cube/cube.js'
import { LATTICES, latticePoints } from '../../numeric/cube/lattice.js'
import { Divergence } from '../../numeric/cube/line.js'
import { NOTHING, type Probe, type Tail } from '../../numeric/cube/sample.js'
import { Weight } from '../../numeric/weight.js'
import { TableCollector } from './collectors.js'
import { impossible } from './nodes/normalize.js'
import type { Request } from './options.js'
import { isDeep, runPass } from './pass.js'
import { Restart, type Run } from './run.js'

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

const collect = (run: Run): TableCollector => new TableCollector(run)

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
  outcomesAt(point: ReadonlyArray<Tail>): Support<unknown> & { readonly lost: Weight; readonly run: Run } {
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
    return { values, weights: kept, lost: collector.ledger.total, run }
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

  integrate(accumulate: Accumulate): CubeIntegral {
    const { operation } = this.request.settings
    const probe = (point: ReadonlyArray<Tail>): Probe => {
      const { values, weights, lost, run } = this.outcomesAt(point)
      const total = Weight.sum(weights).add(lost)
      const { dimensions: used, saturated } = run
      if (total.isZero) return { ...NOTHING, used, saturated }
      const components = [1, lost.isZero ? 0 : lost.div(total).toNumber()]
      for (let i = 0; i < values.length; i++)
        if (!weights[i].isZero) accumulate(components, values[i], weights[i].div(total).toNumber())
      this.work += components.length / 4
      return { log: total.log(), values: components, used, saturated }
    }
    let integral: CubeIntegral | undefined
    try {
      integral = this.steadily(() => integrateCube(probe, this.dimensions, this.probes))
    } catch (error) {
      if (!(error instanceof Divergence)) throw error
      if (operation !== 'probability' && operation !== 'enumerate' && error.index >= FIRST_COMPONENT)
        throw new GiryError(
          'invalid-parameter',
          `${operation}: the mean is infinite or does not exist, since the tails are too heavy. Use a quantile.`
        )
    }
    if (this.densities === Infinity && !integral?.means.length) throw impossible(operation)
    if (!integral || !(integral.means[UNRESOLVED] < 1e-6))
      throw new GiryError(
        'unsupported',
        `${operation}: the program's mass is too concentrated, or too far in a tail, to integrate. Use infer.`
      )
    return integral
  }
}
