import type { Body } from '../../../machine/unfold.js'
import { markOf } from '../../../measure/compiled.js'
import { isObject } from '../../../measure/containers.js'
import { nodeOf } from '../../../measure/measure.js'
import type { NodeOf } from '../../../measure/node.js'
import { Snapshot } from '../../../measure/snapshot.js'
import { OuterVariable } from '../../../lifting/boxes.js'
import type { Answers } from '../call.js'
import type { Evaluator } from '../evaluate.js'
import { atDepth, type Path } from '../path.js'
import { draw } from '../subprogram.js'

/** The stretches between yields that a generator has run, last first, with what it takes to repeat each. */
type History =
  | { readonly input: unknown; readonly path: Path; readonly answers: Answers; readonly past: History }
  | undefined

/** A generator that stands at a yield. The first outcome to arrive takes it, and the others rebuild it. */
interface Paused {
  body: Body | undefined
  readonly history: History
  readonly yields: number
}

const deeperIf = (path: Path, hasBranched: boolean): Path =>
  hasBranched ? atDepth(path, path.depth + 1) : path

const MAX_WATCHED_PARTS = 200

/** The mark of a compiled generator shows what it captured. If it changes that, its branches would see each other. */
const snapshotOfCaptured = ({ body }: NodeOf<'gen'>): Snapshot | undefined => {
  const mark = markOf(body)
  if (!mark?.isReady || !mark.captured.some(isObject)) return undefined
  const values = mark.captured.map((value) => (value instanceof OuterVariable ? value.asField() : value))
  return new Snapshot().record(values, MAX_WATCHED_PARTS)
}

export const evaluateGen: Evaluator<NodeOf<'gen'>> = (level, node, start, sink) => {
  const { pass } = level
  const { ledger } = sink
  pass.report.compiled.wouldGain ||= !markOf(node.body) && pass.settings.sharing.kind !== 'nothing'
  const { waitingGenerators, yieldsOnOnePath } = pass.settings.limits
  if (level.tasks.waiting > waitingGenerators)
    throw pass.tooCostly(`nests generators over ${waitingGenerators} deep`)

  const rebuild = (history: History): Body => {
    if (history && pass.onRebuild) throw pass.onRebuild()
    const stretches: Array<NonNullable<History>> = []
    for (let stretch = history; stretch; stretch = stretch.past) stretches.push(stretch)
    pass.spend(1 + stretches.length)
    const body = node.body()
    const next = (input: unknown): unknown => body.next(input)
    for (const { input, path, answers } of stretches.reverse()) level.repeat(next, input, path, answers)
    return body
  }

  const resume = (paused: Paused, input: unknown, path: Path): void => {
    if (path.depth > 1 && level.prunes(path.depth, path.weight, ledger)) return
    let body: Body
    const advance = (): unknown => {
      const outcome = level.handOut(input)
      body = paused.body ?? rebuild(paused.history)
      paused.body = undefined
      const before = snapshotOfCaptured(node)
      const next = body.next(outcome)
      if (before?.restore() === true) throw pass.need({ kind: 'lessSharing' })
      return next
    }
    const take = (result: unknown, called: Path): void => {
      const { done, value } = result as IteratorResult<unknown, unknown>
      if (done) return level.emit(sink, value, called)
      if (paused.yields > yieldsOnOnePath)
        throw pass.tooCostly(`yields over ${yieldsOnOnePath} times on one path`)
      const history = { input, path, answers: level.answers, past: paused.history }
      const next: Paused = { body, history, yields: paused.yields + 1 }
      draw(
        level,
        nodeOf(value, 'gen'),
        deeperIf(called, called.weight !== path.weight),
        ledger,
        (outcome, drawn, ways) => resume(next, outcome, deeperIf(drawn, ways > 1))
      )
    }
    level.call(advance, undefined, path, { ledger, take })
  }

  resume({ body: undefined, history: undefined, yields: 0 }, undefined, start)
}
