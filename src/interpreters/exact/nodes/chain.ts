import { show } from '../../../errors/show.js'
import { nodeOf } from '../../../measure/measure.js'
import { chainOf, type StepNode } from '../../../measure/node.js'
import type { Weight } from '../../../numeric/weight.js'
import { draw, type Evaluator } from '../evaluate.js'
import { asPlain, Pending, type Sink } from '../sink.js'
import type { World } from '../world.js'
import { copyOf, Layout, LongScope, setField } from '../../scope.js'

/** Runs a `Do` chain one path at a time. */
export const evaluateChain: Evaluator<StepNode> = (level, last, weight, world, sink, depth) => {
  const { run } = level
  const { ledger } = sink
  const { base, steps } = chainOf(last)
  const layout = run.guard.copies ? undefined : Layout.of(steps)
  const copyCost = layout ? 4 : 1 + Math.min(steps.length, 24) / 3
  const extended = (scope: unknown, index: number, value: unknown): unknown => {
    if (layout)
      return (scope instanceof LongScope ? scope : new LongScope(layout, copyOf(scope))).add(
        run.guard.handOut(value)
      )
    const copy = copyOf(scope)
    setField(copy, steps[index].name, value)
    return copy
  }
  const finished = (scope: unknown): unknown => {
    if (!(scope instanceof LongScope)) return scope
    run.spend(steps.length)
    return scope.toRecord()
  }
  run.spend(steps.length / 2)

  // The choices along the first path give the size of the joint table, roughly, for messages.
  let [reachedIndex, paths] = [0, 1]
  const estimate = (index: number, ways: number): void => {
    reachedIndex = index + 1
    paths *= ways
    if (paths > 100 && paths < 1e12) run.noteTable(paths, `the scope at step ${show(steps[index].name)}`)
  }

  /** Makes a plain number of a continuous draw before it enters the scope. */
  const settle = (value: unknown, reached: Weight, known: World, take: Sink['take']): void =>
    value instanceof Pending
      ? level.call(asPlain, value, reached, known, { ledger, take })
      : take(value, reached, known)

  const from = (index: number, before: unknown, reached: Weight, known: World, deep: number): void => {
    if (index === steps.length) return level.emit(sink, finished(before), reached, known)
    if (level.isTooDeep()) return level.later(() => from(index, before, reached, known, deep))
    const { mode, f } = steps[index]
    // A step may change the fields that it is given, and the later steps go on from those.
    let given = before
    const step = layout ? f : (input: unknown): unknown => f((given = input))
    const take: Sink['take'] = (result, asked, learnt) => {
      const scope = given
      if (mode === 'let') return from(index + 1, extended(scope, index, result), asked, learnt, deep)
      const here = learnt === known ? deep : depth + 1
      draw(level, nodeOf(result, mode), asked, learnt, ledger, here, (value, drawn, after, ways) => {
        const next = ways > 1 ? depth + 1 : here
        if (mode === 'tap') return from(index + 1, scope, drawn, after, next)
        run.spend(copyCost)
        if (index >= reachedIndex) estimate(index, ways)
        settle(value, drawn, after, (plain, settled, now) =>
          from(index + 1, extended(scope, index, plain), settled, now, next)
        )
      })
    }
    if (before instanceof LongScope)
      level.call(() => before.passTo(f), undefined, reached, known, { ledger, take })
    else level.call(step, before, reached, known, { ledger, take })
  }

  draw(level, base, weight, world, ledger, depth, (value, reached, known, ways) =>
    settle(value, reached, known, (plain, settled, now) =>
      from(0, plain, settled, now, ways > 1 ? depth + 1 : depth)
    )
  )
}
