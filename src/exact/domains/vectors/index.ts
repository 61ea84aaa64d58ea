import type { Monoid } from 'fp-ts/lib/Monoid.js'
import { overOneDenominator, sharesOf } from '../../../laws/discrete/gather.js'
import { isObject } from '../../../measure/containers.js'
import type { FiniteDistribution } from '../../../measure/distribution.js'
import { nodeOf } from '../../../measure/measure.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import { OutcomeKeys } from '../../../measure/outcome.js'
import { asVec } from '../../../measure/vector.js'
import { Weight } from '../../../numeric/weight.js'
import type { Ledger } from '../../core/ledger.js'
import type { Level } from '../../core/level.js'
import { evaluateMap } from '../../core/nodes/sequence.js'
import { inWorld, type Path, times } from '../../core/path.js'
import type { Domain, Outcomes } from '../../core/plugins.js'
import type { Sink } from '../../core/sink.js'
import { evaluateApart } from '../../core/subprogram.js'
import { changesSince, withState, type World } from '../../core/world.js'
import type { Variables } from '../../variables/variable.js'
import { VecCell, type VectorContext, type VectorSettings } from './cell.js'
import { type Case, Elements, VecState } from './elements.js'
import { LazyVec } from './lazy-vec.js'
import { type MixedPool, mixedPoolOf } from './mixed.js'
import { JointTables } from './swept.js'

export type { VectorSettings }
export { orderByPivot } from './pivot.js'

const NO_COLUMNS: ReadonlyArray<unknown> = []
/** A `Map` would take -0 for 0. */
const MINUS_ZERO = Symbol('-0')

/** 1 + mass + … + mass^(count − 1): the weight of the elements before the first that reaches no outcome. */
const geometricSum = (mass: Weight, count: number): Weight => {
  const log = mass.log()
  const sum = mass.isZero ? 1 : log === 0 ? count : Math.expm1(count * log) / Math.expm1(log)
  return sum < Infinity ? Weight.float(sum) : Weight.fromLog(count * log - Math.log(Math.expm1(log)))
}

/** The mass of `count` elements, each of which has this `total`. */
const massOfVector = (total: Weight, count: number, element: Ledger): Weight => {
  // A float total of 1 − 1e-16 would otherwise count, once raised to a large power.
  const isWhole = !element.isWeighted && !total.exact && Math.abs(total.log()) < 1e-12
  return isWhole ? Weight.fromLog(count * Math.log1p(-element.unresolved.toNumber())) : total.pow(count)
}

/** Takes over what `count` elements met, on a path of this weight. Each has this ledger and this `mass`. */
const absorbElements = (
  outer: Ledger,
  element: Ledger,
  mass: Weight,
  count: number,
  weight: Weight
): void => {
  outer.absorbFacts(element)
  if (element.error > 0) {
    // Any one element may be in error, and the others then weigh that error.
    const others = mass
      .add(element.unresolved)
      .toFloat()
      .pow(count - 1)
    outer.relyOn(element.error, element.massOnNumericLaws.mul(Weight.float(count)).mul(others).mul(weight))
  }
  if (element.isResolved) return
  const reaching = weight.mul(geometricSum(mass, count))
  outer.leaveOut(element.unexplored.mul(reaching))
  outer.trap(element.trapped.mul(reaching))
}

const emitCases = (level: Level, cell: VecCell, cases: ReadonlyArray<Case>, path: Path, sink: Sink): void => {
  cell.birth = level.pass.newBirth()
  level.pass.report.techniques.add('folds of vectors')
  const world = withState(path.world, cell, new VecState(cell, cases))
  level.emit(sink, new LazyVec(cell, undefined), inWorld(path, world))
}

/** Gives the sink a vector of independent elements, which have these outcomes in each of their groups. */
const emitVector = (
  level: Level,
  cell: VecCell,
  elements: ReadonlyArray<Outcomes>,
  path: Path,
  sink: Sink
): void => {
  const { drawing } = cell
  const sizes = elements.map(() => (drawing.kind === 'mixed' ? 0 : cell.length))
  if (drawing.kind === 'mixed') for (const group of drawing.groups) sizes[group]++
  const cases: Case[] = []
  let reached = path
  let hasUnevenDensities = false
  for (const [group, { values, weights, worlds, ledger }] of elements.entries()) {
    const common = overOneDenominator(weights)
    const total = Weight.sum(common)
    absorbElements(sink.ledger, ledger, total.withDensities(0), sizes[group], reached.weight)
    if (total.isZero) return
    sharesOf(common, total).forEach((weight, i) =>
      cases.push({ value: values[i], weight, world: worlds[i], group, columns: NO_COLUMNS })
    )
    hasUnevenDensities ||= weights.some(({ densities }) => densities !== total.densities)
    reached = times(reached, massOfVector(total, sizes[group], ledger))
  }
  if (hasUnevenDensities) throw cell.needsListing(cases, 'an element that observes both atoms and densities')
  emitCases(level, cell, cases, reached, sink)
}

