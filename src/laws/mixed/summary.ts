import { invalid } from '../../errors/checks.js'
import { GiryError } from '../../errors/giry-error.js'
import { INSPECT } from '../../errors/show.js'
import type { BorelSet } from '../../sets/borel.js'
import type { Answer, Atom, Kind, Law } from '../results.js'

const QUARTILES = [0.05, 0.25, 0.5, 0.75, 0.95]

/** Checks a point at which a law is asked something. */
export const checkedPoint = (operation: string, x: number): number => {
  if (typeof x === 'number' && !Number.isNaN(x)) return x
  throw invalid(`law.${operation}`, 'x', x, 'a number')
}

/** Checks the level of a quantile. */
export const checkedLevel = (p: number): number => {
  if (typeof p === 'number' && p >= 0 && p <= 1) return p
  throw invalid('quantile', 'p', p, 'in [0, 1]')
}

/** Refuses a moment that came out as NaN, which means that it does not exist. */
export const existing = (moment: 'mean' | 'variance', value: number): number => {
  if (!Number.isNaN(value)) return value
  throw new GiryError(
    'invalid-parameter',
    `${moment}: this law has none, since its tails are too heavy. Use a quantile.`
  )
}

/** What every `Law` shares, and what the queries ask of one beyond its public face. */
export abstract class LawBase implements Law {
  abstract readonly kind: Law['kind']
  abstract readonly method: Kind
  abstract readonly atoms: Iterable<Atom>
  abstract cdf(x: number): number
  abstract sf(x: number): number
  abstract mass(x: number): number
  abstract logMass(x: number): number
  abstract density(x: number): number
  abstract logDensity(x: number): number
  abstract measure(set: BorelSet): Answer
  abstract quantileAnswer(p: number): Answer
  abstract meanAnswer(range?: readonly [number, number]): Answer
  abstract varianceAnswer(): Answer

  /** The share of the mass that was not explored. */
  get unexplored(): number {
    return 0
  }

  /** Whether the unexplored outcomes would matter little to the mean, if they are like those met. */
  hasSettledMean(): boolean {
    return true
  }

  quantile(p: number): number {
    return this.quantileAnswer(p).value
  }

  /** A quantile that is good enough to draw, where the true one would be slow. */
  roughQuantile(p: number): number {
    return this.quantile(p)
  }

  mean(): number {
    return this.meanAnswer().value
  }

  variance(): number {
    return this.varianceAnswer().value
  }

  toJSON(): { kind: Law['kind']; method: Kind; quantiles: ReadonlyArray<{ p: number; x: number }> } {
    return {
      kind: this.kind,
      method: this.method,
      quantiles: QUARTILES.map((p) => ({ p, x: this.quantile(p) }))
    }
  }

  toString(): string {
    // Printing should be quick, so a law that must integrate for each quantile shows rough ones.
    const digits = this.kind === 'unknown' ? 3 : 6
    const quantiles = QUARTILES.map(
      (p) => `${100 * p}%: ${Number(this.roughQuantile(p).toPrecision(digits))}`
    )
    return `Law (${this.kind}, ${this.method})  ${quantiles.join('  ')}`
  }

  [INSPECT](): string {
    return this.toString()
  }
}
