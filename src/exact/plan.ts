// What is tried when. The core, the domains and the solvers say what they lack, and take their limits from here.
// A constant that chooses between methods, or gives one up, belongs here. One that only prices work, or tunes a
// data structure without changing which method runs, stays beside its code.
import { type GiryError, isRefusal, Refusal, unlessRefused } from '../errors/giry-error.js'
import { audit, type AuditAllowance, type AuditReport } from '../machine/audit/index.js'
import { interferes } from '../machine/audit/interference.js'
import { PathByPath } from '../machine/path-by-path.js'
import { TooRough } from '../laws/continuous/tabulated.js'
import { isCloneFailure } from '../machine/scope.js'
import { compiledFileOf, type SourceFile } from '../measure/compiled.js'
import type { Node } from '../measure/node.js'
import type { Site } from '../numeric/cube/site.js'
import { NotFollowed } from '../lifting/boundary.js'
import { CompiledCode, type CompiledMethods, methodsOf } from './compiled-code.js'
import type { Attempt, Failure, Need } from './core/attempt.js'
import { Budget } from './core/budget.js'
import type { Sharing } from './core/guard.js'
import { Pass } from './core/pass.js'
import type { Plugins } from './core/plugins.js'
import { CUT_SUPPORTS } from './core/nodes/primitive.js'
import { notFollowed, Report } from './core/report.js'
import { evaluateProgram, type Results, TableResults } from './core/results.js'
import type { CoreLimits, Settings } from './core/settings.js'
import { Gaussians } from './domains/gaussians/index.js'
import { ExactReals, Reals } from './domains/reals/index.js'
import { CARDS_AS_READ, Shuffles } from './domains/shuffles/index.js'
import { orderByPivot, Vectors, type VectorSettings } from './domains/vectors/index.js'
import type { Request } from './options.js'
import { type ChainLimits, ChainSolver } from './solvers/chains/index.js'
import type { GeneratorSettings } from './solvers/chains/compiled/index.js'
import { type EliminationSettings, EliminationSolver } from './solvers/elimination/index.js'
import { type Integrand, Integration } from './solvers/integration/index.js'
import { TooNear } from './tails/range.js'
import { type VariableSettings, Variables } from './variables/variable.js'

// Thresholds

const CORE: CoreLimits = {
  // The default budget then allows a table of about 320 MB.
  bytesPerUnit: 8,
  // A path keeps the table of each draw that it has made: about twice the largest table in all.
  heldEntriesPerUnit: 1 / 10,
  // Past this share of the budget, long fractions give way to floats, which still have time to finish.
  shareForDigits: 1 / 2,
  // A longer finite support has its negligible tails left out, like an infinite one.
  longestWholeSupport: 200_000,
  // A cheaper sub-program is quicker to evaluate again than to keep.
  workWorthKeeping: 300,
  // An `iterate` drops rare states only if it has more than this many, and they have grown for this many steps.
  manyStates: 1000,
  growingSteps: 10,
  // These keep memory under a gigabyte. A paused generator holds several times as much as a bind.
  waitingTasks: 1_100_000,
  waitingGenerators: 400_000,
  yieldsOnOnePath: 2_000_000,
  // Each level takes call stack.
  nestedLevels: 100
}

const VARIABLES: VariableSettings['limits'] = {
  // In more dimensions, quadrature is no better than sampling.
  dimensions: 3,
  // Laws built on laws are evaluated by recursion, which these keep within the call stack.
  lawDepth: 900,
  monotoneMaps: 200,
  // Each numeric sum is tabulated before the next. Once their errors add up to this, sampling is quicker.
  convolutionError: 1e-7,
  // So few pieces are not blended, which keeps their closed families.
  piecesKeptApart: 6,
  // Finding the roots of a polynomial takes the fourth power of its degree. A density needs none found.
  polynomialDegree: 32,
  densityDegree: 200,
  // Draws whose chance is undecided may take this share of the budget, before that chance is integrated over.
  shareForUpdates: 1 / 4
}

const VECTORS: VectorSettings['limits'] = {
  // So few elements match in at most 77 patterns. Of more, only the counts that the program reads are decided.
  lengthForWholeMatches: 12,
  // Listed continuous elements are combined one by one, which seldom stays closed for more.
  listedReals: 64,
  // The most values of a vector that is listed on a guess: a continuous one, or one that a result may hide.
  listedUnasked: 100_000,
  // Squaring a mixed law pairs all of its atoms and pieces.
  pairsOfParts: 20_000,
  // A joint table of several folds costs much but serves all paths, so it waits until they have cost this much.
  workBeforeJointTable: 50_000,
  jointTableEntries: 300_000
}

