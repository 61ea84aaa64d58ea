import { GiryError } from '../../errors/giry-error.js'
import { type DensityRule, logDensityAt } from '../../laws/likelihood.js'
import { cumulative, pick, plainWeights } from '../../machine/choice.js'
import { isFault } from '../../machine/faults.js'
import type { Journal } from '../../machine/journal.js'
import type { Distribution } from '../../measure/distribution.js'
import type { Node, NodeOf } from '../../measure/node.js'
import { createRng, type Rng } from '../../numeric/random.js'
import { Forward } from '../../sampling/forward.js'
import { Ranking } from '../ranking.js'
import { Nested } from './nested.js'

/** Addresses tell apart this many depths of the stack. */
const LANES = 64
/** A trace costs about a hundred bytes a draw, and two are alive. */
const MAX_SITES = 2_000_000

/** A random choice that is no distribution of the program's: a mixture's component, a place in a list, or a seed. */
interface Auxiliary {
  readonly kind: 'auxiliary'
  readonly name: string
  draw(rng: Rng): unknown
  logDensity(x: unknown): number
}

export type Choice = Distribution | Auxiliary

/** One random choice of a run. Its address is `lane` and `place`, which stay put when other parts grow. */
export class Site {
  /** While it is defined, the next run takes this value at this address. */
  proposed: unknown = undefined

  constructor(
    readonly choice: Choice,
    readonly value: unknown,
    readonly logDensity: number,
    readonly index: number,
    readonly lane: number,
    readonly place: number
  ) {}
}

/** A run, with all its choices. */
export class Trace {
  readonly sites: Site[] = []
  readonly lanes: Array<Site[] | undefined> = []
  outcome: unknown = undefined
  journal: Journal | undefined = undefined
  /** -Infinity if a condition failed. */
  logWeight: number = -Infinity
  densities: number = 0
  /** The error that ended the run, if other values might have avoided it. The weight is then 0. */
  fault: Error | undefined = undefined

  at(lane: number, place: number): Site | undefined {
    return this.lanes[lane]?.[place]
  }
}

/** The value that a run is to take for the choice at an address, or nothing to draw it. */
export type Dictation = (choice: Choice, lane: number, place: number) => unknown

/** A wild count can make one run too long, as a wild scale can make it overflow. */
const isTooLong = (error: unknown): error is GiryError =>
  error instanceof GiryError && error.code === 'budget-exceeded'

export const logDensityOf = (choice: Choice, value: unknown): number =>
  choice.kind === 'auxiliary' ? choice.logDensity(value) : logDensityAt(choice, value)

/** Whether a value of one is worth trying for the other. A wrong guess only costs a rejected proposal. */
export const areAlike = (a: Choice, b: Choice): boolean => a.name === b.name && a.kind === b.kind

const NESTED_SEED: Auxiliary = {
  kind: 'auxiliary',
  name: 'normalize',
  draw: (rng) => rng.unit(),
  logDensity: () => 0
}

/**
 * Runs a program again, keeping the choices of an earlier trace where it can. Choices drawn afresh from
 * their priors cancel out of the acceptance ratio, so only kept and proposed ones enter `logRatio`.
 */
export class Tracer extends Forward {
  /** The log of the prior's share of the last run's acceptance ratio. */
  logRatio: number = 0
  /** How many proposed values the last run took up, and how many of those at their old index. */
  taken: number = 0
  takenInOrder: number = 0
  /** The steps of all runs, without those that the budget refused. */
  totalWork: number = 0
  readonly ranking: Ranking = new Ranking()
  private before: Trace = new Trace()
  private trace: Trace = new Trace()
  private redraws: ((site: Site) => boolean) | undefined = undefined
  private dictation: Dictation | undefined = undefined
  private readonly nested: Nested

  constructor(
    private readonly program: Node,
    rng: Rng,
    budget: number,
    densityRule?: DensityRule
  ) {
    super('infer', rng, 'weigh', budget, densityRule)
    this.nested = new Nested('infer', rng, 'reject', budget, densityRule)
    this.nested.custodian = this.custodian
  }

