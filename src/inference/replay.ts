// Goes back to the runs behind a posterior's draws, to read their observations.
import { PlainDensity } from '../density/plain-density.js'
import { ChangingDraws } from '../density/refusals.js'
import { GiryError } from '../errors/giry-error.js'
import { Journal } from '../machine/journal.js'
import type { Node } from '../measure/node.js'
import { complete, partTask } from './infer.js'
import type { Reading } from './keeping.js'
import type { Recipe } from './origin.js'
import { leadingParts } from './posterior.js'

/** A compiled density and a plain run agree far more closely than this. */
const ROUNDING = 1e-8

const changed = (operation: string): GiryError =>
  new GiryError(
    'invalid-input',
    `${operation}: the model no longer gives this posterior, so it or its data have changed since. Infer again.`
  )

const isNear = (a: number | undefined, b: number): boolean =>
  a !== undefined && Math.abs(a - b) <= ROUNDING * (1 + Math.abs(b))

type KeptPart = Recipe['parts'][number]

/** Reads the runs at a part's points, and returns how many. It stops at one that makes a finite draw. */
function* atPoints<R>(
  operation: string,
  plain: PlainDensity,
  part: KeptPart,
  reading: Reading<R>
): Generator<R, number> {
  const { points = [], logWeights } = part
  plain.journal = new Journal()
  for (const [index, numbers] of points.entries()) {
    const point = Float64Array.from(numbers)
    try {
      // Working out the density is slow, and one draw is enough to show a change.
      if (index > 0) plain.outcomeAt(point, [])
      else if (!isNear(plain.logDensityAt(point), logWeights[0])) throw changed(operation)
    } catch (error) {
      if (plain.hasChosen) return index
      throw error instanceof ChangingDraws ? changed(operation) : error
    }
    yield reading(plain.journal.inOrder())
  }
  return points.length
}

/** The reading of each draw of a posterior, in order. A part that kept no points is run again from its seed. */
export function* readEachDraw<R>(
  operation: string,
  node: Node,
  { settings, parts }: Recipe,
  reading: Reading<R>
): Generator<R> {
  for (const part of leadingParts(parts)) {
    const plain = new PlainDensity(node, settings.budget, settings.densities ?? 'fewest')
    const done = yield* atPoints(operation, plain, part, reading)
    if (done === part.logWeights.length) continue
    const task = partTask<R>(node, { ...settings, reading }, parts.indexOf(part))
    const { draws, logWeights } = complete(task)
    if (
      draws.length !== part.logWeights.length ||
      !part.logWeights.every((log, i) => isNear(logWeights[i], log))
    )
      throw changed(operation)
    yield* draws.slice(done)
  }
}
