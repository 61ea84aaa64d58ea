import type { Support } from '../../measure/distribution.js'
import type { Node } from '../../measure/node.js'
import { Weight } from '../../numeric/weight.js'
import { Level, type Role } from './level.js'
import { evaluateArray } from './nodes/array.js'
import { evaluateChain } from './nodes/chain.js'
import { tryElimination } from './nodes/eliminate.js'
import { evaluateGen } from './nodes/gen.js'
import { evaluateIterate } from './nodes/iterate.js'
import { evaluateLoop } from './nodes/loop.js'
import { evaluateNormalize, evaluateTruncate } from './nodes/normalize.js'
import { evaluateObserve, evaluateScore, plainWeight } from './nodes/observe.js'
import { evaluateDependent, evaluateMixture, evaluatePrimitive, smallSupport } from './nodes/primitive.js'
import { evaluateFlatMap, evaluateMap, evaluateRelabelled, unwound } from './nodes/sequence.js'
import { pool } from './reals/pool.js'
import type { Run } from './run.js'
import type { Ledger, Sink } from './sink.js'
import { Tally } from './tally.js'
import { evaluateIid } from './vectors/draw.js'
import type { World } from './world.js'

/** Evaluates one kind of node on a path. `depth` counts the random choices that the path recursed through. */
export type Evaluator<N> = (
  level: Level,
  node: N,
  weight: Weight,
  world: World,
  sink: Sink,
  depth: number
) => void

/** A sub-program's table is kept for its next use if it took this much work. */
const WORTH_KEEPING = 300

/** Sends each outcome of `node` to `sink`, with its weight times `weight`. */
export const evaluate: Evaluator<Node> = (level, node, weight, world, sink, depth) => {
  if (node.kind === 'pure') return level.emit(sink, node.value, weight, world)
  if (level.isTooDeep()) return level.later(() => evaluate(level, node, weight, world, sink, depth))
  level.run.spend(1)
  if (depth > 1 && node.kind !== 'fail' && level.prunes(depth, weight, sink.ledger)) return
  switch (node.kind) {
    case 'primitive':
      return evaluatePrimitive(level, node.distribution, weight, world, sink, depth)
    case 'map':
      if (node.source.kind === 'step' && tryElimination(level, node, weight, world, sink)) return
      return evaluateMap(level, node, weight, world, sink, depth)
    case 'flatMap':
      if (node.source.kind === 'step' && tryElimination(level, node, weight, world, sink)) return
      return evaluateFlatMap(level, node, weight, world, sink, depth)
    case 'step':
      return evaluateChain(level, node, weight, world, sink, depth)
    case 'fail':
      level.run.weighings++
      return
    case 'observe':
      return evaluateObserve(level, node, weight, world, sink, depth)
    case 'score':
      return evaluateScore(level, node, weight, world, sink, depth)
    case 'gen':
      return evaluateGen(level, node, weight, world, sink, depth)
    case 'array':
      return evaluateArray(level, node, weight, world, sink, depth)
    case 'iid':
      return evaluateIid(level, node, weight, world, sink, depth)
    case 'iterate':
      return evaluateIterate(level, node, weight, world, sink, depth)
    case 'loop':
      return evaluateLoop(level, node, weight, world, sink, depth)
    case 'dependent':
      return evaluateDependent(level, node, weight, world, sink, depth)
    case 'mixture':
      return evaluateMixture(level, node, weight, world, sink, depth)
    case 'normalize':
      return evaluateNormalize(level, node.source, weight, world, sink, depth)
    case 'truncate':
      return evaluateTruncate(level, node, weight, world, sink, depth)
    case 'symbolic':
    case 'concrete':
      return evaluateRelabelled(level, node, weight, world, sink, depth)
  }
}

/** The log weight of a path from the start of its evaluation, where pruning needs it. */
export const reachOf = (run: Run, ledger: Ledger, weight: Weight): number =>
  run.settings.logFloor === undefined ? 0 : ledger.reach + weight.log()

/** Evaluates `node` into a table of its own, whose weights start from 1, and then calls `then`. */
export const collect = (
  level: Level,
  node: Node,
  world: World,
  reach: number,
  depth: number,
  then: (tally: Tally) => void
): void => {
  const { run } = level
  const standsAlone = world === undefined && !level.hasOuterCells
  const known = standsAlone ? level.memo?.get(node) : undefined
  if (known) return then(known)
  const tally = new Tally(run, world, reach)
  const start = run.work
  level.later(() => {
    pool(run, tally)
    if (
      standsAlone &&
      run.work - start > WORTH_KEEPING &&
      tally.values.length > 1 &&
      tally.ledger.isEmpty &&
      tally.isPlain
    )
      (level.memo ??= new WeakMap()).set(node, tally)
    then(tally)
  })
  evaluate(level, unwound(node), Weight.ONE, world, tally, depth)
}

/** Receives one outcome of a draw. `ways` is how many it could have had, and above 1 if it asked anything. */
export type Visit = (value: unknown, weight: Weight, world: World, ways: number) => void

/** Visits the outcomes of a plain table on a path. */
export const visitAll = (
  level: Level,
  { values, weights }: Support<unknown>,
  weight: Weight,
  world: World,
  visit: Visit
): void => level.forEach(values.length, (i) => visit(values[i], weight.mul(weights[i]), world, values.length))

/** Visits the distinct outcomes of `node` on a path, so that what follows runs once for each. */
export const draw = (
  level: Level,
  node: Node,
  weight: Weight,
  world: World,
  ledger: Ledger,
  depth: number,
  visit: Visit
): void => {
  if (level.isTooDeep()) return level.later(() => draw(level, node, weight, world, ledger, depth, visit))
  if (node.kind === 'pure') return visit(node.value, weight, world, 1)
  const support = node.kind === 'primitive' ? smallSupport(level.run, node.distribution) : undefined
  if (support) return visitAll(level, support, weight, world, visit)
  const factor = plainWeight(level.run, node)
  if (factor) return factor.isZero ? undefined : visit(undefined, weight.mul(factor), world, 1)
  collect(
    level,
    node,
    world,
    reachOf(level.run, ledger, weight),
    depth,
    ({ values, weights, worlds, ledger: lost }) => {
      ledger.absorb(lost, weight)
      level.forEach(values.length, (i) =>
        visit(
          values[i],
          weight.mulConditional(weights[i]),
          worlds[i],
          Math.max(values.length, worlds[i] === world ? 1 : 2)
        )
      )
    }
  )
}

/** Evaluates a program to the end at a level of its own, inside the running call. */
export const evaluateApart = (run: Run, node: Node, role: Role): Tally => {
  const level = new Level(run, role)
  const tally = new Tally(run, undefined)
  level.complete(() => evaluate(level, node, Weight.ONE, undefined, tally, 0))
  pool(run, tally)
  return tally
}
