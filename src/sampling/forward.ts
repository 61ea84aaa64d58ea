import { invalid } from '../errors/checks.js'
import { GiryError } from '../errors/giry-error.js'
import { audit } from '../machine/audit/index.js'
import { strayReal } from '../machine/choice.js'
import type { Effect } from '../machine/machine.js'
import type { ScopeProbe } from '../machine/scope-probe.js'
import { isCloneFailure } from '../machine/scope.js'
import { asPrimitive } from '../machine/truncation.js'
import type { Node, NodeOf } from '../measure/node.js'
import { has } from '../sets/borel.js'
import { NestedLaws } from './nested-laws.js'
import { FAIL, PriorMachine } from './prior-machine.js'
import { RetriedPart } from './retried-part.js'
import { type DrawTable, Tables } from './tables.js'

/** After this many rejections in a row, the exact interpreter is asked for the law. */
const HOPELESS = 20_000
/** Rejected tries may take this many budgets in all, once the evidence is known to be possible. */
const PATIENCE = 10

const isIndependent = (part: RetriedPart): boolean => !part.isDependent

/** Runs a program forward, and meets its conditions by rejection: of one part alone, where that is sound. */
export class Forward extends PriorMachine {
  private readonly tables: Tables = new Tables()
  readonly nestedLaws: NestedLaws = new NestedLaws(this.operation, this.budget, this.tables)
  /** How many `normalize`s and `truncate`s are open. */
  protected normalizing: number = 0
  /** The innermost that is open. */
  private part: RetriedPart | undefined = undefined
  /** Whether parts are retried alone. They are once a condition has failed, if the weighing allows it. */
  private retries: boolean = false
  /** Whether no part of the program reaches another through a changed value. It is asked once parts are retried. */
  private hasSeparateParts: boolean | undefined = undefined
  /** Whether a run has met all its conditions. */
  private isPossible: boolean = false

  /** One run. Returns whether its weight is above 0; its outcome is then `value`. */
  run(node: Node): boolean {
    return this.start(node, false)
  }

  /** The outcome of the first run whose conditions hold. */
  accepted(node: Node): unknown {
    if (this.retries || !this.run(node)) this.start(node, true)
    this.isPossible = true
    return this.value
  }

  override retry(node: Node, probe?: ScopeProbe): Node | undefined {
    const table = this.tables.known(node)
    if (table !== undefined) return this.drawFrom(table)
    const part = this.open(node, undefined)
    if (probe !== undefined)
      probe.onRead = () => {
        if (!part.readFrom(this.part)) return
        this.hasDrawn = true
        this.earlierDrawsRead++
      }
    return node
  }

  /** Takes the outcome of a try that met no failed condition. */
  conclude(part: RetriedPart): Node | undefined {
    const { normalizing } = part
    if (normalizing?.kind === 'truncate') {
      if (typeof this.value !== 'number') throw invalid('truncate', 'an outcome', this.value, 'a number')
      if (!has(normalizing.set, this.value)) return FAIL
    }
    if (normalizing !== undefined && --this.normalizing === 0) this.nestedLaws.end()
    this.hasDrawn = true
    this.custodian.keepTry(part.start.mark)
    this.part = part.outer
    this.finish(this.value)
    return undefined
  }

  override isFixed(): boolean {
    return this.retries && !this.hasDrawn && this.hasSeparateParts !== false
  }

  protected override reset(): void {
    super.reset()
    this.logWeight = this.densities = this.observations = this.normalizing = 0
    this.part = undefined
    this.hasDrawn = false
  }

  protected perform(node: Effect): Node | undefined {
    switch (node.kind) {
      case 'observe':
      case 'score':
        return this.normalizing > 0 ? this.solveInnermost() : this.weigh(node)
      case 'fail':
        return this.fail()
      case 'symbolic':
      case 'concrete':
        return node.source
      case 'mixture':
        return node.components[this.choose(node)]
      case 'normalize':
        return this.normalize(node)
      case 'truncate':
        return asPrimitive(node) ?? this.normalize(node)
      case 'dependent':
        throw strayReal(this.operation)
    }
  }

