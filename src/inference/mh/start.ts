import { onInterval, toLine } from '../../density/transforms.js'
import { GiryError } from '../../errors/giry-error.js'
import type { Rng } from '../../numeric/random.js'
import type { Task } from '../part.js'
import { Scatter, SCATTERED_ATTEMPTS } from '../scatter.js'
import { type Choice, Trace, type Tracer } from './trace.js'

const MAX_PRIOR_ATTEMPTS = 300_000
const ATTEMPTS_PER_RESTART = 2000
/** An error is slow to make, so the prior is given up after this many. */
const MAX_FAULTS = 2000

/** A value for a choice, which for numbers may be far out in its prior. */
const scattered = (choice: Choice, scatter: Scatter, rng: Rng): unknown => {
  switch (choice.kind) {
    case 'continuous': {
      const { lo, hi } = choice
      const coordinate = scatter.coordinate(() => toLine(choice.draw(rng), lo, hi))
      return onInterval(coordinate, lo, hi).value
    }
    case 'integer':
      return Math.round(scatter.coordinate(() => choice.draw(rng)))
    case 'vector':
      return choice.domain === 'real'
        ? Array.from({ length: choice.length }, (_, i) => scatter.coordinate(() => choice.draw(rng)[i]))
        : choice.draw(rng)
    case 'finite':
    case 'auxiliary':
      return choice.draw(rng)
  }
}

/** Searches for a run of positive weight: first in the prior, and then further and further out. */
export function* findStart(tracer: Tracer, rng: Rng, budget: number): Task<Trace> {
  let attempts = 0
  let faults = 0
  let firstFault: Error | undefined
  const count = ({ fault }: Trace): void => {
    attempts++
    if (fault === undefined) return
    faults++
    firstFault ??= fault
  }

  // Each attempt keeps the beginning of whichever run has got furthest.
  let best = new Trace()
  for (
    let stalled = 0;
    attempts < MAX_PRIOR_ATTEMPTS && faults < MAX_FAULTS && tracer.totalWork < budget / 3;
  ) {
    const reached = best.sites.length
    const first = rng.unit() < 0.3 ? 0 : reached - Math.ceil(reached ** rng.unit())
    const next = tracer.rerun(best, (site) => site.index >= first)
    if (next.logWeight > -Infinity) return next
    count(next)
    stalled = next.sites.length > reached ? 0 : stalled + 1
    if (next.sites.length >= reached || stalled % ATTEMPTS_PER_RESTART === 0) best = next
    yield 0
  }

  // Here a fault says nothing about the program, whose prior might never come so far.
  const workLimit = tracer.totalWork + budget / 3
  for (let i = 0; i < SCATTERED_ATTEMPTS && tracer.totalWork < workLimit; i++, attempts++) {
    const scatter = new Scatter(rng, i)
    const share = rng.unit() < 0.5 ? 1 : rng.unit()
    const next = tracer.runWith((choice) =>
      rng.unit() < share ? scattered(choice, scatter, rng) : undefined
    )
    if (next.logWeight > -Infinity) return next
    yield 0
  }
  throw (
    firstFault ??
    new GiryError(
      'impossible-evidence',
      `infer: 'mh' found no start, since all ${attempts} runs had weight zero. The evidence is impossible, or ` +
        'too rare to find. Check that each observed value is one that its measure can give, and that no ' +
        'condition asks for equality with a continuous draw.'
    )
  )
}
