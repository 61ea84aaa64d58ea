import { attempt } from '../../errors/giry-error.js'
import { sorted } from '../../laws/discrete/order.js'
import { BoundedLaw } from '../../laws/mixed/bounded-law.js'
import { MixedLaw } from '../../laws/mixed/law.js'
import type { LawBase } from '../../laws/mixed/summary.js'
import type { Law } from '../../laws/results.js'
import { type Measure, nodeOf } from '../../measure/measure.js'
import type { Node } from '../../measure/node.js'
import * as R from '../../measure/real.js'
import type { Real } from '../../measure/unknown.js'
import { Weight } from '../../numeric/weight.js'
import { explore, type Collector, withRestarts } from './pass.js'
import { Ledger } from './sink.js'
import { asOutcome, Entangled, LawCollector } from './collectors.js'
import { Integration } from './integrate.js'
import { NumericLaw } from './numeric-law.js'
import { type ExactOptions, type Request, requestOf } from './options.js'
import { solve, solveExactly } from './solve.js'

/** The work of exploring further for one number. */
const DEEPENING_BUDGET = 4_000_000

const mixedLaw = (node: Node, request: Request): MixedLaw => {
  const { collector, doubt, exact, share } = solveExactly(node, request, (run) => new LawCollector(run))
  const shared = <P extends { readonly weight: Weight }>(parts: ReadonlyArray<P>): P[] =>
    parts.map((part) => ({ ...part, weight: share(part.weight) })).filter(({ weight }) => !weight.isZero)
  const { values, weights } = collector.tally
  const atoms = shared(values.map((value, i) => ({ value: value as number, weight: weights[i] })))
  const parts = {
    atoms: sorted({ values: atoms.map(({ value }) => value), weights: atoms.map(({ weight }) => weight) }),
    lattices: shared(collector.lattices),
    pieces: shared(collector.pieces)
  }
  return new MixedLaw(parts, doubt, exact, request.settings.budget)
}

const writtenLaw = (node: Node, request: Request): LawBase => {
  const deepen = (tolerance: number): MixedLaw | undefined => {
    const budget = Math.min(request.settings.budget, DEEPENING_BUDGET)
    const settings = { ...request.settings, exact: false, budget, logTail: Math.log(tolerance) - 7 }
    const deeper = attempt(() => mixedLaw(node, { ...request, settings, tolerance }))
    return deeper._tag === 'Right' ? deeper.right : undefined
  }
  try {
    const found = mixedLaw(node, request)
    return found.unexplored > 0 ? new BoundedLaw(found, request.tolerance, deepen) : found
  } catch (error) {
    if (error instanceof Entangled) return new NumericLaw(node, request, 'closed-form')
    throw error
  }
}

const numericLaw = (node: Node, request: Request): LawBase => {
  // Trying one question now refuses a program that no question could be asked of.
  const question: Node = {
    kind: 'map',
    source: { kind: 'symbolic', source: node },
    f: (x) => R.le(asOutcome(request.settings.operation, x), 0)
  }
  const { dimensions } = new Integration(question, request)
  request.notes.techniques.add(
    `${dimensions} continuous ${dimensions > 1 ? 'draws' : 'draw'} as plain numbers`
  )
  return new NumericLaw(node, request, 'numeric')
}

export const lawOf = (node: Node, request: Request): LawBase =>
  solve(
    node,
    request,
    (current) => writtenLaw(node, current),
    (current) => numericLaw(node, current)
  )

/**
 * The distribution function, atoms and density of a program whose outcome is a number.
 * @example
 * const capped = pipe(M.symbolic(M.uniform(0, 4)), M.map((x) => M.R.min(x, 3)))
 * assert.equal(M.law(capped).mass(3), 0.25)
 */
export const law = (m: Measure<Real>, options: ExactOptions = {}): Law =>
  lawOf(nodeOf(m, 'law'), requestOf('law', options))

/** The mass or density that a program gives a value, for the sampler to weigh by. */
export const exactLikelihood = (source: Node, value: unknown): Weight => {
  const request = requestOf('observe', { weights: 'float' })
  const collect = (): Collector => {
    let found = Weight.ZERO
    return {
      ledger: new Ledger(0),
      take: (_, weight) => void (found = found.add(weight)),
      total: () => found
    }
  }
  const node: Node = { kind: 'observe', source, values: [value] }
  return withRestarts(node, request.settings, (settings) => {
    const { collector } = explore(node, settings, request.tolerance, request.notes, collect)
    return collector.total()
  })
}
