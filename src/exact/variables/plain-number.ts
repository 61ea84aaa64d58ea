import { invert } from '../../laws/continuous/monotone.js'
import { type Point, pointAt, roughly } from '../../laws/continuous/point.js'
import { describe } from '../../measure/measure.js'
import { insideEnds } from '../../numeric/cube/ends.js'
import type { Site } from '../../numeric/cube/site.js'
import { Weight } from '../../numeric/weight.js'
import type { Level } from '../core/level.js'
import { Pending } from '../core/sink.js'
import { type Cell, type State, stateIn, withState } from '../core/world.js'
import { PendingDerived } from './derived.js'
import { Fixed, Free } from './states.js'
import type { Drawn } from './variable.js'

/** Why a value is needed as a plain number, as the end of a sentence about it, and what would avoid that. */
export interface Demand {
  readonly how: string
  readonly rewrite?: string
}

export const AS_PLAIN_NUMBER: Demand = {
  how: 'used as a plain number',
  rewrite:
    "Start the file with 'use giry', or draw it with symbolic and write R.le(x, t) for x <= t, R.add(x, y) for x + y."
}
export const WITH_ANOTHER: Demand = {
  how: 'used more than once with other draws, or in a way that has no closed form'
}
export const AS_PARAMETER: Demand = {
  how: 'a parameter, an observed value or a score, with no conjugate law'
}

/** Stands in each world for the count of its fixed draws. It is older than any cell, so it is never dropped. */
const FIXED_DRAWS: Cell = { birth: -1 }

class Count implements State {
  constructor(readonly count: number) {}

  key(): string {
    return String(this.count)
  }
}

/** Fixes a free variable at the next coordinate of the point of integration. */
const fixAtSite = (level: Level, real: Drawn, state: Free, site: Site, { how, rewrite }: Demand): Point =>
  level.decide(() => {
    const { pass, variable } = real
    const { dimensions } = variable.owner.settings.limits
    const count = (stateIn(level.world, FIXED_DRAWS) as Count | undefined)?.count ?? 0
    if (count >= dimensions)
      throw pass.unsupported({
        reason: `more than ${dimensions} continuous draws are needed as plain numbers. The last is ${how}.`,
        rewrite: pass.report.compiled.isUsed ? undefined : rewrite,
        otherwise: 'Use sample, or a query that may sample.'
      })
    level.running.ledger.isConditional = true
    site.dimensions = Math.max(site.dimensions, count + 1)
    const law = state.current
    pass.spend(law.depth > 1 ? 100 * Math.max(law.depth, law.cost / 4) : 5)
    const tail = site.point[count]
    const quantile = law.quantile(tail)
    const retreats = tail.retreats === true
    const gap = Number.isFinite(quantile) ? Math.abs(quantile) * Number.EPSILON : 0
    const moved = retreats ? quantile + (tail.upper ? gap : -gap) : quantile
    const result = roughly(insideEnds(moved, law.lo.value, law.hi.value, retreats))
    if (result.value !== moved) site.saturated |= 1 << count
    else if (site.harmlessGap < Infinity && gap > site.harmlessGap * law.spread()) site.coarse |= 1 << count
    const counted = withState(level.world, FIXED_DRAWS, new Count(count + 1))
    return [{ result, weight: Weight.ONE, world: withState(counted, variable, new Fixed(result)) }]
  })

/** The value as a number. An undecided one is fixed at the current point of integration. Runs inside a call. */
export const plainNumber = (real: Drawn, demand: Demand): number => {
  const { pass, variable } = real
  const [level, state] = real.find()
  if (state instanceof Fixed) return real.at(state.at).value
  if (!(state instanceof Free)) throw pass.need(state.need)
  // An inner level sums over its own draws, which one point cannot stand for.
  if (level.parent)
    throw (
      level.purpose.onPlainNumber?.() ??
      pass.unsupported({
        reason: `inside ${level.purpose.name}, a continuous draw is ${demand.how}.`,
        rewrite: pass.report.compiled.isUsed ? undefined : demand.rewrite,
        otherwise: 'Use sample, or a query that may sample.'
      })
    )
  if (state.law.error > 0 && state.law.depth > 1) throw pass.need({ kind: 'separateValues' })
  const { site } = variable.owner.settings
  if (site) return real.at(fixAtSite(level, real, state, site, demand)).value
  const source = variable.source ? describe(variable.source) : 'a continuous value'
  const why = `The answer is integrated numerically, since ${variable.source ? `a draw from ${source}` : source} is ${demand.how}.`
  throw pass.need({ kind: 'integration', source, why, rewrite: demand.rewrite })
}

/** A continuous draw that the program expects as a plain number. */
export class PendingNumber extends Pending {
  constructor(readonly real: Drawn) {
    super()
  }

  decide(): number {
    return plainNumber(this.real, AS_PLAIN_NUMBER)
  }
}

/** An outcome, with a pending number as the undecided value that it is. */
export const undecided = (outcome: unknown): unknown =>
  outcome instanceof PendingNumber
    ? outcome.real
    : outcome instanceof PendingDerived
      ? Array.isArray(outcome.reals)
        ? outcome.reals.slice()
        : outcome.reals
      : outcome

/** Observes an earlier draw to equal `value`: fixes it there, and returns its density. Runs inside a call. */
export const fixAt = (real: Drawn, value: number): Weight => {
  const { pass } = real
  const [level, state] = real.find()
  if (state instanceof Fixed) return real.at(state.at).value === value ? Weight.ONE : Weight.ZERO
  if (!(state instanceof Free)) throw pass.need(state.need)
  if (level !== pass.top)
    throw pass.unsupported({
      reason: 'a draw is observed inside a fold, normalize or loop that did not make it.',
      rewrite: 'Observe it where it is drawn.'
    })
  return level.decide(() => {
    const law = real.lawGiven(state)
    if (law.error > 0) level.relyOn(law.error, law.spread())
    const at = real.maps.reduceRight((y, map) => invert(map, y), pointAt(value))
    const result = law.density(pointAt(value)).withDensities(1)
    return [{ result, weight: Weight.ONE, world: withState(level.world, real.variable, new Fixed(at)) }]
  })
}
