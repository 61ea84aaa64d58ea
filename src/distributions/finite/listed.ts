import { isObject } from '../../measure/containers.js'
import type { Chooser, FiniteDistribution, Support } from '../../measure/distribution.js'
import { OutcomeMap, sameOutcome } from '../../measure/outcome.js'
import type { Rng } from '../../numeric/random.js'
import { Weight } from '../../numeric/weight.js'

/** Up to this many values, looking at each is quicker than a hash table. */
export const FEW = 16

const isRepeatFree = (values: ReadonlyArray<unknown>): boolean => {
  for (let i = 0; i < values.length; i++) {
    const value = values[i]
    if (typeof value === 'object' || value !== value) return false
    for (let j = 0; j < i; j++) if (values[j] === value) return false
  }
  return true
}

const isReference = (value: unknown): boolean => isObject(value) || typeof value === 'function'

/** Adds up the weights of equal values, and drops those of weight 0. `final` is as for `OutcomeMap`. */
export const merged = <A>(
  values: ReadonlyArray<A>,
  weights: ReadonlyArray<Weight>,
  final: boolean
): Support<A> => {
  if (values.length <= FEW && isRepeatFree(values) && !weights.some((weight) => weight.isZero))
    return { values, weights }
  const places = new OutcomeMap<number>(final)
  const distinct: A[] = []
  const sums: Weight[] = []
  const nextPlace = (): number => distinct.length
  for (let i = 0; i < values.length; i++) {
    if (weights[i].isZero) continue
    const place = places.obtain(values[i], nextPlace)
    if (place < distinct.length) sums[place] = sums[place].add(weights[i])
    else {
      distinct.push(values[i])
      sums.push(weights[i])
    }
  }
  return { values: distinct, weights: sums }
}

/** What a list keeps once it has been asked, for one kind of weight. */
export interface Cache<A> {
  readonly shares: ReadonlyArray<Weight>
  support: Support<A> | undefined
  /** The same, with equal objects kept apart. */
  unmerged?: Support<A>
  masses: OutcomeMap<Weight> | undefined
  lookups: number
}

/** A law given by a list of values, which may repeat. */
export abstract class Listed<A> implements FiniteDistribution<A> {
  abstract readonly name: string
  abstract readonly params: ReadonlyArray<unknown>
  protected abstract readonly values: ReadonlyArray<A>
  protected abstract fractions: Cache<A> | undefined
  protected abstract floats: Cache<A> | undefined
  private hasReferences: boolean | undefined

  abstract draw(rng: Rng): A

  /** The probability of each entry of the list. */
  protected abstract shares(exact: boolean): ReadonlyArray<Weight>

  get kind(): 'finite' {
    return 'finite'
  }

  get size(): number {
    return this.values.length
  }

  get listed(): ReadonlyArray<A> {
    return this.values
  }

  entries(): Support<A> {
    return { values: this.values, weights: this.cache(false).shares }
  }

  drawBy(choose: Chooser, exact: boolean): A {
    const cache = this.cache(exact)
    const isPossible = (_: unknown, place: number): boolean => !cache.shares[place].isZero
    const { values, weights } = (cache.unmerged ??= this.values.some(isObject)
      ? { values: this.values.filter(isPossible), weights: cache.shares.filter(isPossible) }
      : this.support(exact))
    return values[choose(weights)]
  }

  logDensity(x: A): number {
    return this.mass(x, false).log()
  }

  support(exact: boolean): Support<A> {
    const cache = this.cache(exact)
    return (cache.support ??= merged(this.values, cache.shares, false))
  }

  mass(x: A, exact: boolean): Weight {
    const cache = this.cache(exact)
    if (this.size > FEW && cache.lookups++ > 0)
      return (cache.masses ??= this.index(cache.shares)).get(x) ?? Weight.ZERO
    let sum = Weight.ZERO
    for (let i = 0; i < this.size; i++) if (sameOutcome(this.values[i], x)) sum = sum.add(cache.shares[i])
    return sum
  }

  /** Whether some value has an identity, beyond what it holds. */
  protected holdsReferences(): boolean {
    return (this.hasReferences ??= this.values.some(isReference))
  }

  private index(shares: ReadonlyArray<Weight>): OutcomeMap<Weight> {
    const { values, weights } = merged(this.values, shares, true)
    const masses = new OutcomeMap<Weight>(true)
    values.forEach((value, i) => masses.obtain(value, () => weights[i]))
    return masses
  }

  protected cache(exact: boolean): Cache<A> {
    return exact ? (this.fractions ??= this.newCache(true)) : (this.floats ??= this.newCache(false))
  }

  private newCache(exact: boolean): Cache<A> {
    return { shares: this.shares(exact), support: undefined, masses: undefined, lookups: 0 }
  }
}
