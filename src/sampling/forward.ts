import { invalid } from '../errors/checks.js'
import { GiryError } from '../errors/giry-error.js'
import type { Node, NodeOf } from '../measure/node.js'
import type { Rng } from '../numeric/random.js'
import { has } from '../sets/borel.js'
import { audit } from '../interpreters/audit/index.js'
import { isCloneFailure } from '../interpreters/scope.js'
import { Attempt } from './retried-part.js'
import { cumulative, pick, plainWeights, strayReal } from '../machine/choice.js'
import { type DensityRule, infiniteWeight, PlainLikelihood } from '../machine/likelihood.js'
import { type Effect, Machine } from '../machine/machine.js'
import type { ScopeWatch } from '../machine/scope-probe.js'
import { type DrawTable, Tables } from '../interpreters/sampling/tables.js'
import { asPrimitive } from '../machine/truncation.js'
import { WeightSearch } from './weight-search.js'

/** After this many rejections in a row, the exact interpreter is asked for the law. */
const HOPELESS = 20_000
/** Rejected attempts may take this many budgets in all, once the evidence is known to be possible. */
const PATIENCE = 10
/** The first few `normalize`s are searched for a weight on any path in them. */
const SEARCHED = 32
const LEAST_CACHED_MIXTURE = 16
const FAIL: Node = { kind: 'fail' }

const isIndependent = (attempt: Attempt): boolean => !attempt.isDependent

/** Runs a program forward, drawing from its priors. */
export class Forward extends Machine {
  /** The weight of the last run. */
  logWeight: number = 0
  densities: number = 0
  /** How many values the last run observed. */
  observations: number = 0
  /** Whether any run has met an `observe` or a `score` outside a `normalize`. */
  weighted: boolean = false
  /** Set when such a weight comes to light inside one too late: the runs so far may be biased. */
  spoiled: boolean = false
  /** Whether the caller starts again when they are. Otherwise the program is refused. */
  restarts: boolean = false
  /** How many `normalize`s and `truncate`s are open. */
  protected normalizing: number = 0
  /** Whether a weight was met inside one. Rejection would then be biased, so exact laws come first. */
  private exactFirst: boolean = false
  /** Whether one was sampled by rejection with no search for weights. */
  private unsearched: boolean = false
  private retries: boolean = false
  /** Whether no part of the program reaches another through a changed value. It is asked once parts are retried. */
  private hasSeparateParts: boolean | undefined = undefined
  protected hasDrawn: boolean = false
  private possible: boolean = false
  /** How many outermost `normalize`s have begun. */
  private normalizations: number = 0
  private search: WeightSearch | undefined = undefined
  /** The innermost that is open. */
  private attempt: Attempt | undefined = undefined
  private readonly tables: Tables = new Tables()
  private readonly likelihood: PlainLikelihood
  private mixtures: WeakMap<Node, number[]> | undefined = undefined

  /**
   * In mode 'reject' a weight is refused. In 'weigh' the weights of runs average to the evidence. In
   * 'relative' they do so up to a constant, which lets independent parts be retried alone.
   */
  constructor(
    operation: string,
    public rng: Rng,
    private readonly mode: 'reject' | 'weigh' | 'relative',
    budget?: number,
    densityRule?: DensityRule
  ) {
    super(operation, budget)
    this.likelihood = new PlainLikelihood(operation, densityRule)
  }

  /** One run. Returns whether its weight is above 0; its outcome is then `value`. */
  run(node: Node): boolean {
    return this.start(node, false)
  }

  /** The outcome of the first run whose conditions hold. */
  accepted(node: Node): unknown {
    if (this.retries || !this.run(node)) this.start(node, true)
    this.possible = true
    return this.value
  }

  draw(node: NodeOf<'primitive'>): unknown {
    this.hasDrawn = true
    const value = node.distribution.draw(this.rng)
    if (Array.isArray(value)) this.work += value.length
    return value
  }

  override retry(node: Node, watch?: ScopeWatch): Node | undefined {
    const table = this.tables.known(node)
    if (table !== undefined) return this.drawFrom(table)
    const attempt = this.open(node, undefined)
    if (watch !== undefined)
      watch.onRead = () => {
        if (!attempt.readFrom(this.attempt)) return
        this.hasDrawn = true
        this.earlierDrawsRead++
      }
    return node
  }

  /** Takes the outcome of a try that met no failed condition. */
  conclude(attempt: Attempt): Node | undefined {
    const { normalizing } = attempt
    if (normalizing?.kind === 'truncate') {
      if (typeof this.value !== 'number') throw invalid('truncate', 'an outcome', this.value, 'a number')
      if (!has(normalizing.set, this.value)) return FAIL
    }
    if (normalizing !== undefined && --this.normalizing === 0 && this.normalizations > SEARCHED)
      this.unsearched = true
    this.hasDrawn = true
    this.guard.keepTry(attempt.start.mark)
    this.attempt = attempt.outer
    this.finish(this.value)
    return undefined
  }

  override isFixed(): boolean {
    return this.retries && !this.hasDrawn && this.hasSeparateParts !== false
  }

