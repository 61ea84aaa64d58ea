import { nodeOf } from '../../../measure/measure.js'
import { chainOf, type Node, type NodeOf, type StepNode } from '../../../measure/node.js'
import type { Support } from '../../../measure/distribution.js'
import type { Budget } from '../../core/budget.js'
import { Level } from '../../core/level.js'
import type { Pass } from '../../core/pass.js'
import type { Outcomes, Solver } from '../../core/plugins.js'
import { Elimination } from './elimination.js'
import { EvaluatorHost } from './evaluator-host.js'
import type { TableLimits } from './host.js'

/** A `Do` chain and the function that consumes it. */
type ConsumedChain = NodeOf<'map' | 'flatMap'> & { readonly source: StepNode }

/** When elimination is tried, and how it takes turns with plain enumeration. */
export interface EliminationSettings {
  /** A chain with fewer draws is left to plain enumeration. */
  readonly leastDraws: number
  /** The chains that it has declined, or is working on. Passes over one program may share this. */
  readonly declined: WeakSet<Node> | undefined
  readonly limits: {
    readonly nestedLevels: number
    readonly firstAllowance: number
    readonly allowancePerStep: number
    readonly plainShare: number
    readonly budgets: number
    readonly price: number
    readonly wastedShare: number
    readonly leastWaste: number
    readonly tables: TableLimits
  }
}

const hasDraws = (chain: StepNode, count: number): boolean => {
  let draws = 0
  for (let step: Node = chain; step.kind === 'step' && draws < count; step = step.source)
    if (step.mode === 'bind') draws++
  return draws >= count
}

/**
 * Solves a `Do` chain by variable elimination. It is sealed off from the undecided values around it, so whether it
 * is tried never changes the questions that are asked.
 */
export class EliminationSolver implements Solver {
  private declined: WeakSet<Node> | undefined
  private wasted: number = 0

  constructor(
    private readonly pass: Pass,
    private readonly settings: EliminationSettings
  ) {
    this.declined = settings.declined
  }

  appliesTo(level: Level, node: Node): boolean {
    if ((node.kind !== 'map' && node.kind !== 'flatMap') || node.source.kind !== 'step') return false
    const { leastDraws, limits } = this.settings
    const isAffordable = this.wasted <= limits.firstAllowance + this.pass.budget.spent * limits.wastedShare
    return (
      isAffordable &&
      level.height <= limits.nestedLevels &&
      this.declined?.has(node.source) !== true &&
      hasDraws(node.source, leastDraws)
    )
  }

  solve(_: Level, node: Node): Outcomes | undefined {
    const { budget, report } = this.pass
    const { budgets, price, leastWaste } = this.settings.limits
    const consumed = node as ConsumedChain
    const declined = (this.declined ??= new WeakSet()).add(consumed.source)
    report.constructs.add('step')
    const attempt = (portion: Budget): Outcomes | undefined => {
      const outcomes = this.sealedRace(consumed, portion)
      if (outcomes) declined.delete(consumed.source)
      else this.wasted += portion.spent + leastWaste
      return outcomes
    }
    return budget.lend(budgets * budget.remaining, attempt, price)
  }

  private sealedRace(node: ConsumedChain, budget: Budget): Outcomes | undefined {
    const { pass } = this
    const host = new EvaluatorHost(pass, budget, this.settings.limits.tables)
    let isBreached = false
    const onBreach = (): Error => {
      isBreached = true
      return pass.unsupported({ reason: 'a step of a chain asks about an undecided value from outside it.' })
    }
    // Tables cannot stand for steps that look outside the chain, or change the fields they read.
    const isSound = (): boolean => !host.given.restore() && !isBreached
    let support: Support<unknown> | undefined
    const attempt = pass.attempt(() => {
      try {
        new Level(pass, { name: 'a chain', onBreach }).complete(
          () => void (support = this.race(node, host, budget))
        )
      } catch (error) {
        if (isSound()) throw error
      }
    })
    if (!isSound() || !('solved' in attempt) || !support) return undefined
    return {
      values: support.values,
      weights: support.weights,
      worlds: support.values.map(() => undefined),
      ledger: host.ledger
    }
  }

  /** Alternates elimination with plain enumeration, so that neither can be much slower than the other. */
  private race(node: ConsumedChain, host: EvaluatorHost, budget: Budget): Support<unknown> | undefined {
    const { report } = this.pass
    const { firstAllowance, allowancePerStep, plainShare } = this.settings.limits
    const last = (scope: unknown): Node =>
      node.kind === 'map' ? { kind: 'pure', value: node.f(scope) } : nodeOf(node.f(scope), 'flatMap')
    const elimination = new Elimination(node.source, last, host)
    const first = firstAllowance + allowancePerStep * chainOf(node.source).steps.length
    for (let allowance = first; ; allowance *= 3) {
      const progress = elimination.advance(Math.min(allowance, budget.limit))
      const { largestTable } = elimination
      if (largestTable) report.noteTable(largestTable.cells, largestTable.step)
      if (progress.status === 'solved') {
        report.techniques.add('variable elimination')
        return progress.support
      }
      if (progress.status === 'too-large') report.diagnosis = progress.error
      if (progress.status !== 'pending' || budget.remaining < 0 || allowance > budget.limit) return undefined
      const plain = host.evaluate(node, allowance * plainShare)
      if (plain !== 'too-costly') return typeof plain === 'string' ? undefined : plain
    }
  }
}
