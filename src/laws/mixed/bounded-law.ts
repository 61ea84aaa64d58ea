import { GiryError } from '../../errors/giry-error.js'
import type { BorelSet } from '../../sets/borel.js'
import { withNotes } from '../answer.js'
import type { Answer, Atom, Kind, Law } from '../results.js'
import type { MixedLaw } from './law.js'
import { LawBase } from './summary.js'

/** A bare number is given only if the unexplored mass could move it by less than this share. */
const SHARPNESS = 1e-6
/** The tolerances that are tried in turn for a number that is not sharp. */
const DEEPER_TOLERANCES = [1e-30, 1e-100, 1e-300]
/** A mean has settled if outcomes as far out as any met could move it by less than this share. */
const SETTLED = 1e-3

const UNBOUNDED_MEAN =
  'Nothing bounds the function on the unexplored part, so the interval is infinite. Pass range, if it has one.'

/** Evaluates the program again with this tolerance, if that is affordable. */
export type Deepen = (tolerance: number) => MixedLaw | undefined

/**
 * A law of which some mass was not explored. An `Answer` shows that in its interval. A bare number cannot, so
 * it is given only where that mass does not matter, after exploring further if need be.
 */
export class BoundedLaw extends LawBase {
  readonly kind: Law['kind']
  readonly method: Kind
  private readonly deeper: Array<MixedLaw | undefined> = []

  /** `tolerance` is the unexplored share that the caller accepts. */
  constructor(
    private readonly explored: MixedLaw,
    private readonly tolerance: number,
    private readonly deepen: Deepen
  ) {
    super()
    this.kind = explored.kind
    this.method = explored.method
  }

  override get unexplored(): number {
    return this.explored.unexplored
  }

  get atoms(): Iterable<Atom> {
    return this.explored.atoms
  }

  measure(set: BorelSet): Answer {
    return this.explored.measure(set)
  }

  quantileAnswer(p: number): Answer {
    return this.search((law) => hasSharpQuantile(law, p)).law.quantileAnswer(p)
  }

  meanAnswer(range?: readonly [number, number]): Answer {
    if (range) return this.explored.meanAnswer(range)
    return withNotes(this.search((law) => law.unexploredShare(1) <= SETTLED).law.meanAnswer(), [
      UNBOUNDED_MEAN
    ])
  }

  override hasSettledMean(): boolean {
    return this.search((law) => law.unexploredShare(1) <= SETTLED).isSharp
  }

  override roughQuantile(p: number): number {
    return this.explored.quantile(p)
  }

  cdf(x: number): number {
    return this.forProbability('cdf', (law) => law.cdf(x)).cdf(x)
  }

  sf(x: number): number {
    return this.forProbability('sf', (law) => law.sf(x)).sf(x)
  }

  mass(x: number): number {
    return this.forProbability('mass', (law) => law.mass(x)).mass(x)
  }

  logMass(x: number): number {
    return this.forProbability('logMass', (law) => law.mass(x)).logMass(x)
  }

  density(x: number): number {
    return this.forDensity('density', x).density(x)
  }

  logDensity(x: number): number {
    return this.forDensity('logDensity', x).logDensity(x)
  }

  override quantile(p: number): number {
    const isEnd = p === 0 || p === 1
    const isSharp = (law: MixedLaw): boolean =>
      isEnd ? law.unexplored <= this.tolerance : hasSharpQuantile(law, p)
    return this.sharp('quantile', isSharp, 'quantile').quantile(p)
  }

  override mean(): number {
    return this.forMoment('mean', 1).mean()
  }

  varianceAnswer(): Answer {
    const { value, lower, upper } = this.forMoment('variance', 2).varianceAnswer()
    return { value, kind: 'numeric', lower: lower * (1 - this.slack), upper: upper * (1 + this.slack) }
  }

  /** A caller who accepts much unexplored mass accepts fewer digits too. */
  private get slack(): number {
    return Math.min(0.1, Math.max(SHARPNESS, 100 * this.tolerance))
  }

  /** The first law, going further out, that `isSharp` accepts; or else the furthest. */
  private search(isSharp: (law: MixedLaw) => boolean): { law: MixedLaw; isSharp: boolean } {
    let law = this.explored
    for (let depth = 0; !isSharp(law); depth++) {
      const canDeepen = depth < DEEPER_TOLERANCES.length && law.unexplored <= this.tolerance
      if (canDeepen && depth === this.deeper.length) this.deeper.push(this.deepen(DEEPER_TOLERANCES[depth]))
      const next = canDeepen ? this.deeper[depth] : undefined
      if (!next || next.unexplored >= law.unexplored) return { law, isSharp: false }
      law = next
    }
    return { law, isSharp: true }
  }

  private sharp(what: string, isSharp: (law: MixedLaw) => boolean, query: string): MixedLaw {
    const found = this.search(isSharp)
    if (found.isSharp) return found.law
    throw tooLoose(what, found.law, query)
  }

  private forMoment(what: string, order: 1 | 2): MixedLaw {
    // One value says nothing of how far out the others lie, so another is sought first.
    const varies = (law: MixedLaw): boolean => !law.isOneValue
    const furthest = this.search(varies).law
    const isSharp = (law: MixedLaw): boolean =>
      (law === furthest || varies(law)) && law.unexploredShare(order) <= this.slack
    return this.sharp(what, isSharp, 'expectation')
  }

  private forProbability(what: string, probabilityIn: (law: MixedLaw) => number): MixedLaw {
    const { law, isSharp } = this.search((each) => each.unexplored <= this.slack * probabilityIn(each))
    // No search can show that a probability is 0, so one that the furthest did not meet is taken to be.
    if (isSharp || (probabilityIn(law) === 0 && law.unexplored <= this.tolerance)) return law
    throw tooLoose(what, law, 'probability')
  }

  /** A density is judged by the mass of the tail in which it is asked for. */
  private forDensity(what: string, x: number): MixedLaw {
    return this.forProbability(what, (law) => Math.min(law.cdf(x), law.sf(x)))
  }
}

const hasSharpQuantile = (law: MixedLaw, p: number): boolean => {
  if (p === 0 || p === 1 || law.unexplored <= SHARPNESS * Math.min(p, 1 - p)) return true
  const { lower, upper } = law.quantileAnswer(p)
  return lower === upper
}

const tooLoose = (what: string, { unexplored }: MixedLaw, query: string): GiryError =>
  new GiryError(
    'unsupported',
    `law.${what}: a share of ${unexplored.toPrecision(2)} of the mass is unexplored, and could change this ` +
      `number${query === 'expectation' ? ', which may be infinite' : ''}. Use ${query}, which gives an interval.`
  )
