// Dominance can fail where both tails are too small for a double. The supports and the log densities still show it.
import { spacingAt } from './arithmetic.js'
import { hasUnknownTail, type Parts } from './parts.js'

/** Tails below this are not told apart by their difference. */
export const UNSEEN_TAIL = 1e-300
/** Ends that differ by less than this share of their size may be one end, rounded twice. */
const SAME_END = 1e-12
const DISTANCES = /* @__PURE__ */ Array.from({ length: 250 }, (_, i) => 4 ** (250 - i))

/** The least and the greatest outcome, if they are known. */
const endsOf = (parts: Parts): readonly [number, number] | undefined => {
  const { atoms, density, family } = parts
  if (hasUnknownTail(parts) || density?.isRough) return undefined
  if (density) return density.ends
  if (family) return [family.quantile(0), Infinity]
  if (parts.kind === 'numeric') return undefined
  const points = atoms.map(({ value }) => value as number)
  return [points.reduce((x, y) => Math.min(x, y)), points.reduce((x, y) => Math.max(x, y))]
}

const isBelow = (x: number, y: number): boolean => y - x > SAME_END * Math.min(Math.abs(x), Math.abs(y))

/** The farthest point on one side at which the laws clearly differ, if `b` lies higher there and the tails underflow. */
const crossingOn = (side: 1 | -1, a: Parts, b: Parts): number | undefined => {
  const [p, q] = [a, b].map(({ family, density }) => family ?? density?.law)
  if (!p || !q || p.kind !== q.kind || p.kind === 'mixed') return undefined
  for (const distance of DISTANCES) {
    const x = side * distance
    if ([p, q].some((law) => (side > 0 ? law.sf(x) : law.cdf(x)) > UNSEEN_TAIL)) return undefined
    const [logP, logQ] = [p, q].map((law) => (law.kind === 'discrete' ? law.logMass(x) : law.logDensity(x)))
    if (Math.abs(logP - logQ) > 1e-9 * Math.abs(logP + logQ)) return side * (logQ - logP) > 0 ? x : undefined
  }
  return undefined
}

/** A threshold that `b` is likelier to exceed than `a`, judged by their far tails alone. */
export const failureInTails = (a: Parts, b: Parts): number | undefined => {
  const [ofA, ofB] = [a, b].map(endsOf)
  if (!ofA || !ofB) return undefined
  if (isBelow(ofA[1], ofB[1])) return ofA[1]
  if (isBelow(ofA[0], ofB[0])) return ofB[0] - spacingAt(ofB[0])
  return (
    (ofB[1] === Infinity ? crossingOn(1, a, b) : undefined) ??
    (ofA[0] === -Infinity ? crossingOn(-1, a, b) : undefined)
  )
}
