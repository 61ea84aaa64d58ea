import type { Model } from '../../density/model.js'
import type { PlainDensity, Start, Starter } from '../../density/plain-density.js'
import type { Runs } from '../../density/record/recorder.js'
import { ChangingDraws, Opaque } from '../../density/refusals.js'
import { GiryError } from '../../errors/giry-error.js'
import { isFault } from '../../machine/faults.js'
import type { Rng } from '../../numeric/random.js'
import { Scatter, SCATTERED_ATTEMPTS } from '../scatter.js'

const LEAST_ATTEMPTS = 16
/** Fewer are enough once the runs have taken this many steps, if they make no finite draw. */
const LEAST_LONG_ATTEMPTS = 6
const LONG_WORK = 20_000
const MAX_NEAR_ATTEMPTS = 2000
/** How many points of weight 0 are tried again with their finite draws summed out. */
const MAX_SUMS = 50
const RADII: ReadonlyArray<number> = [2, 2, 2, 2, 0.5, 0.1, 0.01, 0.001]
/** After the first scattered start is found, this many more attempts look for a better one. */
const FURTHER_ATTEMPTS = 500

/** Near the origin and from the prior, in turn: either kind alone can be hopelessly far out. */
const near = (rng: Rng, attempt: number): Starter => ({
  coordinate: (draw) => {
    const drawn = attempt % 2 === 1 ? draw() : NaN
    return Number.isFinite(drawn) ? drawn : RADII[(attempt >> 1) % RADII.length] * (2 * rng.unit() - 1)
  }
})

/** The point as a start, if other finite draws than those that were tried give it weight. */
const summedStart = (model: Model, point: Float64Array): Start[] => {
  const runsAt = (): Runs => {
    try {
      return model.record(point).runs
    } catch (error) {
      if (error instanceof Opaque) return model.plainRuns(point)
      throw error
    }
  }
  try {
    const { effects, whole } = runsAt()
    let logDensity = whole === undefined ? -Infinity : 0
    for (let link = whole?.link; link !== undefined; link = link.parent)
      logDensity += effects.reals.current(link.term)
    return whole && logDensity > -Infinity ? [{ point, logDensity, densities: whole.densities }] : []
  } catch (error) {
    // A run that failed early has left the point short.
    if (error instanceof ChangingDraws) return []
    throw error
  }
}

/** At least one point to start from. */
export const findStarts = (model: Model, program: PlainDensity, rng: Rng): Start[] => {
  const { budget } = model
  const found: Start[] = []
  let sums = 0
  /** Returns the fault of the run, if it has one. */
  const attempt = (starter: Starter): Error | undefined => {
    try {
      const start = program.start(rng, starter)
      if (start.logDensity > -Infinity) found.push({ ...start, densities: program.densities })
      else if (program.hasChosen && found.length === 0 && ++sums <= MAX_SUMS)
        found.push(...summedStart(model, start.point))
      return undefined
    } catch (error) {
      if (isFault(error)) return error
      throw error
    }
  }

  let firstFault: Error | undefined
  const enough = (): number =>
    found.length >= LEAST_LONG_ATTEMPTS && program.totalWork > LONG_WORK && !program.hasChosen
      ? LEAST_LONG_ATTEMPTS
      : LEAST_ATTEMPTS
  for (let i = 0; i < (found.length > 0 ? enough() : MAX_NEAR_ATTEMPTS); i++) {
    const fault = attempt(near(rng, i))
    firstFault ??= fault
  }
  if (found.length > 0) return found

  // Here a fault says nothing about the program, whose prior might never come so far.
  const workLimit = program.totalWork + budget / 3
  let scattered = 0
  for (let end = SCATTERED_ATTEMPTS; scattered < end && program.totalWork < workLimit; scattered++) {
    attempt(new Scatter(rng, scattered))
    if (found.length > 0) end = Math.min(end, scattered + FURTHER_ATTEMPTS)
  }
  if (found.length > 0) return [found.reduce((a, b) => (b.logDensity > a.logDensity ? b : a))]
  throw (
    firstFault ??
    new GiryError(
      'impossible-evidence',
      `infer: 'nuts' found no start, since all ${MAX_NEAR_ATTEMPTS + scattered} runs had weight zero. The ` +
        'evidence is impossible, or too rare to find. Check that each observed value is one that its measure ' +
        'can give, and use truncate in place of a rare condition.'
    )
  )
}
