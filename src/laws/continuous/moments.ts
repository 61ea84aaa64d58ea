import { GiryError } from '../../errors/giry-error.js'
import { hasMoment, indexOf } from '../../numeric/decay.js'
import { type Estimate, integrate } from '../../numeric/quadrature.js'
import { Weight } from '../../numeric/weight.js'
import { ascending, type Density, type ScaledProduct } from './density.js'
import { roughly } from './point.js'
import { beyondDoubles } from './threshold.js'

const NEGLIGIBLE = 1e-15
const ROUNDING = 1e-13
const LEAST_TAIL = 1e-290
/** A power law is finished by formula once rounding moves its tail by this share. */
const MOST_NOISE = 1e-8
/** A moment of a closed-form law whose error is more than this share of it is refused. */
const MOST_ERROR = 0.01

/** A point out in a tail. */
interface TailMark {
  readonly x: number
  readonly logDistance: number
  readonly logTail: number
}

/** The part of a moment that lies between the centre and the last of the marks, step by step. */
interface PartialMoment {
  readonly marks: ReadonlyArray<TailMark>
  readonly parts: ReadonlyArray<number>
  readonly sum: Estimate
  readonly hasSettled: boolean
}

/** One side of a moment about a centre. */
interface MomentSide {
  readonly law: Density
  readonly centre: number
  readonly order: 1 | 2
  readonly upper: boolean
}

const undecided = (): GiryError =>
  new GiryError(
    'unsupported',
    'mean: too much of this moment lies in a tail that is known only roughly, and it may be infinite. Use a quantile.'
  )

const markAt = ({ law, centre, upper }: MomentSide, x: number): TailMark => ({
  x,
  logDistance: Math.log(Math.abs(x - centre)),
  logTail: law.tail(roughly(x), upper).log()
})

/** The part between two marks. The integrand is kept near 1, so that no choice of units can overflow it. */
const partBetween = (
  side: MomentSide,
  from: TailMark,
  to: TailMark,
  kinks: ReadonlyArray<number>,
  sum: number
): Estimate => {
  const { law, centre, order, upper } = side
  const [width, reach] = [to.x - from.x, Math.abs(to.x - centre)]
  const integrand = (share: number): number => {
    const x = from.x + share * width
    const tail = Math.exp(law.tail(roughly(x), upper).log() - from.logTail)
    return order === 1 ? tail : 2 * (Math.abs(x - centre) / reach) * tail
  }
  const logSize = Math.log(Math.abs(width)) + (order - 1) * to.logDistance
  const unit = Math.exp(logSize + from.logTail)
  const ofLaw = law.error > 0 ? order * law.error * Math.exp(logSize) : 0
  const inner = kinks.map((x) => (x - from.x) / width).filter((share) => share > 0 && share < 1)
  const absolute = (NEGLIGIBLE * sum + ofLaw / 100) / unit
  const { value, error } = integrate(integrand, ascending([0, ...inner, 1]), { absolute: absolute || 0 })
  return { value: value * unit, error: error * unit + ofLaw }
}

/** Goes out along a tail, dividing its mass by 8 at each step, for as long as that adds anything and can be done. */
const walk = (side: MomentSide, isPowerLaw: boolean): PartialMoment => {
  const { law, centre, upper } = side
  const kinks = law.kinks()
  // A numeric law knows nothing of tails below its error.
  const leastTail = law.error > 0 ? law.error / 1e3 : LEAST_TAIL
  const marks = [markAt(side, centre)]
  const parts: number[] = []
  let [value, error, hasSettled] = [0, 0, false]
  for (let mass = 0.25; mass > leastTail && !hasSettled; mass /= 8) {
    const from = marks[marks.length - 1]
    const x = law.quantile({ upper, mass })
    if (!(Math.abs(x - centre) < 1e307) || from.logTail === -Infinity) break
    if (upper ? x <= from.x : x >= from.x) continue
    const to = markAt(side, x)
    // Where doubles are too coarse for the law, the tail at a quantile is not the mass that was asked for.
    const noise = law.error > 0 ? 0 : Math.min(1, Math.abs(to.logTail - Math.log(mass)))
    if (isPowerLaw && noise > MOST_NOISE && parts.length > 2) break
    const part = partBetween(side, from, to, kinks, value)
    value += part.value
    error += part.error + noise * part.value
    marks.push(to)
    parts.push(part.value)
    hasSettled = mass < NEGLIGIBLE && part.value <= NEGLIGIBLE * value
  }
  return { marks, parts, sum: { value, error }, hasSettled }
}