/** A path that reads a shuffle this far, a dozen distinct cards, nearly always has too many others beside it. */
const MOST_WAYS_TO_DEAL = 1e18

/** A chain with fewer draws is quicker to walk than to analyse. */
const LEAST_DRAWS_TO_ELIMINATE = 3

export const ELIMINATION: EliminationSettings['limits'] = {
  // Each race inside another repeats the work of both methods.
  nestedLevels: 12,
  // Either method visits every step, so a long chain is given that much before they first take turns.
  firstAllowance: 100_000,
  allowancePerStep: 300,
  // Plain enumeration gets this share of each allowance, in case the true joint is small.
  plainShare: 1 / 16,
  // Arithmetic on typed arrays is quick and holds no objects. So it may take several budgets, at a price that
  // leaves plain enumeration half of its own if it fails.
  budgets: 4,
  price: 1 / 8,
  // A program that builds a chain on every path stops trying once failures have taken this share of the work.
  wastedShare: 1 / 4,
  // A failure counts for at least this much, since each attempt has to be set up.
  leastWaste: 1000,
  tables: {
    // 256 MB of floats.
    cells: 2 ** 25,
    wideCells: 2 ** 21,
    // About 500 MB.
    footprint: 60_000_000,
    // Each step also takes about 1 kB, however small its table.
    steps: 400_000,
    // Fractions that would take more than about half a second give way to floats, unless asked for by name.
    fractionWork: 5e6,
    fractionBytes: 4e8,
    workPerRun: 20_000
  }
}

const CHAINS: ChainLimits = {
  // A finite chain has an exact answer, which is worth this much even if few of its states matter.
  workToProveFinite: 300_000,
  // The share of the work left after which a chain is answered as well as it can be. The rest is for what follows.
  patience: 0.85,
  // With fewer states waiting, the order in which they are explored matters little.
  wideFrontier: 200,
  wideFrontierWithoutResults: 20_000,
  // A finite chain loses at most this share of its time to the search by falling mass.
  probeShare: 1 / 4,
  // Bounds improve too slowly to be worth more of the budget than this for one solve.
  estimateShare: 1 / 3,
  // The law of a total takes each step many times, so it first learns this many by heart.
  workOnKeptSteps: 2_000_000,
  // An `iterate` that proves to hold something undecided starts again, which doubles the work at each level.
  nestedIterates: 3
}

const COMPILED = {
  generators: {
    // Each takes a level. A deeper recursion goes on in the state of the innermost.
    nestedTables: 40,
    // Copying the locals of a generator that has not branched in so many draws is most of its cost.
    loneLayers: 100,
    // A loop with few ways out is finite, and is followed to its end however little mass is left.
    exitsOfEndlessLoop: 30
  } satisfies GeneratorSettings['limits'],
  // Twins seldom need much work where they help, and integration must still get its turn.
  shareForTwins: 1 / 2,
  // Replay seldom finishes where merging could not.
  shareForReplay: 1 / 16
}

const TAILS = {
  // How many values of each infinite draw are listed, in turn, until the rest all take one branch.
  listed: [16, 128, 1024],
  // It only sharpens an answer that has true bounds, so it may not take much longer than that did.
  timesFirstWork: 4,
  leastWork: 1_000_000,
  share: 1 / 2
}

const INTEGRATION: Integrand['limits'] = {
  // Enough points to see every dimension, at a small share of the work.
  pilotPoints: 64,
  pilotShare: 1 / 10,
  // The error of an integral allows for only a little unexplored mass.
  unresolved: 1e-6,
  // Quantiles are read from a cloud of weighted points, which must fit in memory and not rest on a few of them.
  cloudPoints: 1_000_000,
  leastEffectiveSize: 300,
  // A result with more values than this is taken to be continuous itself.
  outcomes: [0, 1200, 200, 200]
}

const RECURSION = {
  // Through more random choices than this, a recursion is first treated as endless.
  firstDepth: 300,
  // Pruning starts coarsely, since the number of paths may grow very quickly as the floor falls.
  firstFloor: Math.log(1e-4),
  // An integration has no further passes, so it prunes finely at once.
  integrationFloor: Math.log(1e-13),
  // A recursion that was cut short gets one more try to finish, within these.
  completionDepth: 20_000,
  completionWork: 400_000
}

