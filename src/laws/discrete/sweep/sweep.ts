import type { Support } from '../../../measure/distribution.js'
import type { Effort } from '../effort.js'
import type { Automaton } from './automaton.js'
import { Layer } from './layer.js'
import type { Ways } from './ways.js'

const STEP = 'the joint states of the folds of a vector'

/** What both ways of sweeping share. A row starts with the state of each automaton, and the rest is the sweep's. */
export class Sweep<T> {
  /** `bits` is about the length of the whole numbers that it counts with, and 0 for floats. */
  constructor(
    readonly ways: Ways<T>,
    readonly automata: ReadonlyArray<Automaton>,
    private readonly effort: Effort,
    private readonly bits: number
  ) {}

  layer(width: number): Layer<T> {
    return new Layer(width, this.ways.add)
  }

  /** Calls `visit` on each row of `from`, which adds rows to `to` and says how many products that took. */
  each(from: Layer<T>, to: Layer<T>, visit: (row: Int32Array, weight: T) => number): Layer<T> {
    const row = new Int32Array(from.width)
    let products = 0
    for (let place = 0; place < from.size; place++) {
      from.read(place, row)
      products += 1 + visit(row, from.weights[place])
      if (products < 1000 && place + 1 < from.size) continue
      this.charge(products, to)
      products = 0
    }
    return to
  }

  /** Pays for this many products, and for the layer that they went into. */
  charge(products: number, { size, width }: Layer<T>): void {
    const { effort, bits } = this
    effort.spend(products * (1 + width / 8))
    effort.spendOnDigits((products * bits) / 512)
    effort.reserve(size, STEP, 200 + 16 * width + bits / 4)
  }

  /** The answers of the folds in each row, with its share of the whole. The same answers may come twice. */
  law(layer: Layer<T>, answersOf: (row: Int32Array) => unknown[]): Support<ReadonlyArray<unknown>> {
    const { ways } = this
    const row = new Int32Array(layer.width)
    const values = layer.weights.map((_, place) => {
      layer.read(place, row)
      return answersOf(row)
    })
    return { values, weights: layer.weights.map(ways.shareOf(layer.weights.reduce(ways.add))) }
  }
}
