// The table of what a paused generator draws from.
import { isBuiltAlike, keyOfNode } from '../../../../machine/compiled/constant-keys.js'
import { isReference } from '../../../../machine/compiled/surroundings.js'
import type { FiniteDistribution, Support } from '../../../../measure/distribution.js'
import { describe } from '../../../../measure/measure.js'
import type { Node } from '../../../../measure/node.js'
import { OutcomeKeys } from '../../../../measure/outcome.js'
import { Weight } from '../../../../numeric/weight.js'
import { Ledger } from '../../../core/ledger.js'
import { plainSupport } from '../../../core/nodes/primitive.js'
import { plainWeight } from '../../../core/nodes/weigh.js'
import type { Pass } from '../../../core/pass.js'
import type { Outcomes } from '../../../core/plugins.js'
import { Pending } from '../../../core/sink.js'
import { evaluateApart } from '../../../core/subprogram.js'
import type { Stepper, Waiting } from '../../../../machine/compiled/stepper.js'

/** The outcomes of a draw. Most have met nothing else, and hold nothing undecided. */
export type Drawn = Support<unknown> & Partial<Pick<Outcomes, 'worlds' | 'ledger'>>

export const GENERATOR = { name: 'a compiled generator' }

const CERTAIN = [Weight.ONE]
const NO_OUTCOME = [undefined]
/** The kept tables are let go once they have this many entries in all. */
const MAX_KEPT_ENTRIES = 2_000_000

/** Tables by the keys of their programs, for the length of a pass. */
export class KeptTables {
  private readonly tables: Map<string, Outcomes> = new Map()
  private entries: number = 0

  get(key: string): Outcomes | undefined {
    return this.tables.get(key)
  }

  keep(key: string, outcomes: Outcomes): void {
    if (outcomes.worlds.some(Boolean)) return
    if ((this.entries += outcomes.values.length + 10) > MAX_KEPT_ENTRIES) {
      this.tables.clear()
      this.entries = 0
    }
    this.tables.set(key, outcomes)
  }
}

/** Each way to pick among listed values, so that objects which are equal for now stay apart. */
const supportByPlace = (pass: Pass, distribution: FiniteDistribution): Support<unknown> => {
  const values: unknown[] = []
  const weights: Weight[] = []
  const scripts: number[][] = [[]]
  for (let script = scripts.pop(); script; script = scripts.pop()) {
    const chosen = script
    let [weight, asked, ways] = [Weight.ONE, 0, 1]
    const choose = (options: ReadonlyArray<Weight>): number => {
      if (asked === chosen.length) {
        for (let option = options.length - 1; option > 0; option--) scripts.push([...chosen, option])
        chosen.push(0)
      }
      ways *= options.length
      weight = weight.mul(options[chosen[asked]])
      return chosen[asked++]
    }
    values.push(distribution.drawBy?.(choose, pass.exact))
    weights.push(weight)
    // Equal objects can hide how many ways there are, as in a shuffle.
    pass.reserve(ways, describe(distribution), 240)
    pass.spend(2 + asked)
  }
  return { values, weights }
}

/** The outcomes of a draw that needs no evaluation. */
export const simpleDraw = (
  { host: pass, surroundings, keepsIdentities }: Stepper<Pass>,
  node: Node
): Drawn | undefined => {
  if (node.kind === 'pure') return { values: [node.value], weights: CERTAIN }
  if (node.kind === 'primitive') {
    const support = plainSupport(pass, node)
    const { distribution } = node
    // Of the user's own objects, an audit has said whether equal ones may merge.
    const isOwn = (value: unknown): boolean =>
      isReference(value) && (keepsIdentities || surroundings.idOf(value) === undefined)
    const listsOwnObjects =
      support && distribution.kind === 'finite' && distribution.drawBy && distribution.listed?.some(isOwn)
    return listsOwnObjects ? supportByPlace(pass, distribution) : support
  }
  if (node.kind !== 'observe' && node.kind !== 'score' && node.kind !== 'fail') return undefined
  const ledger = new Ledger()
  const factor = plainWeight(pass, node, ledger)
  return factor && { values: factor.isZero ? [] : NO_OUTCOME, weights: [factor], ledger }
}

/** Gives a check, to be made once a program has been evaluated, that it has not disturbed the run that draws from it. */
export const watchDraw = (
  stepper: Stepper<Pass>,
  { stack, hasObjects }: Waiting
): ((values: ReadonlyArray<unknown>) => void) | undefined => {
  if (!hasObjects) return undefined
  const before = stepper.read(stack)
  return (values) => {
    // Its parts are entangled, which only running each path from the start gets right.
    if (stepper.read(stack).key !== before.key) throw stepper.host.need({ kind: 'lessSharing' })
    // A table merges equal outcomes, though they may be different objects of the run.
    const held = stepper.surroundings.unlisted(values)
    if (!before.owned.some((value) => held.has(value))) return
    const keys = new OutcomeKeys(false)
    if (new Set(before.owned.map((value) => keys.of(value))).size < before.owned.length)
      throw stepper.host.need({ kind: 'lessSharing' })
  }
}

/** An outcome as the generator is to get it. One that it only returns may stay pending. It runs inside a call. */
export const received = ({ stack }: Waiting, outcome: unknown): unknown =>
  outcome instanceof Pending && stack ? outcome.decide() : outcome

/** The outcomes of the draws of one generator. */
export class Draws {
  /** The last draw with a key, by its place. A loop mostly builds the same one again, which is quicker to see than to look up. */
  private readonly latest: Array<readonly [Node, Drawn]> = []

  /** `kept` is absent where something undecided is around, on which a table may depend. */
  constructor(
    private readonly stepper: Stepper<Pass>,
    private readonly kept: KeptTables | undefined
  ) {}

  tableOf(waiting: Waiting): Drawn {
    const { stepper, kept } = this
    const { node } = waiting
    const place = waiting.stack?.saved[0] ?? 0
    const latest = this.latest[place] as Draws['latest'][number] | undefined
    if (latest && isBuiltAlike(latest[0], node, stepper.surroundings)) return latest[1]
    const simple = simpleDraw(stepper, node)
    if (simple && node.kind === 'primitive' && node.family) this.latest[place] = [node, simple]
    if (simple) return simple
    const key = keyOfNode(node, stepper.surroundings)
    const known = key === undefined ? undefined : kept?.get(key)
    if (known) this.latest[place] = [node, known]
    return known ?? this.evaluate(waiting, key)
  }

  private evaluate(waiting: Waiting, key: string | undefined): Outcomes {
    const { stepper } = this
    const { host: pass, surroundings } = stepper
    const { node } = waiting
    const check = key === undefined ? watchDraw(stepper, waiting) : undefined
    const outcomes = evaluateApart(pass, node, GENERATOR)
    check?.(outcomes.values)
    if (
      surroundings.reachesUncompiled &&
      !outcomes.worlds.some(Boolean) &&
      surroundings.unlisted(outcomes.values).size > 0
    ) {
      const again = evaluateApart(pass, node, GENERATOR).values
      // A table that was kept says nothing of where its objects come from.
      if (again !== outcomes.values)
        surroundings.addShared(outcomes.values, again, stepper.read(waiting.stack).owned)
    }
    if (key !== undefined) this.kept?.keep(key, outcomes)
    return outcomes
  }
}