const DEEPENING = {
  passes: 40,
  // Further passes stop once they have taken this share of the budget, and each but the first may take this one.
  share: 1 / 4,
  sharePerPass: 1 / 2,
  // Each tail is cut this far below the tolerance, in logs, since a program may have a thousand of them.
  margin: 7,
  // An atom of an observed law is sought down to this log mass, far below the least double.
  rarestAtom: -2000,
  // The work of exploring further for one number of a law.
  workForOneNumber: 4_000_000
}

const SHARING = {
  // With this few paths, running each from the start is quick, and relies on no audit.
  fewPaths: 3000,
  // Equal objects that a program tells apart are the hardest for an audit to see, so that is worth more paths.
  pathsForEqualObjects: 30_000,
  // With this many it is hopeless.
  tooManyPaths: 1e9,
  // A change that the first audit missed is on a rare branch, or late in a long program.
  secondAudit: { steps: 100_000, paths: 300, repeats: 1000 } satisfies AuditAllowance
}

/** What sampling and inference ask of exact evaluation. */
export const FOR_SAMPLING = {
  // The work of a search for an `observe` or a `score`.
  workToFindWeights: 20_000,
  // A table to draw from may leave out this much of the mass.
  unresolved: 1e-9
}

/** An answer whose numeric laws leave a larger error than this is no better than a sample. */
export const MAX_NUMERIC_ERROR = 1e-3
/** All the passes for one answer may take this many budgets. An integration alone may have to start again twice. */
const BUDGETS_PER_JOB = 3
/** Setting up a pass, in units of work. */
const PASS_COST = 30

// Jobs and passes

/** How a program is evaluated. Each retry changes a part of it. */
export interface Strategy extends Pick<
  Settings,
  'exact' | 'insistsOnFractions' | 'logTail' | 'maxDepth' | 'logFloor' | 'dropsRareStates' | 'sharing'
> {
  /** As in `VectorSettings`. */
  readonly listsUpTo: number
  readonly hasWholeMatches: boolean
  /** As in `VariableSettings`. */
  readonly combines: boolean
  readonly keepsPolygons: boolean
  /** Whether it `keepsSpans`. That is tried once, before polygons are. */
  readonly spans: 'untried' | 'on' | 'off'
  /** As in `GeneratorSettings`. */
  readonly replaysLonePaths: boolean
  /** Whether normal draws keep their joint law. That is tried once, if laws of single values have failed. */
  readonly jointNormals: 'untried' | 'on' | 'off'
  /** Whether even a short `Do` chain is eliminated, in case its continuous draws are never read. */
  readonly eliminatesAll: boolean
  /** Present once a continuous draw has proved to be needed as a number. */
  readonly integrates: Extract<Need, { kind: 'integration' }> | undefined
  /** Whether the job is of use only if it explores all of the mass. */
  readonly leavesNothingOut: boolean
  /** Whether the result's law is known only through questions. */
  readonly asksQuestions: boolean
  /** Whether compiled generators are evaluated by their states, and not replayed. */
  readonly mergesGenerators: boolean
  /** Whether inner ones run as part of the outer one, in place of having tables. */
  readonly inlinesGenerators: boolean
  /** An audit that forbids sharing, while the program is tried as compiled generators, which need no sharing. */
  readonly overruled: AuditReport | undefined
}

/** The work towards one answer about a program. */
export interface Job {
  readonly node: Node
  readonly request: Request
  readonly strategy: Strategy
  readonly budget: Budget
  /** Whether an audit saw its paths make different numbers of observations. */
  readonly hasUnevenObservations: boolean
  /** The user's own objects, which an audit found the same in every run. */
  readonly constants: ReadonlySet<object>
  /** Whether runs of the program that take turns disturb each other. It is worked out when first asked. */
  readonly interferes: () => boolean
}

const SHARED: Sharing = { kind: 'objects' }
const UNSHARED: Sharing = { kind: 'nothing' }

