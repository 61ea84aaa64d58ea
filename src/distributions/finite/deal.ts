import { wholeNumber } from '../../errors/checks.js'
import type { Chooser, FiniteDistribution, Picker, Support } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import { map } from '../../measure/monad.js'
import { OutcomeMap } from '../../measure/outcome.js'
import { asVec, type Vec } from '../../measure/vector.js'
import type { Rng } from '../../numeric/random.js'
import { logGamma } from '../../numeric/special/gamma.js'
import { Weight } from '../../numeric/weight.js'
import { primitive } from '../core/build.js'
import { checkListable } from '../core/listing.js'
import { checkList } from '../core/parameters.js'
import { drawIndex } from '../draws/integer.js'

const share = (copies: number, left: number, exact: boolean): Weight =>
  exact ? Weight.fraction(BigInt(copies), BigInt(left)) : Weight.float(copies / left)

/** The first `dealt` of the listed values, once they are in a random order. */
class Deal<A> implements FiniteDistribution<ReadonlyArray<A>> {
  constructor(
    readonly dealt: number,
    readonly listed: ReadonlyArray<A>
  ) {}

  get kind(): 'finite' {
    return 'finite'
  }

  get name(): string {
    return 'vec.deal'
  }

  get params(): ReadonlyArray<unknown> {
    return [this.dealt, this.listed]
  }

  get size(): number {
    const kinds = new Set(this.listed).size
    let size = 1
    for (let i = 0; i < this.dealt; i++) size *= Math.min(kinds, this.listed.length - i)
    return size
  }

  draw(rng: Rng): ReadonlyArray<A> {
    return this.places(rng).map((place) => this.listed[place])
  }

  /** A shuffle that stops early, and records only the places that it has disturbed. */
  private places(rng: Rng): number[] {
    const moved = new Map<number, number>()
    const places: number[] = []
    for (let i = 0; i < this.dealt; i++) {
      const j = i + drawIndex(rng, this.listed.length - i)
      places.push(moved.get(j) ?? j)
      moved.set(j, moved.get(i) ?? i)
    }
    return places
  }

  picker(): Picker<ReadonlyArray<A>, ReadonlyArray<number>> {
    const { listed, dealt } = this
    const logMass = logGamma(listed.length - dealt + 1) - logGamma(listed.length + 1)
    return {
      draw: (rng) => this.places(rng),
      logDensity: (places) =>
        places.length === dealt && places.every((place) => place < listed.length) ? logMass : -Infinity,
      valueAt: (places) => places.map((place) => listed[place])
    }
  }

  drawBy(choose: Chooser, exact: boolean): ReadonlyArray<A> {
    const copies = new Map<A, number>()
    for (const value of this.listed) copies.set(value, (copies.get(value) ?? 0) + 1)
    return Array.from({ length: this.dealt }, (_, i) => {
      const options = [...copies].filter(([, count]) => count > 0)
      const left = this.listed.length - i
      const [value, count] = options[choose(options.map(([, each]) => share(each, left, exact)))]
      copies.set(value, count - 1)
      return value
    })
  }

  /** The distinct values, each with its number of copies. `final` is as for `OutcomeKeys`. */
  private stock(final: boolean): { piles: Set<[A, number]>; byValue: OutcomeMap<[A, number]> } {
    const byValue = new OutcomeMap<[A, number]>(final)
    const piles = this.listed.map((value) => byValue.obtain(value, () => [value, 0]))
    for (const pile of piles) pile[1]++
    return { piles: new Set(piles), byValue }
  }

  logDensity(x: ReadonlyArray<A>): number {
    return this.mass(x, false).log()
  }

  mass(x: ReadonlyArray<A>, exact: boolean): Weight {
    if (!Array.isArray(x) || x.length !== this.dealt) return Weight.ZERO
    const { byValue } = this.stock(true)
    let mass = exact ? Weight.ONE : Weight.FLOAT_ONE
    for (let i = 0; i < x.length; i++) {
      const pile = byValue.get(x[i])
      if (!pile?.[1]) return Weight.ZERO
      mass = mass.mul(share(pile[1]--, this.listed.length - i, exact))
    }
    return mass
  }

  support(exact: boolean): Support<ReadonlyArray<A>> {
    checkListable(this, this.dealt)
    const piles = [...this.stock(false).piles]
    let hands = [{ cards: [] as A[], weight: exact ? Weight.ONE : Weight.FLOAT_ONE }]
    for (let i = 0; i < this.dealt; i++)
      hands = hands.flatMap(({ cards, weight }) =>
        piles.flatMap(([value, copies]) => {
          const left = copies - cards.filter((card) => Object.is(card, value)).length
          if (left === 0) return []
          return [
            { cards: [...cards, value], weight: weight.mul(share(left, this.listed.length - i, exact)) }
          ]
        })
      )
    return { values: hands.map(({ cards }) => cards), weights: hands.map(({ weight }) => weight) }
  }
}

/**
 * `count` of the values, drawn without replacement. Exact interpreters work out only the folds that the program
 * asks for, and list no hand.
 * @example
 * const ranks = Array.from({ length: 52 }, (_, card) => card % 13)
 * const fullHouse = M.probability(M.vec.deal(5, ranks), (hand) => M.vec.matches(hand).join() === '3,2')
 * assert.equal(String(fullHouse.rational), '6/4165')
 */
export const deal = <const A>(count: number, values: ReadonlyArray<A>): Measure<Vec<A>> => {
  checkList('vec.deal', 'the list of values', values, 0)
  const dealt = wholeNumber('vec.deal', 'count', count, 0, values.length)
  return map(asVec<A>)(primitive<ReadonlyArray<A>>(new Deal(dealt, [...values])))
}
