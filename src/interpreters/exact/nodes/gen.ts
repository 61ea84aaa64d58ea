import { nodeOf } from '../../../measure/measure.js'
import type { NodeOf } from '../../../measure/node.js'
import type { Weight } from '../../../numeric/weight.js'
import { draw, type Evaluator } from '../evaluate.js'
import type { Log } from '../level.js'
import type { World } from '../world.js'

type Body = Iterator<unknown, unknown, unknown>

/** The stretches between yields that a generator has run, last first, with what it takes to repeat each. */
type History =
  { readonly input: unknown; readonly world: World; readonly log: Log; readonly past: History } | undefined

/** A generator that stands at a yield. The first outcome to arrive takes it, and the others rebuild it. */
interface Paused {
  body: Body | undefined
  readonly history: History
  readonly yields: number
}

/** A paused generator holds several times the memory of a bind. */
const MAX_NESTED = 400_000
const MAX_YIELDS = 2_000_000

export const evaluateGen: Evaluator<NodeOf<'gen'>> = (level, node, weight, world, sink, depth) => {
  const { ledger } = sink
  if (level.waiting > MAX_NESTED) throw level.run.overBudget(`nests generators over ${MAX_NESTED} deep`)

  const rebuild = (history: History): Body => {
    const stretches: Array<NonNullable<History>> = []
    for (let stretch = history; stretch; stretch = stretch.past) stretches.push(stretch)
    level.run.spend(1 + stretches.length)
    const body = node.body()
    const next = (input: unknown): unknown => body.next(input)
    for (let i = stretches.length - 1; i >= 0; i--)
      level.repeat(next, stretches[i].input, stretches[i].world, stretches[i].log)
    return body
  }

  const resume = (paused: Paused, input: unknown, reached: Weight, known: World, deep: number): void => {
    if (deep > 1 && level.prunes(deep, reached, ledger)) return
    let body: Body
    const advance = (): unknown => {
      const outcome = level.handOut(input)
      body = paused.body ?? rebuild(paused.history)
      paused.body = undefined
      return body.next(outcome)
    }
    const take = (result: unknown, asked: Weight, learnt: World): void => {
      const { done, value } = result as IteratorResult<unknown, unknown>
      if (done) return level.emit(sink, value, asked, learnt)
      if (paused.yields > MAX_YIELDS)
        throw level.run.overBudget(`yields over ${MAX_YIELDS} times on one path`)
      const next: Paused = {
        body,
        history: { input, world: known, log: level.log, past: paused.history },
        yields: paused.yields + 1
      }
      const here = learnt === known ? deep : deep + 1
      draw(level, nodeOf(value, 'gen'), asked, learnt, ledger, here, (outcome, drawn, after, ways) =>
        resume(next, outcome, drawn, after, ways > 1 ? here + 1 : here)
      )
    }
    level.call(advance, undefined, reached, known, { ledger, take })
  }

  resume({ body: undefined, history: undefined, yields: 0 }, undefined, weight, world, depth)
}
