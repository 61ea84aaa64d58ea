import { GiryError } from '../errors/giry-error.js'
import { byOutcome, type Entry } from '../index.js'

/** More distinct numbers than this are pooled with their neighbours, which no picture can show. */
const DISTINCT_NUMBERS = 200_000
/** Outcomes of any other kind cannot be pooled, and each takes about 150 bytes. */
const DISTINCT_OUTCOMES = 5_000_000

type Counted<A> = Array<{ value: A; probability: number }>
type Weights = ReadonlyArray<number> | undefined

/** Equal outcomes as one entry. Nothing if there would be more than `most`. */
const counted = <A>(values: ReadonlyArray<A>, weights: Weights, most: number): Counted<A> | undefined => {
  const entries: Counted<A> = []
  const places = byOutcome<number>()
  for (let i = 0; i < values.length; i++) {
    const value = values[i]
    const place = places.obtain(value, () => entries.push({ value, probability: 0 }) - 1)
    if (place >= most) return undefined
    entries[place].probability += weights?.[i] ?? 1
  }
  return entries
}

/** Evenly spaced ranks of the finite numbers, from the least to the greatest. */
const landmarksOf = (values: ReadonlyArray<number>): number[] => {
  const all = new Float64Array(values).sort()
  const [first, last] = [all.findIndex(Number.isFinite), all.findLastIndex(Number.isFinite)]
  const at = (_: unknown, i: number): number =>
    all[first + Math.round(((last - first) * i) / DISTINCT_NUMBERS)]
  return [...new Set(Array.from({ length: DISTINCT_NUMBERS + 1 }, at))]
}

/** Each finite number counts as the last landmark that it reaches. */
const pooled = (values: ReadonlyArray<number>, weights: Weights): Counted<number> => {
  const landmarks = landmarksOf(values)
  const entries = [...landmarks, -Infinity, Infinity, NaN].map((value) => ({ value, probability: 0 }))
  const placeOf = (x: number): number => {
    if (!Number.isFinite(x)) return landmarks.length + (x < 0 ? 0 : x > 0 ? 1 : 2)
    let [lo, hi] = [0, landmarks.length]
    while (hi - lo > 1) {
      const middle = (lo + hi) >> 1
      if (landmarks[middle] <= x) lo = middle
      else hi = middle
    }
    return lo
  }
  values.forEach((x, i) => (entries[placeOf(x)].probability += weights?.[i] ?? 1))
  return entries.filter(({ probability }) => probability > 0)
}

/** Equal outcomes as one entry. Without weights, each has an equal share. */
export const tally = <A>(values: ReadonlyArray<A>, weights?: ReadonlyArray<number>): Entry<A>[] => {
  const entries = values.every((value) => typeof value === 'number')
    ? (counted(values, weights, DISTINCT_NUMBERS) ?? (pooled(values, weights) as Counted<A>))
    : counted(values, weights, DISTINCT_OUTCOMES)
  if (!entries)
    throw new GiryError(
      'budget-exceeded',
      `plot: the samples have more than ${DISTINCT_OUTCOMES} distinct outcomes. Plot a number of each, or fewer samples.`
    )
  if (!weights) for (const entry of entries) entry.probability /= values.length
  return entries
}