/** The most sharing that an audit of the program allows. */
const sharingFor = (operation: string, node: Node, found: AuditReport): Sharing => {
  const { mutates, isEntangled, hasEqualObjects, paths, constants } = found
  const isWorthReplaying =
    (mutates && paths <= SHARING.fewPaths) || (hasEqualObjects && paths <= SHARING.pathsForEqualObjects)
  if (!isEntangled && !isWorthReplaying) return mutates ? { kind: 'copies', constants } : SHARED
  const flattened = new PathByPath(node)
  try {
    const isHopeless = paths > SHARING.tooManyPaths && paths < Infinity
    if (!isHopeless && !audit(operation, flattened.node).isEntangled) return UNSHARED
  } finally {
    flattened.restore()
  }
  throw new Refusal(operation, {
    code: 'unsupported',
    reason:
      'parts of the program share a local or an object that they change, or compare objects by identity, so its paths cannot be merged.',
    rewrite: 'Return new values in place of changing old ones.',
    otherwise: 'Or use sample.'
  })
}

/** Whether a program is one compiled generator, with at most some maps of its result. */
const isCompiledGenerator = (node: Node): boolean => {
  let inner = node
  while (inner.kind === 'map' || inner.kind === 'normalize') inner = inner.source
  const file = inner.kind === 'gen' ? compiledFileOf(inner.body) : undefined
  return file !== undefined && methodsOf(file).hasMachine(inner)
}

const logTailFor = (tolerance: number): number => Math.log(tolerance) - DEEPENING.margin

/** A job with the first strategy to try. A program is audited unless it is part of one that was. */
export const jobFor = (node: Node, request: Request, isAudited: boolean = true): Job => {
  const found = isAudited ? audit(request.operation, node) : undefined
  const overruled = found?.isEntangled === true && isCompiledGenerator(node) ? found : undefined
  const strategy: Strategy = {
    exact: request.weights !== 'float',
    insistsOnFractions: request.weights === 'rational',
    logTail: logTailFor(request.tolerance),
    maxDepth: RECURSION.firstDepth,
    logFloor: undefined,
    dropsRareStates: false,
    sharing: found && !overruled ? sharingFor(request.operation, node, found) : SHARED,
    listsUpTo: 0,
    hasWholeMatches: false,
    combines: true,
    keepsPolygons: false,
    spans: 'untried',
    replaysLonePaths: true,
    jointNormals: 'untried',
    eliminatesAll: false,
    integrates: undefined,
    asksQuestions: false,
    leavesNothingOut: false,
    mergesGenerators: true,
    inlinesGenerators: false,
    overruled
  }
  const budget = new Budget(BUDGETS_PER_JOB * request.budget)
  const { compiled } = request.report
  compiled.file ??= found?.compiledFile
  compiled.isUsed ||= found?.compiledFile !== undefined
  let verdict: boolean | undefined
  return {
    node,
    request,
    strategy,
    budget,
    hasUnevenObservations: found?.hasUnevenObservations === true,
    constants: found?.constants ?? new Set(),
    interferes: () => (verdict ??= interferes(node))
  }
}

const changed = (job: Job, change: Partial<Strategy>): Job => ({
  ...job,
  strategy: { ...job.strategy, ...change }
})

/** A job for a further question about the same program, with what has been learnt and a budget of its own. */
export const renewed = (job: Job, node: Node): Job => ({
  ...job,
  node,
  budget: new Budget(BUDGETS_PER_JOB * job.request.budget)
})

/** A job that explores the same program down to a finer tolerance, if that is cheap. */
export const deepened = (job: Job, tolerance: number): Job => {
  const request = {
    ...job.request,
    tolerance,
    budget: Math.min(job.request.budget, DEEPENING.workForOneNumber)
  }
  return renewed(changed({ ...job, request }, { exact: false, logTail: logTailFor(tolerance) }), job.node)
}

/** A point of integration, with the chains that elimination declined at the earlier ones. */
interface Fixing {
  readonly site: Site
  readonly declined?: WeakSet<Node>
}

const CHAIN_SOLVER = /* @__PURE__ */ new ChainSolver(CHAINS)

const forCompiledCode = ({ strategy, interferes }: Job, pass: Pass, isIntegrand: boolean): CompiledCode =>
  new CompiledCode(pass, {
    chains: CHAIN_SOLVER,
    interferes,
    isIntegrand,
    isEntangled: strategy.overruled !== undefined,
    inlinesGenerators: strategy.inlinesGenerators,
    replaysLonePaths: strategy.replaysLonePaths && strategy.overruled === undefined,
    hasJointValues: strategy.jointNormals === 'on',
    limits: COMPILED.generators
  })

