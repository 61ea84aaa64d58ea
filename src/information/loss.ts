// The privacy loss ln(p / q) of each output, and the greatest that it gets.
import { around, type Bounds } from './answers.js'
import { greatest } from './arithmetic.js'
import { type Comparison, pointOutsideSupport } from './comparison.js'
import { cutAt, type Mesh } from './mesh.js'
import { type Peak, peaksOf, type Sighting, sightingOf, surely, survey } from './peaks.js'
import type { Integrand } from './quadrature.js'

/** An output, with the logs of its two masses or densities. */
export interface Output {
  readonly value: unknown
  readonly logP: number
  readonly logQ: number
}

export interface Losses {
  readonly greatest: Bounds
  /** The outputs that were tried. */
  readonly outputs: ReadonlyArray<Output>
  /** The mesh, cut at each peak of the loss so that a narrow set of revealing outputs is not missed. */
  readonly mesh?: Mesh
}

/**
 * The limit of three losses that were taken ever nearer to a point or to infinity, in equal ratios.
 * Steps that shrink are summed as a geometric series, and steps that do not show that there is no limit.
 */
const limitOf = ([far, near, nearest]: ReadonlyArray<Sighting>): Bounds => {
  const [before, step] = [near.value - far.value, nearest.value - near.value]
  const found = around(nearest.value, nearest.noise)
  if (!(step > 100 * (nearest.noise + near.noise) && before > 0 && before < Infinity)) return found
  const ratio = step / before
  if (ratio > 0.95) return { ...found, value: Infinity, upper: Infinity }
  const rest = (step * ratio) / (1 - ratio)
  return { ...found, value: found.value + rest, upper: found.upper + 3 * rest }
}

const atPeak = (loss: Integrand, peak: Peak): Bounds[] => [
  around(peak.value, peak.noise),
  ...[-1, 1].map((side) =>
    limitOf([4096, 256, 16].map((times) => sightingOf(loss, peak.x + side * times * peak.width)))
  )
]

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
  const peaks = peaksOf(mesh, loss, seen)
  const isClear = ({ value, noise }: Sighting): boolean =>
    value > -Infinity && noise < 1e-3 * Math.max(1, Math.abs(value))
  const inTails = mesh.tails.map((rings) => {
    const edges = rings.map(({ edge }) => sightingOf(loss, edge))
    const last = edges.findLastIndex(isClear)
    if (last >= 2) return limitOf(edges.slice(last - 2, last + 1))
    // A density that underflows this soon leaves its tail unknown.
    const reaches = ({ edge }: { edge: number }): boolean => p.logAt(edge) > -Infinity
    return { ...around(-Infinity), ...(rings.some(reaches) && { upper: Infinity }) }
  })
  const limits = [
    around(beyond.length > 0 ? Infinity : -Infinity),
    ...peaks.flatMap((peak) => atPeak(loss, peak)),
    ...inTails
  ]
  const most = (end: keyof Bounds): number => Math.max(...limits.map((limit) => limit[end]))
  // Far out the noise is large, so the value is that of the best established limit.
  const value = most('value') === Infinity ? Infinity : greatest(limits, ({ lower }) => lower).value
  const upper = Math.max(
    ...limits
      .filter(
        (limit) => limit.upper === Infinity || limit.value - limit.lower < 1e-6 || limit.value === value
      )
      .map((limit) => limit.upper)
  )
  return {
    greatest: { value, lower: most('lower'), upper },
    outputs: [
      ...beyond,
      ...[...seen, ...peaks].filter((each) => surely(each) > -Infinity).map(({ x }) => outputAt(x))
    ],
    mesh: cutAt(
      mesh,
      peaks.map(({ x }) => x)
    )
  }
}
