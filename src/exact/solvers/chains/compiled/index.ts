// Evaluates compiled generators by their states. It tries a Markov chain, then a sweep that can hold undecided
// values, and leaves what neither can follow to the core, which replays it.
import { keyOfNode } from '../../../../machine/compiled/constant-keys.js'
import { compiledBody, machineOf } from '../../../../machine/compiled/run.js'
import { type State, Uncopyable } from '../../../../machine/compiled/state.js'
import { isReference, Surroundings } from '../../../../machine/compiled/surroundings.js'
import { type Code, type Mark, markOf, whereIs } from '../../../../measure/compiled.js'
import type { Node, NodeOf } from '../../../../measure/node.js'
import { emitApart, evaluate } from '../../../core/evaluate.js'
import type { Level } from '../../../core/level.js'
import type { Pass } from '../../../core/pass.js'
import type { Path } from '../../../core/path.js'
import type { Domain, Outcomes } from '../../../core/plugins.js'
import type { Sink } from '../../../core/sink.js'
import type { Chain } from '../chain.js'
import { Census } from './census.js'
import { KeptTables } from './draws.js'
import { EntangledProgram, hasAliases } from './entangled.js'
import { GeneratorChain } from './generator-chain.js'
import type { Independence } from './independence.js'
import { sweep, type SweepHost } from './layers.js'
import { Finished, type Inspector, Stepper } from '../../../../machine/compiled/stepper.js'

export { Independence } from './independence.js'
export { RepeatedPrograms } from './repeats.js'

declare module '../../../core/attempt.js' {
  interface Needs {
    /** An inner generator's outcome has more to it than a table keeps, so it must run as part of the outer one. */
    readonly inlinedGenerators: object
  }
}

export interface GeneratorSettings {
  readonly chains: { solveChain<S>(pass: Pass, chain: Chain<S>, sink: Sink): Outcomes | undefined }
  readonly independence: Independence
  /** Whether each pass is one point of an integral. Only a generator that loops is then worth its setting up. */
  readonly isIntegrand: boolean
  /** Whether an audit found that the program's parts reach each other through objects or locals. */
  readonly isEntangled: boolean
  /** Whether inner generators always run as part of the outer one, and never share a table. */
  readonly inlinesGenerators: boolean
  /** Whether a generator that goes on and on without branching is replayed, which does not copy its locals. */
  readonly replaysLonePaths: boolean
  /** Whether undecided values may share one law, which the inner level of a chain would break up. */
  readonly hasJointValues: boolean
  readonly limits: {
    readonly loneLayers: number
    /** How many inner generators may be in the middle of being solved apart. */
    readonly nestedTables: number
    readonly exitsOfEndlessLoop: number
  }
}

/** The first way to try for a generator, once others have failed for its code. */
type Way = 'chain with a total' | 'chain' | 'sweep' | 'replay'

/** Until this many generators have been solved, each ends with a thorough check of its surroundings. */
const CHECKED_GENERATORS = 64

export class CompiledGenerators implements Domain {
  private readonly ways: Map<Code, Way> = new Map()
  /** For how many layers each generator has been swept, or -Infinity once it has branched. */
  private readonly loneLayers: Map<Code, number> = new Map()
  private readonly tables: KeptTables = new KeptTables()
  /** Those of the chain that is being solved. */
  private surroundings: Surroundings
  private readonly unsolved: Array<string | undefined> = []
  private readonly census: Census | undefined
  private readonly entangled: EntangledProgram | undefined
  private solved: number = 0

  constructor(
    private readonly pass: Pass,
    private readonly settings: GeneratorSettings
  ) {
    this.surroundings = settings.independence.topLevel
    this.entangled = settings.isEntangled ? new EntangledProgram(pass) : undefined
    this.census = pass.report.isExplaining ? new Census() : undefined
  }