const pluginsFor = (job: Job, pass: Pass, fixing: Fixing | undefined): Plugins => {
  const { combines, listsUpTo, hasWholeMatches, jointNormals, eliminatesAll } = job.strategy
  const variables = new Variables(
    pass,
    {
      combines,
      keepsPolygons: combines && job.strategy.keepsPolygons,
      keepsSpans: combines && !fixing && job.strategy.spans === 'on',
      site: fixing?.site,
      limits: VARIABLES
    },
    (own) => new ExactReals(own, orderByPivot)
  )
  const evaluateAt = (node: Node, site: Site): Attempt<TableResults> =>
    runPass({ ...job, node, budget: pass.budget }, (inner) => new TableResults(inner), { site })
  const followsCompiledCode = job.strategy.mergesGenerators && (!fixing || job.request.report.compiled.isUsed)
  const compiledCode = followsCompiledCode ? forCompiledCode(job, pass, fixing !== undefined) : undefined
  const leastDraws = eliminatesAll && !fixing ? 0 : LEAST_DRAWS_TO_ELIMINATE
  return {
    domains: [
      new Gaussians(variables, jointNormals === 'on'),
      new Reals(variables, evaluateAt),
      new Shuffles(pass, {
        mostWays: MOST_WAYS_TO_DEAL,
        constants: job.constants,
        keepIdentities: (objects) => compiledCode?.keepIdentities(objects)
      }),
      new Vectors(variables, { listsUpTo, hasWholeMatches, limits: VECTORS }),
      ...(compiledCode ? [compiledCode] : [])
    ],
    solvers: [
      new EliminationSolver(pass, { leastDraws, declined: fixing?.declined, limits: ELIMINATION }),
      CHAIN_SOLVER
    ]
  }
}

/** Evaluates the program once, under the job's strategy, into what `gather` makes. */
const runPass = <R extends Results>(job: Job, gather: (pass: Pass) => R, fixing?: Fixing): Attempt<R> => {
  const { request, strategy } = job
  const site = fixing?.site
  const settings: Settings = {
    operation: request.operation,
    budget: request.budget,
    exact: strategy.exact && !site,
    insistsOnFractions: strategy.insistsOnFractions,
    multipliesDensities: request.densities === 'multiply',
    logTail: strategy.logTail,
    maxDepth: strategy.maxDepth,
    logFloor: strategy.logFloor,
    dropsRareStates: strategy.dropsRareStates,
    sharing: strategy.sharing,
    limits: CORE,
    onObservation: site && ((likelihood, distance) => site.noteObservation(likelihood.log(), distance))
  }
  if (site) job.budget.spend(PASS_COST)
  return job.budget.lend(request.budget, (budget) => {
    const pass = new Pass(settings, budget, request.report, (own) => pluginsFor(job, own, fixing))
    return evaluateProgram(pass, job.node, gather(pass))
  })
}

// Retries

/** The change of strategy that meets a need. */
const changeFor = ({ node, request, strategy }: Job, need: Need): Partial<Strategy> => {
  if (strategy.overruled && (need.kind === 'lessSharing' || need.kind === 'replayedGenerators'))
    return { sharing: sharingFor(request.operation, node, strategy.overruled), overruled: undefined }
  switch (need.kind) {
    case 'floats':
      return { exact: false }
    case 'fewerStates':
      return { dropsRareStates: true, exact: false }
    // `explore` prunes for itself, so this comes from an integration.
    case 'pruning':
      return strategy.leavesNothingOut ? {} : { logFloor: RECURSION.integrationFloor }
    // What needed a plain number may have been the fold, so the listed vector is first tried without.
    case 'listedVectors':
      return need.length > strategy.listsUpTo ? { listsUpTo: need.length, integrates: undefined } : {}
    case 'wholeMatches':
      return { hasWholeMatches: true }
    case 'separateValues':
      if (!strategy.combines || strategy.keepsPolygons) return { combines: false }
      if (request.report.hasExtremes && strategy.spans === 'untried') return { spans: 'on' }
      return request.report.hasUniformPairs ? { spans: 'off', keepsPolygons: true } : { combines: false }
    case 'integration':
      return strategy.eliminatesAll ? { integrates: strategy.integrates ?? need } : { eliminatesAll: true }
    case 'replayedGenerators':
      return { mergesGenerators: false }
    case 'inlinedGenerators':
      return { inlinesGenerators: true }
    case 'questions':
      return { asksQuestions: true }
    case 'lessSharing': {
      if (strategy.sharing.kind !== 'objects') return { sharing: UNSHARED }
      const sharing = sharingFor(request.operation, node, audit(request.operation, node, SHARING.secondAudit))
      return { sharing: sharing.kind === 'objects' ? UNSHARED : sharing }
    }
  }
}

