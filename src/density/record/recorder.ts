import type { DensityRule } from '../../laws/likelihood.js'
import type { AuditReport } from '../../machine/audit/index.js'
import { Uncopyable } from '../../machine/compiled/state.js'
import type { Node } from '../../measure/node.js'
import { Lifting } from '../../lifting/lift.js'
import { ChangingDraws, Opaque, TooLarge } from '../refusals.js'
import type { DensityOver } from '../transforms.js'
import { Effects } from './effects.js'
import { Replay, UNKNOWN_OUTCOME } from './replay.js'
import { Sweep } from './sweep.js'
import type { Outcome, Path } from './trail.js'

/** So few runs are simply replayed. */
const FEW_PATHS = 8
/** The limits of a sum that is recorded once, and of one on plain numbers, which is done at every point. */
const RECORDED = { steps: 10_000_000, states: 20_000, paths: 20_000 }
const PLAIN = { steps: 300_000, states: 2000, paths: 2000 }

/** A program, and how it is to be run. */
export interface Source {
  readonly node: Node
  readonly budget: number
  readonly rule: DensityRule
  readonly over: DensityOver
  readonly keepsObservations?: boolean
  readonly audit: AuditReport
}

/** A compiled program is `lifted` to follow its arithmetic. Any may be recorded as `written`, or run on `plain` numbers. */
export type Form = 'lifted' | 'written' | 'plain'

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
  if (found.some(({ path }) => path.cursor < effects.point.length)) throw new ChangingDraws()
  const whole = found.length === 0 ? undefined : effects.merge(found.map(({ path }) => path))
  return { effects, whole, sealed, outcomes: found.filter(({ path }) => path.densities === whole?.densities) }
}

/** Runs one form of a program at a point, with its finite draws summed out in the cheapest way that is right. */
class Recorder {
  private readonly limits: typeof PLAIN

  constructor(
    private readonly source: Source,
    private readonly form: Form,
    private readonly point: Float64Array
  ) {
    this.limits = form === 'plain' ? PLAIN : RECORDED
  }

  runs(): Runs {
    const { node, audit } = this.source
    try {
      return this.replay(FEW_PATHS)
    } catch (error) {
      if (!(error instanceof TooLarge)) throw error
    }
    if (audit.mutates || audit.isEntangled) return this.replay(this.limits.paths)
    const core = withoutOutcome(node)
    // Summing out values that the program still holds fails if it looks at them. Its last maps need not be run.
    for (const program of new Set([node, core])) {
      const sweep = this.sweeper(true, true)
      try {
        return this.sweep(sweep, program)
      } catch (error) {
        if (error instanceof Uncopyable) return this.sweep(this.sweeper(false, false), core)
        const mayDoBetter = program !== core && (error instanceof TooLarge || error instanceof Opaque)
        if (!sweep.hasHidden && !mayDoBetter) throw error
      }
    }
    try {
      return this.sweep(this.sweeper(false, true), core)
    } catch (error) {
      if (!(error instanceof Uncopyable)) throw error
      return this.sweep(this.sweeper(false, false), core)
    }
  }

  private effects(): Effects {
    const effects = new Effects(this.point, this.source.rule, this.form === 'plain', this.source.over)
    if (this.source.keepsObservations) effects.observations = []
    return effects
  }

  private inForm(node: Node): Node {
    return this.form === 'lifted' ? new Lifting().lift(node) : node
  }

  private replay(paths: number): Runs {
    const { node, budget } = this.source
    const effects = this.effects()
    return runsOf(
      effects,
      new Replay(effects, budget, { paths, steps: this.limits.steps }).outcomes(this.inForm(node))
    )
  }

  private sweeper(hides: boolean, copiesGenerators: boolean): Sweep {
    const byStructure = !this.source.audit.hasEqualObjects
    return new Sweep(this.effects(), {
      ...this.limits,
      byStructure,
      hides,
      copiesGenerators,
      isLifted: this.form === 'lifted'
    })
  }

  private sweep(sweep: Sweep, program: Node): Runs {
    const isWhole = program === this.source.node
    const found = sweep.outcomes(this.inForm(program), isWhole)
    const outcomes = isWhole ? found : found.map(({ path }) => ({ path, value: UNKNOWN_OUTCOME }))
    return runsOf(sweep.effects, outcomes, sweep.states.sealed)
  }
}

export const runsAt = (source: Source, form: Form, point: Float64Array): Runs =>
  new Recorder(source, form, point).runs()
