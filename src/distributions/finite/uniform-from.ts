import type { Picker } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import type { Rng } from '../../numeric/random.js'
import { Weight } from '../../numeric/weight.js'
import { primitive } from '../core/build.js'
import { checkList } from '../core/parameters.js'
import { drawIndex } from '../draws/integer.js'
import { type Cache, Listed } from './listed.js'

class UniformFrom<A> extends Listed<A> {
  protected fractions: Cache<A> | undefined = undefined
  protected floats: Cache<A> | undefined = undefined

  constructor(protected readonly values: ReadonlyArray<A>) {
    super()
  }

  get name(): string {
    return 'uniformFrom'
  }

  get params(): ReadonlyArray<unknown> {
    return [this.values]
  }

  draw(rng: Rng): A {
    return this.values[drawIndex(rng, this.values.length)]
  }

  picker(): Picker<A, number> | undefined {
    if (!this.holdsReferences()) return undefined
    const { values } = this
    return {
      draw: (rng) => drawIndex(rng, values.length),
      logDensity: (place) => (place < values.length ? -Math.log(values.length) : -Infinity),
      valueAt: (place) => values[place]
    }
  }

  protected shares(exact: boolean): ReadonlyArray<Weight> {
    const share = exact ? Weight.fraction(1n, BigInt(this.size)) : Weight.float(1 / this.size)
    return this.values.map(() => share)
  }
}

/**
 * One of `values`, each place equally likely. Repeats count, so this is the empirical measure of data.
 * @example
 * assert.equal(String(M.probability(M.uniformFrom([1, 1, 5]), (x) => x === 1).rational), '2/3')
 */
export const uniformFrom = <const A>(values: ReadonlyArray<A>): Measure<A> => {
  checkList('uniformFrom', 'the list of values', values)
  return primitive(new UniformFrom([...values]))
}
