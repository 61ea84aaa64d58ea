import { invalid } from '../../errors/checks.js'
import type { Picker } from '../../measure/distribution.js'
import { OutcomeMap, sameOutcome } from '../../measure/outcome.js'
import type { Rng } from '../../numeric/random.js'
import { Weight } from '../../numeric/weight.js'
import { type Cache, Listed } from '../finite/listed.js'
import {
  checkedLogMass,
  CUSTOM,
  type ListDefinition,
  operationOf,
  strayDraw,
  wrongTotal
} from './definition.js'

/** How far from 1 rounding may leave the sum of the probabilities. */
const ROUNDING = 1e-9

/** A user's law on a list of values. */
export class CustomList<A> extends Listed<A> {
  protected readonly values: ReadonlyArray<A>
  protected fractions: Cache<A> | undefined = undefined
  protected floats: Cache<A> | undefined = undefined
  private probed: ReadonlyArray<number> = []

  constructor(private readonly definition: ListDefinition<A>) {
    super()
    this.values = definition.support.slice()
  }

  get name(): string {
    return CUSTOM
  }

  get params(): ReadonlyArray<unknown> {
    return [this.definition.name]
  }

  draw(rng: Rng): A {
    return this.values[this.drawPlace(rng)]
  }

  override logDensity(x: A): number {
    return this.logMassAt(this.placeOf(x))
  }

  picker(): Picker<A, number> | undefined {
    if (!this.holdsReferences()) return undefined
    return {
      draw: (rng) => this.drawPlace(rng),
      logDensity: (place) => this.logMassAt(place),
      valueAt: (place) => this.values[place]
    }
  }

  /** The user's function may read a variable that changes between queries, so a few of its values are checked. */
  protected override cache(exact: boolean): Cache<A> {
    const probed = [0, this.size >> 1, this.size - 1].map((place) => this.logMassAt(place))
    if (probed.some((log, i) => log !== this.probed[i])) this.fractions = this.floats = undefined
    this.probed = probed
    return super.cache(exact)
  }

  protected shares(): ReadonlyArray<Weight> {
    const { name } = this.definition
    const places = new OutcomeMap<number>(true)
    const shares = this.values.map((value, place) => {
      if (places.obtain(value, () => place) === place) return Weight.fromLog(this.logMassAt(place))
      throw invalid(operationOf(name), 'a repeated value of the support', value, 'listed once')
    })
    const total = Weight.sum(shares)
    if (!(Math.abs(total.toNumber() - 1) <= ROUNDING)) throw wrongTotal(name, total.toNumber(), this.values)
    return shares.map((share) => share.div(total))
  }

  private placeOf(x: A): number {
    const place = this.values.indexOf(x)
    return place >= 0 ? place : this.values.findIndex((value) => sameOutcome(value, x))
  }

  private drawPlace(rng: Rng): number {
    const x = this.definition.draw(() => rng.unit())
    const place = this.placeOf(x)
    if (place < 0) throw strayDraw(this.definition.name, x, this.values)
    return place
  }

  private logMassAt(place: number): number {
    if (place < 0 || place >= this.size) return -Infinity
    const value = this.values[place]
    return checkedLogMass(this.definition.name, value, this.definition.logDensity(value), this.values)
  }
}