  /** A run that follows `before`, but draws afresh where `redraws` says so. */
  rerun(before: Trace, redraws?: (site: Site) => boolean): Trace {
    const trace = (this.trace = new Trace())
    this.before = before
    this.redraws = redraws
    this.logRatio = this.taken = this.takenInOrder = 0
    try {
      if (this.run(this.program)) {
        trace.outcome = this.value
        trace.journal = this.journal
        trace.logWeight = this.logWeight
        trace.densities = this.densities
        this.ranking.add(this.densities, this.observations)
      }
    } catch (error) {
      if (!isFault(error) && !isTooLong(error)) throw error
      trace.fault = error
    }
    return trace
  }

  /** A run that takes each dictated value that its choice can give, and draws the rest. It is no proposal. */
  runWith(dictation: Dictation): Trace {
    this.dictation = dictation
    const trace = this.rerun(new Trace())
    this.dictation = undefined
    return trace
  }

  override spend(steps: number): void {
    super.spend(steps)
    this.totalWork += steps
  }

  /** The program never gets an object that a trace holds, since it may change what it draws. */
  override draw({ distribution }: NodeOf<'primitive'>): unknown {
    const picker = distribution.kind === 'finite' ? distribution.picker?.() : undefined
    if (picker !== undefined)
      return picker.valueAt(this.visit({ kind: 'auxiliary', name: distribution.name, ...picker }))
    const value = this.visit(distribution)
    return Array.isArray(value) ? value.slice() : value
  }

  protected override choose(node: NodeOf<'mixture'>): number {
    const totals = cumulative(plainWeights('infer', node))
    const total = totals[totals.length - 1]
    return this.visit({
      kind: 'auxiliary',
      name: 'mixture',
      draw: (rng: Rng) => pick(totals, rng.unit()),
      logDensity: (i: number) =>
        i < totals.length ? Math.log((totals[i] - (i > 0 ? totals[i - 1] : 0)) / total) : -Infinity
    }) as number
  }

  /** The density of a nested law is not known, but that of the seed from which it is drawn is. */
  protected override normalize(node: NodeOf<'normalize' | 'truncate'>): undefined {
    this.nested.rng = createRng(this.visit(NESTED_SEED) as number)
    this.value = this.nested.accepted(node)
  }

  private visit(choice: Choice): unknown {
    const { sites, lanes } = this.trace
    const lane = this.stack.length % LANES
    const mates = (lanes[lane] ??= [])
    const old = this.before.at(lane, mates.length)
    const comparable = old !== undefined && areAlike(old.choice, choice) && this.redraws?.(old) !== true
    let value: unknown
    let logDensity = -Infinity
    if (comparable) {
      if (old.proposed === undefined) {
        value = old.value
        logDensity = old.choice === choice ? old.logDensity : logDensityOf(choice, value)
      } else {
        value = old.proposed
        logDensity = logDensityOf(choice, value)
        this.taken++
        if (old.index === sites.length) this.takenInOrder++
      }
    } else if (this.dictation !== undefined) {
      value = this.dictation(choice, lane, mates.length)
      if (value !== undefined) logDensity = logDensityOf(choice, value)
    }
    if (logDensity > -Infinity) {
      if (comparable && logDensity !== old.logDensity) this.logRatio += logDensity - old.logDensity
    } else {
      value = choice.draw(this.rng)
      logDensity = logDensityOf(choice, value)
      // A value that left the support is drawn afresh, which is reversible only if the same would happen back.
      if (comparable && (old.proposed !== undefined || logDensityOf(old.choice, value) > -Infinity))
        this.logRatio = -Infinity
    }
    const site = new Site(choice, value, logDensity, sites.length, lane, mates.length)
    mates.push(site)
    if (sites.push(site) > MAX_SITES)
      throw new GiryError(
        'budget-exceeded',
        `infer: one run makes more than ${MAX_SITES} draws, too many for 'mh'. Check that it ends, or use 'smc'.`
      )
    return value
  }
}
