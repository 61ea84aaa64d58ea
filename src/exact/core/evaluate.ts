import type { Node } from '../../measure/node.js'
import type { Level } from './level.js'
import { evaluateArray, listed } from './nodes/array.js'
import { evaluateChain } from './nodes/chain.js'
import { evaluateGen } from './nodes/gen.js'
import { evaluateIterate, unrolled } from './nodes/iterate.js'
import { evaluateNormalize, truncated } from './nodes/normalize.js'
import { evaluateMade, evaluatePrimitive, mixed, withPlainParameters } from './nodes/primitive.js'
import { evaluateFlatMap, evaluateMap } from './nodes/sequence.js'
import { evaluateWeight } from './nodes/weigh.js'
import type { Path } from './path.js'
import type { Outcomes, Solver } from './plugins.js'
import type { Sink } from './sink.js'
import { adopt } from './world.js'

/** Evaluates one kind of node on a path: sends each outcome to `sink`, with the path that leads to it. */
export type Evaluator<N> = (level: Level, node: N, path: Path, sink: Sink) => void

/** Follows the node's paths one by one. */
const evaluatePlainly: Evaluator<Node> = (level, node, path, sink) => {
  switch (node.kind) {
    case 'pure':
      return level.emit(sink, node.value, path)
    case 'primitive':
      return evaluatePrimitive(level, node.distribution, path, sink)
    case 'map':
      return evaluateMap(level, node, path, sink)
    case 'flatMap':
      return evaluateFlatMap(level, node, path, sink)
    case 'step':
      return evaluateChain(level, node, path, sink)
    case 'gen':
      return evaluateGen(level, node, path, sink)
    case 'array':
      return evaluateArray(level, node, path, sink)
    case 'iterate':
      return evaluateIterate(level, node, path, sink)
    case 'normalize':
      return evaluateNormalize(level, node, path, sink)
    case 'fail':
    case 'observe':
    case 'score':
      return evaluateWeight(level, node, path, sink)
    case 'dependent':
      return evaluateMade(level, () => withPlainParameters(level.pass, node), path, sink)
    case 'mixture':
      return evaluateMade(level, () => mixed(level.pass, node), path, sink)
    case 'iid':
      level.pass.report.constructs.add('iid')
      return evaluate(level, listed(node), path, sink)
    case 'loop':
      return evaluate(level, unrolled(node, node.initial), path, sink)
    case 'truncate':
      return evaluateNormalize(level, truncated(node), path, sink)
    case 'symbolic':
    case 'concrete':
      return evaluate(level, node.source, path, sink)
  }
}

/** Sends the outcomes of a sub-program that was evaluated apart to a sink, on a path. */
export const emitApart: Evaluator<Outcomes> = (level, { values, weights, worlds, ledger }, path, sink) => {
  const { weight, world, depth } = path
  sink.ledger.absorb(ledger, weight)
  level.tasks.forEach(values.length, (i) =>
    sink.take(values[i], { weight: weight.mul(weights[i]), world: adopt(world, worlds[i]), depth })
  )
}

const evaluateBy = (solver: Solver, level: Level, node: Node, path: Path, sink: Sink): void =>
  level.call(() => solver.solve(level, node, sink), undefined, path, {
    ledger: sink.ledger,
    take: (solved, next) =>
      solved ? emitApart(level, solved as Outcomes, next, sink) : evaluatePlainly(level, node, next, sink)
  })

/** Evaluates any node: by a domain or a solver that takes it, or else plainly. */
export const evaluate: Evaluator<Node> = (level, node, path, sink) => {
  if (node.kind === 'pure') return level.emit(sink, node.value, path)
  const { pass, tasks } = level
  if (tasks.isTooDeep()) return tasks.later(() => evaluate(level, node, path, sink))
  pass.spend(1)
  if (path.depth > 1 && node.kind !== 'fail' && level.prunes(path.depth, path.weight, sink.ledger)) return
  const domain = pass.domainFor(node)
  if (domain) return domain.evaluate(level, node, path, sink)
  for (const solver of pass.plugins.solvers)
    if (solver.appliesTo(level, node)) return evaluateBy(solver, level, node, path, sink)
  evaluatePlainly(level, node, path, sink)
}