  takes(node: Node): boolean {
    if (node.kind !== 'gen') return false
    const body = compiledBody(node)
    if (!body) this.noteUnfollowed(node)
    const isFollowed = body !== undefined && this.ways.get(body.code) !== 'replay'
    if (this.entangled && !isFollowed) throw this.entangled.giveUp()
    return (
      isFollowed &&
      (!this.settings.isIntegrand || this.entangled !== undefined || machineOf(body)?.loops === true)
    )
  }

  evaluate(level: Level, node: NodeOf<'gen'>, path: Path, sink: Sink): void {
    const body = compiledBody(node) as Mark
    const { report } = this.pass
    report.compiled.isUsed = true
    report.compiled.describeStates = this.census && (() => this.census?.describe())
    const mustSweep = this.settings.hasJointValues && path.world !== undefined
    if (mustSweep || this.wayFor(body) === 'sweep') return this.bySweep(level, node, body, path, sink)
    level.call(() => this.byChain(level, node, body, sink), undefined, path, {
      ledger: sink.ledger,
      take: (solved, next) =>
        solved ? emitApart(level, solved as Outcomes, next, sink) : evaluate(level, node, next, sink)
    })
  }

  private wayFor(body: Mark): Way {
    const hasCounter = machineOf(body)?.places.some(({ counter }) => counter > 0) === true
    return (
      this.ways.get(body.code) ??
      (this.settings.isIntegrand ? 'sweep' : hasCounter ? 'chain with a total' : 'chain')
    )
  }

  private noteUnfollowed({ body }: NodeOf<'gen'>): void {
    const { compiled } = this.pass.report
    const code = markOf(body)?.code
    const obstacle = code?.noMachine ?? code?.noTwin
    if (code && obstacle) compiled.obstacles.add(`${whereIs(code, obstacle.line)} has ${obstacle.what}.`)
    compiled.isUsed ||= code !== undefined
  }

  private giveUp({ code }: Mark, why: string | undefined): void {
    this.ways.set(code, 'replay')
    if (why !== undefined)
      this.pass.report.compiled.obstacles.add(
        `the generator at ${whereIs(code, code.line)} is replayed: ${why}`
      )
  }

  private stepperFor(body: Mark, isKeyed: boolean): Stepper<Pass> {
    const surroundings = isKeyed ? this.surroundings : new Surroundings(this.surroundings)
    surroundings.meet(body.code)
    if (!isKeyed) surroundings.add(body.captured)
    else surroundings.addConstants(body.captured)
    const { unsolved, settings } = this
    const maySolveApart = (key: string): boolean =>
      !settings.inlinesGenerators &&
      (this.tables.get(key) !== undefined ||
        (unsolved.length < settings.limits.nestedTables && !unsolved.includes(key)))
    const { entangled } = this
    const mayBeInner = !settings.inlinesGenerators && (unsolved.length > 0 || this.loneLayers.size > 0)
    const inspect: Inspector = (stop) => {
      if (!(stop instanceof Finished)) return entangled?.checkDraw(stop.node, surroundings)
      if (mayBeInner && isReference(stop.result) && hasAliases(stop.result, surroundings))
        throw this.pass.need({ kind: 'inlinedGenerators' })
      entangled?.checkOutcome(stop.result, surroundings)
    }
    return new Stepper(this.pass, body, surroundings, maySolveApart, inspect, entangled !== undefined)
  }

  private watcher(stepper: Stepper<Pass>): (state: State) => void {
    return ({ stack }) => {
      this.settings.independence.check(stepper.surroundings, false)
      this.census?.note(stack)
    }
  }

  private checkAtEnd(stepper: Stepper<Pass>): void {
    this.settings.independence.check(
      stepper.surroundings,
      this.unsolved.length === 0 && this.solved++ < CHECKED_GENERATORS
    )
  }

  /**
   * Gives up on a generator that threw. A fault of the program is thrown again by the replay, where it cannot be the
   * result of a change that runs made to each other.
   */
  private recover(stepper: Stepper<Pass>, error: unknown): void {
    stepper.surroundings.restore()
    if (this.pass.isInterrupted) throw error
    this.settings.independence.check(this.settings.independence.topLevel, false)
    this.giveUp(stepper.body, error instanceof Uncopyable ? error.message : stepper.surroundings.obstacle)
  }

