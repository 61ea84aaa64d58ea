import { GiryError, unlessRefused } from '../errors/giry-error.js'
import { numeric, withNotes } from '../laws/answer.js'
import { finiteResult } from '../laws/discrete/table.js'
import { checkedLevel, checkedPoint, LawBase } from '../laws/mixed/summary.js'
import type { Answer, Atom, Kind } from '../laws/results.js'
import type { Node } from '../measure/node.js'
import * as R from '../measure/real.js'
import type { Real } from '../measure/unknown.js'
import { solveIncreasing } from '../numeric/roots.js'
import type { BorelSet } from '../sets/borel.js'
import type { Attempt } from './core/attempt.js'
import { tableFor } from './enumerate.js'
import { integrating, type Job, renewed, withRetries } from './plan.js'
import { Cloud, integratedMean, type Integration } from './solvers/integration/index.js'
import { Derived, twoPointStandIn } from './variables/derived.js'

/** A law known only through questions, each of which evaluates the program again. */
export class NumericLaw extends LawBase {
  readonly kind = 'unknown'
  private cloud: Cloud | undefined

  constructor(
    private readonly job: Job,
    readonly method: Kind
  ) {
    super()
  }

  private refuse(what: string): GiryError {
    return new GiryError(
      'unsupported',
      `law.${what}: atoms and densities are unknown after a plain function of a continuous draw. Use cdf, or draw with symbolic and use R.`
    )
  }

  get atoms(): Iterable<Atom> {
    throw this.refuse('atoms')
  }

  mass(): number {
    throw this.refuse('mass')
  }

  logMass(): number {
    throw this.refuse('logMass')
  }

  density(): number {
    throw this.refuse('density')
  }

  logDensity(): number {
    throw this.refuse('logDensity')
  }

  private chance(holds: (x: Real) => boolean): Answer {
    const source: Node = { kind: 'symbolic', source: this.job.node }
    const question: Node = { kind: 'map', source, f: (x) => holds(x as Real) }
    return tableFor(renewed(this.job, question)).probability((is) => is === true)
  }

  measure(set: BorelSet): Answer {
    return this.chance((x) => R.isIn(x, set))
  }

  cdf(x: number): number {
    checkedPoint('cdf', x)
    return this.chance((y) => R.le(y, x)).value
  }

  sf(x: number): number {
    checkedPoint('sf', x)
    return this.chance((y) => R.gt(y, x)).value
  }

  /** Runs `use` on a program whose result is `f` of the outcome as a plain number. */
  private integrated<T>(
    source: Node,
    f: (x: unknown) => number,
    use: (integration: Integration) => Attempt<T>
  ): T {
    const node: Node = { kind: 'map', source: { kind: 'concrete', source }, f }
    return withRetries(renewed(this.job, node), (job) => integrating(job, use))
  }

  /** The mean of `f`, which is of degree 1 or 2. */
  private meanOf(f: (x: number) => number, range?: readonly [number, number]): Answer {
    const checked = (x: unknown): number => finiteResult(f(finiteResult(x, undefined)), undefined)
    const source: Node = {
      kind: 'map',
      source: { kind: 'symbolic', source: this.job.node },
      f: (x) => (x instanceof Derived ? twoPointStandIn(x) : x)
    }
    return this.integrated(source, checked, (integration) => integratedMean(integration, range))
  }

  meanAnswer(range?: readonly [number, number]): Answer {
    return this.meanOf((x) => x, range)
  }

  varianceAnswer(): Answer {
    const mean = this.mean()
    return this.meanOf((x) => (x - mean) ** 2)
  }

  private sketch(): Cloud | undefined {
    return (this.cloud ??= unlessRefused(() =>
      this.integrated(
        this.job.node,
        (x) => x as number,
        (integration) => Cloud.of(integration)
      )
    ))
  }

  override roughQuantile(p: number): number {
    if (this.method !== 'numeric') return this.quantile(p)
    const cloud = this.sketch()
    if (cloud) return cloud.quantile(p).value
    throw new GiryError('unsupported', "law: the program's mass is too concentrated to sketch. Use infer.")
  }

  quantileAnswer(p: number): Answer {
    checkedLevel(p)
    const cloud = this.method === 'numeric' ? this.sketch() : undefined
    const rough = cloud?.quantile(p)
    if (rough && (cloud?.dimensions !== 1 || rough.lower === rough.upper || p === 0 || p === 1)) return rough
    const upper = p > 0.5
    const level = upper ? 1 - p : p
    let error = 0
    let notes: ReadonlyArray<string> = []
    const excess = (x: number, slack: number = 0): number => {
      const tail = this.chance((y) => R.le(y, x) !== upper)
      const gap = (upper ? level - tail.value : tail.value - level) + slack
      if (slack !== 0) return gap
      error = (tail.upper - tail.lower) / 2
      notes = tail.notes ?? []
      return Math.abs(gap) <= Math.min(error, level * 1e-6) && gap !== 0 ? 0 : gap || Number.MIN_VALUE
    }
    const [lo, hi] =
      rough && excess(rough.lower, 1e-300) < 0 && excess(rough.upper, 1e-300) >= 0
        ? [rough.lower, rough.upper]
        : [-Infinity, Infinity]
    const value = solveIncreasing(excess, lo, hi)
    if (error === 0) return { value, kind: 'closed-form', lower: value, upper: value }
    // Widens until the cdf, give or take its error, is on either side of the level.
    const end = (sign: number): number => {
      for (
        let step = 1e-10 * (Math.abs(value) || (hi - lo < Infinity ? hi - lo : 1e-290));
        step < Infinity;
        step *= 30
      )
        if (sign * excess(value + sign * step, -sign * error) > 0) return value + sign * step
      return sign * Infinity
    }
    if (error >= level) return rough ?? withNotes(numeric(value, Infinity), notes)
    return withNotes({ value, kind: 'numeric', lower: end(-1), upper: end(1) }, notes)
  }
}