/** What lies beyond the last mark, in a tail that is known to have the moment or has not been decided. */
const restOf = (
  side: MomentSide,
  { marks, parts }: PartialMoment,
  index: number | undefined
): Estimate | undefined => {
  const { law, centre, order, upper } = side
  const last = marks[marks.length - 1]
  const end = law.end(upper).value
  if (Number.isFinite(end)) {
    const logMost =
      last.logTail + Math.log(Math.abs(end - last.x)) + (order - 1) * Math.log(2 * Math.abs(end - centre))
    return { value: 0, error: Math.exp(logMost) || 0 }
  }
  if (parts.length < 3) return undefined
  const before = marks[marks.length - 2]
  const seenIndex = (before.logTail - last.logTail) / (last.logDistance - before.logDistance)
  if (!(seenIndex > order) || last.logTail === -Infinity) return undefined
  const beyond = (power: number): number =>
    (Math.exp(last.logTail + order * last.logDistance) * order) / (power - order)
  if (index === undefined) return { value: beyond(seenIndex), error: beyond(seenIndex) }
  const value = beyond(index)
  return { value, error: 2 * Math.abs(value - beyond(seenIndex)) + value * (law.error > 0 ? 1 : MOST_NOISE) }
}

/** E[(X − centre)^order] over one side of the centre, in size. It is infinite only if the tail is known to make it so. */
const sideMoment = (side: MomentSide): Estimate => {
  const { law, order, upper } = side
  const isBounded = Number.isFinite(law.end(upper).value)
  const decay = isBounded ? undefined : law.decay(upper)
  const exists = isBounded || hasMoment(decay, order)
  if (exists === false) return { value: Infinity, error: 0 }
  const index = indexOf(decay)
  const walked = walk(side, index !== undefined)
  const { value, error } = walked.sum
  const rest = walked.hasSettled && index === undefined ? { value: 0, error: 0 } : restOf(side, walked, index)
  if (rest && (exists || rest.value <= 1e-3 * value))
    return { value: value + rest.value, error: error + rest.error }
  if (walked.hasSettled) return walked.sum
  throw law.error > 0 || !exists ? undecided() : beyondDoubles('mean')
}

/** Both sides of a moment, lower first. */
const sidesOf = (law: Density, centre: number, order: 1 | 2): Estimate[] => {
  const diverges = (upper: boolean): boolean =>
    !Number.isFinite(law.end(upper).value) && hasMoment(law.decay(upper), order) === false
  const isInfinite = diverges(false) || diverges(true)
  if (!isInfinite && !Number.isFinite(centre)) throw beyondDoubles('mean')
  const sides = [false, true].map((upper) => {
    const isFinite = Number.isFinite(law.end(upper).value) || hasMoment(law.decay(upper), order)
    // Beside an infinite side, the size of a finite one is of no account.
    return isInfinite && isFinite ? { value: 0, error: 0 } : sideMoment({ law, centre, order, upper })
  })
  const size = sides[0].value + sides[1].value + (order === 1 ? Math.abs(centre) : 0)
  if (
    !isInfinite &&
    !(sides[0].error + sides[1].error <= (law.error > 0 ? 0.5 : MOST_ERROR) * size && size < Infinity)
  )
    throw law.error > 0 ? undecided() : beyondDoubles('mean')
  return sides
}

/** A numeric sum knows little of its tails, which carry the mean of its exponential. Its terms know theirs. */
const meanOfProduct = ({ factors, scale, shift }: ScaledProduct): Estimate => {
  const means = factors.map(meanOf)
  if (means.some(({ value }) => value === Infinity)) return { value: scale * Infinity, error: 0 }
  const product = means
    .reduce((total, { value }) => total.mul(Weight.float(value)), Weight.float(scale))
    .toNumber()
  if (!Number.isFinite(product)) throw beyondDoubles('mean')
  const share = means.reduce((sum, { value, error }) => sum + error / value, ROUNDING)
  return { value: shift + product, error: Math.abs(product) * share + Math.abs(shift) * ROUNDING }
}

/** The mean: infinite if one tail is too heavy, and NaN if both are. An error of 0 marks a formula. */
export const meanOf = (law: Density): Estimate => {
  const known = law.mean()
  if (known) return { value: known.value, error: 0 }
  const estimate = law.estimatedMean?.()
  if (estimate) return estimate
  const product = law.asProduct?.()
  if (product) return meanOfProduct(product)
  const median = law.quantile({ upper: false, mass: 0.5 })
  const [below, above] = sidesOf(law, median, 1)
  const shift = above.value - below.value
  if (!Number.isFinite(shift)) return { value: shift, error: 0 }
  const rounding = ROUNDING * (Math.abs(median) + above.value + below.value)
  return { value: median + shift, error: below.error + above.error + rounding }
}

/** The variance of a law whose mean is finite. An error of 0 marks a formula. */
export const varianceOf = (law: Density, mean: number): Estimate => {
  const known = law.variance()
  if (known !== undefined) return { value: known, error: 0 }
  const [below, above] = sidesOf(law, mean, 2)
  const value = below.value + above.value
  return { value, error: Number.isFinite(value) ? below.error + above.error + ROUNDING * value : 0 }
}
