import { printable, show } from '../errors/show.js'
import type { Entry } from '../index.js'
import { type Bar, type Bars, type Drawn, extent, type Graph, padded, type Point, upTo } from './figure.js'
import { binEdges, BINS, histogram, outsideNote, visibleRange } from './range.js'

export const MAX_BARS = 40
export const MAX_STEMS = 150
const MAX_LABEL = 48
const LONGEST_DENOMINATOR = 10n ** 12n

/** A text that is safe and short enough to label something with. */
export const labelOf = (text: string): string => {
  const characters = Array.from(printable(text.slice(0, 4 * MAX_LABEL)))
  return characters.length > MAX_LABEL
    ? `${characters.slice(0, MAX_LABEL - 1).join('')}…`
    : characters.join('')
}

/** A bar for each outcome. Of too many, the likeliest are kept and the rest share one bar. */
const barsOf = (name: string, yLabel: string, entries: ReadonlyArray<Entry<unknown>>): Bars => {
  const ranked =
    entries.length > MAX_BARS ? entries.toSorted((a, b) => b.probability - a.probability) : entries
  const kept = ranked.length > MAX_BARS ? ranked.slice(0, MAX_BARS - 1) : ranked
  // Quotes are needed only to tell a text from another kind of outcome, or to show its blanks.
  const bare = kept.every(({ value }) => typeof value === 'string' && value !== '' && value === value.trim())
  const bars = kept.map(({ value, probability, rational }): Bar => ({
    label: labelOf(bare ? String(value) : show(value)),
    probability,
    ...(rational && rational.denominator < LONGEST_DENOMINATOR && { fraction: rational.toString() })
  }))
  const rest = ranked.slice(kept.length)
  if (rest.length > 0)
    bars.push({
      label: `(${rest.length} others)`,
      probability: rest.reduce((sum, { probability }) => sum + probability, 0)
    })
  return { type: 'bars', xLabel: name, yLabel, bars }
}

/** A stem for each of some numbers. */
const stemsOf = (name: string, yLabel: string, entries: ReadonlyArray<Entry<number>>): Graph => {
  const points = entries.map(({ value, probability }): Point => [value, probability])
  return {
    type: 'graph',
    xLabel: name,
    yLabel,
    xRange: padded(extent(points.map(([x]) => x))),
    yRange: upTo(points),
    whole: points.every(([x]) => Number.isSafeInteger(x)),
    series: [{ mark: 'stems', paths: [points] }]
  }
}

/** Weighted numbers in ascending order: as bars if they are few, and otherwise as stems or a histogram. */
const drawNumbers = (
  name: string,
  yLabel: string,
  entries: ReadonlyArray<Entry<number>>,
  scattered: boolean
): Drawn => {
  if (entries.length <= MAX_BARS && !scattered)
    return {
      panels: [{ ...barsOf(name, yLabel, entries), onLine: stemsOf(name, yLabel, entries) }],
      notes: []
    }
  let total = 0
  const totals = entries.map(({ probability }) => (total += probability))
  const [lo, hi] = visibleRange(
    (p) => entries[p === 1 ? entries.length - 1 : totals.findIndex((sum) => sum >= p * total)].value
  )
  const inside = entries.filter(({ value }) => value >= lo && value <= hi)
  const notes = outsideNote(name, total - inside.reduce((sum, { probability }) => sum + probability, 0))
  if (inside.length <= MAX_STEMS && !scattered) return { panels: [stemsOf(name, yLabel, inside)], notes }
  const edges = binEdges(
    [lo, hi],
    inside.every(({ value }) => Number.isSafeInteger(4 * value) && Number.isInteger(value)),
    Math.min(BINS, Math.max(5, Math.ceil(Math.sqrt(inside.length))))
  )
  const masses = new Array<number>(edges.length - 1).fill(0)
  let bin = 0
  for (const { value, probability } of inside) {
    while (bin < masses.length - 1 && value >= edges[bin + 1]) bin++
    masses[bin] += probability
  }
  return { panels: [histogram(name, edges, masses)], notes }
}

/** Distinct weighted outcomes. `draws` is the size of the sample that they come from, if any. */
export const drawOutcomes = (name: string, entries: ReadonlyArray<Entry<unknown>>, draws?: number): Drawn => {
  const yLabel = draws === undefined ? 'probability' : 'estimated probability'
  const finite = entries.filter((entry): entry is Entry<number> => Number.isFinite(entry.value))
  const onLine =
    finite.length > 0 &&
    (finite.length === entries.length ||
      (finite.length > MAX_BARS && entries.every(({ value }) => typeof value === 'number')))
  if (!onLine) return { panels: [barsOf(name, yLabel, entries)], notes: [] }
  const scattered =
    draws !== undefined &&
    finite.length > Math.min(MAX_BARS, Math.max(5, draws / 2)) &&
    !finite.every(({ value }) => Number.isInteger(value))
  const { panels, notes } = drawNumbers(
    name,
    yLabel,
    finite.sort((a, b) => a.value - b.value),
    scattered
  )
  const lost = entries.filter(({ value }) => !Number.isFinite(value))
  const lostNotes = lost.map(
    ({ value, probability }) => `${name} is ${show(value)} with probability ${probability.toPrecision(3)}`
  )
  return { panels, notes: [...notes, ...lostNotes] }
}