const unmet = (operation: string, need: Need): GiryError =>
  new Refusal(operation, {
    code: 'unsupported',
    reason:
      need.kind === 'integration'
        ? `${need.source} is needed as a plain number, which cannot be done here.`
        : 'a continuous value is used again after arithmetic with another.',
    otherwise: 'Use sample, or a query that may sample.'
  })

/** Whether a failure may only show that the continuous values depend on each other. */
const mayLackJointLaw = (failure: Failure): boolean =>
  'declined' in failure
    ? failure.declined.code === 'unsupported'
    : failure.needs.kind === 'separateValues' || failure.needs.kind === 'integration'

/** The answer with the normal draws kept in one joint law. Nothing if that does not help. */
const withJointNormals = <A>(job: Job, attempt: (job: Job) => Attempt<A>): { solved: A } | undefined => {
  const joint = changed(job, { jointNormals: 'on', combines: true, integrates: undefined })
  return unlessRefused(() => ({ solved: withRetries(joint, attempt) }))
}

/** Repeats `attempt` with the strategy that each failure asks for. It throws the refusal if there is none. */
export const withRetries = <A>(first: Job, attempt: (job: Job) => Attempt<A>): A => {
  for (let job = first; ;) {
    const result = attempt(job)
    if ('solved' in result) return result.solved
    const { strategy, request } = job
    if (strategy.jointNormals === 'untried' && request.report.hasNormals && mayLackJointLaw(result)) {
      const joint = withJointNormals(job, attempt)
      if (joint) return joint.solved
      job = changed(job, { jointNormals: 'off' })
    }
    const isTooCostly = 'declined' in result && result.declined.code === 'budget-exceeded'
    // The generator may have branched after all.
    if (isTooCostly && request.report.hasLonePaths && strategy.replaysLonePaths) {
      job = changed(job, { replaysLonePaths: false })
      continue
    }
    // Integrating over one of two values may succeed where their convolution is too sharp.
    const isRough = 'declined' in result && result.declined instanceof TooRough && strategy.combines
    const failure: Failure = isRough ? { needs: { kind: 'separateValues' } } : result
    if ('declined' in failure) throw failure.declined
    const change = changeFor(job, failure.needs)
    if (Object.entries(change).every(([name, value]) => strategy[name as keyof Strategy] === value))
      throw unmet(request.operation, failure.needs)
    job = changed(job, change)
  }
}

/** A job for the same question, on a share of the budget. */
const smaller = (job: Job, node: Node, share: number): Job =>
  renewed({ ...job, request: { ...job.request, budget: job.request.budget * share } }, node)

/** For a job that has met compiled code. */
const methodsFor = ({ request }: Job): CompiledMethods =>
  methodsOf(request.report.compiled.file as SourceFile)

const NEEDS_INTEGRATION = 'it has no closed form.'

/** The answer with continuous draws left undecided in compiled code. Nothing if that cannot be followed. */
const byTwins = <A>(first: Job, attempt: (job: Job) => Attempt<A>, mayIntegrate: boolean): A | undefined => {
  const { report } = first.request
  const { diagnosis } = report
  const job = smaller(first, methodsFor(first).withTwins(first.node), COMPILED.shareForTwins)
  try {
    const solved = withRetries(job, (current) =>
      current.strategy.integrates && !mayIntegrate
        ? { declined: new NotFollowed(NEEDS_INTEGRATION) }
        : attempt(current)
    )
    report.techniques.add('operators on continuous draws')
    return solved
  } catch (error) {
    // A fault of the program is met again when it is run as it was written.
    if (error instanceof NotFollowed && error.why !== NEEDS_INTEGRATION)
      report.compiled.obstacles.add(error.why)
    report.diagnosis = diagnosis
    return undefined
  }
}

