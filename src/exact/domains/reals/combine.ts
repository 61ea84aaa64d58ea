import { type Density, haveOneOrigin } from '../../../laws/continuous/density.js'
import { Extreme } from '../../../laws/continuous/extreme.js'
import { comparePoints, type Point, ZERO } from '../../../laws/continuous/point.js'
import { sumOf } from '../../../laws/continuous/sum.js'
import { UniformSum } from '../../../laws/continuous/uniform-sum.js'
import * as R from '../../../measure/real.js'
import type { BinaryOperation, Real } from '../../../measure/unknown.js'
import { Weight } from '../../../numeric/weight.js'
import type { Level } from '../../core/level.js'
import { withState, type World } from '../../core/world.js'
import { cut } from '../../variables/cut.js'
import { CONSUMED, Fixed, Free } from '../../variables/states.js'
import type { Drawn } from '../../variables/variable.js'
import { absolute, exponential, isNegative, logarithm, negate } from './algebra.js'

const NUMERIC_SUM_COST = 400_000
const TABULATION_POINTS = 3000

const CONVOLVED =
  'Two continuous values are combined outside a closed family, such as the normals, so their law is numeric.'

const freeState = (real: Drawn): readonly [Level, Free] => {
  const [level, state] = real.find()
  if (!(state instanceof Free)) throw real.pass.need(state instanceof Fixed ? CONSUMED.need : state.need)
  return [level, state]
}

const ends = (real: Drawn): readonly [Point, Point] => {
  const [, { lo, hi }] = freeState(real)
  const [a, b] = [real.at(lo), real.at(hi)]
  return comparePoints(a, b) <= 0 ? [a, b] : [b, a]
}

/** The order of two values whose ranges do not overlap. */
const evidentOrder = (a: Drawn, b: Drawn): number | undefined => {
  const [[aLo, aHi], [bLo, bHi]] = [ends(a), ends(b)]
  return comparePoints(aHi, bLo) <= 0 ? -1 : comparePoints(bHi, aLo) <= 0 ? 1 : undefined
}

/** The one of two values that must be integrated over, because the two cannot be consumed. */
export const mustFix = (a: Drawn, b: Drawn): Drawn | undefined => {
  const { combines } = a.variable.owner.settings
  const [[first], [second]] = [freeState(a), freeState(b)]
  if (first !== second) return first.height < second.height ? a : b
  if (!combines && !first.parent) return a.variable.birth < b.variable.birth ? a : b
  // An inner function runs once for each of its inputs, so it would consume an outer value many times.
  return first === a.pass.top && combines ? undefined : a
}

export const isFlat = ({ law }: Free): boolean => law instanceof UniformSum && law.widths.length === 1

const consumed = (level: Level, a: Drawn, b: Drawn): World => {
  level.pass.report.hasUniformPairs ||= isFlat(freeState(a)[1]) && isFlat(freeState(b)[1])
  return withState(withState(level.world, a.variable, CONSUMED), b.variable, CONSUMED)
}

/** Replaces two independent values by one, whose law `join` makes from theirs. */
const consume = (a: Drawn, b: Drawn, join: (first: Density, second: Density) => Density): Drawn => {
  const [[level, first], [, second]] = [freeState(a), freeState(b)]
  const { pass } = level
  const { owner } = a.variable
  return level.decide(() => {
    const law = join(a.lawGiven(first), b.lawGiven(second))
    if (law.error > 0) {
      if (owner.settings.site) throw pass.need({ kind: 'separateValues' })
      if (law.error > owner.settings.limits.convolutionError)
        throw pass.unsupported({
          reason: 'too many continuous values are added outside a closed family.',
          otherwise: 'Use sample.'
        })
      pass.report.techniques.add('numeric convolution')
      level.running.ledger.note(CONVOLVED)
      pass.spend(NUMERIC_SUM_COST + TABULATION_POINTS * (first.law.cost + second.law.cost))
    }
    const { real, world } = owner.fresh(consumed(level, a, b), law)
    return [{ result: real, weight: Weight.ONE, world }]
  })
}

const product = (a: Drawn, b: Drawn, dividing: boolean): Drawn => {
  const flips = isNegative(a) !== isNegative(b)
  const [x, y] = [logarithm(absolute(a)), logarithm(absolute(b))]
  const size = exponential(consume(x, dividing ? negate(y) : y, sumOf))
  return flips ? negate(size) : size
}

/** An operation on values of two variables. Nothing if one of them must be integrated over. */
export const combine = (operation: BinaryOperation, a: Drawn, b: Drawn): Drawn | undefined => {
  const isExtreme = operation === 'max' || operation === 'min'
  const order = isExtreme ? evidentOrder(a, b) : undefined
  if (order !== undefined) return order < 0 === (operation === 'max') ? b : a
  if (operation === 'pow' || mustFix(a, b)) return undefined
  a.pass.report.hasExtremes ||= isExtreme
  if (isExtreme) return consume(a, b, (first, second) => new Extreme(first, second, operation === 'max'))
  if (operation === 'mul' || operation === 'div') return product(a, b, operation === 'div')
  return consume(a, operation === 'sub' ? negate(b) : b, sumOf)
}

/** Whether two values are the same function of draws from one primitive, known to the same interval. */
const areAlike = (a: Drawn, b: Drawn): boolean => {
  const [[, p], [, q]] = [freeState(a), freeState(b)]
  const isOneInterval = comparePoints(p.lo, q.lo) === 0 && comparePoints(p.hi, q.hi) === 0
  return a.maps.length + b.maps.length === 0 && isOneInterval && haveOneOrigin(p.law, q.law)
}

/** The order of values of two variables. Nothing if one of them must be integrated over. */
export const compareApart = (a: Drawn, b: Drawn): number | undefined => {
  const order = evidentOrder(a, b)
  if (order !== undefined || mustFix(a, b)) return order
  const [level] = freeState(a)
  const weight = Weight.of(0.5, level.pass.exact)
  const options = (): Array<{ result: number; weight: Weight; world: World }> =>
    [-1, 1].map((result) => ({ result, weight, world: consumed(level, a, b) }))
  return areAlike(a, b) ? level.decide(options) : cut(consume(a, negate(b), sumOf), ZERO)
}

/** Arithmetic on two variables that are tied to each other, where the domain that tied them has their joint law. */
export const withTied = (operation: BinaryOperation, a: Drawn, b: Drawn): Real | undefined => {
  const [, state] = a.find()
  if (state instanceof Free || state instanceof Fixed || !state.sumWith) return undefined
  if (operation === 'add' || operation === 'sub') return state.sumWith(a, operation === 'add' ? b : negate(b))
  if ((operation !== 'mul' && operation !== 'div') || isNegative(a) || isNegative(b)) return undefined
  const log = state.sumWith(logarithm(a), operation === 'mul' ? logarithm(b) : negate(logarithm(b)))
  return log === undefined ? undefined : R.exp(log)
}
