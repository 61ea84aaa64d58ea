import { isRefusal } from '../../../errors/giry-error.js'
import { isCloneFailure } from '../../../machine/scope.js'
import type { Support } from '../../../measure/distribution.js'
import type { Node } from '../../../measure/node.js'
import { OutcomeMap } from '../../../measure/outcome.js'
import { Weight } from '../../../numeric/weight.js'
import { type Domains, type Factor, type Leaf, Tree } from './factor.js'
import { inapplicable, type Meter, type Task, tooLarge } from './meter.js'
import { OPAQUE, type ScopeWatcher } from './scope.js'

/** One step of the chain, its base, or what consumes its scope. */
export interface Link {
  readonly index: number
  /** A `draw` may go unread, a `weight` has no outcome, and the `result` is always read. */
  readonly role: 'draw' | 'weight' | 'result'
  readonly program: (scope: unknown) => Node
}

/** A step as a function of the fields that it reads. */
export interface StepTable {
  readonly values: ReadonlyArray<unknown>
  readonly parents: ReadonlyArray<number>
  readonly factors: ReadonlyArray<Factor>
  /** Whether it has mass 1 in every possible scope, so that it cannot matter unless it is read. */
  readonly hasUnitMass: boolean
  /** Whether some scope gives it no outcome. */
  readonly excludes: boolean
  /** About how many numbers it holds. */
  readonly footprint: number
}

/** What tabulation needs to know of the steps before. */
export interface Prefix extends Domains {
  readonly meter: Meter
  readonly watcher: ScopeWatcher
  /** How many more numbers the tables may hold. */
  readonly room: number
  label(step: number): string
  /** Whether enumeration would come to one of these leaves of the next step with positive weight. */
  reaches(leaves: ReadonlyArray<Leaf>): Task<boolean>
}

/** A run that gave no row. It matters only if its scope is possible. */
type Fault = { readonly thrown: unknown } | { readonly obstacle: string }

const UNITS_PER_STEP = 20
const UNITS_PER_RUN = 8
/** After this many runs that all read as many fields, the rest are taken to do so too. */
const RUNS_BEFORE_FORECAST = 20_000
/** What a leaf and a weight take in memory, counted in numbers. */
const LEAF_FOOTPRINT = 24
const WEIGHT_FOOTPRINT = 8
const FEW_OUTCOMES = 8
const ROUNDING = 4 * Number.EPSILON

const NOT_PLAIN: Fault = { obstacle: 'has outcomes that are not finite plain data' }
const NO_OUTCOME: ReadonlyArray<unknown> = [undefined]
const NOTHING: Support<unknown> = { values: [], weights: [] }
const FIRST: ReadonlyArray<number> = [0]

const sumsToOne = (weights: ReadonlyArray<Weight>): boolean => {
  const total = weights.length === 1 ? weights[0] : Weight.sum(weights)
  if (weights.some(({ densities }) => densities !== 0)) return false
  if (total.exact) return total.numerator === total.denominator
  return Math.abs(total.toNumber() - 1) <= ROUNDING * (weights.length - 1)
}

/** Runs one step on every combination of the fields that it reads. */
export class Tabulator {
  private readonly values: unknown[] = []
  private numbers: OutcomeMap<number> | undefined
  private readonly leaves: Leaf[] = []
  private readonly faults: Array<readonly [Leaf, Fault]> = []
  private hasUnitMass: boolean = true
  private excludes: boolean = false
  private footprint: number = 0
  private readsVary: boolean = false

  constructor(
    private readonly step: Link,
    private readonly prefix: Prefix
  ) {}

  *table(): Task<StepTable> {
    const { prefix, step, leaves } = this
    const { meter, watcher } = prefix
    do {
      let row = this.run(meter.host.limits.workPerRun)
      if (row === 'too-costly') row = yield* this.persist()
      if ('values' in row) this.add(row)
      else if (this.hold(row) === 1) yield* this.raise()
      if (this.footprint > prefix.room || leaves.length === RUNS_BEFORE_FORECAST) yield* this.checkSize()
      const cells = leaves[leaves.length - 1].outcomes.length
      if (meter.spend(UNITS_PER_RUN + (watcher.reads.length + cells) / 2)) yield
    } while (watcher.next())
    if (this.faults.length > 1) yield* this.raise()

    const isPassed = step.role === 'weight' && leaves.some(({ outcomes }) => outcomes.length > 0)
    const values = isPassed ? NO_OUTCOME : prefix.pools.values.share(this.values)
    const tree = new Tree(step.index, step.role === 'weight' ? undefined : values.length, leaves, prefix)
    if (tree.footprint > prefix.room)
      return yield* tooLarge(prefix.label(step.index), tree.footprint / 3, prefix.room / 3)
    if (meter.spend(UNITS_PER_STEP + tree.footprint / 10)) yield
    const factors = tree.factors()
    const footprint = tree.footprint + WEIGHT_FOOTPRINT * factors[factors.length - 1].weights.length
    const { hasUnitMass, excludes } = this
    return { values, parents: tree.parents, factors, hasUnitMass, excludes, footprint }
  }

  private run(allowance: number): Support<unknown> | Fault | 'too-costly' {
    const { watcher } = this.prefix
    let row: Support<unknown> | Fault | 'too-costly'
    try {
      row = this.evaluate(this.step.program(this.step.index === 0 ? undefined : watcher.open()), allowance)
    } catch (thrown) {
      row = { thrown }
    }
    watcher.close()
    return watcher.obstacle === undefined ? row : { obstacle: watcher.obstacle }
  }

