import type { FiniteDistribution } from '../../measure/distribution.js'
import type { Rng } from '../../numeric/random.js'
import { Weight } from '../../numeric/weight.js'
import type { BorelSet } from '../../sets/borel.js'
import { primitive } from '../core/build.js'
import { GuideTable } from '../draws/weighted.js'
import { type Cache, Listed } from '../finite/listed.js'

/** A finite law, given that it falls in a set, where it takes one of `values`. */
export class TruncatedFinite<A> extends Listed<A> {
  protected fractions: Cache<A> | undefined = undefined
  protected floats: Cache<A> | undefined = undefined
  private table: GuideTable | undefined = undefined

  constructor(
    private readonly base: FiniteDistribution<A>,
    private readonly set: BorelSet,
    protected readonly values: ReadonlyArray<A>,
    /** Where each value is in the support of `base`. */
    private readonly places: ReadonlyArray<number>
  ) {
    super()
  }

  get name(): string {
    return 'truncate'
  }

  get params(): ReadonlyArray<unknown> {
    return [primitive<A>(this.base), this.set]
  }

  draw(rng: Rng): A {
    if (!this.table) {
      const shares = this.shares(false).map((share) => share.toNumber())
      this.table = new GuideTable(
        shares,
        shares.reduce((sum, share) => sum + share)
      )
    }
    return this.values[this.table.pick(rng.unit())]
  }

  protected shares(exact: boolean): ReadonlyArray<Weight> {
    const { weights } = this.base.support(exact)
    const kept = this.places.map((place) => weights[place])
    const total = Weight.sum(kept)
    return kept.map((weight) => weight.div(total))
  }
}
