import { GiryError } from '../../../../errors/giry-error.js'
import { lcm } from '../../../../numeric/bigint.js'
import { Weight } from '../../../../numeric/weight.js'
import type { Meter } from '../meter.js'
import { type Cycle, Elimination } from './elimination.js'
import type { WeightField } from './field.js'
import { Floats } from './floats.js'
import { Fractions } from './fractions.js'
import { liftedVisits } from './lifting.js'
import { PRIMES, Residues } from './residues.js'

/** The total weight of all visits to each state, for an inflow to each. With `wanted`, the others may be left as 0. */
export type Visits = (inflows: ReadonlyArray<Weight>, wanted?: ReadonlyArray<boolean>) => Weight[]

/** A cycle this small is quickest in plain fractions. So is one that is as sparse as a path, for a few states. */
const FEW_STATES = 8
const SPARSE_OPERATIONS_PER_STATE = 6

export const gainsWeight = (): GiryError =>
  new GiryError(
    'unsupported',
    'loop: a cycle of states gains weight from a score, so the total weight is infinite. ' +
      'Lower the score, or fix the number of steps with iterate.'
  )

const byElimination = (cycle: Cycle, field: WeightField, meter: Meter): Visits | undefined => {
  const elimination = new Elimination(cycle, field, (units) => meter.spend(units))
  if (elimination.verdict === 'growing') throw gainsWeight()
  if (elimination.verdict === 'level') return undefined
  return (inflows, wanted) => {
    inflows.forEach((inflow, state) => field.set(state, inflow))
    elimination.solve(wanted)
    return inflows.map((_, state) => (!wanted || wanted[state] ? field.get(state) : Weight.ZERO))
  }
}

const moduloPrime = (cycle: Cycle, meter: Meter): Elimination<Residues> | undefined => {
  for (const prime of PRIMES) {
    const elimination = new Elimination(cycle, new Residues(prime), (units) => meter.spendOnDigits(units))
    if (elimination.verdict === 'solved') return elimination
  }
  return undefined
}

/** Solves for whole inflows. The long denominator of all that came before then stays out of every gcd. */
const overOneDenominator =
  (visits: Visits): Visits =>
  (inflows, wanted) => {
    const common = inflows.reduce(
      (all, { denominator }) => (denominator === 1n ? all : lcm(all, denominator)),
      1n
    )
    const whole = inflows.map((inflow) =>
      inflow.isZero ? inflow : Weight.fraction(inflow.numerator * (common / inflow.denominator), 1n)
    )
    const unit = Weight.fraction(1n, common)
    return visits(whole, wanted).map((weight) => (weight.isZero ? weight : weight.mul(unit)))
  }

const inFractions = (cycle: Cycle, meter: Meter): Visits | undefined => {
  const size = cycle.losses.length
  // Residues have no sign, so they cannot show that a cycle gains weight.
  const mayLift = size > FEW_STATES && cycle.gains.every((gain) => gain.isZero)
  const modular = mayLift ? moduloPrime(cycle, meter) : undefined
  if (!modular) return byElimination(cycle, new Fractions(meter), meter)
  const isSparse = modular.operations <= SPARSE_OPERATIONS_PER_STATE * size
  let plainly: Visits | undefined
  return (inflows, wanted) => {
    const isFew = isSparse && wanted !== undefined && wanted.filter(Boolean).length <= FEW_STATES
    if (!isFew && inflows.every(({ exact }) => exact))
      return liftedVisits(
        cycle,
        modular,
        inflows.map(({ numerator }) => numerator),
        meter
      )
    plainly ??= byElimination(cycle, new Fractions(meter), meter) as Visits
    return plainly(inflows, wanted)
  }
}

/** Prepares to solve a cycle. It gives nothing if the cycle's weight goes round for ever. */
export const visitsIn = (cycle: Cycle, isExact: boolean, meter: Meter): Visits | undefined => {
  const { losses, gains } = cycle
  if (losses.every((loss, state) => loss.isZero && gains[state].isZero)) return undefined
  if (losses.length === 1 && gains[0].isZero) return ([inflow]) => [inflow.div(losses[0])]
  if (!isExact) return byElimination(cycle, new Floats(), meter)
  const exactly = inFractions(cycle, meter)
  if (!exactly) return undefined
  let roughly: Visits | undefined
  return (inflows, wanted) =>
    inflows.every(({ exact }) => exact)
      ? overOneDenominator(exactly)(inflows, wanted)
      : (roughly ??= byElimination(cycle, new Floats(), meter) as Visits)(inflows, wanted)
}
