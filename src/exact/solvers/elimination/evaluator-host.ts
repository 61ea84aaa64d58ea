import type { Support } from '../../../measure/distribution.js'
import type { Node } from '../../../measure/node.js'
import { isPlainData } from '../../../measure/outcome.js'
import { Snapshot } from '../../../measure/snapshot.js'
import { Weight } from '../../../numeric/weight.js'
import type { Budget } from '../../core/budget.js'
import { Ledger } from '../../core/ledger.js'
import { plainSupport } from '../../core/nodes/primitive.js'
import { plainWeight } from '../../core/nodes/weigh.js'
import type { Pass } from '../../core/pass.js'
import { evaluateApart } from '../../core/subprogram.js'
import { leavesWorld } from '../../core/tally.js'
import type { Host, TableLimits } from './host.js'

type Evaluated = ReturnType<Host['evaluate']>

const CERTAIN: ReadonlyArray<Weight> = [Weight.ONE]
const ONE_STEP = { name: 'a step of a chain' }

const isUnweighted = (node: Node): boolean => {
  let inner = node
  while (inner.kind === 'symbolic' || inner.kind === 'concrete' || inner.kind === 'iid') inner = inner.source
  return inner.kind === 'primitive' || inner.kind === 'pure'
}

/** Serves one elimination from the exact evaluator. */
export class EvaluatorHost implements Host {
  readonly exact: boolean
  readonly insistsOnFractions: boolean
  /** What the steps met. None of them leaves any mass unresolved. */
  readonly ledger: Ledger = new Ledger()
  /** The objects that the steps were given. */
  readonly given: Snapshot = new Snapshot()

  constructor(
    private readonly pass: Pass,
    private readonly budget: Budget,
    readonly limits: TableLimits
  ) {
    this.exact = pass.exact
    this.insistsOnFractions = pass.settings.insistsOnFractions
  }

  work(): number {
    return this.budget.spent
  }

  spend(units: number): void {
    this.budget.spend(units)
  }

  watch(value: object): void {
    this.given.record(value)
  }

  isPlainSoFar(): boolean {
    return !this.ledger.isWeighted && this.ledger.error === 0
  }

  evaluate(node: Node, allowance: number): Evaluated {
    const { pass, budget } = this
    budget.spend(1)
    const attempt = budget.lend(Math.min(allowance, pass.settings.budget), (portion) =>
      pass.attempt(() => this.tableOf(node), portion)
    )
    if ('solved' in attempt) return attempt.solved
    return 'declined' in attempt && attempt.declined.code === 'budget-exceeded' ? 'too-costly' : 'opaque'
  }

  private tableOf(node: Node): Evaluated {
    const quick = this.quickSupport(node)
    if (quick) return quick.values.every(isPlainData) ? quick : 'opaque-unweighted'
    if (isUnweighted(node) && node.kind !== 'symbolic' && node.kind !== 'concrete') return 'opaque-unweighted'
    const outcomes = evaluateApart(this.pass, node, ONE_STEP)
    const { ledger, values } = outcomes
    if (!(leavesWorld(outcomes, undefined) && ledger.isResolved && values.every(isPlainData)))
      return isUnweighted(node) ? 'opaque-unweighted' : 'opaque'
    this.ledger.absorb(ledger, Weight.ONE)
    return outcomes
  }

  private quickSupport(node: Node): Support<unknown> | undefined {
    if (node.kind === 'pure') return { values: [node.value], weights: CERTAIN }
    if (node.kind === 'primitive') return plainSupport(this.pass, node)
    const factor = plainWeight(this.pass, node, this.ledger)
    return (
      factor && (factor.isZero ? { values: [], weights: [] } : { values: [undefined], weights: [factor] })
    )
  }
}
