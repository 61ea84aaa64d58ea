import { invalid } from '../../errors/checks.js'
import * as M from '../../index.js'
import { checkedClass, type Hypothesis } from '../erm.js'

const MOST_CELLS = 50_000_000

/** The different ways in which a class labels some points. */
export interface Patterns<Y> {
  /** For each way, the place in `labels` of each point's label. */
  readonly rows: ReadonlyArray<Uint32Array>
  readonly labels: ReadonlyArray<Y>
}

export const patternsOf = <X, Y>(
  operation: string,
  hypotheses: ReadonlyArray<Hypothesis<X, Y>>,
  points: ReadonlyArray<X>
): Patterns<Y> => {
  const members = checkedClass(operation, hypotheses)
  const isList = (value: unknown): boolean => Array.isArray(value)
  if (!isList(points)) throw invalid(operation, 'points', points, 'an array')
  const cells = members.length * points.length
  if (cells > MOST_CELLS) throw invalid(operation, 'hypotheses × points', cells, `at most ${MOST_CELLS}`)
  const [labels, places] = [[] as Y[], M.byOutcome<number>()]
  const placeOf = (label: Y): number =>
    places.get(label) ?? places.obtain(label, () => labels.push(label) - 1)
  const rows = new Map<string, Uint32Array>()
  for (const h of members) {
    const row = Uint32Array.from(points, (x) => placeOf(h(x)))
    rows.set(row.join(), row)
  }
  return { rows: [...rows.values()], labels }
}
