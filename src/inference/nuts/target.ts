import { byChance } from '../../density/draws.js'
import type { Model } from '../../density/model.js'
import type { Start } from '../../density/plain-density.js'
import { ProgramDensity } from '../../density/program-density.js'
import { UNEVEN_OBSERVATIONS } from '../../laws/likelihood.js'
import { createRng, type Rng } from '../../numeric/random.js'
import type { LocalSettings } from '../keeping.js'
import type { ChainReport } from '../part.js'
import { NEGLIGIBLE, type Tolerance } from '../tolerance.js'
import { findStarts } from './starts.js'

/** The first faults are all looked into, and later ones at intervals, since each look takes many runs. */
const FIRST_INVESTIGATIONS = 50
const LATER_INTERVAL = 10

/** The best start among the first two, among the next few, and among the rest. */
const chooseStarts = (found: ReadonlyArray<Start>): Float64Array[] => {
  const best = (from: number, to: number): Start[] =>
    found
      .slice(from, to)
      .sort((a, b) => b.logDensity - a.logDensity)
      .slice(0, 1)
  const middle = found.length > 6 ? 6 : 4
  return [...best(0, 2), ...best(2, middle), ...best(middle, found.length)].map(({ point }) => point)
}

/** The log density that a chain explores, with where it may start and what its errors mean. */
export class Target extends ProgramDensity {
  /** Places to start from, in order of preference. */
  readonly starts: ReadonlyArray<Float64Array>
  private investigations: number = 0

  constructor(model: Model, rng: Rng) {
    super(model)
    const found = findStarts(model, this.plain, rng)
    this.starts = chooseStarts(found)
    this.prepare(found, this.starts[0])
  }

  /** Gives what the settings keep of the run at a point. It takes the same numbers from `rng`, whatever that is. */
  keeper({ reading, seed }: LocalSettings, rng: Rng): (point: Float64Array) => unknown {
    const choose = byChance(rng)
    if (!reading) return (point) => this.outcomeAt(point, choose)
    const chooseRest = byChance(createRng(`${seed} ${this.starts[0].join()}`))
    return (point) => reading(this.observationsAt(point, choose, chooseRest))
  }

  /**
   * Throws the program's error at `bad` if the density is still sizeable where the error sets in. Otherwise it
   * is only an overflow far out in a tail, where a trajectory has diverged.
   */
  investigate(good: Float64Array, bad: Float64Array, tolerance: Tolerance): void {
    const interval = ++this.investigations <= FIRST_INVESTIGATIONS ? 1 : LATER_INTERVAL
    if (this.investigations % interval !== 0 || !bad.every(Number.isFinite)) return
    const height = this.valueAt(good)
    let [inside, outside] = [good, bad]
    for (let i = 0; i < 40; i++) {
      const middle = inside.map((x, k) => (x + outside[k]) / 2)
      const logDensity = this.valueAt(middle)
      if (Number.isNaN(logDensity)) outside = middle
      else if (logDensity < height - NEGLIGIBLE) return
      else inside = middle
    }
    try {
      this.plainValueAt(outside)
    } catch (fault) {
      tolerance.charge(fault, this.valueAt(inside) - height, interval)
    }
  }
}

/** A program on plain numbers is told how to do better. One that was written for more is warned. */
export const remarksOn = ({ obstacle, isUneven }: Target): Pick<ChainReport, 'notes' | 'warnings'> => {
  const slow = `The gradient comes from differences, which is far slower, because ${obstacle?.message ?? ''}.`
  const advice =
    "Start the model's file with 'use giry' and compile it, or draw with symbolic and compute with R."
  const warnings = [obstacle?.isPlain === false && slow, isUneven && UNEVEN_OBSERVATIONS].filter(
    (text) => text !== false
  )
  return {
    ...(obstacle?.isPlain && { notes: [`${slow} ${advice}`] }),
    ...(warnings.length > 0 && { warnings })
  }
}