/** The answer with the tail of each infinite draw as one range. Nothing unless that leaves no mass out. */
const byWholeTails = <A>(first: Job, attempt: (job: Job) => Attempt<A>): A | undefined => {
  const { request } = first
  const share = Math.min(
    TAILS.share,
    (TAILS.leastWork + TAILS.timesFirstWork * first.budget.spent) / request.budget
  )
  for (const count of TAILS.listed) {
    const report = new Report()
    try {
      const job = smaller(
        { ...first, request: { ...request, report } },
        methodsFor(first).withWholeTails(first.node, count),
        share
      )
      const solved = withRetries(changed(job, { leavesNothingOut: true }), (current) =>
        current.strategy.integrates || current.strategy.asksQuestions
          ? { declined: new NotFollowed(NEEDS_INTEGRATION) }
          : attempt(current)
      )
      request.report.techniques.delete(CUT_SUPPORTS)
      request.report.techniques.add('infinite tails as ranges')
      return solved
    } catch (error) {
      // A fault of the program has been met already, unless it lies beyond the tolerance.
      if (!(error instanceof TooNear)) break
    }
  }
  return undefined
}

/** An answer that left out the tails of draws, or a better one. */
const orWholeTails = <A>(solved: A, first: Job, attempt: (job: Job) => Attempt<A>): A => {
  const { compiled, techniques } = first.request.report
  return (
    (compiled.isUsed && techniques.has(CUT_SUPPORTS) ? byWholeTails(first, attempt) : undefined) ?? solved
  )
}

/**
 * As `withRetries`, for a whole question. Where compiled code needs a continuous draw, its twins are tried before
 * integration. Where merging its states costs too much, it is replayed as any other code is.
 */
export const withAllRetries = <A>(first: Job, attempt: (job: Job) => Attempt<A>): A => {
  const { compiled, techniques } = first.request.report
  let hasTriedTwins = false
  try {
    const found = withRetries(first, (job) => {
      if (!job.strategy.integrates || !compiled.isUsed || hasTriedTwins) return attempt(job)
      hasTriedTwins = true
      const solved = byTwins(first, attempt, false)
      return solved === undefined ? attempt(job) : { solved }
    })
    return orWholeTails(found, first, attempt)
  } catch (error) {
    if (isCloneFailure(error) && techniques.has(CARDS_AS_READ))
      throw new Refusal(first.request.operation, {
        code: 'unsupported',
        reason: 'structuredClone needs every card of a long shuffle.',
        rewrite: 'Copy it with slice.'
      })
    if (!isRefusal(error) || !compiled.isUsed) throw error
    const replayed = (): A =>
      withRetries(
        changed(smaller(first, first.node, COMPILED.shareForReplay), { mergesGenerators: false }),
        attempt
      )
    const mayReplay = first.strategy.overruled === undefined
    const solved =
      error.code === 'unsupported'
        ? byTwins(first, attempt, true)
        : mayReplay
          ? unlessRefused(replayed)
          : undefined
    if (solved === undefined) throw Refusal.adding(error, [...compiled.obstacles].map(notFollowed))
    return solved
  }
}

/** Runs `use` on the program as a function of its plain continuous draws. */
export const integrating = <A>(job: Job, use: (integration: Integration) => Attempt<A>): Attempt<A> => {
  const { request, budget, strategy } = job
  const declined = new WeakSet<Node>()
  const started = Integration.start({
    operation: request.operation,
    work: request.budget,
    budget,
    limits: INTEGRATION,
    evaluate: (site, gather) => runPass(job, gather, { site, declined })
  })
  if (!('solved' in started)) return started
  request.report.techniques.add('numeric integration')
  const { isUsed, obstacles } = request.report.compiled
  if (strategy.integrates)
    started.solved.notes.add(
      [strategy.integrates.why, isUsed ? undefined : strategy.integrates.rewrite].filter(Boolean).join(' ')
    )
  for (const obstacle of obstacles) started.solved.notes.add(notFollowed(obstacle))
  return use(started.solved)
}

// Infinite programs

/** A finished pass. */
export interface Explored<R> {
  readonly results: R
  readonly strategy: Strategy
  readonly work: number
}

/** The log of the unexplored mass over the mass found. */
const shortfallOf = ({ results }: Explored<Results>): number => {
  const { unexplored, trapped } = results.ledger
  return unexplored.isZero
    ? -Infinity
    : unexplored.log() - results.total().withDensities(0).add(trapped).log()
}

type PassWith<R> = (strategy: Strategy, work: number) => Attempt<Explored<R>>

