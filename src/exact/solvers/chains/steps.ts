// `loop`, `loopTotal` and `iterate` as chains.
import { asAmountAndEither } from '../../../measure/loop-total.js'
import { nodeOf } from '../../../measure/measure.js'
import { asEither } from '../../../measure/monad.js'
import type { NodeOf } from '../../../measure/node.js'
import { OutcomeKeys } from '../../../measure/outcome.js'
import type { Weight } from '../../../numeric/weight.js'
import { evaluate } from '../../core/evaluate.js'
import { Ledger } from '../../core/ledger.js'
import { Level } from '../../core/level.js'
import { forecaster } from '../../core/nodes/iterate.js'
import type { Pass } from '../../core/pass.js'
import { START } from '../../core/path.js'
import type { Sink } from '../../core/sink.js'
import { Tally } from '../../core/tally.js'
import type { World } from '../../core/world.js'
import type { Chain, Successors } from './chain.js'
import { statesOf } from './exploration.js'
import { Interner } from './interner.js'

/** Takes one outcome of a step, and returns false if the chain cannot follow it. */
type Report<S> = (out: Successors<S>, outcome: unknown, weight: Weight, world: World) => boolean

/** Evaluates steps at a level of their own, and reports their outcomes as they come. */
class Stepper<S> {
  /** Whether a step has relied on a numeric law. */
  isNumeric: boolean = false
  isWeighted: boolean = false
  private readonly level: Level
  private out: Successors<S> | undefined = undefined
  private isFollowed: boolean = true
  private firstBirth: number = 0
  /** The outcomes whose paths know of undecided values. Most forget them there. */
  private undecided: Tally | undefined = undefined
  private stepped: Sink

  constructor(
    private readonly pass: Pass,
    private readonly name: string,
    private readonly step: (state: unknown) => unknown,
    private readonly report: Report<S>
  ) {
    this.level = new Level(pass, { name })
    this.stepped = this.sinkWith(new Ledger())
  }

  expand(state: unknown, out: Successors<S>): boolean {
    const { level, stepped } = this
    const { ledger } = stepped
    this.out = out
    this.firstBirth = this.pass.nextBirth
    level.complete(() => level.call(this.step, state, START, stepped))
    if (this.undecided) {
      const { values, weights, worlds } = this.undecided.finish()
      this.undecided = undefined
      this.isFollowed &&= values.every((value, i) => this.report(out, value, weights[i], worlds[i]))
    }
    out.met(ledger)
    this.isWeighted ||= ledger.isWeighted
    this.isNumeric ||= ledger.error > 0
    // A ledger that holds no mass serves the next step too.
    if (!ledger.isResolved || !ledger.massOnNumericLaws.isZero) this.stepped = this.sinkWith(new Ledger())
    return this.isFollowed
  }

  private sinkWith(ledger: Ledger): Sink {
    const outcomes: Sink = {
      ledger,
      take: (value, path) => {
        if (path.world)
          (this.undecided ??= new Tally(this.pass, undefined, ledger, this.firstBirth)).take(value, path)
        else if (!path.weight.isZero)
          this.isFollowed &&= this.report(this.out as Successors<S>, value, path.weight, undefined)
      }
    }
    return { ledger, take: (m, path) => evaluate(this.level, nodeOf(m, this.name), path, outcomes) }
  }
}

/** Gives plain states their keys. A number is its own. */
const keyMaker = (pass: Pass): Chain<unknown>['keyOf'] => {
  const keys = new OutcomeKeys(false)
  return (state) => {
    if (typeof state === 'number' && !Object.is(state, -0)) return state
    const key = keys.of(state)
    pass.spend(1 + keys.parts / 2 + key.length / 32)
    return key
  }
}

const chainOfSteps = (
  pass: Pass,
  { initial, step }: Pick<NodeOf<'loop'>, 'initial'> & { readonly step: (state: unknown) => unknown },
  report: Report<unknown>
): Chain<unknown> => {
  const stepper = new Stepper(pass, 'loop', step, report)
  return { name: 'loop', initial, keyOf: keyMaker(pass), expand: (state, out) => stepper.expand(state, out) }
}

export const loopChain = (pass: Pass, loop: NodeOf<'loop'>): Chain<unknown> =>
  chainOfSteps(pass, loop, (out, drawn, weight, world) => {
    const outcome = asEither(drawn)
    if (outcome._tag === 'Right') out.stop(outcome.right, weight, 0, world)
    else if (world) return false
    else out.next(outcome.left, weight)
    return true
  })

export const totalChain = (pass: Pass, total: NonNullable<NodeOf<'loop'>['total']>): Chain<unknown> => ({
  ...chainOfSteps(pass, total, (out, drawn, weight, world) => {
    const [amount, outcome] = asAmountAndEither(drawn)
    if (outcome._tag === 'Right') out.stop(undefined, weight, amount)
    else if (world) return false
    else out.next(outcome.left, weight, amount)
    return true
  }),
  isTotal: true
})

/** A state of an `iterate` before the step `index`. */
interface Stage {
  readonly key: number
  readonly index: number
  readonly value: unknown
}

/** A finite chain is expanded layer by layer, so only the next layer's states need to be told apart. */
export const iterateChain = (pass: Pass, { steps, initial, step }: NodeOf<'iterate'>): Chain<Stage> => {
  const { dropsRareStates, insistsOnFractions, limits } = pass.settings
  const name = 'iterate'
  const table = statesOf({ name })
  const willPassBudget = forecaster(pass)
  let [index, firstKey, before] = [0, 1, 1]
  const layer = new Interner(pass)
  let stages: Stage[] = []

  const stepper = new Stepper<Stage>(
    pass,
    name,
    (state) => step(state, index),
    (out, value, weight, world) => {
      if (world) return false
      if (index === steps - 1) {
        out.stop(value, weight)
        return true
      }
      const number = layer.numberOf(value)
      if (number === stages.length) {
        stages.push({ key: firstKey + number, index: index + 1, value })
        pass.reserve(stages.length, table, layer.bytes / stages.length)
      }
      out.next(stages[number], weight)
      return true
    }
  )

  const startLayer = (): void => {
    const count = stages.length
    index++
    const mayDrop =
      !stepper.isWeighted && count > limits.manyStates && !dropsRareStates && !insistsOnFractions
    if (willPassBudget(before, count, steps - index) && mayDrop) throw pass.need({ kind: 'fewerStates' })
    before = count
    firstKey += count
    layer.clear()
    stages = []
  }

  return {
    name,
    initial: { key: 0, index: 0, value: initial },
    isFinite: true,
    keyOf: ({ key }) => key,
    expand: (stage, out) => {
      if (stage.index > index) startLayer()
      // Plain stepping knows how much mass rests on a numeric law, where a chain would count every state.
      return stepper.expand(stage.value, out) && !stepper.isNumeric
    }
  }
}