/** The length of the vector that a node draws, or 0 if it draws none. */
const lengthOf = (node: Node): number => {
  if (node.kind !== 'map' || node.f !== asVec) return node.kind === 'iid' ? node.count : 0
  const { source } = node
  if (source.kind === 'array') return source.count
  return (
    (source.kind === 'primitive' && source.distribution.kind === 'finite' && source.distribution.dealt) || 0
  )
}

/** Vectors of draws, which are never listed: each fold is a question with a law of its own. */
export class Vectors implements Domain, VectorContext {
  readonly keys: OutcomeKeys = new OutcomeKeys(false)
  readonly tables: JointTables
  private monoids: WeakMap<object, Monoid<unknown>> | undefined = undefined

  constructor(
    readonly variables: Variables,
    readonly settings: VectorSettings
  ) {
    this.tables = new JointTables(settings.limits.jointTableEntries)
  }

  takes(node: Node): boolean {
    return lengthOf(node) > this.settings.listsUpTo
  }

  evaluate(level: Level, node: NodeOf<'iid' | 'map'>, path: Path, sink: Sink): void {
    level.pass.report.constructs.add('iid')
    if (node.kind === 'iid') this.drawAlike(level, node, path, sink)
    else if (node.source.kind === 'array') this.drawMixed(level, node, node.source, path, sink)
    else this.deal(level, (node.source as NodeOf<'primitive'>).distribution as FiniteDistribution, path, sink)
  }

  private deal(level: Level, { listed = [], dealt = 0 }: FiniteDistribution, path: Path, sink: Sink): void {
    level.pass.guard.noteListed?.(listed)
    level.pass.spend(listed.length)
    const copies = new Map<unknown, number>()
    for (const value of listed) {
      const key = Object.is(value, -0) ? MINUS_ZERO : value
      copies.set(key, (copies.get(key) ?? 0) + 1)
    }
    const cases = [...copies].map(([key, count]) => ({
      value: key === MINUS_ZERO ? -0 : key,
      weight: Weight.of(count),
      world: undefined,
      group: 0,
      columns: NO_COLUMNS
    }))
    emitCases(level, new VecCell(this, dealt, { kind: 'dealt' }), cases, path, sink)
  }

  private drawMixed(
    level: Level,
    whole: NodeOf<'map'>,
    { count, item }: NodeOf<'array'>,
    path: Path,
    sink: Sink
  ): void {
    const { pass } = level
    const sources = Array.from({ length: count }, (_, i) => nodeOf(item(i), 'vec.independent'))
    const purpose = new Elements(new VecCell(this, count))
    const take: Sink['take'] = (pool, next) => {
      if (!pool) return evaluateMap(level, whole, next, sink)
      const { elements, groups } = pool as MixedPool
      const cell = new VecCell(this, count, elements.length > 1 ? { kind: 'mixed', groups } : undefined)
      emitVector(level, cell, elements, next, sink)
    }
    const evaluateElements = (): unknown =>
      mixedPoolOf(sources, (source) => evaluateApart(pass, source, purpose))
    level.call(evaluateElements, undefined, path, { ledger: sink.ledger, take })
  }

  private drawAlike(level: Level, node: NodeOf<'iid'>, path: Path, sink: Sink): void {
    let cell: VecCell
    const evaluateElement = (): Outcomes => {
      cell = new VecCell(this, node.count)
      return evaluateApart(level.pass, node.source, new Elements(cell))
    }
    level.call(evaluateElement, undefined, path, {
      ledger: sink.ledger,
      take: (element, next) => emitVector(level, cell, [element as Outcomes], next, sink)
    })
  }

  guarded(monoid: Monoid<unknown>): Monoid<unknown> {
    const { guard } = this.variables.pass
    const operand = (value: unknown): unknown => (isObject(value) ? guard.handOut(value) : value)
    // The same monoid must give the same question, so that a fold that is asked again is known.
    const known = (this.monoids ??= new WeakMap()).get(monoid)
    if (known) return known
    const guarded: Monoid<unknown> = {
      empty: monoid.empty,
      concat: (a, b) => monoid.concat(operand(a), operand(b))
    }
    this.monoids.set(monoid, guarded)
    return guarded
  }

  checkHidden(part: unknown, world: World): void {
    // A function or an instance may hold any vector of this path.
    for (const [cell, state] of changesSince(world, undefined)) {
      if (!(cell instanceof VecCell && state instanceof VecState)) continue
      const { cases } = state
      const isResult = part instanceof LazyVec && part.cell === cell
      const isSmall =
        cell.countVectors(cases) <= this.settings.limits.listedUnasked && cases.every((each) => !each.world)
      if (isResult || isSmall) throw cell.needsListing(cases, 'a Vec in the result')
    }
  }
}
