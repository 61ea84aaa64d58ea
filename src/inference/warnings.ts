import { UNEVEN_OBSERVATIONS } from '../laws/likelihood.js'
import type { Findings } from './part.js'
import { hasUnevenObservations } from './ranking.js'
import type { NamedSummary } from './summary.js'

const MAX_RHAT = 1.01
/** The effective size below which errors, and the diagnostics themselves, are poorly estimated. */
const LEAST_ESS = 100
const LEAST_ESS_PER_CHAIN = 50
const LEAST_ANCESTORS = 3
const LEAST_FILTER_ESS = 5

const total = <A>(
  parts: ReadonlyArray<Findings<A>>,
  count: (part: Findings<A>) => number | undefined
): number => parts.reduce((sum, part) => sum + (count(part) ?? 0), 0)

/** The largest R-hat and the least effective size, each with the name of its number. */
const worstOf = (
  summaries: Iterable<NamedSummary>
): { disputed: string; rhat: number; slowest: string; ess: number } => {
  const worst = { disputed: '', rhat: -Infinity, slowest: '', ess: Infinity }
  for (const [name, { rhat = 1, ess: bulkEss, tailEss = bulkEss }] of summaries) {
    const ess = Math.min(bulkEss, tailEss)
    if (rhat > worst.rhat) Object.assign(worst, { disputed: name, rhat })
    if (ess < worst.ess) Object.assign(worst, { slowest: name, ess })
  }
  return worst
}

/** What is wrong with Markov chains. `outranked` chains were left out for needing more densities. */
export const chainWarnings = <A>(
  parts: ReadonlyArray<Findings<A>>,
  summaries: Iterable<NamedSummary>,
  outranked: number
): string[] => {
  const draws = total(parts, ({ runs }) => runs)
  const divergences = total(parts, ({ report }) => report?.divergences)
  const saturations = total(parts, ({ report }) => report?.saturations)
  const { disputed, rhat, slowest, ess } = worstOf(summaries)
  return [
    divergences > 0 &&
      `${divergences} of ${draws} trajectories diverged, so part of the posterior may have been missed. Raise ` +
        'targetAcceptance towards 0.99, or write a hierarchical draw as mean + scale × normal(0, 1).',
    rhat > MAX_RHAT &&
      `The chains disagree: R-hat is ${rhat.toFixed(3)} for ${disputed}, and should be under ${MAX_RHAT}. ` +
        'Raise n and warmup. If it stays high, the posterior may have several modes.',
    ess < Math.max(LEAST_ESS, LEAST_ESS_PER_CHAIN * parts.length) &&
      `The effective sample size is only ${ess.toFixed(0)} for ${slowest}, so its errors are unreliable. ` +
        "Raise n; and if every draw is continuous, use 'nuts'.",
    parts.some(({ report }) => report !== undefined && report.acceptance < 0.01) &&
      'A chain is stuck: it accepts almost no move. Raise warmup, or soften a hard condition with observe.',
    saturations > draws / 100 &&
      `${saturations} of ${draws} trajectories reached the greatest length, so the chains move slowly. ` +
        'Centre and scale the predictors, or narrow the priors.',
    outranked > 0 &&
      `${outranked} of the chains never found the runs that explain the data with an atom, and were left out. ` +
        "Raise warmup, or use 'importance'.",
    ...(parts.find(({ report }) => report?.warnings)?.report?.warnings ?? []),
    hasUnevenObservations(parts.flatMap(({ ranks }) => ranks ?? [])) && UNEVEN_OBSERVATIONS
  ].filter((warning) => warning !== false)
}

/** What is wrong with weighted particles of this effective size. */
export const particleWarnings = <A>(parts: ReadonlyArray<Findings<A>>, ess: number): string[] => {
  const filtered = parts.some(({ survival }) => survival !== undefined)
  const ancestors = total(parts, ({ survival }) => survival?.ancestors)
  const leastEss = total(parts, ({ survival }) => survival?.leastEss)
  return [
    ess < LEAST_ESS &&
      `The weights have collapsed: the effective sample size is ${ess.toFixed(1)}, of ` +
        `${total(parts, ({ runs }) => runs)} runs. The estimates and their errors are unreliable. Raise n, or ` +
        "use 'nuts' or 'mh'.",
    filtered &&
      leastEss < LEAST_FILTER_ESS &&
      `The particles collapsed at one observation, to an effective sample size of ${leastEss.toFixed(1)}. ` +
        "Raise n, or use 'nuts' or 'mh'.",
    filtered &&
      ancestors < LEAST_ANCESTORS &&
      `The particles have collapsed onto about ${ancestors.toFixed(0)} of the first ones. The latest states ` +
        'may be sound, but early draws, such as fixed parameters, are not, whatever their errors say. Raise n, ' +
        "or use 'nuts' or 'mh' for those."
  ].filter((warning) => warning !== false)
}
