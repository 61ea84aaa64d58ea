import { densityAt, type Piece } from '../../../laws/continuous/blend.js'
import { pointAt } from '../../../laws/continuous/point.js'
import { densityOf, LOG_OF_INFINITE_DENSITY } from '../../../laws/continuous/primitive.js'
import { Gather } from '../../../laws/discrete/gather.js'
import type { Lattice } from '../../../laws/mixed/parts.js'
import type { ContinuousDistribution, Distribution } from '../../../measure/distribution.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import { OutcomeKeys, sameOutcome } from '../../../measure/outcome.js'
import { Unknown } from '../../../measure/unknown.js'
import { Weight } from '../../../numeric/weight.js'
import { evaluate, type Evaluator } from '../evaluate.js'
import { Level } from '../level.js'
import { fixAt, plainNumber } from '../reals/pin.js'
import { updateParameter } from '../reals/update.js'
import { Drawn, lawIn, piecesOf } from '../reals/variable.js'
import type { Run } from '../run.js'
import { Ledger, type Sink } from '../sink.js'
import { stateIn } from '../world.js'
import { decided } from './primitive.js'

const isFlat = ({ shape, truncation }: ContinuousDistribution): boolean =>
  (truncation?.base.shape ?? shape)?.family === 'uniform'

const likelihoodUnder = (run: Run, distribution: Distribution, value: unknown): Weight => {
  if (distribution.kind === 'finite') return distribution.mass(value, run.exact)
  if (distribution.kind === 'vector') {
    if (!Array.isArray(value) || value.length !== distribution.length) return Weight.ZERO
    const log = Math.min(LOG_OF_INFINITE_DENSITY, distribution.logDensity(value.map(plainNumber)))
    return Weight.fromLog(log, distribution.length - (distribution.domain === 'simplex' ? 1 : 0))
  }
  if (typeof value !== 'number') return Weight.ZERO
  if (distribution.kind === 'integer') {
    const isInside = Number.isInteger(value) && value >= distribution.lo && value <= distribution.hi
    return isInside ? distribution.masses(value, value, run.exact)[0] : Weight.ZERO
  }
  const { truncation } = distribution
  if (run.exact && isFlat(distribution))
    return ((truncation && piecesOf(run, truncation)) ?? densityOf(distribution))
      .density(pointAt(value))
      .withDensities(1)
  return Weight.fromLog(Math.min(LOG_OF_INFINITE_DENSITY, distribution.logDensity(value)), 1)
}

const productOver = (
  run: Run,
  values: ReadonlyArray<unknown>,
  likelihood: (value: unknown) => Weight
): Weight => {
  run.weighings++
  run.notes.weighted = true
  run.spend(values.length)
  let product = Weight.ONE
  for (let i = 0; i < values.length && !product.isZero; i++) product = product.mul(likelihood(values[i]))
  if (product.densities > 0) run.gains = true
  return product
}

const productUnder = (run: Run, distribution: Distribution, values: ReadonlyArray<unknown>): Weight => {
  if (values.length < 2 || distribution.kind !== 'continuous' || (run.exact && isFlat(distribution)))
    return productOver(run, values, (value) => likelihoodUnder(run, distribution, value))
  // Adding logs makes one weight instead of one for each value.
  let log = 0
  for (const value of values)
    log +=
      typeof value === 'number'
        ? Math.min(LOG_OF_INFINITE_DENSITY, distribution.logDensity(value))
        : -Infinity
  run.spend(values.length / 3)
  return productOver(run, [log], () => Weight.fromLog(log, values.length))
}

const scoreWeight = (run: Run, log: number): Weight => {
  if (log === Infinity || Number.isNaN(log))
    throw run.unsupported(`score was given ${log}. Keep the log weight finite.`)
  run.weighings++
  run.notes.weighted = true
  if (log > 0) run.gains = true
  if (log > -Infinity) run.scores = true
  return log === 0 ? Weight.ONE : Weight.fromLog(log)
}

const isDecided = (value: unknown): boolean => typeof value !== 'object' || value === null

/** The weight of a node that only weighs, and asks nothing to do so. */
export const plainWeight = (run: Run, node: Node): Weight | undefined => {
  if (node.kind === 'observe') {
    const { source, values } = node
    if (source.kind !== 'primitive' || !values.every(isDecided)) return undefined
    return productUnder(run, source.distribution, values)
  }
  if (node.kind === 'score')
    return typeof node.logWeight === 'number' ? scoreWeight(run, node.logWeight) : undefined
  return node.kind === 'fail' ? scoreWeight(run, -Infinity) : undefined
}

