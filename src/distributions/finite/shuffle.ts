import type { Chooser, FiniteDistribution, Picker, Support } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import { OutcomeMap } from '../../measure/outcome.js'
import type { Rng } from '../../numeric/random.js'
import { logGamma } from '../../numeric/special/gamma.js'
import { Weight } from '../../numeric/weight.js'
import { primitive } from '../core/build.js'
import { checkList } from '../core/parameters.js'
import { drawIndex } from '../draws/integer.js'
import { checkListable } from '../core/listing.js'

/** For each value, the index of the first that equals it. */
const firstPlaces = (values: ReadonlyArray<unknown>, places: OutcomeMap<number>): number[] =>
  values.map((value, index) => places.obtain(value, () => index))

/** Gives `take` each factor, top / bottom, of the number of distinct arrangements. */
const eachFactor = (kinds: ReadonlyArray<number>, take: (top: number, bottom: number) => void): void => {
  const seen = new Uint32Array(kinds.length)
  kinds.forEach((kind, index) => take(index + 1, ++seen[kind]))
}

/** Steps to the next arrangement in dictionary order, and returns whether there was one. */
const advance = (order: number[]): boolean => {
  let pivot = order.length - 2
  while (pivot >= 0 && order[pivot] >= order[pivot + 1]) pivot--
  if (pivot < 0) return false
  const swap = (i: number, j: number): void => {
    ;[order[i], order[j]] = [order[j], order[i]]
  }
  swap(
    pivot,
    order.findLastIndex((kind) => kind > order[pivot])
  )
  for (let i = pivot + 1, j = order.length - 1; i < j; i++, j--) swap(i, j)
  return true
}

const ascending = (kinds: number[]): number[] => kinds.sort((a, b) => a - b)

/** Puts `order` itself in a random order. */
const shuffled = <A>(order: A[], rng: Rng): A[] => {
  for (let i = order.length - 1; i > 0; i--) {
    const j = drawIndex(rng, i + 1)
    const moved = order[i]
    order[i] = order[j]
    order[j] = moved
  }
  return order
}

class Shuffle<A> implements FiniteDistribution<ReadonlyArray<A>> {
  private count: number | undefined = undefined

  constructor(readonly listed: ReadonlyArray<A>) {}

  get kind(): 'finite' {
    return 'finite'
  }

  get name(): string {
    return 'shuffle'
  }

  get isShuffle(): boolean {
    return true
  }

  get params(): ReadonlyArray<unknown> {
    return [this.listed]
  }

  get size(): number {
    if (this.count !== undefined) return this.count
    let count = 1
    eachFactor(
      firstPlaces(this.listed, new OutcomeMap(false)),
      (top, bottom) => (count = (count * top) / bottom)
    )
    return (this.count = count)
  }

  draw(rng: Rng): ReadonlyArray<A> {
    return shuffled(this.listed.slice(), rng)
  }

  picker(): Picker<ReadonlyArray<A>, ReadonlyArray<number>> {
    const { listed } = this
    const logMass = -logGamma(listed.length + 1)
    return {
      draw: (rng) => shuffled([...listed.keys()], rng),
      logDensity: (places) => (places.length === listed.length ? logMass : -Infinity),
      valueAt: (places) => places.map((place) => listed[place])
    }
  }

  drawBy(choose: Chooser, exact: boolean): ReadonlyArray<A> {
    const copiesLeft = new Map<A, number>()
    for (const value of this.listed) copiesLeft.set(value, (copiesLeft.get(value) ?? 0) + 1)
    return this.listed.map((_, place) => {
      const left = this.listed.length - place
      const options = [...copiesLeft]
      const share = (copies: number): Weight =>
        exact ? Weight.fraction(BigInt(copies), BigInt(left)) : Weight.float(copies / left)
      const [value, copies] = options[choose(options.map(([, count]) => share(count)))]
      if (copies > 1) copiesLeft.set(value, copies - 1)
      else copiesLeft.delete(value)
      return value
    })
  }

  logDensity(x: ReadonlyArray<A>): number {
    return this.mass(x, false).log()
  }

  mass(x: ReadonlyArray<A>, exact: boolean): Weight {
    if (!Array.isArray(x) || x.length !== this.listed.length) return Weight.ZERO
    const places = new OutcomeMap<number>(true)
    const kinds = ascending(firstPlaces(this.listed, places))
    const given = ascending(Array.from(x, (value) => places.get(value) ?? -1))
    if (given.some((kind, index) => kind !== kinds[index])) return Weight.ZERO
    let mass = exact ? Weight.ONE : Weight.FLOAT_ONE
    eachFactor(kinds, (top, bottom) => {
      mass = mass.mul(mass.exact ? Weight.fraction(BigInt(bottom), BigInt(top)) : Weight.float(bottom / top))
    })
    return mass
  }

  support(exact: boolean): Support<ReadonlyArray<A>> {
    const values = this.list()
    const weight = exact ? Weight.fraction(1n, BigInt(values.length)) : Weight.float(1 / values.length)
    return { values, weights: values.map(() => weight) }
  }

  private list(): ReadonlyArray<ReadonlyArray<A>> {
    checkListable(this, this.listed.length)
    const order = ascending(firstPlaces(this.listed, new OutcomeMap(false)))
    const outcomes: A[][] = []
    do outcomes.push(order.map((place) => this.listed[place]))
    while (advance(order))
    return outcomes
  }
}

/**
 * The values in a random order, each order equally likely. Where there are too many orders to list, exact
 * interpreters draw only the values that the program reads.
 * @example
 * const hasFixedPoint = (order: ReadonlyArray<number>) => order.some((card, place) => card === place)
 * assert.equal(String(M.probability(M.shuffle([0, 1, 2, 3]), hasFixedPoint).rational), '5/8')
 */
export const shuffle = <const A>(values: ReadonlyArray<A>): Measure<ReadonlyArray<A>> => {
  checkList('shuffle', 'the list of values', values, 0)
  return primitive<ReadonlyArray<A>>(new Shuffle([...values]))
}
