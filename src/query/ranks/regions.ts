// A function that only compares its argument is constant between the values that it compares it with.
import { GiryError } from '../../errors/giry-error.js'
import { type Real, Unknown } from '../../measure/unknown.js'
import { compareScalars, type Scalar } from '../../numeric/rational.js'
import { Ordered, Ranked } from './ranked.js'
import { needsMoreThanRank, type Scale } from './scale.js'

/** A function that needs more cuts than this is better left to the evaluator. */
const MOST_CUTS = 300
/** The search for an outer point precedes ordinary queries, so it gives up early. */
const CUTS_TO_MEET_A_POINT = 30

class ForeignReal extends GiryError {
  constructor() {
    super(
      'unsupported',
      'A query used an undecided Real of the program that called it. Pass that program through concrete first.'
    )
  }
}

/** A value that the function compares its argument with. */
export type Cut = Scalar | Ranked

/** The points from one cut to the next, ends left out; or one cut itself, if `lo` is `hi`. */
export interface Region<A> {
  readonly lo: Cut
  readonly hi: Cut
  /** The function's result, which may hold `argument`. */
  readonly result: A
  readonly argument: Real
}

const order = (a: Cut, b: Cut): number =>
  a instanceof Ranked ? a.compareWith(b) : b instanceof Ranked ? -b.compareWith(a) : compareScalars(a, b)

/** The cuts that are known so far, in order. Each question about their order is put only once. */
class Cuts {
  /** Ascending, from -Infinity to Infinity. */
  readonly distinct: Cut[] = [-Infinity, Infinity]
  /** Values that were met but are not yet in order. */
  readonly waiting: Set<Cut> = new Set()
  /** For each undecided value, the member of `distinct` that it equals. */
  private readonly equals: Map<Cut, Cut> = new Map()

  placeOf(cut: Cut): number {
    const { distinct } = this
    if (cut instanceof Ranked) return distinct.indexOf(this.equals.get(cut) ?? NaN)
    const isSame = (known: Cut): boolean => !(known instanceof Ranked) && compareScalars(known, cut) === 0
    return distinct.findIndex(isSame)
  }

  /** Plain numbers come first, since two undecided values may be used up by being compared with each other. */
  sortWaiting(): void {
    const { distinct, waiting } = this
    const cuts = [...waiting].sort((a, b) => Number(a instanceof Ranked) - Number(b instanceof Ranked))
    waiting.clear()
    const numbers = distinct.filter((known) => !(known instanceof Ranked))
    for (const cut of cuts) if (!(cut instanceof Ranked)) numbers.push(cut)
    const sides = new Map(
      cuts.map((cut) => [cut, new Map(numbers.map((known) => [known, order(cut, known)]))] as const)
    )
    for (const cut of cuts) this.insert(cut, sides.get(cut) as Map<Cut, number>)
    if (distinct.length > MOST_CUTS)
      throw needsMoreThanRank(`a point is compared with over ${MOST_CUTS} values`)
  }

  private insert(cut: Cut, sides: ReadonlyMap<Cut, number>): void {
    const { distinct } = this
    // Only what lies after the last number below it needs to be asked about.
    let place = distinct.findLastIndex((known) => (sides.get(known) ?? 0) > 0) + 1
    let side: number
    while ((side = sides.get(distinct[place]) ?? order(cut, distinct[place])) > 0) place++
    if (side < 0) distinct.splice(place, 0, cut)
    else if (!(cut instanceof Ranked) && distinct[place] instanceof Ranked) {
      // A plain number says more, so it stands for both.
      for (const [other, known] of this.equals) if (known === distinct[place]) this.equals.set(other, cut)
      distinct[place] = cut
    }
    if (cut instanceof Ranked) this.equals.set(cut, distinct[place])
  }
}

/** Stands for every point of a region. A cut is at a whole place, and a gap halfway between two. */
class Anywhere extends Ordered {
  override readonly leads: boolean = true

  constructor(
    private readonly cuts: Cuts,
    private readonly place: number
  ) {
    super()
  }

  compareWith(other: Real | Scalar): number {
    if (other instanceof Unknown && !(other instanceof Ranked)) throw new ForeignReal()
    const known = this.cuts.placeOf(other)
    if (known >= 0) return Math.sign(this.place - known)
    // The result of this call is dropped, so any answer will do.
    this.cuts.waiting.add(other)
    return -1
  }
}

/**
 * The regions on which `f` is constant, in order, with `first` among the cuts. Regions that `matters` rejects, as
 * those without mass, are left out, and `f` is not called on them.
 */
export const regionsOf = <A>(
  f: (x: Real) => A,
  first: ReadonlyArray<Cut>,
  matters: (lo: Cut, hi: Cut) => boolean
): Region<A>[] => {
  const cuts = new Cuts()
  const { distinct, waiting } = cuts
  for (const cut of first) waiting.add(cut)
  for (;;) {
    cuts.sortWaiting()
    const regions: Region<A>[] = []
    for (let place = 0.5; place < distinct.length - 1; place += 0.5) {
      const [lo, hi] = [distinct[Math.floor(place)], distinct[Math.ceil(place)]]
      if (!matters(lo, hi)) continue
      const argument = lo === hi && typeof lo === 'number' ? lo : new Anywhere(cuts, place)
      const met = waiting.size
      try {
        regions.push({ lo, hi, result: f(argument), argument })
      } catch (error) {
        // A made-up answer may have led where no point goes.
        if (waiting.size === met) throw error
      }
    }
    if (waiting.size === 0) return regions
  }
}

/**
 * The scale of the first ranked point that `f` compares its argument with, if there is one. It asks nothing about
 * that point. Any other undecided value is refused.
 */
export const scaleMetBy = (f: (x: Real) => unknown): Scale | undefined => {
  const cuts = new Cuts()
  do {
    cuts.sortWaiting()
    for (let place = 0.5; place < cuts.distinct.length - 1; place++)
      try {
        f(new Anywhere(cuts, place))
      } catch (error) {
        // Anything else means that `f` does more than compare, or that no point lies here.
        if (error instanceof ForeignReal) throw error
      }
    for (const cut of cuts.waiting) if (cut instanceof Ranked) return cut.scale
  } while (cuts.waiting.size > 0 && cuts.distinct.length + cuts.waiting.size <= CUTS_TO_MEET_A_POINT)
  return undefined
}
