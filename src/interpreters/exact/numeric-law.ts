import { GiryError, unlessRefused } from '../../errors/giry-error.js'
import { numeric, withNotes } from '../../laws/answer.js'
import { finiteResult } from '../../laws/discrete/table.js'
import { checkedLevel, checkedPoint, LawBase } from '../../laws/mixed/summary.js'
import type { Answer, Atom, Kind } from '../../laws/results.js'
import type { Node } from '../../measure/node.js'
import * as R from '../../measure/real.js'
import type { Real } from '../../measure/unknown.js'
import { solveIncreasing } from '../../numeric/roots.js'
import type { BorelSet } from '../../sets/borel.js'
import { Cloud } from './cloud.js'
import { tableOf } from './enumerate.js'
import { FIRST_COMPONENT, Integration, sliverNote, UNRESOLVED } from './integrate.js'
import type { Request } from './options.js'
import { withRestarts } from './pass.js'

/** A law known only through questions, each of which evaluates the program again. */
export class NumericLaw extends LawBase {
  readonly kind = 'unknown'
  private cloud: Cloud | undefined

  constructor(
    private readonly node: Node,
    private readonly request: Request,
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
    const source: Node = { kind: 'symbolic', source: this.node }
    return tableOf({ kind: 'map', source, f: (x) => holds(x as Real) }, this.request).probability(
      (is) => is === true
    )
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

  /** Runs `use` on the program whose result is `f` of the outcome as a plain number. */
  private integrating<T>(f: (x: unknown) => number, use: (integration: Integration) => T): T {
    const node: Node = { kind: 'map', source: { kind: 'concrete', source: this.node }, f }
    return withRestarts(node, this.request.settings, (settings) =>
      use(new Integration(node, { ...this.request, settings }))
    )
  }

  private meanOf(f: (x: number) => number, range?: readonly [number, number]): Answer {
    let [least, most] = [Infinity, -Infinity]
    const { means, errors, unmet } = this.integrating(
      (x) => finiteResult(f(finiteResult(x, undefined)), undefined),
      (integration) =>
        integration.integrate((components, value, share) => {
          const x = value as number
          ;[least, most] = [Math.min(least, x), Math.max(most, x)]
          components[FIRST_COMPONENT] = (components.at(FIRST_COMPONENT) ?? 0) + share * x
        }, false)
    )
    const value = means[FIRST_COMPONENT]
    // A function that was the same at every node may still differ between them. If it was 0, nothing says by how
    // much, and it is taken for an indicator.
    const span = range ? range[1] - range[0] : Infinity
    const hidden = least < most ? 0 : unmet * (span < Infinity ? span : Math.abs(value) || 1)
    const error =
      errors[FIRST_COMPONENT] +
      1e3 * means[UNRESOLVED] * Math.max(Math.abs(value), errors[FIRST_COMPONENT]) +
      hidden
    return withNotes(numeric(value, error), [sliverNote(unmet), ...this.request.notes.caveats])
  }

  meanAnswer(range?: readonly [number, number]): Answer {
    return this.meanOf((x) => x, range)
  }

  variance(): number {
    const mean = this.mean()
    return this.meanOf((x) => (x - mean) ** 2).value
  }

  private sketch(): Cloud | undefined {
    return (this.cloud ??= unlessRefused(() =>
      this.integrating(
        (x) => x as number,
        (integration) => new Cloud(integration)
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
