import { GiryError } from '../../../errors/giry-error.js'
import type { Support } from '../../../measure/distribution.js'
import { nodeOf } from '../../../measure/measure.js'
import { chainOf, type Node, type NodeOf, type StepNode } from '../../../measure/node.js'
import { isPlainData } from '../../../measure/outcome.js'
import { Snapshot } from '../../../measure/snapshot.js'
import { Weight } from '../../../numeric/weight.js'
import { Elimination } from '../../elimination/index.js'
import type { Host } from '../../host.js'
import { evaluateApart, visitAll } from '../evaluate.js'
import { Level } from '../level.js'
import type { Run } from '../run.js'
import type { Sink } from '../sink.js'
import type { World } from '../world.js'
import { plainWeight } from './observe.js'
import { smallSupport } from './primitive.js'

/** A chain with fewer draws than this is quicker to walk than to analyse. */
const LEAST_DRAWS = 3
const MAX_HEIGHT = 12
const FIRST_ALLOWANCE = 100_000
const STEP_ALLOWANCE = 300
/** Plain enumeration gets this share of each allowance, in case the true joint is small. */
const PLAIN_SHARE = 1 / 16
/** Elimination may spend this many budgets: arithmetic on typed arrays holds no objects. */
const BUDGETS = 4

const UNIT: ReadonlyArray<Weight> = [Weight.ONE]

const isUnweighted = (node: Node): boolean => {
  let inner = node
  while (inner.kind === 'symbolic' || inner.kind === 'concrete' || inner.kind === 'iid') inner = inner.source
  return inner.kind === 'primitive' || inner.kind === 'pure'
}

const quickSupport = (run: Run, node: Node): Support<unknown> | undefined => {
  if (node.kind === 'pure') return { values: [node.value], weights: UNIT }
  if (node.kind === 'primitive') return smallSupport(run, node.distribution)
  const factor = plainWeight(run, node)
  return factor && (factor.isZero ? { values: [], weights: [] } : { values: [undefined], weights: [factor] })
}

const hostFor = (run: Run, read: Snapshot): Host => ({
  exact: run.exact,
  insistsOnFractions: run.settings.insistsOnFractions,
  work: () => run.work,
  watch: (value) => void read.record(value),
  spend: (units) => {
    run.work += units
  },
  evaluate: (node, allowance) => {
    const { limit } = run
    run.limit = ++run.work + Math.min(allowance, run.settings.budget)
    try {
      const quick = quickSupport(run, node)

      if (quick) return quick.values.every(isPlainData) ? quick : 'opaque-unweighted'
      if (isUnweighted(node) && node.kind !== 'symbolic' && node.kind !== 'concrete')
        return 'opaque-unweighted'
      const tally = evaluateApart(run, node, 'sealed')
      if (tally.isPlain && tally.ledger.isEmpty && tally.values.every(isPlainData)) return tally
      return isUnweighted(node) ? 'opaque-unweighted' : 'opaque'
    } catch (error) {
      if (error !== run.fatal || !(error instanceof GiryError)) throw error
      return error.code === 'budget-exceeded' ? 'too-costly' : 'opaque'
    } finally {
      run.fatal = undefined
      run.limit = limit
    }
  }
})

const hasEnoughDraws = (chain: StepNode): boolean => {
  let draws = 0
  for (let step: Node = chain; step.kind === 'step'; step = step.source)
    if (step.mode === 'bind' && ++draws >= LEAST_DRAWS) return true
  return false
}

/** Alternates elimination with plain enumeration, so that neither can be much slower than the other. */
const race = (
  run: Run,
  node: NodeOf<'map' | 'flatMap'>,
  chain: StepNode,
  read: Snapshot
): Support<unknown> | undefined => {
  const host = hostFor(run, read)
  const last = (scope: unknown): Node =>
    node.kind === 'map' ? { kind: 'pure', value: node.f(scope) } : nodeOf(node.f(scope), 'flatMap')
  const elimination = new Elimination(chain, last, host)
  const total = BUDGETS * (run.limit - run.work)
  const start = run.work
  // Either method visits every step, so a long chain is given that much before they first take turns.
  const first = FIRST_ALLOWANCE + STEP_ALLOWANCE * chainOf(chain).steps.length
  for (let allowance = first; ; allowance *= 3) {
    const progress = elimination.advance(Math.min(allowance, total))
    const { plan } = elimination
    if (plan) run.noteTable(plan.largestTable, plan.costlyStep)
    if (progress.status === 'solved') {
      run.notes.techniques.add('variable elimination')
      return progress.support
    }
    if (progress.status === 'too-large') run.notes.blame = progress.error.message
    if (progress.status !== 'pending' || run.work - start > total || allowance > total) return undefined
    const plain = host.evaluate(node, allowance * PLAIN_SHARE)
    if (plain !== 'too-costly') return typeof plain === 'string' ? undefined : plain
  }
}

const sealedRace = (
  run: Run,
  node: NodeOf<'map' | 'flatMap'>,
  chain: StepNode
): Support<unknown> | undefined => {
  const { breaches } = run
  const read = new Snapshot()
  let support: Support<unknown> | undefined
  try {
    new Level(run, 'sealed').complete(() => {
      support = race(run, node, chain, read)
    })
  } catch (error) {
    if (run.breaches === breaches && read.changed().length === 0) throw error
  }
  // Tables cannot stand for steps that change the fields they read.
  if (!read.restore() && run.breaches === breaches) return support
  run.fatal = undefined
  return undefined
}

/**
 * Solves a `Do` chain and the function that consumes it by variable elimination, if that applies. It is
 * sealed off from undecided values around it, so whether it is tried never changes the questions asked.
 */
export const tryElimination = (
  level: Level,
  node: NodeOf<'map' | 'flatMap'>,
  weight: Weight,
  world: World,
  sink: Sink
): boolean => {
  const { run } = level
  const chain = node.source as StepNode
  const isWorthIt = hasEnoughDraws(chain) || (run.settings.eliminatesAll && !run.settings.point)
  if (!isWorthIt || level.height > MAX_HEIGHT || run.plainChains?.has(chain)) return false
  if (run.wastedOnElimination > FIRST_ALLOWANCE + run.work / 4) return false
  const plainChains = (run.plainChains ??= new WeakSet()).add(chain)
  const start = run.work
  const support = sealedRace(run, node, chain)
  const spent = run.work - start
  if (!support) {
    // Plain enumeration keeps its whole budget.
    run.work = start
    run.wastedOnElimination += spent + 1000
    return false
  }
  run.work = start + spent / (2 * BUDGETS)
  plainChains.delete(chain)
  visitAll(level, support, weight, world, (value, reached) => sink.take(value, reached, world))
  return true
}
