import { GiryError, isRefusal, unlessRefused } from '../../errors/giry-error.js'
import { TooRough } from '../../laws/continuous/tabulated.js'
import type { Node } from '../../measure/node.js'
import { Weight } from '../../numeric/weight.js'
import { evaluate } from './evaluate.js'
import { Level } from './level.js'
import { type Notes, Restart, Run, type Settings } from './run.js'
import { lessSharing } from './sharing.js'
import type { Sink } from './sink.js'

/** Gathers the outcomes of a whole program. */
export interface Collector extends Sink {
  /** The total weight of what it has gathered. */
  total(): Weight
}

/** One evaluation of a program, to the end. */
export interface Pass<C> {
  readonly run: Run
  readonly collector: C
}

/** Recursion through more random choices than this is first treated as endless. */
export const FIRST_MAX_DEPTH = 300
/** A recursion that was cut short gets one more try to finish, within these limits. */
const COMPLETION_DEPTH = 20_000
const COMPLETION_WORK = 400_000
const FIRST_FLOOR = Math.log(1e-4)
const MAX_PASSES = 40

export const runPass = <C extends Collector>(
  node: Node,
  settings: Settings,
  notes: Notes,
  collect: (run: Run) => C
): Pass<C> => {
  const run = new Run(settings, notes)
  const collector = collect(run)
  const level = new Level(run, 'root')
  const weight = settings.exact ? Weight.ONE : Weight.FLOAT_ONE
  run.guard.evaluating(node, (guarded) =>
    level.complete(() => evaluate(level, guarded, weight, undefined, collector, 0))
  )
  return { run, collector }
}

/** Repeats `attempt` with the settings that each failed pass asks for. Other obstacles are thrown on. */
export const withRestarts = <T>(node: Node, first: Settings, attempt: (settings: Settings) => T): T => {
  for (let settings = first; ;) {
    try {
      return attempt(settings)
    } catch (error) {
      if (error instanceof TooRough && !settings.cautious) {
        settings = { ...settings, cautious: true }
        continue
      }
      if (error instanceof Restart && error.obstacle.kind === 'mutation') {
        settings = { ...settings, sharing: lessSharing(settings.operation, node, settings.sharing) }
        continue
      }
      if (!(error instanceof Restart) || error.obstacle.kind !== 'settings') throw error
      const { change } = error.obstacle
      if (Object.entries(change).every(([name, value]) => settings[name as keyof Settings] === value))
        throw new GiryError(
          'unsupported',
          `${settings.operation}: a continuous value is used again after arithmetic with another. Use sample, or a query that may sample.`
        )
      settings = { ...settings, ...change }
    }
  }
}

export const isDeep = (error: unknown): boolean => error instanceof Restart && error.obstacle.kind === 'deep'

/** The log of the unexplored mass over the mass found. */
const shortfall = ({ collector }: Pass<Collector>): number => {
  const { unexplored, trapped } = collector.ledger
  return unexplored.isZero
    ? -Infinity
    : unexplored.log() - collector.total().withDensities(0).add(trapped).log()
}

/**
 * Evaluates a program. If some of it is infinite, this goes further out pass by pass, until the rest is
 * within `tolerance` of the evidence found, or the budget allows no more.
 */
export const explore = <C extends Collector>(
  node: Node,
  first: Settings,
  tolerance: number,
  notes: Notes,
  collect: (run: Run) => C
): Pass<C> => {
  const attempt = (settings: Settings): Pass<C> | undefined => {
    try {
      return runPass(node, settings, notes, collect)
    } catch (error) {
      if (isRefusal(error) && (error.code === 'budget-exceeded' || isDeep(error))) return undefined
      throw error
    }
  }
  let pass: Pass<C>
  try {
    pass = runPass(node, first, notes, collect)
  } catch (error) {
    if (!isDeep(error)) throw error
    notes.techniques.add('pruned recursion')
    pass = runPass(node, { ...first, logFloor: FIRST_FLOOR, exact: false }, notes, collect)
  }
  const target = Math.log(tolerance)
  let [stride, spent, isSettled] = [Math.log(100), pass.run.work, false]
  for (let count = 0; count < MAX_PASSES && shortfall(pass) > -Infinity; count++) {
    const { run, collector } = pass
    // A density can outweigh any prior tail, so there the evidence must also have stopped growing.
    const excess = Math.max(
      shortfall(pass) - target,
      (run.gains || run.scores) && !isSettled ? -2 * run.settings.logTail : 0
    )
    const room = first.budget / 4 - spent
    if (excess <= 0 || room < run.work) break
    const { logTail, logFloor } = run.settings
    const step = Math.min(excess + 2, stride)
    const next = attempt({
      ...run.settings,
      budget: count === 0 ? first.budget : first.budget / 2,
      logTail: logTail - Math.min(excess + 2, -2 * logTail),
      logFloor:
        logFloor === undefined
          ? undefined
          : Math.min(logFloor, run.heaviestPruned > -Infinity ? run.heaviestPruned : 0) - step
    })
    if (!next) break
    spent += next.run.work
    stride *= next.run.work < 3 * run.work ? 2 : 1
    isSettled = next.collector.total().log() - collector.total().log() <= Math.max(tolerance, 1e-13)
    const hasStalled =
      next.collector.ledger.unexplored.log() > collector.ledger.unexplored.log() - 1e-3 &&
      logFloor === undefined
    pass = next
    if (hasStalled) break
  }
  if (pass.run.settings.logFloor === undefined) return pass
  const isFinished = pass.run.heaviestPruned === -Infinity
  const budget = isFinished ? first.budget : Math.min(first.budget, COMPLETION_WORK)
  // What lies beyond the tolerance must not make a program fail.
  const whole = unlessRefused(() =>
    attempt({
      ...pass.run.settings,
      logFloor: undefined,
      exact: first.exact,
      maxDepth: isFinished ? Infinity : COMPLETION_DEPTH,
      budget,
      insistsOnFractions: true
    })
  )
  return whole && shortfall(whole) <= shortfall(pass) ? whole : pass
}
