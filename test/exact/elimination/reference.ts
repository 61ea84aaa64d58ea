import * as M from 'giry-ts'
import { ELIMINATION } from '../../../src/exact/plan.js'
import { Elimination } from '../../../src/exact/solvers/elimination/elimination.js'
import type { Host } from '../../../src/exact/solvers/elimination/host.js'
import type { Node, StepNode } from '../../../src/measure/node.js'
import { OutcomeMap } from '../../../src/measure/outcome.js'
import { Weight } from '../../../src/numeric/weight.js'

type Path = [unknown, Weight]
const OPAQUE = new Error('opaque')

/** Every path of a small program, with no shortcut. */
const paths = (node: Node, exact: boolean): Path[] => {
  const then = (source: Node, next: (a) => Node, join = (_, b) => b) =>
    paths(source, exact).flatMap(([a, w]) =>
      paths(next(a), exact).map(([b, v]): Path => [join(a, b), w.mul(v)])
    )
  if (node.kind === 'pure') return [[node.value, Weight.ONE]]
  if (node.kind === 'fail') return []
  if (node.kind === 'score') return [[undefined, Weight.fromLog(node.logWeight as number)]]
  if (node.kind === 'map') return then(node.source, (a) => M.of(node.f(a)).node)
  if (node.kind === 'step')
    return then(
      node.source,
      (a) => (node.mode === 'let' ? M.of(node.f(a)) : (node.f(a) as M.Measure<unknown>)).node,
      (a, b) => (node.mode === 'tap' ? a : { ...a, [node.name]: b })
    )
  if (node.kind === 'observe' && node.source.kind === 'primitive') {
    const law = node.source.distribution
    const [x] = node.values
    const weight = law.kind === 'finite' ? law.mass(x, exact) : Weight.fromLog(law.logDensity(x as never), 1)
    return weight.isZero ? [] : [[undefined, weight]]
  }
  if (node.kind !== 'primitive' || node.distribution.kind !== 'finite') throw OPAQUE
  const { values, weights } = node.distribution.support(exact)
  return values.map((value, i) => [value, weights[i]])
}

export const plainly = (node: Node, exact = true) => {
  const [values, weights, numbers] = [[] as unknown[], [] as Weight[], new OutcomeMap<number>(false)]
  for (const [value, weight] of paths(node, exact)) {
    const i = numbers.obtain(value, () => values.push(value) - 1)
    weights[i] = weight.add(weights[i] ?? Weight.ZERO)
  }
  return { values, weights }
}

export const plainHost = (exact: boolean): Host => {
  let work = 0
  return {
    limits: ELIMINATION.tables,
    exact,
    insistsOnFractions: false,
    work: () => work,
    spend: (units) => void (work += units),
    evaluate: (node) => {
      if (node.kind === 'iterate') return 'too-costly'
      try {
        return plainly(node, exact)
      } catch (error) {
        if (error !== OPAQUE) throw error
        return node.kind === 'primitive' ? 'opaque-unweighted' : 'opaque'
      }
    }
  }
}

/** Runs an elimination to its end in small allowances. */
export const eliminate = (chain: M.Measure<unknown>, result: (scope) => unknown, host = plainHost(true)) => {
  const elimination = new Elimination(chain.node as StepNode, (scope) => M.of(result(scope)).node, host)
  for (let allowance = 10; ; allowance *= 1.5) {
    const progress = elimination.advance(allowance)
    if (progress.status !== 'pending') return progress
  }
}
