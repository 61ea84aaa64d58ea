import { invalid } from '../../../errors/checks.js'
import { invert } from '../../../laws/continuous/monotone.js'
import { pointAt, roughly } from '../../../laws/continuous/point.js'
import { describe } from '../../../measure/measure.js'
import { insideEnds } from '../../../numeric/cube/ends.js'
import { Weight } from '../../../numeric/weight.js'
import { Level } from '../level.js'
import type { Run } from '../run.js'
import { type Cell, type State, stateIn, withState } from '../world.js'
import { Drawn, Fixed, Free, unusable } from './variable.js'

/** Numeric integration goes up to this many continuous draws on one path. */
const MAX_DIMENSIONS = 3

/** Stands in each world for the count of its fixed draws. It is older than any cell, so it is never dropped. */
const PINS: Cell = { birth: -1 }

class PinCount implements State {
  constructor(readonly count: number) {}

  key(): string {
    return String(this.count)
  }
}

const USE_R = 'Draw it with symbolic and write R.le(x, t) for x <= t, R.add(x, y) for x + y; or use sample.'

const refuseInside = (run: Run, { role }: Level): Error => {
  if (role === 'sealed') return run.restart({ kind: 'sealed' })
  if (typeof role !== 'number')
    return run.unsupported(`inside ${role}, a continuous draw is used as a plain number. ${USE_R}`)
  if (role <= MAX_DIMENSIONS + 1) return run.restart({ kind: 'settings', change: { listUpTo: role } })
  return run.unsupported(
    `the ${role} continuous elements of a vector are used as plain numbers, or compared with each other. ${USE_R}`
  )
}

/** The value as a number. An undecided one is fixed at the current point of integration. Runs inside a call. */
export const plainNumber = (real: unknown): number => {
  if (typeof real === 'number') return real
  if (!(real instanceof Drawn)) throw invalid('R', 'a value', real, 'a number, or a Real of this program')
  const { run } = real.handler
  const { variable } = real
  const [level, state] = Level.find(run, variable)
  if (state instanceof Fixed) return real.at(state.at).value
  if (!(state instanceof Free)) throw unusable(run, state)
  if (level.role !== 'root') throw refuseInside(run, level)
  if (state.law.error > 0) throw run.restart({ kind: 'settings', change: { cautious: true } })
  const { point } = run.settings
  if (!point)
    throw run.restart({
      kind: 'integrate',
      source: variable.source ? describe(variable.source) : 'a continuous value'
    })
  const at = level.decide(() => {
    const count = (stateIn(level.world, PINS) as PinCount | undefined)?.count ?? 0
    if (count >= MAX_DIMENSIONS)
      throw run.unsupported(
        `more than ${MAX_DIMENSIONS} continuous draws are needed as plain numbers. ${USE_R}`
      )
    run.pins++
    run.dimensions = Math.max(run.dimensions, count + 1)
    const law = state.current
    run.spend(law.depth > 1 ? 100 * Math.max(law.depth, law.cost / 4) : 5)
    const quantile = law.quantile(point[count])
    const result = roughly(insideEnds(quantile, law.lo.value, law.hi.value, point[count].retreats === true))
    if (result.value !== quantile) run.saturated |= 1 << count
    const world = withState(
      withState(level.world, PINS, new PinCount(count + 1)),
      variable,
      new Fixed(result)
    )
    return [{ result, weight: Weight.ONE, world }]
  })
  return real.at(at).value
}

/** Observes an earlier draw to equal `value`: fixes it there, and returns its density. Runs inside a call. */
export const fixAt = (real: Drawn, value: number): Weight => {
  const { run } = real.handler
  const [level, state] = Level.find(run, real.variable)
  if (state instanceof Fixed) return real.at(state.at).value === value ? Weight.ONE : Weight.ZERO
  if (!(state instanceof Free)) throw unusable(run, state)
  if (level !== run.top)
    throw run.unsupported(
      'a draw is observed inside a fold, normalize or loop that did not make it. Observe it where it is drawn.'
    )
  return level.decide(() => {
    const law = real.lawGiven(state)
    if (law.error > 0) level.relyOn(law.error, law.spread())
    const at = real.maps.reduceRight((y, map) => invert(map, y), pointAt(value))
    const result = law.density(pointAt(value)).withDensities(1)
    return [{ result, weight: Weight.ONE, world: withState(level.world, real.variable, new Fixed(at)) }]
  })
}
