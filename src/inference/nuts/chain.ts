import type { Model } from '../../density/model.js'
import { UNEVEN_OBSERVATIONS } from '../../laws/likelihood.js'
import type { Rng } from '../../numeric/random.js'
import type { ChainReport, Findings, Task } from '../part.js'
import { Particles } from '../particles.js'
import type { Settings } from '../settings.js'
import { Tolerance } from '../tolerance.js'
import { Target } from './target.js'
import { MAX_DEPTH, Trajectory } from './trajectory.js'
import { warmUp } from './warm-up.js'

/** A program on plain numbers is told how to do better. One that was written for more is warned. */
const remarksOn = ({ obstacle, isUneven }: Target): Pick<ChainReport, 'notes' | 'warnings'> => {
  const slow = `The gradient comes from differences, which is far slower, because ${obstacle?.message ?? ''}.`
  const advice =
    "Start the model's file with 'use giry' and compile it, or draw with symbolic and compute with R."
  const warnings = [obstacle?.isPlain === false && slow, isUneven && UNEVEN_OBSERVATIONS].filter(
    (text) => text !== false
  )
  return {
    ...(obstacle?.isPlain && { notes: [`${slow} ${advice}`] }),
    ...(warnings.length > 0 && { warnings })
  }
}

/** One chain of the No-U-Turn sampler. */
export function* nuts<A>(model: Model, settings: Settings, rng: Rng): Task<Findings<A>> {
  const { n, warmup, chains } = settings
  const target = new Target(model, rng)
  const moves = target.starts[0].length > 0
  const { trajectory, stepSize, curvatureVaries } = moves
    ? yield* warmUp(target, settings, rng)
    : { trajectory: new Trajectory(target, target.starts[0], rng), stepSize: 1, curvatureVaries: false }
  const kept = new Particles<A>('infer', n * chains)
  let [acceptance, divergences, saturations] = [0, 0, 0]
  trajectory.tolerance = new Tolerance(n)
  for (let done = 1; done <= n; done++) {
    // A shorter step now and then frees a chain from a tight place, where the usual one is always rejected.
    trajectory.advance(curvatureVaries && done % 8 === 0 ? stepSize / 2 : stepSize, MAX_DEPTH)
    const { point, logDensity } = trajectory.current
    acceptance += trajectory.acceptance / n
    if (trajectory.ending === 'diverged') divergences++
    if (trajectory.ending === 'saturated') saturations++
    kept.add(target.outcomeAt(point, rng) as A, logDensity, target.densities)
    yield (warmup + done) / (warmup + n)
  }
  const report = {
    acceptance,
    divergences,
    saturations,
    stepSize,
    gradient: target.gradient,
    ...remarksOn(target)
  }
  return { draws: kept.draws, logWeights: kept.logWeights, densities: target.densities, runs: n, report }
}
