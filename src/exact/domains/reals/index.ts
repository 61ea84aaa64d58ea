import { lawOfDraw } from '../../../laws/likelihood.js'
import type { ContinuousDistribution } from '../../../measure/distribution.js'
import { describe, Measure, nodeOf } from '../../../measure/measure.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import * as R from '../../../measure/real.js'
import { type Real, Unknown } from '../../../measure/unknown.js'
import { evaluate, type Evaluator } from '../../core/evaluate.js'
import type { Level } from '../../core/level.js'
import { evaluateMade, mixed, withPlainParameters } from '../../core/nodes/primitive.js'
import { weighBy, weightOf } from '../../core/nodes/weigh.js'
import { inWorld, type Path } from '../../core/path.js'
import type { Domain, Outcomes } from '../../core/plugins.js'
import type { Sink } from '../../core/sink.js'
import type { World } from '../../core/world.js'
import { alone, Derived, DerivedResult, PendingDerived } from '../../variables/derived.js'
import { AS_PARAMETER, PendingNumber, plainNumber, undecided } from '../../variables/plain-number.js'
import { Fixed } from '../../variables/states.js'
import { Drawn, type Variables } from '../../variables/variable.js'
import { drawByChance, drawComponent, scoreByPolynomial } from './chances.js'
import { mergeReals, mergeRepeats } from './merge.js'
import { type EvaluateAt, evaluateObserve } from './observe.js'
import { Curve } from './polynomials.js'
import { mergeSpans } from './spans.js'

export { ExactReals } from './handler.js'
export { LawResults, onTheLine } from './law-results.js'

/** Whether the only undecided parameter of a draw is its location. */
const isShift = ({ family: { location }, params }: NodeOf<'dependent'>): boolean =>
  location !== undefined && params.every((param, i) => i === location || !(param instanceof Unknown))

/** Such a draw, as that location plus independent noise. */
const asShift = ({ family, params }: NodeOf<'dependent'>): Node => {
  const location = family.location as number
  const distribution = family.make(params.map((param, i) => (i === location ? 0 : (param as number))))
  const noise: Node = { kind: 'symbolic', source: { kind: 'primitive', distribution, family: undefined } }
  const f = (offset: unknown): Real => R.add(params[location], offset as Real)
  return { kind: 'concrete', source: { kind: 'map', source: noise, f } }
}

const pending = (value: unknown): unknown =>
  value instanceof Drawn
    ? new PendingNumber(value)
    : value instanceof Derived
      ? new PendingDerived(value.pass, value)
      : value

/** An array of draws, each of which is left undecided. */
const withSymbolicItems = ({ count, item }: NodeOf<'array'>): Node => ({
  kind: 'array',
  count,
  item: (index) => new Measure({ kind: 'symbolic', source: nodeOf(item(index), 'traverseArray') })
})

/** `symbolic` and `concrete` change only how a continuous draw is handed to the program. */
const evaluateRelabelled: Evaluator<NodeOf<'symbolic' | 'concrete'>> = (level, node, path, sink) => {
  if (node.kind === 'symbolic' && node.source.kind === 'array')
    return evaluate(level, withSymbolicItems(node.source), path, sink)
  const relabel = node.kind === 'symbolic' ? undecided : pending
  const { ledger, takeLaw } = sink
  if (node.source.kind === 'primitive') level.pass.report.constructs.add(node.kind)
  evaluate(level, node.source, path, {
    ledger,
    takeLaw,
    take: (value, next) => level.emit(sink, relabel(value), next)
  })
}

/** Continuous draws, which stay undecided: a comparison cuts one's interval, and arithmetic changes its law. */
export class Reals implements Domain {
  constructor(
    private readonly variables: Variables,
    private readonly evaluateAt: EvaluateAt
  ) {}

  takes(node: Node): boolean {
    if (node.kind === 'primitive') return node.distribution.kind === 'continuous'
    if (node.kind === 'observe') return node.source.kind !== 'primitive'
    if (node.kind === 'dependent')
      return isShift(node) || 'likelihoodForm' in node.family || 'choices' in node.family
    if (node.kind === 'mixture') return node.weights.some((weight) => weight instanceof Unknown)
    if (node.kind === 'score') return node.logWeight instanceof Unknown
    return node.kind === 'symbolic' || node.kind === 'concrete'
  }

  evaluate(
    level: Level,
    node: NodeOf<'primitive' | 'observe' | 'dependent' | 'mixture' | 'score' | 'symbolic' | 'concrete'>,
    path: Path,
    sink: Sink
  ): void {
    const { pass } = level
    switch (node.kind) {
      case 'primitive':
        return this.draw(level, node.distribution as ContinuousDistribution, path, sink)
      case 'observe':
        return evaluateObserve(this.evaluateAt)(level, node, path, sink)
      case 'dependent':
        if (isShift(node)) return evaluate(level, asShift(node), path, sink)
        return evaluateMade(
          level,
          () => drawByChance(pass, node) ?? withPlainParameters(pass, node),
          path,
          sink
        )
      case 'mixture':
        return evaluateMade(level, () => drawComponent(node) ?? mixed(pass, node), path, sink)
      case 'score':
        return weighBy(
          level,
          () => scoreByPolynomial(node, sink.ledger) ?? weightOf(pass, node, sink.ledger),
          path,
          sink
        )
      case 'symbolic':
      case 'concrete':
        return evaluateRelabelled(level, node, path, sink)
    }
  }

  plainNumber(value: unknown): number | undefined {
    if (value instanceof Curve) return value.plain()
    const real = value instanceof Derived ? alone(value) : value
    return real instanceof Drawn
      ? plainNumber(real, AS_PARAMETER)
      : typeof real === 'number'
        ? real
        : undefined
  }

  merge(outcomes: Outcomes, base: World, firstBirth: number): Outcomes {
    const { variables } = this
    const merged = mergeRepeats(variables.pass, outcomes, base)
    // A blend would hide that a draw has the same law as those that come later.
    return variables.settings.keepsSpans
      ? mergeSpans(merged, base, firstBirth)
      : mergeReals(variables, merged, base, firstBirth)
  }

  finish(outcome: unknown, world: World): unknown {
    const real = undecided(outcome)
    if (real instanceof Derived) return new DerivedResult(real)
    if (!(real instanceof Drawn)) return outcome
    // An observed value is an outcome. A point of integration only stands for its neighbours.
    const state = this.variables.settings.site ? undefined : real.stateIn(world)
    return state instanceof Fixed ? real.at(state.at).value : real
  }

  checkHidden(part: unknown): void {
    if (!(part instanceof Unknown)) return
    const source = part instanceof Drawn ? part.variable.source : undefined
    throw this.variables.pass.unsupported({
      reason: `${source ? describe(source) : 'the result'} is continuous.`,
      otherwise: 'Use law for its distribution function, map it to something discrete, or sample.'
    })
  }

  private draw(level: Level, distribution: ContinuousDistribution, path: Path, sink: Sink): void {
    const { real, world } = this.variables.fresh(
      path.world,
      lawOfDraw(distribution, level.pass.exact),
      distribution
    )
    level.emit(sink, new PendingNumber(real), inWorld(path, world))
  }
}