  private evaluate(node: Node, allowance: number): Support<unknown> | Fault | 'too-costly' {
    const { meter, watcher } = this.prefix
    if (node.kind === 'fail') return this.weighed(NOTHING)
    let row = node.kind === 'pure' ? this.certain(node.value) : meter.host.evaluate(node, allowance)
    if (row === 'too-costly') return row
    if (row === 'opaque') return NOT_PLAIN
    if (row === 'opaque-unweighted') row = this.certain(OPAQUE)
    if (node.kind !== 'pure' && node.kind !== 'primitive') this.weighed(row)
    if (this.step.role === 'weight') return row
    if (row.values.every((value) => value !== OPAQUE && watcher.isPlain(value))) return row
    if (this.step.role === 'result') return NOT_PLAIN
    return { values: [OPAQUE], weights: [Weight.sum(row.weights)] }
  }

  private certain(value: unknown): Support<unknown> {
    return { values: [value], weights: [Weight.ONE] }
  }

  private weighed(row: Support<unknown>): Support<unknown> {
    this.hasUnitMass &&= sumsToOne(row.weights)
    return row
  }

  /** Tries a costly run again as allowances grow, for as long as its scope is possible. */
  private *persist(): Task<Support<unknown> | Fault> {
    const { meter, watcher } = this.prefix
    for (let allowance = meter.host.limits.workPerRun, checked = -1; ;) {
      if (checked < watcher.reads.length && !(yield* this.prefix.reaches([this.probe()]))) return NOTHING
      checked = watcher.reads.length
      yield* meter.afford(2 * allowance)
      allowance = meter.granted
      const row = this.run(allowance)
      if (row !== 'too-costly') return row
      if (allowance === Infinity) return { obstacle: 'is too costly to evaluate' }
    }
  }

  private probe(): Leaf {
    return { reads: this.prefix.watcher.reads.slice(), outcomes: FIRST, weights: [Weight.ONE] }
  }

  private add(row: Support<unknown>): void {
    const { leaves } = this
    const reads = this.prefix.watcher.reads.slice()
    if (row.values.length === 0) {
      this.excludes = true
      leaves.push({ reads, outcomes: [], weights: row.weights })
    } else if (this.step.role === 'weight') {
      leaves.push({
        reads,
        outcomes: FIRST,
        weights: row.weights.length > 1 ? [Weight.sum(row.weights)] : row.weights
      })
    } else {
      const outcomes = row.values.map((value, i) => this.numberOf(value, i))
      leaves.push({ reads, outcomes, weights: row.weights })
    }
    this.readsVary ||= reads.length !== leaves[0].reads.length
    this.footprint +=
      LEAF_FOOTPRINT + reads.length + (WEIGHT_FOOTPRINT + reads.length / 2) * row.values.length
  }

  /** `guess` is right wherever rows list their outcomes in one order. */
  private numberOf(value: unknown, guess: number): number {
    const { values } = this
    if (guess < values.length && Object.is(values[guess], value)) return guess
    if (this.numbers === undefined && values.length < FEW_OUTCOMES && typeof value !== 'object') {
      for (let number = 0; number < values.length; number++)
        if (Object.is(values[number], value)) return number
      return values.push(value) - 1
    }
    if (this.numbers === undefined) {
      const numbers = (this.numbers = new OutcomeMap<number>(false))
      values.forEach((known, number) => numbers.obtain(known, () => number))
    }
    return this.numbers.obtain(value, () => values.push(value) - 1)
  }

  /** Keeps a fault in place of a row, and returns how many there are. */
  private hold(fault: Fault): number {
    this.add(NOTHING)
    this.footprint += 4 * LEAF_FOOTPRINT
    return this.faults.push([this.probe(), fault])
  }

  /** Ends with the first fault that enumeration would meet, if there is one. */
  private *raise(): Task<void> {
    const { prefix } = this
    let suspects = this.faults
    if (!(yield* prefix.reaches(suspects.map(([leaf]) => leaf)))) return
    while (suspects.length > 1) {
      const half = suspects.slice(0, suspects.length >> 1)
      suspects = (yield* prefix.reaches(half.map(([leaf]) => leaf))) ? half : suspects.slice(half.length)
    }
    const [[, fault]] = suspects
    const label = prefix.label(this.step.index)
    if ('obstacle' in fault) return yield* inapplicable(`${label} ${fault.obstacle}`)
    const { thrown } = fault
    if (prefix.watcher.isPlain(thrown)) throw thrown
    // Enumeration may do better than a refusal or a full stack, and it has no watched scope to give away.
    if (!prefix.watcher.isError(thrown))
      return yield* inapplicable(`${label} throws a value that is not plain data`)
    // `structuredClone` refuses a watched scope, as it does any proxy.
    if (isRefusal(thrown) || isCloneFailure(thrown) || thrown instanceof RangeError)
      return yield* inapplicable(`${label} cannot be tabulated: ${thrown.message}`)
    throw thrown
  }

  private *checkSize(): Task<void> {
    const { prefix, leaves, footprint } = this
    const { reads } = prefix.watcher
    let runs = 1
    for (let i = 0; i < reads.length && !this.readsVary; i += 2) runs *= prefix.live[reads[i]].length
    const growth = Math.max(1, runs / leaves.length)
    if (footprint * growth <= prefix.room) return
    const cells = leaves.reduce((sum, { outcomes }) => sum + Math.max(1, outcomes.length), 0)
    return yield* tooLarge(
      prefix.label(this.step.index),
      cells * growth,
      Math.floor((cells * prefix.room) / footprint)
    )
  }
}
