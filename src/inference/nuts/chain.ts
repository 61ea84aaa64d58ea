import type { Model } from '../../density/model.js'
import type { Rng } from '../../numeric/random.js'
import type { LocalSettings } from '../keeping.js'
import type { Findings, Task } from '../part.js'
import { Particles } from '../particles.js'
import { Tolerance } from '../tolerance.js'
import { remarksOn, Target } from './target.js'
import { MAX_DEPTH, Trajectory } from './trajectory.js'
import { warmUp } from './warm-up.js'

/** A chain keeps its points, which spare `giry-ts/bayes` from running it again, if they hold this many numbers or fewer. */
const MAX_KEPT_COORDINATES = 2_000_000

/** `Array.from` takes ten times as long. */
const plainCopy = (point: Float64Array): number[] => {
  const copy: number[] = []
  for (let i = 0; i < point.length; i++) copy.push(point[i])
  return copy
}

/** One chain of the No-U-Turn sampler. */
export function* nuts<A>(model: Model, settings: LocalSettings, rng: Rng): Task<Findings<A>> {
  const { n, warmup, chains } = settings
  const target = new Target(model, rng)
  const moves = target.starts[0].length > 0
  const { trajectory, stepSize, curvatureVaries } = moves
    ? yield* warmUp(target, settings, rng)
    : { trajectory: new Trajectory(target, target.starts[0], rng), stepSize: 1, curvatureVaries: false }
  const kept = new Particles<A>('infer', n * chains)
  const keep = target.keeper(settings, rng)
  const points: number[][] | undefined = n * target.dimension <= MAX_KEPT_COORDINATES ? [] : undefined
  const transitions = {
    acceptance: [] as number[],
    leaps: [] as number[],
    diverged: [] as boolean[],
    energy: [] as number[]
  }
  let [acceptance, divergences, saturations] = [0, 0, 0]
  trajectory.tolerance = new Tolerance(n)
  for (let done = 1; done <= n; done++) {
    // A shorter step now and then frees a chain from a tight place, where the usual one is always rejected.
    trajectory.advance(curvatureVaries && done % 8 === 0 ? stepSize / 2 : stepSize, MAX_DEPTH)
    const { point, logDensity } = trajectory.current
    acceptance += trajectory.acceptance / n
    if (trajectory.ending === 'diverged') divergences++
    if (trajectory.ending === 'saturated') saturations++
    transitions.acceptance.push(trajectory.acceptance)
    transitions.leaps.push(trajectory.leaps)
    transitions.diverged.push(trajectory.ending === 'diverged')
    transitions.energy.push(trajectory.energy)
    points?.push(plainCopy(point))
    kept.add(keep(point) as A, logDensity, target.densities)
    yield (warmup + done) / (warmup + n)
  }
  const report = {
    acceptance,
    divergences,
    saturations,
    stepSize,
    transitions,
    gradient: target.gradient,
    ...remarksOn(target)
  }
  const findings = {
    draws: kept.draws,
    logWeights: kept.logWeights,
    densities: target.densities,
    runs: n,
    report
  }
  // A point does not say how the finite draws fell.
  return points && !target.plain.hasChosen ? { ...findings, points } : findings
}