  private byChain(level: Level, node: Node, body: Mark, sink: Sink): Outcomes | undefined {
    const { pass, surroundings: around } = this
    const standsAlone = level.world === undefined && !level.hasOuterCells
    around.meet(body.code)
    const key = keyOfNode(node, around)
    const known = standsAlone && key !== undefined ? this.tables.get(key) : undefined
    if (known) {
      this.settings.independence.check(this.settings.independence.topLevel, false)
      return known
    }
    const stepper = this.stepperFor(body, key !== undefined)
    const isTotal = this.wayFor(body) === 'chain with a total'
    const chain = new GeneratorChain(
      stepper,
      standsAlone ? this.tables : undefined,
      isTotal,
      this.watcher(stepper)
    )
    try {
      const attempt = pass.attempt(() =>
        this.solving(key, stepper, () => this.settings.chains.solveChain(pass, chain, sink))
      )
      this.checkAtEnd(stepper)
      // A chain is solved at an inner level, which cannot update the law of a value drawn around it. A sweep can.
      const maySweep = 'needs' in attempt && attempt.needs.kind === 'integration' && level.world !== undefined
      if (
        ('needs' in attempt && !maySweep) ||
        ('declined' in attempt && attempt.declined.code === 'budget-exceeded')
      )
        throw pass.interrupt(attempt)
      const solved = 'solved' in attempt ? attempt.solved : undefined
      if (!solved && this.ways.get(body.code) !== 'replay')
        this.ways.set(body.code, chain.misfit === 'counter' ? 'chain' : 'sweep')
      if (solved) pass.report.techniques.add('merged states of a compiled generator')
      // Moments are for this sink alone.
      if (solved && standsAlone && key !== undefined && !sink.takesMoments) this.tables.keep(key, solved)
      return solved
    } catch (error) {
      this.recover(stepper, error)
      return undefined
    }
  }

  private solving<A>(key: string | undefined, { surroundings }: Stepper<Pass>, solve: () => A): A {
    const around = this.surroundings
    this.surroundings = surroundings
    this.unsolved.push(key)
    try {
      return solve()
    } finally {
      this.unsolved.pop()
      this.surroundings = around
    }
  }

  /** Counts a layer, and gives the generator up to replay if it has had nothing to merge for long enough. */
  private isLonePath(body: Mark, states: number): boolean {
    const layers = states > 1 ? -Infinity : (this.loneLayers.get(body.code) ?? 0) + 1
    this.loneLayers.set(body.code, layers)
    if (layers <= this.settings.limits.loneLayers || !this.settings.replaysLonePaths) return false
    this.pass.report.hasLonePaths = true
    this.giveUp(body, undefined)
    return true
  }

  private bySweep(level: Level, node: Node, body: Mark, path: Path, sink: Sink): void {
    const stepper = this.stepperFor(body, false)
    let hasFailed = false
    const host: SweepHost = {
      guarded: (run) => {
        try {
          return hasFailed ? undefined : run()
        } catch (error) {
          this.recover(stepper, error)
          hasFailed = true
          return undefined
        }
      },
      watch: this.watcher(stepper),
      noteLayer: (states) => (hasFailed ||= this.isLonePath(body, states)),
      exitsOfEndlessLoop: this.settings.limits.exitsOfEndlessLoop
    }
    sweep(level, stepper, host, path, sink, ({ values, weights, worlds, ledger }) => {
      host.guarded(() => this.checkAtEnd(stepper))
      if (hasFailed) return evaluate(level, node, path, sink)
      this.pass.report.techniques.add('merged states of a compiled generator')
      sink.ledger.absorb(ledger, path.weight)
      level.tasks.forEach(values.length, (i) =>
        sink.take(values[i], { weight: path.weight.mul(weights[i]), world: worlds[i], depth: path.depth })
      )
    })
  }
}
