import { type Decay, slower } from '../../numeric/decay.js'
import { Weight } from '../../numeric/weight.js'
import { ascending, Density } from './density.js'
import { greater, lesser, type Point, pointKey, weightOf } from './point.js'
import { pointOf, type Polynomial } from './polynomial.js'

/** A law with its share of a mixture. */
export interface Piece {
  readonly law: Density
  readonly weight: Weight
}

const REMEMBERED = 256

/**
 * The density of a mixture. Where one piece ends and another starts, only one side counts, or the point
 * would weigh twice as much as its neighbours.
 */
export const densityAt = (pieces: ReadonlyArray<Piece>, x: Point): Weight => {
  const without = (end: 'lo' | 'hi'): Weight =>
    Weight.sum(
      pieces
        .filter(({ law }) => law[end].value !== x.value)
        .map(({ law, weight }) => weight.mul(law.density(x)))
    )
  const fromRight = without('hi')
  if (!pieces.some(({ law }) => law.hi.value === x.value)) return fromRight
  const fromLeft = without('lo')
  return fromLeft.compare(fromRight) > 0 ? fromLeft : fromRight
}

/** A mixture of laws. */
class Blend extends Density {
  // Blends are built from earlier ones, which several pieces share. Without this a cdf costs 2 to the depth.
  private readonly known: Map<string, Weight> = new Map()
  private readonly knownDecays: Array<ReadonlyArray<Decay | undefined> | undefined> = []
  private knownKinks: ReadonlyArray<number> | undefined

  constructor(private readonly pieces: ReadonlyArray<Piece>) {
    const laws = pieces.map(({ law }) => law)
    const error = pieces.reduce((sum, { law, weight }) => sum + law.error * weight.toNumber(), 0)
    super(laws.map(({ lo }) => lo).reduce(lesser), laws.map(({ hi }) => hi).reduce(greater), laws, error)
    // What the pieces share is remembered, and so evaluated once.
    this.cost = Math.min(this.cost, laws.length + laws.reduce((most, { cost }) => Math.max(most, cost), 0))
    this.isRational &&= pieces.every(({ weight }) => weight.exact)
  }

  private total(key: string, compute: () => Weight): Weight {
    let total = this.known.get(key)
    if (total) return total
    total = compute().reduced()
    if (this.known.size >= REMEMBERED) this.known.clear()
    this.known.set(key, total)
    return total
  }

  protected tailInside(x: Point, upper: boolean): Weight {
    return this.total(`${upper ? '>' : '<'}${pointKey(x)}`, () =>
      Weight.sum(this.pieces.map(({ law, weight }) => weight.mul(law.tail(x, upper))))
    )
  }

  protected densityInside(x: Point): Weight {
    return this.total(pointKey(x), () => densityAt(this.pieces, x))
  }

  override expectation(f: Polynomial): Point | undefined {
    // Deeper blends share their parts, which would each be visited many times.
    if (this.depth > 5) return undefined
    let total = Weight.ZERO
    for (const { law, weight } of this.pieces) {
      const mean = law.expectation(f)
      if (!mean || !Number.isFinite(mean.value)) return undefined
      total = total.add(weight.mul(weightOf(mean)))
    }
    return pointOf(total)
  }

  decay(upper: boolean): Decay | undefined {
    const reaching = this.pieces.filter(({ law }) => law.end(upper).value === this.end(upper).value)
    const decays = (this.knownDecays[Number(upper)] ??= reaching.map(({ law }) => law.decay(upper)))
    return decays.reduce(slower)
  }

  override kinks(): ReadonlyArray<number> {
    return (this.knownKinks ??= ascending(this.pieces.flatMap(({ law }) => corners(law))))
  }

  // Quantiles of the whole could step over a narrow piece.
  override landmarks(): ReadonlyArray<number> {
    const ofPieces =
      this.depth <= 4 && this.error === 0 ? this.pieces.flatMap(({ law }) => law.landmarks()) : []
    return ascending([...super.landmarks(), ...ofPieces])
  }
}

/** The ends and kinks of a law. */
export const corners = (law: Density): number[] => [law.lo.value, ...law.kinks(), law.hi.value]

/** Several pieces as one, of their total weight. */
export const blend = (pieces: ReadonlyArray<Piece>): Piece => {
  if (pieces.length === 1) return pieces[0]
  const total = Weight.sum(pieces.map(({ weight }) => weight)).reduced()
  const shares = pieces.map(({ law, weight }) => ({ law, weight: weight.div(total).reduced() }))
  return { law: new Blend(shares), weight: total }
}
