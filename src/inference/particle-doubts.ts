import { UNEVEN_OBSERVATIONS } from '../laws/likelihood.js'
import type { Component } from './components.js'
import { type Design, numbersOf, originShortfall } from './estimate.js'
import type { Findings } from './part.js'
import { hasUnevenObservations } from './ranking.js'

/** Warnings about what particles leave out, or owe to a few ancestors. */
export const particleDoubts = <A>(
  parts: ReadonlyArray<Findings<A>>,
  draws: ReadonlyArray<A>,
  components: ReadonlyArray<Component<A>>,
  design: Design
): string[] => {
  const bound =
    design.origins &&
    components.find(({ of }) => originShortfall(numbersOf('warnings', draws, of), design) > 1)
  return [
    bound !== undefined &&
      `The estimate of ${bound.name} rests on the early draws of only a few first particles, too few for its ` +
        "interval. Raise n, or use 'nuts' or 'mh' for fixed parameters.",
    parts.some(({ missesRareRuns }) => missesRareRuns) &&
      'Runs that are too rare under the prior to be among the particles carry much of the weight, so the ' +
        "estimates may be far off. Try probability or expectation, or use 'mh' or 'nuts'.",
    hasUnevenObservations(parts.flatMap(({ ranks }) => ranks ?? [])) && UNEVEN_OBSERVATIONS
  ].filter((warning) => warning !== false)
}
