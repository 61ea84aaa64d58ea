import type { Node } from '../../measure/node.js'
import type { Body } from '../unfold.js'
import { Dice } from './dice.js'
import { TrialLog } from './trial-log.js'
import { Trial, type TrialLimits } from './trial.js'

const LIMITS: TrialLimits = { steps: 2000, repeats: 8 }
const SHORT: TrialLimits = { steps: 40, repeats: 8 }
const PATHS = 16
const INTERRUPTIONS = 12

/** A trial whose generators are interrupted by other runs of the whole program. */
class InterruptedTrial extends Trial {
  private interruptions: number = 0

  constructor(
    private readonly seed: number,
    private readonly program: Node
  ) {
    super(new Dice(seed), new TrialLog(), LIMITS)
  }

  protected override startGenerator(body: () => Body): Body {
    const running = super.startGenerator(body)
    return {
      next: (outcome) => {
        if (this.interruptions++ < INTERRUPTIONS)
          new Trial(
            new Dice(~(this.seed * INTERRUPTIONS + this.interruptions)),
            new TrialLog(this.log.touched),
            SHORT
          ).runWhole(this.program)
        return running.next(outcome)
      }
    }
  }
}

const happeningsOf = (trial: Trial, node: Node): string => {
  trial.runWhole(node)
  trial.log.touched.restore()
  return trial.log.happenings.flatMap(({ matters, fingerprint }) => (matters ? [fingerprint] : [])).join()
}

/**
 * Whether two runs that take turns disturb each other. That is so if a helper keeps state outside the model, which
 * each run resets. Runs that follow one another never show it.
 */
export const interferes = (node: Node): boolean =>
  Array.from({ length: PATHS }).some(
    (_, seed) =>
      happeningsOf(new Trial(new Dice(seed), new TrialLog(), LIMITS), node) !==
      happeningsOf(new InterruptedTrial(seed, node), node)
  )
