// The privacy loss ln(p / q) of each output, and the greatest that it gets.
import { around, type Bounds } from './answers.js'
import { greatest } from './arithmetic.js'
import { type Comparison, pointOutsideSupport } from './comparison.js'
import { cutAt, type Mesh } from './mesh.js'
import { type Peak, peaksOf, type Sighting, sightingOf, surely, survey } from './peaks.js'
import type { Integrand } from './quadrature.js'
import { alongTail, type Limit, limitAlong, limitOf, rises } from './trend.js'

/** An output, with the logs of its two masses or densities. */
export interface Output {
  readonly value: unknown
  readonly logP: number
  readonly logQ: number
}

export interface Losses {
  readonly greatest: Bounds
  /** Whether the loss was still rising where it could be followed no further. */
  readonly isCutShort?: boolean
  /** The outputs that were tried. */
  readonly outputs: ReadonlyArray<Output>
  /** The mesh, cut at each peak of the loss so that a narrow set of revealing outputs is not missed. */
  readonly mesh?: Mesh
}

const atPeak = (loss: Integrand, peak: Peak): Limit[] => [
  around(peak.value, peak.noise),
  ...[-1, 1].map((side) =>
    limitOf(
      [4096, 256, 16].map((times) => sightingOf(loss, peak.x + side * times * peak.width)),
      peak.value
    )
  )
]

/** Whether the loss rises up to an output at which it cannot be computed. */
const risesOutOfSight = (seen: ReadonlyArray<Sighting>, isHidden: (x: number) => boolean): boolean =>
  // The nodes on either side of a cut are nearly one point, so the rise is taken over several.
  [seen, seen.toReversed()].some((row) =>
    row.some(
      ({ x, value }, i) => i >= 4 && value === -Infinity && rises(row[i - 4], row[i - 1]) && isHidden(x)
    )
  )

/** Whether the loss between two families, such as `poisson`, grows without slowing beyond their listed outcomes. */
export const growsInFamilies = ({ a: { family: p }, b: { family: q } }: Comparison): boolean => {
  if (!p || !q) return false
  const start = 1 + Math.ceil(Math.max(p.quantile(0.99), q.quantile(0.99)))
  const loss: Integrand = (x) => [p.logMass(x) - q.logMass(x), 1e-13 * Math.abs(p.logMass(x))]
  return limitOf([1e3, 1e4, 1e5].map((times) => sightingOf(loss, start * times))).value === Infinity
}

/** The losses of the outputs that have a density. */
export const lossesOf = (both: Comparison): Losses => {
  const [p, q, { mesh }] = [both.a.density, both.b.density, both]
  if (!p || !mesh) return { greatest: around(-Infinity), outputs: [], mesh }
  const exactlyAt = (x: number): Output => ({ value: x, logP: p.logAt(x), logQ: q?.logAt(x) ?? -Infinity })
  // Nodes lie just inside their cells. A reader is better served by 10 than by 9.999999999999998.
  const outputAt = (x: number): Output => {
    const [found, short] = [exactlyAt(x), Number(x.toFixed(6)) + 0]
    if (Math.abs(short - x) > 1e-12) return found
    const tidy = exactlyAt(short)
    return Math.abs(tidy.logP - found.logP) + Math.abs(tidy.logQ - found.logQ) < 1e-11 ? tidy : found
  }
  const outside = pointOutsideSupport(both)
  const beyond = outside === undefined ? [] : [outputAt(outside)]
  if (!q)
    return { greatest: { ...around(Infinity), ...(!beyond.length && { lower: 0 }) }, outputs: beyond, mesh }

  const loss: Integrand = (x) => {
    const [logP, logQ] = [p.logAt(x), q.logAt(x)]
    const isSound = Number.isFinite(logP - logQ) && logP > p.underflow && logQ > q.underflow
    return isSound ? [logP - logQ, p.noiseOf(logP) + q.noiseOf(logQ)] : [-Infinity, 0]
  }
  const seen = survey(mesh, loss)
  const paths = mesh.tails.map((rings) => alongTail(loss, rings, seen, !p.isRough && !q.isRough))
  const inTails = mesh.tails.map((rings, side): Limit => {
    if (paths[side].length >= 3) return limitAlong(paths[side])
    // A density that underflows this soon leaves its tail unknown.
    const reaches = ({ edge }: { edge: number }): boolean => p.logAt(edge) > -Infinity
    return { ...around(-Infinity), ...(rings.some(reaches) && { upper: Infinity }) }
  })
  // The loss may turn beyond the mesh, and that peak is climbed like any other.
  const farther = paths
    .flatMap((path, side) => (inTails[side].value < Infinity ? path : []))
    .filter(({ x }) => x < seen[0].x || x > seen[seen.length - 1].x)
  const everywhere = [...seen, ...farther].sort((a, b) => a.x - b.x)
  const peaks = peaksOf(mesh, loss, everywhere)
  const limits: Limit[] = [
    around(beyond.length > 0 ? Infinity : -Infinity),
    ...peaks.flatMap((peak) => atPeak(loss, peak)),
    ...inTails
  ]
  // Far out the noise is large, so only the best established limit, the quiet ones and those that rise are heeded.
  const best = greatest(limits, ({ lower }) => lower)
  const heeded = limits.filter(
    (limit) =>
      limit === best ||
      limit.isRising === true ||
      limit.upper === Infinity ||
      limit.value - limit.lower < 1e-6
  )
  const value = Math.max(best.value, ...limits.flatMap((limit) => (limit.isRising ? [limit.value] : [])))
  const isCutShort =
    limits.some(({ isRising, upper }) => isRising === true && upper === Infinity) ||
    risesOutOfSight(seen, (x) => !p.hasGapAt(x) && !q.hasGapAt(x))
  const upper = isCutShort ? Infinity : Math.max(...heeded.map((limit) => limit.upper))
  return {
    greatest: { value, lower: best.lower, upper },
    isCutShort,
    outputs: [
      ...beyond,
      ...[...everywhere, ...peaks].filter((each) => surely(each) > -Infinity).map(({ x }) => outputAt(x))
    ],
    mesh: cutAt(
      mesh,
      peaks.map(({ x }) => x)
    )
  }
}
