import { invalid } from '../../errors/checks.js'
import { GiryError } from '../../errors/giry-error.js'
import type { Node, NodeOf } from '../../measure/node.js'
import type { Rng } from '../../numeric/random.js'
import { has } from '../../sets/borel.js'
import { cumulative, pick, plainWeights, strayReal } from './choice.js'
import type { Frame } from './frames.js'
import { type DensityRule, infiniteWeight, PlainLikelihood } from './likelihood.js'
import { type Effect, Machine } from './machine.js'
import { type DrawTable, Tables } from './tables.js'
import { asPrimitive } from './truncation.js'

/** After this many rejections in a row, the exact interpreter is asked for the law. */
const HOPELESS = 20_000
/** Rejected attempts may take this many budgets in all, once the evidence is known to be possible. */
const PATIENCE = 10
/** The first few `normalize`s are tried out for some steps, to see whether any path in them is weighted. */
const PILOTS = 32
const PILOT_STEPS = 500
const LEAST_CACHED_MIXTURE = 16
const FAIL: Node = { kind: 'fail' }

/** A part of the program that is run again until its conditions hold. */
class Attempt implements Frame {
  failures: number = 0
  /** The work done before the latest try. */
  latest: number

  /** A try that begins before `pilotEnd` is only a pilot. */
  constructor(
    readonly node: Node,
    readonly normalizing: NodeOf<'normalize' | 'truncate'> | undefined,
    readonly start: number,
    readonly pilotEnd: number,
    readonly logWeight: number,
    readonly densities: number,
    readonly observations: number
  ) {
    this.latest = start
  }

  resume(machine: Forward): Node | undefined {
    return machine.conclude(this)
  }

  fork(): Frame {
    return this
  }
}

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
  private drawn: boolean = false
  private possible: boolean = false
  private pilots: number = 0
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
    this.reset()
    return this.execute(node)
  }

  /** The outcome of the first run whose conditions hold. */
  accepted(node: Node): unknown {
    if (this.retries || !this.run(node)) {
      this.reset()
      this.execute(this.retry(node))
    }
    this.possible = true
    return this.value
  }

  draw(node: NodeOf<'primitive'>): unknown {
    this.drawn = true
    const value = node.distribution.draw(this.rng)
    if (Array.isArray(value)) this.work += value.length
    return value
  }

  override retry(node: Node): Node | undefined {
    const table = this.tables.known(node)
    if (table !== undefined) return this.drawFrom(table)
    this.push(new Attempt(node, undefined, this.work, 0, this.logWeight, this.densities, this.observations))
    this.drawn = false
    return node
  }

  /** Takes the outcome of a try that met no failed condition. */
  conclude(attempt: Attempt): Node | undefined {
    const { normalizing } = attempt
    if (normalizing?.kind === 'truncate') {
      if (typeof this.value !== 'number') throw invalid('truncate', 'an outcome', this.value, 'a number')
      if (!has(normalizing.set, this.value)) return FAIL
    }
    if (attempt.latest < attempt.pilotEnd) return this.again(attempt)
    if (normalizing !== undefined && --this.normalizing === 0 && attempt.pilotEnd === 0)
      this.unsearched = true
    this.drawn = true
    this.finish(this.value)
    return undefined
  }

  protected override isFixed(): boolean {
    return this.retries && !this.drawn
  }

  protected override reset(): void {
    super.reset()
    this.logWeight = this.densities = this.observations = this.normalizing = 0
    this.drawn = false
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
    this.drawn = true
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
    const pilot = this.normalizing === 0 && this.pilots < PILOTS
    const pilotEnd = pilot ? this.work + Math.min(PILOT_STEPS, this.budget / 100) : 0
    if (pilot) this.pilots++
    this.push(
      new Attempt(node.source, node, this.work, pilotEnd, this.logWeight, this.densities, this.observations)
    )
    this.normalizing++
    this.drawn = false
    return pilot && this.tables.findsWeight(node) ? this.solveInnermost() : node.source
  }

  private fail(): Node | undefined {
    const { stack } = this
    this.retries = this.mode !== 'weigh'
    while (stack.length > 0 && !(stack[stack.length - 1] instanceof Attempt)) stack.pop()
    const attempt = stack.at(-1)
    if (!(attempt instanceof Attempt)) {
      this.halted = true
      return undefined
    }
    if (++attempt.failures === HOPELESS && (this.mode === 'reject' || this.normalizing > 0)) {
      const table = this.tables.rescue(attempt.normalizing ?? attempt.node)
      if (table !== undefined) return this.replace(attempt, table)
    }
    if (
      this.work - attempt.start > this.budget * (this.possible ? PATIENCE - 1 : 0.5) &&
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
    this.logWeight = attempt.logWeight
    this.densities = attempt.densities
    this.observations = attempt.observations
    this.drawn = false
    return attempt.node
  }

  /** Gives up on running the innermost `normalize`, which has turned out to be weighted. */
  private solveInnermost(): Node {
    const { stack } = this
    let top = stack[stack.length - 1]
    for (; !(top instanceof Attempt) || top.normalizing === undefined; top = stack[stack.length - 1])
      stack.pop()
    const late = this.unsearched && !this.exactFirst
    this.spoiled ||= late
    this.exactFirst = true
    const table = late && !this.restarts ? undefined : this.tables.solve(top.normalizing, true)
    if (table !== undefined) return this.replace(top, table)
    throw new GiryError(
      'unsupported',
      `${this.operation}: a ${top.normalizing.kind} around observe or score needs the exact law of what it ` +
        `holds, from the first run on. Run infer on that part, and use its toMeasure instead. ${this.tables.refusal?.message ?? ''}`
    )
  }

  private replace(attempt: Attempt, table: DrawTable): Node {
    this.stack.pop()
    if (attempt.normalizing !== undefined) this.normalizing--
    return this.drawFrom(table)
  }

  private drawFrom({ values, totals }: DrawTable): Node {
    this.drawn = true
    return { kind: 'pure', value: values[pick(totals, this.rng.unit())] }
  }
}
