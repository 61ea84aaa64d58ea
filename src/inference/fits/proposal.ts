import type { Rng } from '../../numeric/random.js'
import { logGammaRatio } from '../../numeric/special/gamma.js'
import { logAdd } from '../../numeric/special/logs.js'
import { dot } from '../../numeric/rows.js'
import { logDensityOf, type NormalFit, pointOf, standardNormals } from './normal-fit.js'

/** Of the Student's law that the wide draws come from. */
const FREEDOM = 2

export interface ProposedPoint {
  readonly point: Float64Array
  readonly isWide: boolean
  /** Its log densities under the whole proposal, and under the fit alone. */
  readonly logProposal: number
  readonly logFit: number
}

/** A defensive mixture: a normal fit, and for a share of the draws Student's law with the same centre and spread. */
export class Proposal {
  constructor(
    readonly fit: NormalFit,
    private readonly wideShare: number
  ) {}

  draw(rng: Rng): ProposedPoint {
    const { fit, wideShare } = this
    const size = fit.mean.length
    const isWide = rng.unit() < wideShare
    // With two degrees of freedom, a chi-squared variable over that is exponential.
    const stretch = isWide ? 1 / Math.sqrt(-Math.log(rng.unit())) : 1
    const z = standardNormals(size, rng).map((x) => stretch * x)
    const logFit = logDensityOf(fit, z)
    const logWide =
      logGammaRatio(FREEDOM / 2, size / 2) -
      (size / 2) * Math.log(FREEDOM * Math.PI) -
      ((FREEDOM + size) / 2) * Math.log1p(dot(z, z) / FREEDOM) -
      fit.spread.logDeterminant
    const logProposal = logAdd(Math.log1p(-wideShare) + logFit, Math.log(wideShare) + logWide)
    return { point: pointOf(fit, z), isWide, logProposal, logFit }
  }
}
