import { show } from '../../../errors/show.js'
import { copyOf, Layout, LongScope, setField } from '../../../machine/scope.js'
import type { Support } from '../../../measure/distribution.js'
import { nodeOf } from '../../../measure/measure.js'
import { chainOf, type StepNode } from '../../../measure/node.js'
import type { Evaluator } from '../evaluate.js'
import type { Level } from '../level.js'
import { atDepth, type Path } from '../path.js'
import type { Sink } from '../sink.js'
import { draw, visitAll } from '../subprogram.js'
import { plainSupport } from './primitive.js'

/** Writing one field of a long scope into a record, which V8 keeps as a hash table. */
const FIELD_COST = 4

/** However many of its steps branch, a chain is one turn of any recursion that it is part of. */
const turned = (start: Path, path: Path, hasBranched: boolean): Path =>
  hasBranched ? atDepth(path, start.depth + 1) : path

/** The commonest chain, a `tap` of a primitive, which needs no scope. */
const evaluateTap = (
  level: Level,
  f: StepNode['f'],
  support: Support<unknown>,
  start: Path,
  sink: Sink
): void => {
  const { ledger } = sink
  visitAll(level, support, turned(start, start, support.values.length > 1), (value, drawn) => {
    const take: Sink['take'] = (measure, called) =>
      draw(
        level,
        nodeOf(measure, 'tap'),
        turned(start, called, called.weight !== drawn.weight),
        ledger,
        (_, next) => level.emit(sink, value, next)
      )
    level.call(f, value, drawn, { ledger, take })
  })
}

const evaluateSteps: Evaluator<StepNode> = (level, last, start, sink) => {
  const { pass, tasks } = level
  const { ledger } = sink
  const { base, steps } = chainOf(last)
  const layout = pass.guard.copies ? undefined : Layout.of(steps)
  const copyCost = layout ? 4 : 1 + Math.min(steps.length, 24) / 3
  pass.spend(steps.length / 2)
  if (steps.some(({ mode }) => mode === 'bind')) pass.report.constructs.add('step')

  const extended = (scope: unknown, index: number, value: unknown): unknown => {
    if (layout) {
      const long = scope instanceof LongScope ? scope : new LongScope(layout, copyOf(scope))
      return long.add(pass.guard.handOut(value))
    }
    const copy = copyOf(scope)
    setField(copy, steps[index].name, value)
    return copy
  }
  const finished = (scope: unknown): unknown => {
    if (!(scope instanceof LongScope)) return scope
    pass.spend(FIELD_COST * steps.length)
    return scope.toRecord()
  }

  // The choices along the first path give the size of the joint table, roughly, for messages.
  let [stepsSized, size] = [0, 1]
  const estimate = (index: number, ways: number): void => {
    stepsSized = index + 1
    size *= ways
    if (size > 100 && size < 1e12) pass.report.noteTable(size, `the scope at step ${show(steps[index].name)}`)
  }

  const from = (index: number, before: unknown, path: Path): void => {
    if (index === steps.length) return level.emit(sink, finished(before), path)
    if (tasks.isTooDeep()) return tasks.later(() => from(index, before, path))
    const { mode, f } = steps[index]
    // A step may change the fields that it is given, and the later steps go on from those.
    let given = before
    const take: Sink['take'] = (result, called) => {
      const scope = given
      if (mode === 'let') return from(index + 1, extended(scope, index, result), called)
      draw(
        level,
        nodeOf(result, mode),
        turned(start, called, called.weight !== path.weight),
        ledger,
        (value, drawn, ways) => {
          if (mode === 'tap') return from(index + 1, scope, turned(start, drawn, ways > 1))
          pass.spend(copyCost)
          if (index >= stepsSized) estimate(index, ways)
          level.settle(value, turned(start, drawn, ways > 1), ledger, (plain, next) =>
            from(index + 1, extended(scope, index, plain), next)
          )
        }
      )
    }
    if (before instanceof LongScope) level.call(() => before.passTo(f), undefined, path, { ledger, take })
    else level.call((scope) => f((given = scope)), before, path, { ledger, take })
  }

  draw(level, base, start, ledger, (value, drawn, ways) =>
    level.settle(value, turned(start, drawn, ways > 1), ledger, (plain, next) => from(0, plain, next))
  )
}

/** Runs a `Do` chain one path at a time. */
export const evaluateChain: Evaluator<StepNode> = (level, last, path, sink) => {
  const { mode, source, f } = last
  const support = mode === 'tap' && !level.pass.guard.copies ? plainSupport(level.pass, source) : undefined
  if (support) evaluateTap(level, f, support, path, sink)
  else evaluateSteps(level, last, path, sink)
}
