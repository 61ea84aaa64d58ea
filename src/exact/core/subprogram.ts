import { Moments } from '../../laws/mixed/known-moments.js'
import type { Support } from '../../measure/distribution.js'
import type { Node } from '../../measure/node.js'
import { Weight } from '../../numeric/weight.js'
import { evaluate } from './evaluate.js'
import { Ledger } from './ledger.js'
import { Level, type Purpose } from './level.js'
import { plainSupport } from './nodes/primitive.js'
import { unwound } from './nodes/sequence.js'
import { plainWeight } from './nodes/weigh.js'
import type { Pass } from './pass.js'
import { type Path, START, times } from './path.js'
import type { Outcomes } from './plugins.js'
import type { Sink } from './sink.js'
import { leavesWorld, Tally } from './tally.js'

/** A ledger for a sub-program that starts on this path. */
export const ledgerWithin = (pass: Pass, outer: Ledger, { weight }: Path): Ledger =>
  new Ledger(pass.settings.logFloor === undefined ? 0 : outer.logWeightBefore + weight.log())

/** Evaluates `node` into a table of its own, whose weights start from 1, and then calls `then`. */
export const collect = (
  level: Level,
  node: Node,
  { world, depth }: Path,
  ledger: Ledger,
  then: (outcomes: Outcomes) => void,
  takesMoments?: Sink['takesMoments']
): void => {
  const { pass } = level
  const standsAlone = world === undefined && !level.hasOuterCells
  const kept = standsAlone ? pass.keptTables?.get(node) : undefined
  if (kept) return then(kept)
  const tally = new Tally(pass, world, ledger)
  tally.takesMoments = takesMoments
  const start = pass.budget.spent
  level.tasks.later(() => {
    const outcomes = tally.finish()
    const isWorthKeeping = standsAlone && pass.budget.spent - start > pass.settings.limits.workWorthKeeping
    const isWhole = !takesMoments || !outcomes.values.some((value) => value instanceof Moments)
    if (
      isWorthKeeping &&
      isWhole &&
      outcomes.values.length > 1 &&
      ledger.isResolved &&
      leavesWorld(outcomes, world)
    )
      (pass.keptTables ??= new WeakMap()).set(node, outcomes)
    then(outcomes)
  })
  evaluate(level, unwound(node), { weight: Weight.ONE, world, depth }, tally)
}

/** Receives one outcome of a draw. `ways` is how many it could have had. */
export type Visit = (value: unknown, path: Path, ways: number) => void

/** Visits the outcomes of a plain table on a path. */
export const visitAll = (
  level: Level,
  { values, weights }: Support<unknown>,
  path: Path,
  visit: Visit
): void => {
  level.hold(values.length)
  level.tasks.forEach(values.length, (i) => visit(values[i], times(path, weights[i]), values.length))
}

/** Visits the distinct outcomes of `node` on a path, so that what follows runs once for each. */
export const draw = (level: Level, node: Node, path: Path, ledger: Ledger, visit: Visit): void => {
  const { pass, tasks } = level
  if (tasks.isTooDeep()) return tasks.later(() => draw(level, node, path, ledger, visit))
  if (node.kind === 'pure') return visit(node.value, path, 1)
  const support = plainSupport(pass, node)
  if (support) return visitAll(level, support, path, visit)
  // A wide range of whole numbers has no repeats to merge.
  if (node.kind === 'primitive' && node.distribution.kind === 'integer' && !pass.domainFor(node))
    return evaluate(level, node, path, { ledger, take: (value, next) => visit(value, next, Infinity) })
  const factor = plainWeight(pass, node, ledger)
  if (factor) return factor.isZero ? undefined : visit(undefined, times(path, factor), 1)
  drawCollected(level, node, path, ledger, visit)
}

/** The same as `draw`, without its shortcuts. With `takesMoments`, an outcome may be `Moments`. */
export const drawCollected = (
  level: Level,
  node: Node,
  path: Path,
  ledger: Ledger,
  visit: Visit,
  takesMoments?: Sink['takesMoments']
): void => {
  const { pass, tasks } = level
  const visitEach = (outcomes: Outcomes): void => {
    const { values, weights, worlds } = outcomes
    ledger.absorb(outcomes.ledger, path.weight)
    level.hold(values.length)
    tasks.forEach(values.length, (i) =>
      visit(
        values[i],
        { weight: path.weight.mulConditional(weights[i]), world: worlds[i], depth: path.depth },
        values.length
      )
    )
  }
  collect(level, node, path, ledgerWithin(pass, ledger, path), visitEach, takesMoments)
}

/** Evaluates a program to the end at a level of its own, inside the running call. */
export const evaluateApart = (pass: Pass, node: Node, purpose: Purpose): Outcomes => {
  const level = new Level(pass, purpose)
  const tally = new Tally(pass, undefined)
  level.complete(() => evaluate(level, node, START, tally))
  return tally.finish()
}
