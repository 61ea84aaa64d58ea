import { GiryError } from '../../../errors/giry-error.js'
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
import { Restart, type Run } from '../run.js'
import { Ledger, type Sink } from '../sink.js'
import { stateIn } from '../world.js'
import { decided } from './primitive.js'
import { likelihoodOfMaps, likelihoodOfProgram } from './observe-steps.js'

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

/** Tells numeric integration how well an observation fits here, so that it can find a peak between its nodes. */
const leaveClue = (run: Run, likelihood: Weight, distance: () => number): Weight => {
  if (!run.settings.point) return likelihood
  run.clues.fits.push(likelihood.log())
  run.clues.distances.push(distance())
  return likelihood
}

/** How far the values lie outside the ends of a support. */
const distanceFromSupport = (distribution: Distribution, values: ReadonlyArray<unknown>): number => {
  if (distribution.kind !== 'continuous' && distribution.kind !== 'integer') return 0
  const { lo, hi } = distribution
  let distance = 0
  for (const value of values)
    if (typeof value === 'number') distance = Math.max(distance, lo - value, value - hi)
  return distance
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

const unwatchedProduct = (run: Run, distribution: Distribution, values: ReadonlyArray<unknown>): Weight => {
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

const productUnder = (run: Run, distribution: Distribution, values: ReadonlyArray<unknown>): Weight => {
  const product = unwatchedProduct(run, distribution, values)
  return leaveClue(run, product, () => (product.isZero ? distanceFromSupport(distribution, values) : 0))
}

const scoreWeight = (run: Run, log: number): Weight => {
  if (log === Infinity || Number.isNaN(log))
    throw run.unsupported(`score was given ${log}. Keep the log weight finite.`)
  run.weighings++
  run.notes[log > -Infinity ? 'weighted' : 'conditioned'] = true
  if (log > 0) run.gains = true
  if (log > -Infinity) run.scores = true
  const weight = log === 0 ? Weight.ONE : Weight.fromLog(log)
  return log === -Infinity ? weight : leaveClue(run, weight, () => 0)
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

/** What a program says of the values that may be observed of it. */
export interface Likelihood {
  /** The mass or density of a value. */
  readonly of: (value: unknown) => Weight
  /** How far a number is from the nearest that the program can give. */
  readonly distanceTo?: (value: number) => number
}

/** The likelihood from the whole law of a program. `ledger` gets what its evaluation lost. Runs inside a call. */
const likelihoodByLaw = (run: Run, source: Node, ledger: Ledger): Likelihood => {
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
    return {
      of: (value) => (typeof value === 'number' ? fixAt(outer[0][0], value).mul(outer[0][1]) : Weight.ZERO)
    }
  }
  const of = (value: unknown): Weight => {
    run.spend(atoms.values.length / 4 + pieces.reduce((sum, { law }) => sum + 10 * law.cost, 0))
    const terms = [
      ...atoms.weights.filter((_, i) => sameOutcome(atoms.values[i], value)),
      ...lattices.map(({ distribution, weight }) => weight.mul(likelihoodUnder(run, distribution, value)))
    ]
    const density = typeof value === 'number' ? densityAt(pieces, pointAt(value)) : Weight.ZERO
    for (const { law, weight } of density.isZero ? [] : pieces)
      if (law.error > 0) run.top?.relyOn(law.error, law.spread() / weight.toNumber())
    return Weight.sum([...terms, density.withDensities(density.densities + 1)])
  }
  // An atom that moves with a draw of the integration, and passes the value, is a tie that no node can weigh.
  const distanceTo = (value: number): number => {
    const toAtoms = atoms.values.map((atom) => (typeof atom === 'number' ? Math.abs(atom - value) : Infinity))
    const toPieces = pieces.map(({ law }) => Math.max(0, law.lo.value - value, value - law.hi.value))
    const least = (toAtoms.length > 0 ? toAtoms : toPieces).reduce((a, b) => Math.min(a, b), Infinity)
    return least < Infinity ? least : 0
  }
  return { of, distanceTo }
}

/** The likelihood of any program. Runs inside a call. */
const likelihoodOf = (run: Run, source: Node, ledger: Ledger): Likelihood => {
  const ofMaps = likelihoodOfMaps(run, source)
  if (ofMaps) return ofMaps
  try {
    return likelihoodByLaw(run, source, ledger)
  } catch (error) {
    const hasNoLaw = error instanceof GiryError && error.code === 'unsupported' && !(error instanceof Restart)
    const ofProgram = hasNoLaw ? likelihoodOfProgram(run, source) : undefined
    if (!ofProgram) throw error
    run.fatal = undefined
    return ofProgram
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
    const plainValues = (): unknown[] =>
      values.map((value) => (value instanceof Unknown ? plainNumber(value) : value))
    if (source.kind === 'primitive' || source.kind === 'dependent')
      return productUnder(
        run,
        source.kind === 'primitive' ? source.distribution : decided(source),
        plainValues()
      )
    const { of: likelihood, distanceTo } = likelihoodOf(run, source, lost)
    const seen = plainValues()
    const found = leaveClue(run, productOver(run, seen, likelihood), () =>
      seen.reduce(
        (most: number, value) => Math.max(most, typeof value === 'number' ? (distanceTo?.(value) ?? 0) : 0),
        0
      )
    )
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
