import { GiryError } from '../../errors/giry-error.js'
import { printable, show } from '../../errors/show.js'
import type { SourceFile } from '../../measure/compiled.js'
import { isObject } from '../../measure/containers.js'
import type { Node } from '../../measure/node.js'
import { Dice } from './dice.js'
import { fingerprint } from './fingerprint.js'
import { ShortcutTrial } from './shortcut-trial.js'
import { type SweepAllowance, Sweeper } from './sweep.js'
import { type Happening, TrialLog } from './trial-log.js'
import { Trial, type TrialLimits } from './trial.js'

/** What a few trial runs showed of a program. They can miss what happens only on other paths. */
export interface AuditReport {
  /** It changes a value that it drew or was given, so two paths must not share one. */
  mutates: boolean
  /**
   * Its parts reach each other through locals, or by the identity of objects. Only running each path from the
   * start is then right, even if paths are given copies.
   */
  isEntangled: boolean
  /** It handles distinct objects of the user's own that are equal, which `===` could tell apart. */
  hasEqualObjects: boolean
  /** Its paths observe different numbers of values, some of which may have a density. */
  hasUnevenObservations: boolean
  /** The file of one of its functions that was compiled, if any was. */
  compiledFile: SourceFile | undefined
  /** A rough number of its paths. Infinite for continuous draws, loops and long programs. */
  paths: number
  /** The user's own objects that it leaves unchanged. They are the same in every run. */
  readonly constants: Set<object>
}

/** How much an audit may do. A step is one node of the program, and is run two to five times. */
export interface AuditAllowance {
  /** No further path is started after this many. */
  readonly steps: number
  readonly paths: number
  /** As in `TrialLimits`. */
  readonly repeats?: number
}

/** Enough for short programs, at a cost of well under a millisecond. */
const QUICK: AuditAllowance = { steps: 100, paths: 12 }
const SWEEPS: SweepAllowance = { steps: 600, stepsForEffects: 30_000 }
const STEPS_PER_OPTION = 6
const FEW_REPEATS = 8
const DECOYS_PER_REPEAT = 12
/** What a part did to a local may show only at the end of a path, so a path may overrun the allowance. */
const LONGEST_PATH = 20_000

const LONGEST_QUOTE = 160

const quote = (source: unknown): string => {
  if (typeof source !== 'function') return 'the program'
  const text = printable(Function.prototype.toString.call(source).replace(/\s+/g, ' '))
  return `the function \`${text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text}\``
}

const impure = (operation: string, first: Happening, second: Happening): GiryError =>
  new GiryError(
    'invalid-parameter',
    `${operation}: two runs with the same draws differ: ${quote(first.source)} led to ${show(first.value)}, ` +
      `and then to ${show(second.value)}. It changes or reads something outside the model, such as an outer ` +
      'variable, array or counter, a #private field, Math.random or the clock. Make that state inside the model, or draw it there.'
  )

/** The places at which two runs differ, as far as both went. */
const differences = (first: Trial, second: Trial): number[] => {
  const places: number[] = []
  const length = Math.min(first.log.happenings.length, second.log.happenings.length)
  for (let i = 0; i < length; i++)
    if (first.log.happenings[i].fingerprint !== second.log.happenings[i].fingerprint) places.push(i)
  return places
}

const hasEqualObjects = (values: Iterable<unknown>): boolean => {
  const objects = [...new Set(values)].filter(isObject)
  return new Set(objects.map(fingerprint)).size < objects.length
}

/** Makes the run, undoes what it changed, and says what that was. */
const changesOf = (trial: Trial, node: Node): object[] => {
  trial.runWhole(node)
  const changed = trial.log.touched.changed()
  if (changed.length > 0) trial.log.touched.restore()
  return changed
}

/** Runs one path in several ways, and adds what that shows to the report. Returns the plain run. */
const auditPath = (
  operation: string,
  node: Node,
  seed: number,
  limits: TrialLimits,
  sweeper: Sweeper,
  report: AuditReport
): Trial => {
  const plainTrial = (): Trial => new Trial(new Dice(seed), new TrialLog(), limits)
  const first = plainTrial()
  const changed = new Set(changesOf(first, node))
  report.mutates ||= changed.size > 0
  report.paths = Math.max(report.paths, first.dice.paths)

  let repeated: Trial | undefined
  const repeat = (): Trial => {
    if (!repeated) changesOf((repeated = plainTrial()), node)
    return repeated
  }
  if (first.log.metObject) {
    for (const object of repeat().log.touched.objects())
      if (first.log.touched.has(object) && !changed.has(object)) report.constants.add(object)
    for (const object of changed) report.constants.delete(object)
    report.hasEqualObjects ||= [...first.log.lists].some(hasEqualObjects)
  }

  const isCopied = report.mutates ? (part: object) => !report.constants.has(part) : undefined
  const decoys = first.log.metObject || first.log.metClosure ? DECOYS_PER_REPEAT * limits.repeats : 0
  const disturbed = (first.log.metGenerator && decoys > 0 ? [true, false] : [true]).flatMap((rebuilds) => {
    // A rebuilt generator has forgotten what a sweep did to its locals.
    const sweeps = rebuilds && first.log.metGenerator ? undefined : { sweeper, earlier: first.log.made }
    const shortcut = new ShortcutTrial(seed, limits, { decoys, rebuilds, isCopied, sweeps })
    changesOf(shortcut, node)
    return differences(first, shortcut)
  })
  if (disturbed.length === 0 && !repeated) return first

  // What varies without mattering, such as a serial number that the outcome does not show, is harmless.
  const unsteady = differences(first, repeat())
  if (unsteady.some((place) => first.log.happenings[place].matters))
    throw impure(operation, first.log.happenings[unsteady[0]], repeat().log.happenings[unsteady[0]])
  report.isEntangled ||= disturbed.some((place) => !unsteady.includes(place))
  return first
}

/**
 * Tries a program out, to learn whether its paths may be forked and merged. It throws if the same draws give
 * different results, since such a program has no law. It leaves the user's objects as it found them.
 */
export const audit = (operation: string, node: Node, allowance: AuditAllowance = QUICK): AuditReport => {
  const report: AuditReport = {
    mutates: false,
    isEntangled: false,
    hasEqualObjects: false,
    hasUnevenObservations: false,
    compiledFile: undefined,
    paths: 1,
    constants: new Set()
  }
  const limits = { steps: LONGEST_PATH, repeats: allowance.repeats ?? FEW_REPEATS }
  const sweeper = new Sweeper(SWEEPS)
  const finished: Array<TrialLog['observed']> = []
  let [steps, widest, isSuspect] = [0, 0, false]
  // A draw with many options earns a path for each, if paths are short.
  const mayGoOn = (path: number): boolean =>
    path < Math.max(allowance.paths, widest) && steps < Math.max(allowance.steps, STEPS_PER_OPTION * widest)
  for (let path = 0; mayGoOn(path); path++) {
    const { log, stepsLeft, dice } = auditPath(operation, node, path, limits, sweeper, report)
    steps += limits.steps - stepsLeft
    widest = Math.max(widest, dice.widest)
    report.compiledFile ??= log.compiledFile
    if (log.isFinished) finished.push(log.observed)
    isSuspect ||= log.metObject || log.metClosure || log.wasRejected || log.observed.continuous > 0
    if (!isSuspect || report.isEntangled) break
  }
  report.hasUnevenObservations = finished.some(
    ({ all, continuous }) => all !== finished[0].all && continuous !== finished[0].continuous
  )
  report.hasEqualObjects ||= hasEqualObjects(report.constants)
  return report
}
