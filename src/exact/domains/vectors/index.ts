import type { Monoid } from 'fp-ts/lib/Monoid.js'
import { overOneDenominator, sharesOf } from '../../../laws/discrete/gather.js'
import { isObject } from '../../../measure/containers.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import { OutcomeKeys } from '../../../measure/outcome.js'
import { Weight } from '../../../numeric/weight.js'
import type { Ledger } from '../../core/ledger.js'
import type { Level } from '../../core/level.js'
import type { Path } from '../../core/path.js'
import type { Domain, Outcomes } from '../../core/plugins.js'
import type { Sink } from '../../core/sink.js'
import { evaluateApart } from '../../core/subprogram.js'
import { changesSince, withState, type World } from '../../core/world.js'
import type { Variables } from '../../variables/variable.js'
import { VecCell, type VectorContext, type VectorSettings } from './cell.js'
import { Elements, VecState } from './elements.js'
import { LazyVec } from './lazy-vec.js'

export type { VectorSettings }
export { orderByPivot } from './pivot.js'

const NO_COLUMNS: ReadonlyArray<unknown> = []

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

/** Gives the sink a vector whose elements have these outcomes. */
const emitVector = (
  level: Level,
  cell: VecCell,
  element: Outcomes,
  { weight, world, depth }: Path,
  sink: Sink
): void => {
  const { values, weights, worlds, ledger } = element
  const common = overOneDenominator(weights)
  const total = Weight.sum(common)
  absorbElements(sink.ledger, ledger, total.withDensities(0), cell.length, weight)
  if (total.isZero) return
  const shares = sharesOf(common, total)
  const cases = values.map((value, i) => ({
    value,
    weight: shares[i],
    world: worlds[i],
    columns: NO_COLUMNS
  }))
  if (weights.some(({ densities }) => densities !== total.densities))
    throw cell.needsListing(cases, 'an element that observes both atoms and densities')
  cell.birth = level.pass.newBirth()
  level.pass.report.techniques.add('folds of vectors')
  level.emit(sink, new LazyVec(cell, undefined), {
    weight: weight.mul(massOfVector(total, cell.length, ledger)),
    world: withState(world, cell, new VecState(cell, cases)),
    depth
  })
}

/** Vectors of independent draws, which are never listed: each fold is a question with a law of its own. */
export class Vectors implements Domain, VectorContext {
  readonly keys: OutcomeKeys = new OutcomeKeys(false)
  private monoids: WeakMap<object, Monoid<unknown>> | undefined = undefined

  constructor(
    readonly variables: Variables,
    readonly settings: VectorSettings
  ) {}

  takes(node: Node): boolean {
    return node.kind === 'iid' && node.count > this.settings.listsUpTo
  }

  evaluate(level: Level, node: NodeOf<'iid'>, path: Path, sink: Sink): void {
    level.pass.report.constructs.add('iid')
    let cell: VecCell
    const evaluateElement = (): Outcomes => {
      cell = new VecCell(this, node.count)
      return evaluateApart(level.pass, node.source, new Elements(cell))
    }
    level.call(evaluateElement, undefined, path, {
      ledger: sink.ledger,
      take: (element, next) => emitVector(level, cell, element as Outcomes, next, sink)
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
        cases.length ** cell.length <= this.settings.limits.listedUnasked &&
        cases.every((each) => !each.world)
      if (isResult || isSmall) throw cell.needsListing(cases, 'a Vec in the result')
    }
  }
}
