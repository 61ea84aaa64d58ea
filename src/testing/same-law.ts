import { invalid } from '../errors/checks.js'
import { isRefusal } from '../errors/giry-error.js'
import { show } from '../errors/show.js'
import * as M from '../index.js'
import { checkMeasure } from './checks.js'
import { describeAnswer } from './probability.js'

/** Options of `assertSameLaw`. */
export interface SameLawOptions {
  /** How far two probabilities may differ. By default fractions may not differ at all, and floats by 1e-9. */
  readonly tolerance?: number
  /** The work allowed for each law, as for `enumerate`. */
  readonly budget?: number
}

type Check = (event: () => string, first: M.Answer, second: M.Answer) => void

const ROUNDING = 1e-9
const MAX_ATOMS = 2000
const TAIL_LEVELS = [1e-8, 1e-6, 1e-4, 1e-3]

/** Bounds wider than this could hide any difference that a test is meant to find. */
const MAX_DOUBT = 0.01

/** Throws unless two answers can be the same number, and are narrow enough for that to mean something. */
export const checkSame = (event: () => string, a: M.Answer, b: M.Answer, tolerance?: number): void => {
  const report = (): string =>
    `${event()} has probability ${describeAnswer(a)} in the first measure, and ${describeAnswer(b)} in the second.`
  const agree =
    a.rational && b.rational && !tolerance
      ? a.rational.equals(b.rational)
      : Math.max(a.lower - b.upper, b.lower - a.upper) <= (tolerance ?? ROUNDING)
  if (!agree) throw new Error(`assertSameLaw: ${report()}`)
  if (Math.max(a.upper - a.lower, b.upper - b.lower) > Math.max(MAX_DOUBT, tolerance ?? 0))
    throw new M.GiryError(
      'unsupported',
      `assertSameLaw: ${report()} That is too vague to compare: allow a tolerance as wide as the intervals.`
    )
}

const compareTables = (tables: ReadonlyArray<M.Table<unknown>>, check: Check): void => {
  const rows: Array<{ readonly value: unknown; readonly entries: Array<M.Entry<unknown> | undefined> }> = []
  const places = M.byOutcome<number>()
  tables.forEach(({ entries }, side) => {
    for (const entry of entries)
      rows[places.obtain(entry.value, () => rows.push({ value: entry.value, entries: [] }) - 1)].entries[
        side
      ] = entry
  })
  for (const { value, entries } of rows) {
    const [first, second] = tables.map((table, side): M.Answer => {
      const { kind, unresolved } = table
      if (kind === 'numeric') return table.probability((outcome) => M.sameOutcome(outcome, value))
      const { probability, rational } = entries[side] ?? { probability: 0, rational: M.ratio(0) }
      const answer = { value: probability, kind, lower: probability, upper: probability + unresolved }
      return kind === 'exact' ? { ...answer, rational } : answer
    })
    check(() => `the outcome ${show(value)}`, first, second)
  }
}

const compareLines = (laws: ReadonlyArray<M.Law>, check: Check): void => {
  const compare = (set: M.BorelSet): void =>
    check(() => `the set ${String(set)}`, laws[0].measure(set), laws[1].measure(set))
  const quick = laws.filter(({ method }) => method !== 'numeric')
  const [cells, tails] = quick.length === laws.length ? [64, TAIL_LEVELS] : [8, []]
  const levels = Array.from({ length: cells }, (_, i) => (i + 0.5) / cells)
  const cuts = new Set<number>()
  for (const law of quick.length > 0 ? quick : laws.slice(0, 1)) {
    const atoms: number[] = []
    if (law.kind !== 'unknown') for (const { value } of law.atoms) if (atoms.push(value) >= MAX_ATOMS) break
    for (const x of atoms) if (quick.length === laws.length || atoms.length <= cells) compare(M.sets.point(x))
    // A short decimal keeps the answers in fractions.
    for (const p of [...levels, ...tails, ...tails.map((tail) => 1 - tail)])
      cuts.add(Number(law.quantile(p).toPrecision(10)))
  }
  for (const x of cuts) compare(M.sets.ioc(-Infinity, x))
}

/**
 * Throws unless two measures have the same law, once normalised, and names an event on which they differ.
 * Tables are compared outcome by outcome, and other laws on the line at their atoms and quantiles. It never
 * samples.
 * @example
 * const { assertSameLaw } = await import('giry-ts/testing')
 * assertSameLaw(pipe(M.vec.iid(3, M.uniformInt(0, 1)), M.map(M.vec.sum)), M.binomial(3, 0.5))
 */
export const assertSameLaw = <A, B = A>(
  a: M.Measure<A>,
  b: M.Measure<B>,
  options: SameLawOptions = {}
): void => {
  const { tolerance, budget } = options
  const both: M.Measure<A | B>[] = [a, b]
  for (const m of both) checkMeasure('assertSameLaw', m)
  if (tolerance !== undefined && !(tolerance >= 0 && tolerance <= 1))
    throw invalid('assertSameLaw', 'tolerance', tolerance, 'in [0, 1]')
  const check: Check = (event, first, second) => checkSame(event, first, second, tolerance)

  const onLine = M.attempt(() => both.map((m) => M.law(m as M.Measure<M.Real>, { budget })))
  const laws = onLine._tag === 'Right' ? onLine.right : undefined
  if (laws?.some(({ kind }) => kind !== 'discrete')) return compareLines(laws, check)
  const inTables = M.attempt(() => both.map((m) => M.enumerate(m, { budget })))
  if (inTables._tag === 'Right') return compareTables(inTables.right, check)
  if (laws && isRefusal(inTables.left)) return compareLines(laws, check)
  throw inTables.left
}
