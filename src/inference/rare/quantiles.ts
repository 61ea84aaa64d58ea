// A draw as a rising function of a standard normal coordinate.
import type { Distribution, Univariate } from '../../measure/distribution.js'
import { normalTail } from '../../numeric/special/normal.js'

/** A tail beyond this coordinate is too small for a double. */
const FURTHEST = 37
const CELLS_PER_UNIT = 32
/** A cell's cubic is used if it is off at the middle by less than this share of the cell's width. */
const TOLERANCE = 1e-6
const MAX_TABLES = 2000

export const quantileAt = (law: Univariate, z: number): number => {
  const tail = normalTail(Math.min(Math.abs(z), FURTHEST))
  return z > 0 ? law.upperQuantile(tail) : law.quantile(tail)
}

type Cubic = readonly [number, number, number, number]

const valueOf = ([a, b, c, d]: Cubic, t: number): number => a + t * (b + t * (c + t * d))

/** Interpolates one continuous law, since a quantile can cost a hundred draws. */
class QuantileTable {
  private readonly cells: Map<number, Cubic | 'rough'> = new Map()

  constructor(readonly law: Univariate) {}

  at(z: number): number {
    const place = Math.floor(z * CELLS_PER_UNIT)
    let cell = this.cells.get(place)
    if (cell === undefined) this.cells.set(place, (cell = this.fitted(place)))
    return cell === 'rough' ? quantileAt(this.law, z) : valueOf(cell, z * CELLS_PER_UNIT - place)
  }

  private fitted(place: number): Cubic | 'rough' {
    const [before, from, middle, to, after] = [-1, 0, 0.5, 1, 2].map((t) =>
      quantileAt(this.law, (place + t) / CELLS_PER_UNIT)
    )
    const square = (before + to) / 2 - from
    const cube = (after - before) / 6 - (to - from) / 2
    const cubic: Cubic = [from, to - from - square - cube, square, cube]
    return Math.abs(valueOf(cubic, 0.5) - middle) < TOLERANCE * (to - from) ? cubic : 'rough'
  }
}

/** Whether two members of the library's families are one law. */
const areSame = (a: Univariate, b: Univariate): boolean =>
  a === b || (a.name === b.name && a.params.every((param, i) => param === b.params[i]))

/** The tables of the laws that a program draws from at the same coordinate in run after run. */
export class QuantileTables {
  private readonly lastLaws: Univariate[] = []
  private readonly lastTables: Array<QuantileTable | undefined> = []
  private readonly tables: Map<string, QuantileTable> = new Map()

  /** Nothing while the law at this coordinate keeps changing. It must be of one of the library's families. */
  tableFor(law: Univariate & Distribution, coordinate: number): QuantileTable | undefined {
    const { lastLaws, lastTables, tables } = this
    const last = lastLaws.at(coordinate)
    if (last === undefined || !areSame(last, law)) {
      lastLaws[coordinate] = law
      return (lastTables[coordinate] = undefined)
    }
    if (lastTables[coordinate] || tables.size >= MAX_TABLES) return lastTables[coordinate]
    const key = `${law.name} ${law.params.join()}`
    const table = tables.get(key) ?? new QuantileTable(law)
    tables.set(key, table)
    return (lastTables[coordinate] = table)
  }
}
