// The methods that fit a normal law to a posterior, and draw from that.
import type { Model } from '../../density/model.js'
import { GiryError } from '../../errors/giry-error.js'
import type { Rng } from '../../numeric/random.js'
import { MAX_PARETO_K, smoothTail } from '../diagnostics/pareto.js'
import { kishSize, normalized } from '../estimate.js'
import type { LocalSettings } from '../keeping.js'
import { remarksOn, Target } from '../nuts/target.js'
import type { Findings, Task } from '../part.js'
import { Particles } from '../particles.js'
import { Tolerance } from '../tolerance.js'
import { findMode, SEVERAL_MODES } from './mode.js'
import { logDensityOf, MAX_CURVED, type NormalFit, pointOf, standardNormals } from './normal-fit.js'
import { variationalFit } from './variational.js'

/** The shape of a tail says nothing of its size. Weights that keep this share of the draws' worth are harmless. */
const NEARLY_EVEN = 0.75
/** Above this shape the weights have no variance, and the estimate of it runs low. Very uneven ones then give it away. */
const DOUBTFUL_K = 0.5
const VERY_UNEVEN = 0.25

interface Fitted {
  readonly fit: NormalFit
  readonly warnings: ReadonlyArray<string>
}

const unfit = (method: string, why: string, remedy: string): GiryError =>
  new GiryError('unsupported', `infer: ${why}, so '${method}' has no normal law to fit. Use ${remedy}.`)

const byLaplace = (target: Target): Fitted => {
  if (target.dimension > MAX_CURVED)
    throw unfit(
      'laplace',
      `the program makes more than ${MAX_CURVED} continuous draws`,
      "'variational' or 'nuts'"
    )
  const { top, spread, hasRivals } = findMode(target)
  if (!spread) throw unfit('laplace', 'the density has no rounded peak', "'variational' or 'nuts'")
  return { fit: { mean: top.point, spread }, warnings: hasRivals ? [SEVERAL_MODES] : [] }
}

const byEvidenceBound = (target: Target, rng: Rng): Fitted => {
  const fit = variationalFit(target, rng)
  if (!fit) throw unfit('variational', 'the density is 0 right beside its start', "'nuts' or 'mh'")
  return { fit, warnings: [] }
}

const poorFit = (paretoK: number, worth: number): string =>
  `The approximation is poor: Pareto k is ${paretoK.toFixed(2)}, and weights would leave ${(100 * worth).toFixed(0)}% of ` +
  "the draws' worth. So the draws are not corrected, and their means and errors may be far off. Use 'nuts'."

/** Draws from a fit. They are weighted towards the posterior, unless the weights show that the fit is too poor. */
export function* fitted<A>(model: Model, settings: LocalSettings, rng: Rng): Task<Findings<A>> {
  const { method, n } = settings
  const target = new Target(model, rng)
  const { fit, warnings } = method === 'laplace' ? byLaplace(target) : byEvidenceBound(target, rng)
  const [kept, tolerance] = [new Particles<A>('infer', n), new Tolerance(n)]
  const keep = target.keeper(settings, rng)
  for (let done = 1; done <= n; done++) {
    const z = standardNormals(target.dimension, rng)
    const point = pointOf(fit, z)
    const logDensity = target.valueAt(point)
    if (Number.isNaN(logDensity)) target.investigate(fit.mean, point, tolerance)
    if (Number.isFinite(logDensity))
      kept.add(keep(point) as A, logDensity - logDensityOf(fit, z), target.densities)
    yield done / n
  }
  const smoothed = Float64Array.from(kept.logWeights)
  const paretoK = smoothTail(smoothed)
  const { weights, logTotal } = normalized(kept.logWeights)
  const worth = kishSize(weights) / weights.length
  const isPoor = paretoK > DOUBTFUL_K && worth < (paretoK > MAX_PARETO_K ? NEARLY_EVEN : VERY_UNEVEN)
  if (isPoor) smoothed.fill(logTotal - Math.log(weights.length))
  const remarks = remarksOn(target)
  return {
    draws: kept.draws,
    logWeights: isPoor || paretoK <= MAX_PARETO_K ? Array.from(smoothed) : kept.logWeights,
    densities: target.densities,
    runs: n,
    fit: {
      paretoK,
      warnings: [...(isPoor ? [poorFit(paretoK, worth)] : []), ...warnings, ...(remarks.warnings ?? [])],
      notes: remarks.notes ?? []
    }
  }
}