  protected override reset(): void {
    super.reset()
    this.logWeight = this.densities = this.observations = this.normalizing = 0
    this.attempt = undefined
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

  /** The index of a component. */
  protected choose(node: NodeOf<'mixture'>): number {
    const cache = node.weights.length < LEAST_CACHED_MIXTURE ? undefined : (this.mixtures ??= new WeakMap())
    let totals = cache?.get(node)
    if (totals === undefined) {
      totals = cumulative(plainWeights(this.operation, node))
      cache?.set(node, totals)
    }
    return this.pick(totals)
  }

  /** An index, by these running totals of weights. */
  protected pick(totals: ReadonlyArray<number>): number {
    this.hasDrawn = true
    return pick(totals, this.rng.unit())
  }

  protected weigh(node: NodeOf<'observe' | 'score'>): Node | undefined {
    if (this.mode === 'reject')
      throw new GiryError(
        'unsupported',
        `${this.operation}: the program uses ${node.kind}, which weighs its runs, and plain draws cannot ` +
          'carry a weight. Use infer, and sample its posterior with toMeasure.'
      )
    this.weighted = true
    if (node.kind === 'observe') {
      this.spend(node.values.length)
      this.logWeight += this.likelihood.ofAll(node.source, node.values)
      this.densities += this.likelihood.densities
      this.observations += node.values.length
    } else if (typeof node.logWeight === 'number') this.logWeight += node.logWeight
    else throw strayReal(this.operation)
    if (this.logWeight === Infinity) throw infiniteWeight(this.operation)
    this.value = undefined
    return this.logWeight === -Infinity ? FAIL : undefined
  }

  protected normalize(node: NodeOf<'normalize' | 'truncate'>): Node | undefined {
    const table = this.exactFirst ? this.tables.solve(node, false) : this.tables.known(node)
    if (table !== undefined) return this.drawFrom(table)
    const isSearched = this.normalizing === 0 && ++this.normalizations <= SEARCHED
    this.open(node.source, node)
    this.normalizing++
    const isWeighted =
      isSearched && (this.search ??= new WeightSearch(this.operation, this.budget)).finds(node)
    return isWeighted ? this.solveInnermost() : node.source
  }

  private start(node: Node, isRetried: boolean): boolean {
    if (this.retries) this.hasSeparateParts ??= !audit(this.operation, node).isEntangled
    this.reset()
    try {
      return this.execute(isRetried ? this.retry(node) : node)
    } catch (error) {
      // A closure has handed the proxy for a step's scope to `structuredClone`.
      if (this.plans.needsRecords || !isCloneFailure(error)) throw error
      this.plans.needsRecords = true
      return this.start(node, isRetried)
    }
  }

  private open(node: Node, normalizing: Attempt['normalizing']): Attempt {
    const { work, logWeight, densities, observations } = this
    const start = { work, logWeight, densities, observations, mark: this.guard.beginTry() }
    this.push((this.attempt = new Attempt(node, normalizing, start, this.attempt)))
    this.hasDrawn = false
    return this.attempt
  }

  /** Drops all that waits within the innermost attempt that passes the test, and undoes its changes. */
  private backTo(test: (attempt: Attempt) => boolean): Attempt | undefined {
    let { attempt } = this
    while (attempt !== undefined && !test(attempt)) attempt = attempt.outer
    while (this.stack.length > 0 && this.stack[this.stack.length - 1] !== attempt) this.stack.pop()
    if (attempt !== undefined) this.guard.undoTry(attempt.start.mark)
    return (this.attempt = attempt)
  }

  private fail(): Node | undefined {
    this.retries = this.mode !== 'weigh'
    const attempt = this.backTo(isIndependent)
    if (attempt === undefined) {
      this.halted = true
      return undefined
    }
    if (++attempt.failures === HOPELESS && (this.mode === 'reject' || this.normalizing > 0)) {
      const table = this.tables.rescue(attempt.normalizing ?? attempt.node)
      // The exact interpreter may have taken a path that reads an earlier draw.
      if (attempt.isDependent) return this.fail()
      if (table !== undefined) return this.replace(attempt, table)
    }
    if (
      this.work - attempt.start.work > this.budget * (this.possible ? PATIENCE - 1 : 0.5) &&
      attempt.failures > 9
    )
      throw new GiryError(
        this.possible ? 'budget-exceeded' : 'impossible-evidence',
        `${this.operation}: the conditions failed in ${attempt.failures} runs in a row, so they are ` +
          'impossible, or too rare for rejection. Use observe or truncate in place of a rare condition, ' +
          "normalize around a part whose conditions are its own, or infer with method 'smc' or 'mh'."
      )
    return this.again(attempt)
  }

  private again(attempt: Attempt): Node {
    this.limit = Math.min(this.limit + this.work - attempt.latest, this.budget * PATIENCE)
    attempt.latest = this.work
    this.logWeight = attempt.start.logWeight
    this.densities = attempt.start.densities
    this.observations = attempt.start.observations
    this.hasDrawn = false
    return attempt.node
  }

  /** Gives up on running the innermost `normalize`, which has turned out to be weighted. */
  private solveInnermost(): Node {
    const top = this.backTo(({ normalizing }) => normalizing !== undefined) as Attempt
    const node = top.normalizing as Node
    const late = this.unsearched && !this.exactFirst
    this.spoiled ||= late
    this.exactFirst = true
    const table = late && !this.restarts ? undefined : this.tables.solve(node, true)
    if (table !== undefined) return this.replace(top, table)
    throw new GiryError(
      'unsupported',
      `${this.operation}: a ${node.kind} around observe or score needs the exact law of what it ` +
        `holds, from the first run on. Run infer on that part, and use its toMeasure instead. ${this.tables.refusal?.message ?? ''}`
    )
  }

  private replace(attempt: Attempt, table: DrawTable): Node {
    this.stack.pop()
    this.guard.keepTry(attempt.start.mark)
    this.attempt = attempt.outer
    if (attempt.normalizing !== undefined) this.normalizing--
    return this.drawFrom(table)
  }

  private drawFrom({ values, totals }: DrawTable): Node {
    return { kind: 'pure', value: values[this.pick(totals)] }
  }
}
