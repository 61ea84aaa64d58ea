import type { Univariate } from '../../measure/distribution.js'
import type { Survey } from './survey.js'

/** What a survey is charged, and then a quantile, in steps of a run. Its full price would leave too few scouts. */
const SURVEY_STEPS = 1000
const QUANTILE_STEPS = 50

const probesOf = ({ lo, hi }: Univariate, isWhole: boolean): number[] => {
  const shares = [0.03, 0.37, 0.89]
  const offsets = [0.4, 2.7, 31]
  const points =
    hi - lo < Infinity
      ? shares.map((share) => lo + share * (hi - lo))
      : offsets.map((offset) => (lo > -Infinity ? lo + offset : Math.min(hi, 1) - offset))
  return isWhole ? points.map(Math.round) : points
}

/**
 * The survey of a user's law, made when it is first needed. The user's density may read a variable that changes
 * between queries, so a few of its values are checked at each use.
 */
export class KeptSurvey {
  private kept: { survey: Survey; probes: number[]; logs: number[] } | undefined = undefined

  constructor(
    private readonly law: Univariate & { readonly kind: 'integer' | 'continuous' },
    private readonly make: () => Survey
  ) {}

  get quantileSteps(): number {
    return this.kept ? QUANTILE_STEPS : SURVEY_STEPS
  }

  get(): Survey {
    const { kept, law } = this
    if (kept?.probes.every((x, i) => law.logDensity(x) === kept.logs[i])) return kept.survey
    const probes = probesOf(law, law.kind === 'integer')
    this.kept = { survey: this.make(), probes, logs: probes.map((x) => law.logDensity(x)) }
    return this.kept.survey
  }
}
