import type { Support } from '../../measure/distribution.js'
import { OutcomeMap } from '../../measure/outcome.js'
import { lcm } from '../../numeric/bigint.js'
import { Weight } from '../../numeric/weight.js'

/** Adds up the weights of equal outcomes. `final` is as for `OutcomeKeys`. */
export class Gather<A> implements Support<A> {
  readonly values: A[] = []
  readonly weights: Weight[] = []
  private readonly places: OutcomeMap<number>
  private readonly nextPlace = (): number => this.values.length

  constructor(final: boolean = false) {
    this.places = new OutcomeMap(final)
  }

  add(value: A, weight: Weight): void {
    if (weight.isZero) return
    const place = this.places.obtain(value, this.nextPlace)
    if (place < this.values.length) this.weights[place] = this.weights[place].add(weight)
    else {
      this.values.push(value)
      this.weights.push(weight)
    }
  }
}

/** The same weights over one denominator if all are fractions, so that sums need no gcd; else as floats. */
export const overOneDenominator = (weights: ReadonlyArray<Weight>): ReadonlyArray<Weight> => {
  if (!weights.every((weight) => weight.exact)) return weights.map((weight) => weight.toFloat())
  const common = weights.reduce((multiple, weight) => lcm(multiple, weight.denominator), 1n)
  const unit = Weight.fraction(1n, common)
  return weights.map((weight) => (unit.exact ? weight.over(unit) : weight.toFloat()))
}

/** The weights as shares of `total`. */
export const sharesOf = (weights: ReadonlyArray<Weight>, total: Weight): ReadonlyArray<Weight> =>
  total.isOne ? weights : weights.map((weight) => weight.div(total))
