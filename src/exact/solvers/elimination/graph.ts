import { printable } from '../../../errors/show.js'
import { EMPTY_SCOPE } from '../../../measure/do.js'
import { nodeOf } from '../../../measure/measure.js'
import { chainOf, type Node, type StepNode } from '../../../measure/node.js'
import { type Findings, findingsOn } from '../../../measure/stable.js'
import { contract } from './contract.js'
import { type Factor, type Leaf, type Pools, stepOf, Tree, variableOf } from './factor.js'
import { inapplicable, type Meter, type Task, tooLarge } from './meter.js'
import { Pool } from './pool.js'
import { schedule } from './schedule.js'
import { ScopeWatcher } from './scope.js'
import { type Prefix, type Link, type StepTable, Tabulator } from './tabulate.js'

const FIRST_NEIGHBOURHOOD = 8

const programOf = ({ mode, f }: StepNode): Link['program'] =>
  mode === 'let' ? (scope) => ({ kind: 'pure', value: f(scope) }) : (scope) => nodeOf(f(scope), mode)

/** A `Do` chain as a factor graph. Step 0 is its base, and the last step is what consumes its scope. */
export class FactorGraph implements Prefix {
  readonly values: ReadonlyArray<unknown>[] = []
  readonly live: ReadonlyArray<number>[] = []
  readonly watcher: ScopeWatcher
  readonly pools: Pools = {
    values: new Pool(),
    numbers: new Pool(),
    weights: new Pool((a, b) => a.equals(b))
  }
  room: number
  private readonly tables: StepTable[] = []
  /** For each step, the later ones that read it and rule out some scope. */
  private readonly constraints: Map<number, number[]> = new Map()
  /** The numbers from 0, by their count. */
  private readonly ranges: Array<ReadonlyArray<number> | undefined> = []
  private readonly base: Node
  private readonly steps: ReadonlyArray<StepNode>

  constructor(
    chain: StepNode,
    readonly meter: Meter
  ) {
    ;({ base: this.base, steps: this.steps } = chainOf(chain))
    this.room = meter.host.limits.footprint
    this.watcher = new ScopeWatcher(this, this.steps.length + 2, (value) => meter.host.watch?.(value))
  }

  /** The number of the step that gives the result. */
  get result(): number {
    return this.steps.length + 1
  }

  /** How messages refer to a step. */
  label(step: number): string {
    if (step === 0) return 'the start of the chain'
    if (step === this.result) return 'the result'
    const { mode, name } = this.steps[step - 1]
    return mode === 'tap' ? `step ${step} (a tap)` : `${mode} '${printable(name)}'`
  }

  /** Tabulates every step. It stops, and returns false, at one that no run gets past. */
  *tabulate(last: (scope: unknown) => Node): Task<boolean> {
    const { exact, insistsOnFractions, limits } = this.meter.host
    if (this.steps.length > limits.steps)
      return yield* inapplicable(
        `the chain has ${this.steps.length} steps, and elimination takes ${limits.steps}`
      )
    const weights = exact ? (insistsOnFractions ? 'fractions' : 'exact') : 'floats'
    // A table refers to the earlier ones, so it can be kept only if they all are.
    let isStable = this.base.kind === 'pure' && this.base.value === EMPTY_SCOPE
    for (let index = 0; index < this.result; index++) {
      const node = this.steps[Math.max(0, index - 1)]
      const kept: Findings | undefined = isStable && index > 0 ? findingsOn(node) : undefined
      isStable &&= index === 0 || kept !== undefined
      let table = kept?.get(weights) as StepTable | undefined
      if (table === undefined) {
        const role = index > 0 && node.mode === 'tap' ? 'weight' : 'draw'
        const program = index === 0 ? () => this.base : programOf(node)
        const made = yield* new Tabulator({ index, role, program }, this).table()
        // Later tables refer to values by number, so one that was stored meanwhile stands.
        table = (kept?.get(weights) as StepTable | undefined) ?? made
        if (this.meter.host.isPlainSoFar?.() !== false) kept?.set(weights, table)
      }
      if (!this.append(table)) return false
      if (index > 0 && node.mode !== 'tap') this.watcher.fields.set(node.name, index)
      if (this.meter.spend(2)) yield
    }
    return this.append(
      yield* new Tabulator({ index: this.result, role: 'result', program: last }, this).table()
    )
  }

  /** The factors of the given steps, of every step that weighs, and of all that those depend on. */
  factorsFor(steps: ReadonlyArray<number>): Factor[] {
    const needed = new Uint8Array(this.tables.length)
    for (const step of steps) needed[step] = 1
    const factors: Factor[] = []
    for (let step = this.tables.length - 1; step >= 0; step--) {
      const table = this.tables[step]
      if (needed[step] === 0 && table.hasUnitMass) continue
      for (const parent of table.parents) needed[parent] = 1
      for (const factor of table.factors) factors.push(factor)
    }
    this.meter.spend(this.tables.length / 8)
    return factors.reverse()
  }

  /** Most impossible scopes are ruled out by a few steps nearby. Trying those first keeps a long chain linear. */
  *reaches(leaves: ReadonlyArray<Leaf>): Task<boolean> {
    const tree = new Tree(this.tables.length, undefined, leaves, this)
    if (tree.footprint > this.room)
      return yield* tooLarge(this.label(this.tables.length), tree.footprint / 3, this.room / 3)
    if (this.meter.spend(tree.footprint / 10)) yield
    const own = tree.factors()
    for (let size = FIRST_NEIGHBOURHOOD; 4 * size < this.tables.length; size *= 4) {
      const nearby = this.neighbourhood(tree.parents, size)
      if (!(yield* this.hasMass([...nearby.flatMap((step) => this.tables[step].factors), ...own])))
        return false
      if (nearby.length < size) break
    }
    return yield* this.hasMass([...this.factorsFor(tree.parents), ...own])
  }

  private *hasMass(factors: ReadonlyArray<Factor>): Task<boolean> {
    const plan = yield* schedule(factors, undefined, this)
    return plan !== undefined && (yield* contract(plan, false, this)).some(({ isZero }) => !isZero)
  }

  private neighbourhood(start: ReadonlyArray<number>, size: number): number[] {
    const found = new Set(start)
    for (const step of found)
      for (const other of [
        ...(this.constraints.get(step)?.slice(-size) ?? []),
        ...this.tables[step].parents
      ]) {
        if (found.size >= size) return [...found]
        found.add(other)
      }
    return [...found]
  }

  private append(table: StepTable): boolean {
    const step = this.tables.push(table) - 1
    this.values.push(table.values)
    this.live.push((this.ranges[table.values.length] ??= table.values.map((_, number) => number)))
    this.room -= table.footprint
    if (table.excludes) this.narrow(step, table)
    return table.values.length > 0
  }

  /** Spares later steps the values that this one has ruled out. */
  private narrow(step: number, { factors, parents }: StepTable): void {
    for (const parent of parents) {
      const constraints = this.constraints.get(parent) ?? []
      this.constraints.set(parent, constraints)
      constraints.push(step)
    }
    for (const { variables, sizes, coordinates } of factors)
      variables.forEach((variable, axis) => {
        if (variable >= variableOf(step)) return
        const seen = new Uint8Array(sizes[axis])
        for (let at = axis; at < coordinates.length; at += variables.length) seen[coordinates[at]] = 1
        this.live[stepOf(variable)] = this.live[stepOf(variable)].filter((number) => seen[number] === 1)
      })
  }
}
