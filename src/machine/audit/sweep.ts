import type { Distribution } from '../../measure/distribution.js'
import type { Node } from '../../measure/node.js'
import { Dice } from './dice.js'
import type { Trial } from './trial.js'

/** The tail masses at which a draw is tried, on each side, if it has too many values to try them all. */
const TAILS = [1e-9, 1e-4, 0.01, 0.05, 0.15, 0.3, 0.45]
const WIDEST_LISTED = 4096
/** A prime, so that a sweep that is cut short has still tried options from all over a list. */
const STRIDE = 7919

const LOWEST = -2
const HIGHEST = -1

/** The choices of one path of a sweep: the lowest options, the highest, or the digits of the path's number. */
class SweepDice extends Dice {
  constructor(
    private readonly path: number,
    private readonly pathsAfforded: number
  ) {
    super(path)
  }

  override below(count: number): number {
    const place = this.paths
    this.paths *= count
    if (this.path === LOWEST) return 0
    if (this.path === HIGHEST) return count - 1
    if (place > this.pathsAfforded) return Math.floor(this.unit() * count)
    return (Math.floor(this.path / place) * STRIDE) % count
  }

  override draw(distribution: Distribution): unknown {
    if (distribution.kind !== 'integer' && distribution.kind !== 'continuous') return super.draw(distribution)
    if (distribution.kind === 'integer' && distribution.hi - distribution.lo < WIDEST_LISTED) {
      const value = distribution.lo + this.below(distribution.hi - distribution.lo + 1)
      return distribution.logDensity(value) > -Infinity ? value : distribution.draw(this)
    }
    const option = this.below(2 * TAILS.length)
    return option < TAILS.length
      ? distribution.quantile(TAILS[option])
      : distribution.upperQuantile(TAILS[2 * TAILS.length - 1 - option])
  }
}

/** The steps that all the sweeps of one audit may take. */
export interface SweepAllowance {
  readonly steps: number
  /** For sub-programs that give nothing and weigh nothing, and so are probably run for an effect. */
  readonly stepsForEffects: number
}

/**
 * Runs a sub-program along all its paths, as exact evaluation will, or along as many as it can afford. A local
 * that only a rare path changes is then changed, and the run around it shows that.
 */
export class Sweeper {
  private readonly stepsLeft: { any: number; effects: number }

  constructor({ steps, stepsForEffects }: SweepAllowance) {
    this.stepsLeft = { any: steps, effects: stepsForEffects }
  }

  /** `trialWith` makes a run that may take so many steps. */
  sweep(node: Node, trialWith: (dice: Dice, steps: number) => Trial): void {
    let account: 'any' | 'effects' = 'any'
    // Half is kept for the sub-programs that come later.
    let steps = this.stepsLeft.any >> 1
    for (let [path, paths] = [LOWEST, 1]; path < paths && steps > 0; path++) {
      const trial = trialWith(new SweepDice(path, steps >> 3), steps)
      const outcome = trial.runWhole(node)
      const taken = steps - trial.stepsLeft
      this.stepsLeft[account] -= taken
      steps -= taken
      paths = Math.max(paths, trial.dice.paths)
      if (path === LOWEST && outcome === undefined && trial.log.observed.all === 0) {
        account = 'effects'
        steps = this.stepsLeft.effects >> 1
      }
    }
  }
}
