import { onInterval, toLine } from '../../density/transforms.js'
import { drawNormal } from '../../distributions/draws/normal.js'
import type { Rng } from '../../numeric/random.js'
import type { Site } from './trace.js'

/** A nearby value for a site, and the log of the Hastings correction for proposing it. */
export interface Walk {
  readonly value: unknown
  readonly logCorrection: number
}

/** A whole step other than 0, as likely up as down. */
export const wholeStep = (rng: Rng, scale: number): number => {
  const step = scale * drawNormal(rng)
  return Math.sign(step) * Math.ceil(Math.abs(step))
}

/** Whether `walk` has a step for this site. */
export const canWalk = ({ choice }: Site): boolean =>
  choice.kind === 'continuous' || choice.kind === 'integer' || choice.kind === 'vector'

/** A random step of about `scale`, taken where the site's support is the whole line. */
export const walk = ({ choice, value }: Site, rng: Rng, scale: number): Walk => {
  if (choice.kind === 'integer') return { value: (value as number) + wholeStep(rng, scale), logCorrection: 0 }
  const step = scale * drawNormal(rng)
  if (choice.kind === 'continuous') {
    const { lo, hi } = choice
    const from = toLine(value as number, lo, hi)
    if (!Number.isFinite(from)) return { value, logCorrection: -Infinity }
    const [before, after] = [onInterval(from, lo, hi), onInterval(from + step, lo, hi)]
    const inside = (after.value as number) > lo && (after.value as number) < hi
    const logCorrection = inside ? (after.logJacobian as number) - (before.logJacobian as number) : -Infinity
    return { value: after.value, logCorrection }
  }
  const vector = value as ReadonlyArray<number>
  const moved = Math.floor(rng.unit() * vector.length)
  if (choice.kind === 'vector' && choice.domain === 'correlation') {
    const other = (moved + 1 + Math.floor(rng.unit() * (vector.length - 1))) % vector.length
    const rows = (value as ReadonlyArray<ReadonlyArray<number>>).map((row) => [...row])
    rows[moved][other] = rows[other][moved] += step
    return { value: rows, logCorrection: 0 }
  }
  if (choice.kind === 'vector' && choice.domain !== 'simplex')
    return { value: vector.map((x, i) => (i === moved ? x + step : x)), logCorrection: 0 }
  const scaled = vector.map((x, i) => (i === moved ? x * Math.exp(step) : x))
  const total = scaled.reduce((sum, x) => sum + x)
  return { value: scaled.map((x) => x / total), logCorrection: step - vector.length * Math.log(total) }
}