/** The mass or density that any program gives to values, and what its evaluation lost. Runs inside a call. */
const likelihoodOf = (run: Run, source: Node, ledger: Ledger): ((value: unknown) => Weight) => {
  if (source.kind === 'primitive' || source.kind === 'dependent') {
    const distribution = source.kind === 'primitive' ? source.distribution : decided(source)
    return (value) => likelihoodUnder(run, distribution, value)
  }
  const atoms = new Gather<unknown>(true)
  const pieces: Piece[] = []
  const lattices: Lattice[] = []
  const outer: Array<readonly [Drawn, Weight]> = []
  const keys = new OutcomeKeys(true)
  keys.onReference = (part) => {
    if (part instanceof Unknown)
      throw run.unsupported('observe cannot weigh a structure of continuous values. Observe each one.')
  }
  const sink: Sink = {
    ledger,
    takeLaw: (distribution, weight) => lattices.push({ distribution, weight }),
    take: (value, weight, world) => {
      if (!(value instanceof Drawn)) {
        if (!isDecided(value)) keys.of(value)
        atoms.add(value, weight)
      } else if (!stateIn(world, value.variable)) outer.push([value, weight])
      else {
        const law = lawIn(run, world, value)
        if (typeof law === 'number') atoms.add(law, weight)
        else pieces.push({ law, weight })
      }
    }
  }
  const level = new Level(run, 'observe')
  level.complete(() => evaluate(level, { kind: 'symbolic', source }, Weight.ONE, undefined, sink, 0))
  if (outer.length > 0) {
    if (outer.length + atoms.values.length + pieces.length + lattices.length > 1)
      throw run.unsupported(
        'observe cannot weigh a mixture that holds an earlier continuous draw itself. Draw the choice first, and observe in each branch.'
      )
    return (value) => (typeof value === 'number' ? fixAt(outer[0][0], value).mul(outer[0][1]) : Weight.ZERO)
  }
  return (value) => {
    run.spend(atoms.values.length / 4 + 10 * pieces.length)
    const terms = [
      ...atoms.weights.filter((_, i) => sameOutcome(atoms.values[i], value)),
      ...lattices.map(({ distribution, weight }) => weight.mul(likelihoodUnder(run, distribution, value)))
    ]
    const density = typeof value === 'number' ? densityAt(pieces, pointAt(value)) : Weight.ZERO
    if (!density.isZero) run.top?.relyOn(pieces.reduce((most, { law }) => Math.max(most, law.error), 0))
    return Weight.sum([...terms, density.withDensities(density.densities + 1)])
  }
}

export const evaluateObserve: Evaluator<NodeOf<'observe'>> = (
  level,
  { source, values },
  weight,
  world,
  sink
) => {
  const { run } = level
  let lost: Ledger
  const weigh = (): Weight => {
    lost = new Ledger(0)
    const under = (distribution: Distribution): Weight => productUnder(run, distribution, values)
    const evidence = source.kind === 'dependent' ? updateParameter(source, values, under) : undefined
    if (evidence) return evidence
    const likelihood = likelihoodOf(run, source, lost)
    const seen = values.map((value) => (value instanceof Unknown ? plainNumber(value) : value))
    const found = productOver(run, seen, likelihood)
    // Each value's mass may be short by all that was not explored.
    const { unexplored } = lost
    lost = new Ledger(0)
    if (!unexplored.isZero && seen.length > 0) {
      const gaps = seen.map((value) => likelihood(value).withDensities(0))
      const most = gaps.reduce((product, mass) => product.mul(mass.add(unexplored)), Weight.ONE)
      lost.lose(Weight.sum(gaps.map((mass) => most.mul(unexplored).div(mass.add(unexplored)))))
    }
    return found
  }
  level.call(weigh, undefined, weight, world, {
    ledger: sink.ledger,
    take: (factor, reached, known) => {
      sink.ledger.absorb(lost, reached)
      if (!(factor as Weight).isZero) level.emit(sink, undefined, reached.mul(factor as Weight), known)
    }
  })
}

export const evaluateScore: Evaluator<NodeOf<'score'>> = (level, { logWeight }, weight, world, sink) =>
  level.call(() => scoreWeight(level.run, plainNumber(logWeight)), undefined, weight, world, {
    ledger: sink.ledger,
    take: (factor, reached, known) => {
      if (!(factor as Weight).isZero) level.emit(sink, undefined, reached.mul(factor as Weight), known)
    }
  })