const isTooFar = (failure: Failure): boolean =>
  'needs' in failure ? failure.needs.kind === 'pruning' : failure.declined.code === 'budget-exceeded'

/** Goes further out pass by pass, until the rest is within the tolerance of the evidence, or too costly. */
const deepen = <R extends Results>(
  first: Explored<R>,
  request: Request,
  passWith: PassWith<R>
): Attempt<Explored<R>> => {
  const { tolerance, budget } = request
  let [last, stride, spent, isSettled] = [first, Math.log(100), first.work, false]
  for (let count = 0; count < DEEPENING.passes && shortfallOf(last) > -Infinity; count++) {
    const { ledger } = last.results
    const { logTail, logFloor } = last.strategy
    // A density can outweigh any prior tail, so there the evidence must also have stopped growing. And an atom
    // would outrank every density, however rare it is.
    const mayGrow = (ledger.canGain || ledger.isScored) && !isSettled
    const mayBeOutranked =
      ledger.mayHideAtom && last.results.total().densities > 0 && logTail > DEEPENING.rarestAtom
    const excess = Math.max(
      shortfallOf(last) - Math.log(tolerance),
      mayGrow || mayBeOutranked ? -2 * logTail : 0
    )
    if (excess <= 0 || budget * DEEPENING.share - spent < last.work) break
    const heaviest = ledger.heaviestPruned > -Infinity ? ledger.heaviestPruned : 0
    const further: Strategy = {
      ...last.strategy,
      logTail: logTail - Math.min(excess + 2, -2 * logTail),
      logFloor:
        logFloor === undefined ? undefined : Math.min(logFloor, heaviest) - Math.min(excess + 2, stride)
    }
    const attempt = passWith(further, count === 0 ? budget : budget * DEEPENING.sharePerPass)
    if (!('solved' in attempt)) return isTooFar(attempt) ? { solved: last } : attempt
    const next = attempt.solved
    spent += next.work
    stride *= next.work < 3 * last.work ? 2 : 1
    isSettled = next.results.total().log() - last.results.total().log() <= Math.max(tolerance, 1e-13)
    const hasStalled =
      logFloor === undefined && next.results.ledger.unexplored.log() > ledger.unexplored.log() - 1e-3
    last = next
    if (hasStalled) break
  }
  return { solved: last }
}

/** Tries once more to follow a pruned recursion to its end, in case it is deep but finite. */
const followToItsEnd = <R extends Results>(
  pruned: Explored<R>,
  { request, strategy }: Job,
  passWith: PassWith<R>
): Explored<R> => {
  const isFinite = pruned.results.ledger.heaviestPruned === -Infinity
  const maxDepth = isFinite ? Infinity : RECURSION.completionDepth
  const whole = passWith(
    { ...pruned.strategy, logFloor: undefined, maxDepth, exact: strategy.exact, insistsOnFractions: true },
    isFinite ? request.budget : Math.min(request.budget, RECURSION.completionWork)
  )
  // What lies beyond the tolerance must not make a program fail.
  return 'solved' in whole && shortfallOf(whole.solved) <= shortfallOf(pruned) ? whole.solved : pruned
}

/** Evaluates a program, as far as it can be where some of it is infinite. */
export const explore = <R extends Results>(job: Job, gather: (pass: Pass) => R): Attempt<Explored<R>> => {
  const { request, budget } = job
  const passWith: PassWith<R> = (strategy, work) => {
    const before = budget.spent
    const attempt = runPass({ ...job, strategy, request: { ...request, budget: work } }, gather)
    return 'solved' in attempt
      ? { solved: { results: attempt.solved, strategy, work: budget.spent - before } }
      : attempt
  }
  let first = passWith(job.strategy, request.budget)
  if (job.strategy.leavesNothingOut && 'solved' in first && !first.solved.results.ledger.unexplored.isZero)
    return { declined: new NotFollowed('some of its mass is left out all the same.') }
  if ('needs' in first && first.needs.kind === 'pruning' && !job.strategy.leavesNothingOut) {
    request.report.techniques.add('pruned recursion')
    first = passWith({ ...job.strategy, logFloor: RECURSION.firstFloor, exact: false }, request.budget)
  }
  const furthest = 'solved' in first ? deepen(first.solved, request, passWith) : first
  const isPruned = 'solved' in furthest && furthest.solved.strategy.logFloor !== undefined
  return isPruned ? { solved: followToItsEnd(furthest.solved, job, passWith) } : furthest
}
