import type { DensityRule } from '../../laws/likelihood.js'
import { audit, type AuditReport } from '../../machine/audit/index.js'
import type { Node } from '../../measure/node.js'
import { changingDraws, Opaque, TooLarge } from '../refusals.js'
import { Effects } from './effects.js'
import { Replay, UNKNOWN_OUTCOME } from './replay.js'
import { Sweep } from './sweep.js'
import type { Outcome, Path } from './trail.js'

/** So few runs are simply replayed. */
const FEW_PATHS = 8
/** The limits of a sum that is recorded once, and of one on plain numbers, which is done at every point. */
const RECORDED = { steps: 6_000_000, states: 20_000, paths: 20_000 }
const PLAIN = { steps: 300_000, states: 2000, paths: 2000 }

/** All the runs of a program at one point. */
export interface Runs {
  readonly effects: Effects
  /** Those of positive weight that are not outranked. */
  readonly outcomes: ReadonlyArray<Outcome>
  /** All of them as one. Absent if there are none. */
  readonly whole: Path | undefined
  /** Objects in the outcomes that may not be looked into. */
  readonly sealed: ReadonlySet<unknown>
}

/** The program without the last steps, which only make its outcome. */
const withoutOutcome = (node: Node): Node => {
  let inner = node
  while (inner.kind === 'map' || inner.kind === 'concrete') inner = inner.source
  return inner
}

const runsOf = (
  effects: Effects,
  found: ReadonlyArray<Outcome>,
  sealed: ReadonlySet<unknown> = new Set()
): Runs => {
  if (found.some(({ path }) => path.cursor < effects.point.length)) throw changingDraws()
  const whole = found.length === 0 ? undefined : effects.merge(found.map(({ path }) => path))
  return { effects, whole, sealed, outcomes: found.filter(({ path }) => path.densities === whole?.densities) }
}

/** Runs one form of a program at a point, with its finite draws summed out in the cheapest way that is right. */
export class Recorder {
  private report: AuditReport | undefined = undefined

  constructor(
    private readonly node: Node,
    private readonly budget: number,
    private readonly rule: DensityRule,
    private readonly isPlain: boolean
  ) {}

  runsAt(point: Float64Array): Runs {
    const { node, budget } = this
    const limits = this.isPlain ? PLAIN : RECORDED
    const fresh = (): Effects => new Effects(point, this.rule, this.isPlain)
    const replay = (paths: number): Runs => {
      const effects = fresh()
      return runsOf(effects, new Replay(effects, budget, { paths, steps: limits.steps }).outcomes(node))
    }
    try {
      return replay(FEW_PATHS)
    } catch (error) {
      if (!(error instanceof TooLarge)) throw error
    }
    const { mutates, isEntangled, hasTwins } = (this.report ??= audit('infer', node))
    if (mutates || isEntangled) return replay(limits.paths)
    const sweep = (program: Node, seals: boolean): Runs => {
      const effects = fresh()
      const sweeper = new Sweep(effects, { ...limits, byStructure: !hasTwins, seals })
      const found = sweeper.outcomes(program, program === node)
      const outcomes = program === node ? found : found.map(({ path }) => ({ path, value: UNKNOWN_OUTCOME }))
      return runsOf(effects, outcomes, sweeper.states.sealed)
    }
    const core = withoutOutcome(node)
    const attempts = [...new Set([node, core])].map((program) => () => sweep(program, true))
    for (const attempt of attempts)
      try {
        return attempt()
      } catch (error) {
        if (!(error instanceof TooLarge || error instanceof Opaque)) throw error
      }
    return sweep(core, false)
  }
}
