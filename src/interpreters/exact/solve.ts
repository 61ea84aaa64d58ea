import { GiryError } from '../../errors/giry-error.js'
import type { Doubt } from '../../laws/answer.js'
import { Weight } from '../../numeric/weight.js'
import type { Node } from '../../measure/node.js'
import { impossible } from './nodes/normalize.js'
import type { Request } from './options.js'
import { type Collector, explore, withRestarts } from './pass.js'
import { Restart, roundingOf, type Run, type Settings } from './run.js'
import { chooseSharing } from './sharing.js'

/** A numeric law's error may be at most this share of the evidence. */
const MAX_ERROR = 1e-3

/** A finished evaluation, ready to be normalised. */
export interface Solution<C> {
  readonly collector: C
  readonly doubt: Doubt
  readonly logEvidence: number
  readonly exact: boolean
  /** A weight as a share of the whole: 0 if it needs more densities than another path does. */
  readonly share: (weight: Weight) => Weight
}

export const solveExactly = <C extends Collector>(
  node: Node,
  request: Request,
  collect: (run: Run) => C
): Solution<C> => {
  const { operation } = request.settings
  const { run, collector } = explore(node, request.settings, request.tolerance, request.notes, collect)
  const found = collector.total()
  const { unexplored, trapped, total: lost } = collector.ledger
  if (found.isZero && trapped.isZero) {
    if (unexplored.isZero && run.error === 0) throw impossible(operation)
    throw new GiryError(
      'budget-exceeded',
      `${operation}: no path that was explored ends with a positive weight. The evidence may be impossible, or the program may never stop.`
    )
  }
  const total = found.add(lost.withDensities(found.densities))
  const error = 4 * (run.errorOver(total) + roundingOf(total))
  if (!(error <= MAX_ERROR))
    throw new GiryError(
      'unsupported',
      `${operation}: the evidence is too unlikely for a numeric law. Use infer.`
    )
  const { isOne } = total
  const unresolved = lost.isZero ? 0 : Math.max(Number.MIN_VALUE, lost.div(total).toNumber())
  return {
    collector,
    doubt: {
      unresolved,
      unexplored: unexplored.isZero ? 0 : Math.max(Number.MIN_VALUE, unexplored.div(total).toNumber()),
      error,
      numeric: error > 0 || (run.gains && !unexplored.isZero),
      notes: [...request.notes.caveats]
    },
    logEvidence: (found.isZero ? total : found).log(),
    exact: run.exact,
    share: (weight) => (weight.densities > total.densities ? Weight.ZERO : isOne ? weight : weight.div(total))
  }
}

const audited = (node: Node, settings: Settings): Settings =>
  settings.sharing ? settings : { ...settings, sharing: chooseSharing(settings.operation, node) }

/** Runs `exactly`, or `numerically` if the program needs a continuous draw as a number. */
export const solve = <T>(
  node: Node,
  request: Request,
  exactly: (current: Request) => T,
  numerically: (current: Request, source: string) => T
): T =>
  withRestarts(node, audited(node, request.settings), (settings) => {
    try {
      return exactly({ ...request, settings })
    } catch (error) {
      if (!(error instanceof Restart) || error.obstacle.kind !== 'integrate') throw error
      if (!settings.eliminatesAll) throw new Restart({ kind: 'settings', change: { eliminatesAll: true } })
      return numerically({ ...request, settings }, error.obstacle.source)
    }
  })
