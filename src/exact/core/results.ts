import type { Node } from '../../measure/node.js'
import { OutcomeKeys } from '../../measure/outcome.js'
import { Undecided } from '../../measure/undecided.js'
import { Weight } from '../../numeric/weight.js'
import type { Attempt } from './attempt.js'
import { evaluate } from './evaluate.js'
import { Ledger } from './ledger.js'
import { Level } from './level.js'
import type { Pass } from './pass.js'
import { inWorld, type Path, START } from './path.js'
import { Pending, type Sink } from './sink.js'
import { Tally } from './tally.js'
import type { World } from './world.js'

/** Gathers the outcomes of a whole program. */
export interface Results extends Sink {
  /** The total weight of what it has gathered. */
  total(): Weight
}

/** Gathers outcomes of any type, which must all be decided. */
export class TableResults implements Results {
  readonly ledger: Ledger = new Ledger()
  readonly tally: Tally
  readonly takeFresh: Sink['takeFresh']
  private keys: OutcomeKeys | undefined = undefined

  /** `isOneArray` says that the program is a single array of draws, whose outcomes need no merging. */
  constructor(
    protected readonly pass: Pass,
    isOneArray: boolean = false
  ) {
    this.tally = new Tally(pass, undefined, this.ledger, 0, true)
    if (isOneArray) this.takeFresh = (value, { weight }) => this.tally.appendUnique(value, weight)
  }

  take(outcome: unknown, path: Path): void {
    const { pass } = this
    const { world } = path
    let value = outcome
    if (world)
      for (const domain of pass.plugins.domains) value = domain.finish ? domain.finish(value, world) : value
    if (value instanceof Pending)
      return (pass.top as Level).settle(value, path, this.ledger, (plain, next) => this.take(plain, next))
    if (world && (typeof value === 'object' || typeof value === 'function')) this.checkDecided(value, world)
    this.tally.take(value === 0 ? 0 : value, world ? inWorld(path, undefined) : path)
  }

  total(): Weight {
    return Weight.sum(this.tally.weights)
  }

  private checkDecided(value: unknown, world: World): void {
    const keys = (this.keys ??= new OutcomeKeys(true))
    keys.onReference = (part) => {
      for (const domain of this.pass.plugins.domains) domain.checkHidden?.(part, world)
      if (part instanceof Undecided)
        throw this.pass.unsupported({
          reason: 'the result holds an undecided value.',
          rewrite: 'Map it to plain data.',
          otherwise: 'Or use sample.'
        })
    }
    keys.of(value)
  }
}

const WHOLE_PROGRAM = { name: 'the program' }

/** Evaluates a whole program into `results`, and leaves the user's objects as they were. */
export const evaluateProgram = <R extends Results>(pass: Pass, node: Node, results: R): Attempt<R> =>
  pass.guard.evaluating(node, (guarded) =>
    pass.attempt(() => {
      const level = new Level(pass, WHOLE_PROGRAM)
      const path = pass.exact ? START : { ...START, weight: Weight.FLOAT_ONE }
      level.complete(() => evaluate(level, guarded, path, results))
      return results
    })
  )
