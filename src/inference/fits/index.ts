// The methods that fit a normal law to a posterior, and draw from that.
import type { Model } from '../../density/model.js'
import { GiryError } from '../../errors/giry-error.js'
import type { Rng } from '../../numeric/random.js'
import { MAX_PARETO_K, smoothTail } from '../diagnostics/pareto.js'
import { evenPlaces, kishSize, normalized } from '../estimate.js'
import type { LocalSettings } from '../keeping.js'
import { remarksOn, Target } from '../nuts/target.js'
import type { Findings, Task } from '../part.js'
import { Particles } from '../particles.js'
import { Tolerance } from '../tolerance.js'
import { findMode, SEVERAL_MODES } from './mode.js'
import { MAX_CURVED, type NormalFit } from './normal-fit.js'
import { Proposal } from './proposal.js'
import { variationalFit } from './variational.js'

/** The shape of a tail says nothing of its size. Weights that keep this share of the draws' worth are harmless. */
const NEARLY_EVEN = 0.75
/** Above this shape the weights have no variance, and the estimate of it runs low. Very uneven ones then give it away. */
const DOUBTFUL_K = 0.5
const VERY_UNEVEN = 0.25
const LEAST_WORTH = 0.1
/** This share of the draws has heavy tails, so that those of the posterior are met. */
const WIDE_SHARE = 0.25
/** So far below the density at the fit's centre, in logs, a run has no weight. */
const NO_WEIGHT = 700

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

const harmless = (paretoK: number): string =>
  `Pareto k is ${paretoK.toFixed(2)}, but the weights are so nearly even that their tail does no harm.`

/** Runs of positive density, with the log of that over the density of the law that they were drawn from. */
interface Proposed<A> {
  readonly runs: Particles<A>
  /** The same ratios under the fit alone, for the runs that came from it. */
  readonly logRatiosOfFit: Float64Array
}

function* proposed<A>(
  target: Target,
  proposal: Proposal,
  settings: LocalSettings,
  rng: Rng
): Task<Proposed<A>> {
  const { n } = settings
  const [runs, tolerance] = [new Particles<A>('infer', n), new Tolerance(n)]
  const keep = target.keeper(settings, rng)
  const least = target.valueAt(proposal.fit.mean) - NO_WEIGHT - target.dimension
  const logRatiosOfFit: number[] = []
  for (let done = 1; done <= n; done++) {
    const { point, logProposal, logFit, isWide } = proposal.draw(rng)
    const logDensity = target.valueAt(point)
    if (Number.isNaN(logDensity) && !isWide) target.investigate(proposal.fit.mean, point, tolerance)
    // Far out, a program may overflow where its run counts for nothing.
    if (Number.isFinite(logDensity) && !(isWide && logDensity < least)) {
      runs.add(keep(point) as A, logDensity - logProposal, target.densities)
      if (!isWide) logRatiosOfFit.push(logDensity - logFit)
    }
    yield done / n
  }
  return { runs, logRatiosOfFit: Float64Array.from(logRatiosOfFit) }
}

/** Draws from a fit. They are resampled towards the posterior, unless their weights show that the fit is too poor. */
export function* fitted<A>(model: Model, settings: LocalSettings, rng: Rng): Task<Findings<A>> {
  const { method, n } = settings
  const target = new Target(model, rng)
  const { fit, warnings } = method === 'laplace' ? byLaplace(target) : byEvidenceBound(target, rng)
  const { runs, logRatiosOfFit } = yield* proposed<A>(target, new Proposal(fit, WIDE_SHARE), settings, rng)
  const { weights, logTotal } = normalized(runs.logWeights)
  const worth = Math.min(
    kishSize(normalized(logRatiosOfFit).weights) / logRatiosOfFit.length,
    kishSize(weights) / weights.length / (1 - WIDE_SHARE)
  )
  const paretoK = smoothTail(logRatiosOfFit)
  const isPoor = !(
    worth >= (paretoK > MAX_PARETO_K ? NEARLY_EVEN : paretoK > DOUBTFUL_K ? VERY_UNEVEN : LEAST_WORTH)
  )
  const plain = isPoor
    ? (yield* proposed<A>(target, new Proposal(fit, 0), settings, rng)).runs.draws
    : undefined
  // Copies of one run are a family, so that errors allow for them.
  const families = plain ? undefined : evenPlaces(weights, n)
  const draws = plain ?? families?.map((place) => runs.draws[place]) ?? []
  const remarks = remarksOn(target)
  return {
    draws,
    families,
    logWeights: draws.map(() => logTotal - Math.log(draws.length)),
    densities: target.densities,
    runs: n,
    fit: {
      paretoK,
      warnings: [...(isPoor ? [poorFit(paretoK, worth)] : []), ...warnings, ...(remarks.warnings ?? [])],
      notes: [...(!isPoor && paretoK > MAX_PARETO_K ? [harmless(paretoK)] : []), ...(remarks.notes ?? [])]
    }
  }
}
