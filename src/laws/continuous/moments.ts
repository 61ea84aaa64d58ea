import { type Estimate, integrate } from '../../numeric/quadrature.js'
import { ascending, type Density } from './density.js'
import { roughly } from './point.js'

const NEGLIGIBLE = 1e-15
const LEAST_TAIL = 1e-290

/** E[(X − centre)^order] over one side of the centre, in size. It is infinite if that tail is too heavy. */
const sideMoment = (law: Density, centre: number, order: 1 | 2, upper: boolean): Estimate => {
  const integrand = (x: number): number =>
    (order === 1 ? 1 : 2 * Math.abs(x - centre)) * law.tail(roughly(x), upper).toNumber()
  const kinks = law.kinks()
  // A numeric law knows nothing of tails below its error.
  const leastTail = law.error > 0 ? law.error / 1e3 : LEAST_TAIL
  let [value, error, last, before] = [0, 0, 0, 0]
  let from = centre
  for (let mass = 0.25; mass > leastTail; mass /= 8) {
    const to = law.quantile({ upper, mass })
    if (!(Math.abs(to) < 1e150)) break
    if (upper ? to <= from : to >= from) {
      if (mass < NEGLIGIBLE && from !== centre) return { value, error }
      continue
    }
    const inner = kinks.filter((x) => x > Math.min(from, to) && x < Math.max(from, to))
    const absolute =
      NEGLIGIBLE * value + (law.error / 100) * Math.abs(to - from) * Math.abs(to - centre) ** (order - 1)
    const part = integrate(integrand, ascending([from, ...inner, to]), { absolute })
    value += part.value
    error += part.error + law.error * Math.abs(to - from) * (2 * Math.abs(to - centre)) ** (order - 1)
    ;[before, last, from] = [last, part.value, to]
    if (mass < NEGLIGIBLE && last <= NEGLIGIBLE * value) return { value, error }
  }
  if (last === 0 || Number.isFinite((upper ? law.hi : law.lo).value)) return { value, error }
  // Equal steps of a power-law tail form a geometric series.
  const ratio = last / before
  if (!(ratio < 1 - (law.error > 0 ? 0.02 : 1e-6))) return { value: Infinity, error: 0 }
  const rest = (last * ratio) / (1 - ratio)
  return { value: value + rest, error: error + (law.error > 0 ? rest : rest * 1e-6) }
}

/** The mean: infinite if one tail is too heavy, and NaN if both are. An error of 0 marks a formula. */
export const meanOf = (law: Density): Estimate => {
  const known = law.mean()
  if (known) return { value: known.value, error: 0 }
  const median = law.quantile({ upper: false, mass: 0.5 })
  const [below, above] = [false, true].map((upper) => sideMoment(law, median, 1, upper))
  const rounding = 1e-13 * (Math.abs(median) + above.value + below.value)
  return { value: median + above.value - below.value, error: below.error + above.error + rounding }
}

/** The variance of a law whose mean is finite. */
export const varianceOf = (law: Density, mean: number): number =>
  law.variance() ?? sideMoment(law, mean, 2, false).value + sideMoment(law, mean, 2, true).value
