import { GiryError } from '../errors/giry-error.js'
import { type Atom, type Law, roughQuantile } from '../index.js'
import { along, type Drawn, extent, type Graph, padded, type Point, type Series, upTo } from './figure.js'
import { drawOutcomes, MAX_BARS, MAX_STEMS } from './outcomes.js'
import { binEdges, histogram, outsideNote, visibleRange } from './range.js'

const CELLS = 240
/** An atom lighter than this does not widen the picture. */
const NOTICEABLE = 0.002
const LEVELS = [0.005, 0.02, ...Array.from({ length: 19 }, (_, i) => (i + 1) / 20), 0.98, 0.995]

type Range = readonly [number, number]

const cdfGraph = (name: string, xRange: Range, series: ReadonlyArray<Series>, whole = false): Graph => ({
  type: 'graph',
  xLabel: name,
  yLabel: 'cumulative probability',
  xRange,
  yRange: [0, 1],
  whole,
  series
})

/** Each question to such a law is an integral, so it is asked few. */
const drawByQuantiles = (name: string, law: Law): Drawn => {
  const points = LEVELS.map((p): Point => [roughQuantile(law, p), p]).filter(([x]) => Number.isFinite(x))
  if (points.length === 0) throw nothingFinite()
  return {
    panels: [cdfGraph(name, padded(extent(points.map(([x]) => x))), [{ mark: 'line', paths: [points] }])],
    notes: [`drawn through ${points.length} quantiles, since its atoms and density are unknown`]
  }
}

const nothingFinite = (): GiryError =>
  new GiryError(
    'unsupported',
    'plot: over a tenth of this law is infinite or unresolved. Condition on a finite outcome, or plot its table.'
  )

/** The first atoms, and whether they are all. There may be infinitely many. */
const firstAtoms = (law: Law): { readonly atoms: Atom[]; readonly complete: boolean } => {
  const atoms: Atom[] = []
  for (const atom of law.atoms) if (atoms.push(atom) > MAX_STEMS) return { atoms, complete: false }
  return { atoms, complete: true }
}

/** The atoms in a range of a law that has many, if they are few there and hold all that the density does not. */
const atomsWithin = (law: Law, [lo, hi]: Range, known: ReadonlyArray<Atom>): Atom[] | undefined => {
  const count = Math.min(MAX_STEMS, Math.floor(hi) - Math.ceil(lo) + 1)
  const wholes = Array.from({ length: count }, (_, i) => Math.ceil(lo) + i)
  const atoms = [...new Set([lo, hi, ...wholes, ...known.map(({ value }) => value)])]
    .filter((x) => x >= lo && x <= hi)
    .sort((a, b) => a - b)
    .map((value) => ({ value, probability: law.mass(value) }))
    .filter(({ probability }) => probability > 0)
  let missing = law.cdf(hi) - law.cdf(lo) + law.mass(lo)
  for (const { probability } of atoms) missing -= probability
  if (law.kind === 'mixed')
    for (let i = 0; i < CELLS; i++)
      missing -= (law.density(along([lo, hi], (i + 0.5) / CELLS)) * (hi - lo)) / CELLS
  return Math.abs(missing) < (law.kind === 'mixed' ? 0.01 : 1e-9) ? atoms : undefined
}

/** The cdf over a grid, broken at each atom: a ring where the jump starts, and a dot where it ends. */
const jumps = (law: Law, grid: ReadonlyArray<Point>, atoms: ReadonlyArray<Atom>): Series[] => {
  const dots = atoms.map(({ value }): Point => [value, law.cdf(value)])
  const rings = dots.map(([x, y], i): Point => [x, Math.max(0, y - atoms[i].probability)])
  const paths = [-Infinity, ...atoms.map(({ value }) => value)].map((from, i) => [
    ...(i > 0 ? [dots[i - 1]] : []),
    ...grid.filter(([x]) => x > from && x < (atoms.at(i)?.value ?? Infinity)),
    ...rings.slice(i, i + 1)
  ])
  const line: Series = { mark: 'line', paths }
  if (atoms.length === 0 || atoms.length > MAX_BARS) return [line]
  return [line, { mark: 'rings', paths: [rings] }, { mark: 'dots', paths: [dots] }]
}