  protected normalize(node: NodeOf<'normalize' | 'truncate'>): Node | undefined {
    const table = this.nestedLaws.tableFor(node)
    if (table !== undefined) return this.drawFrom(table)
    this.open(node.source, node)
    const isOutermost = this.normalizing++ === 0
    return isOutermost && this.nestedLaws.begin(node) ? this.solveInnermost() : node.source
  }

  private start(node: Node, isRetried: boolean): boolean {
    if (this.retries) this.hasSeparateParts ??= !audit(this.operation, node).isEntangled
    this.reset()
    try {
      return this.execute(isRetried ? this.retry(node) : node)
    } catch (error) {
      // A closure has handed the proxy for a step's scope to `structuredClone`.
      if (this.chains.needsRecords || !isCloneFailure(error)) throw error
      this.chains.needsRecords = true
      return this.start(node, isRetried)
    }
  }

  private open(node: Node, normalizing: RetriedPart['normalizing']): RetriedPart {
    const { work, logWeight, densities, observations } = this
    const start = { work, logWeight, densities, observations, mark: this.custodian.beginTry() }
    this.push((this.part = new RetriedPart(node, normalizing, start, this.part)))
    this.hasDrawn = false
    return this.part
  }

  /** Drops all that waits within the innermost part that passes the test, and undoes its changes. */
  private backTo(test: (part: RetriedPart) => boolean): RetriedPart | undefined {
    let { part } = this
    while (part !== undefined && !test(part)) part = part.outer
    while (this.stack.length > 0 && this.stack[this.stack.length - 1] !== part) this.stack.pop()
    if (part !== undefined) this.custodian.undoTry(part.start.mark)
    return (this.part = part)
  }

  private fail(): Node | undefined {
    this.retries = this.weighing !== 'weigh'
    const part = this.backTo(isIndependent)
    if (part === undefined || this.custodian.isVoid) {
      this.halted = true
      return undefined
    }
    if (++part.failures === HOPELESS && (this.weighing === 'reject' || this.normalizing > 0)) {
      const table = this.tables.rescue(part.normalizing ?? part.node)
      // The exact interpreter may have taken a path that reads an earlier draw.
      if (part.isDependent) return this.fail()
      if (table !== undefined) return this.replace(part, table)
    }
    if (
      this.work - part.start.work > this.budget * (this.isPossible ? PATIENCE - 1 : 0.5) &&
      part.failures > 9
    )
      throw new GiryError(
        this.isPossible ? 'budget-exceeded' : 'impossible-evidence',
        `${this.operation}: the conditions failed in ${part.failures} runs in a row, so they are ` +
          'impossible, or too rare for rejection. Use observe or truncate in place of a rare condition, ' +
          "normalize around a part whose conditions are its own, or infer with method 'smc' or 'mh'."
      )
    return this.again(part)
  }

  private again(part: RetriedPart): Node {
    this.limit = Math.min(this.limit + this.work - part.latest, this.budget * PATIENCE)
    part.latest = this.work
    this.logWeight = part.start.logWeight
    this.densities = part.start.densities
    this.observations = part.start.observations
    this.hasDrawn = false
    return part.node
  }

  /** Gives up on running the innermost `normalize`, which has turned out to be weighted. */
  private solveInnermost(): Node {
    const top = this.backTo(({ normalizing }) => normalizing !== undefined) as RetriedPart
    return this.replace(top, this.nestedLaws.tableForWeighted(top.normalizing as Node))
  }

  private replace(part: RetriedPart, table: DrawTable): Node {
    this.stack.pop()
    this.custodian.keepTry(part.start.mark)
    this.part = part.outer
    if (part.normalizing !== undefined) this.normalizing--
    return this.drawFrom(table)
  }

  private drawFrom({ values, totals }: DrawTable): Node {
    return { kind: 'pure', value: values[this.pick(totals)] }
  }
}