/** The mean density of each cell. Unlike values at points, these miss no narrow peak and are never infinite. */
const densities = (grid: ReadonlyArray<Point>, atoms: ReadonlyArray<Atom>): Point[] =>
  grid.slice(1).map(([to, reached], i) => {
    const [from, before] = grid[i]
    let mass = reached - before
    for (const { value, probability } of atoms) if (value > from && value <= to) mass -= probability
    return [along([from, to], 0.5), mass > 1e-14 ? Math.min(Number.MAX_VALUE, mass / (to - from)) : 0]
  })

const densityGraph = (name: string, xRange: Range, density: Point[], atoms: ReadonlyArray<Atom>): Graph => {
  const graph = { type: 'graph', xLabel: name, yLabel: 'density', xRange, yRange: upTo(density) } as const
  if (atoms.length === 0) return { ...graph, series: [{ mark: 'area', paths: [density] }] }
  const stems = atoms.map(({ value, probability }): Point => [value, probability])
  return {
    ...graph,
    stemLabel: 'probability of an atom',
    series: [
      { mark: 'area', paths: [density] },
      { mark: 'stems', paths: [stems] }
    ]
  }
}

/** A law's atoms and density, and beside them its cdf. */
export const drawLaw = (name: string, law: Law): Drawn => {
  if (law.kind === 'unknown') return drawByQuantiles(name, law)
  const first = firstAtoms(law)
  const listed = first.complete ? first.atoms.filter(({ value }) => Number.isFinite(value)) : []
  const isSmall = law.kind === 'discrete' && listed.length > 0 && listed.length <= MAX_BARS
  const range = extent([
    ...(isSmall ? [] : visibleRange((p) => law.quantile(p))),
    ...listed.filter(({ probability }) => isSmall || probability > NOTICEABLE).map(({ value }) => value)
  ])
  if (!range.every(Number.isFinite)) throw nothingFinite()
  const xRange = padded(range)
  const [lo, hi] = law.kind === 'discrete' ? range : xRange
  const notes = outsideNote(name, 1 - (law.cdf(hi) - law.cdf(lo) + law.mass(lo)))
  const atoms = first.complete
    ? listed.filter(({ value }) => value >= lo && value <= hi)
    : atomsWithin(law, [lo, hi], first.atoms)
  const onGrid = (xs: ReadonlyArray<number>): Point[] => xs.map((x) => [x, law.cdf(x)])
  if (atoms && law.kind === 'discrete') {
    const whole = atoms.every(({ value }) => Number.isSafeInteger(value))
    const cdf = cdfGraph(name, xRange, jumps(law, onGrid(xRange), atoms), whole)
    const drawn = drawOutcomes(name, atoms)
    return { panels: [...drawn.panels, cdf], notes: [...notes, ...drawn.notes] }
  }
  const grid = onGrid(binEdges(xRange, false, CELLS))
  const cdf = cdfGraph(name, xRange, jumps(law, grid, atoms ?? []))
  if (atoms) return { panels: [densityGraph(name, xRange, densities(grid, atoms), atoms), cdf], notes }
  const whole = law.kind === 'discrete' && first.atoms.every(({ value }) => Number.isInteger(value))
  const edges = binEdges([lo, hi], whole && Number.isSafeInteger(4 * lo) && Number.isSafeInteger(4 * hi))
  const below = edges.map((x, i) => law.cdf(x) - (i === 0 ? law.mass(x) : 0))
  const masses = below.slice(1).map((reached, i) => Math.max(0, reached - below[i]))
  return {
    panels: [histogram(name, edges, masses), cdf],
    notes: [...notes, 'too many atoms to draw one by one']
  }
}
