// Steps a compiled generator whose locals hold undecided values, a draw at a time, as `iterate` does. States that
// differ only in those values share a tally, so that the domains can merge them.
import type { State } from '../../../../machine/compiled/state.js'
import { Weight } from '../../../../numeric/weight.js'
import type { Level } from '../../../core/level.js'
import type { Pass } from '../../../core/pass.js'
import type { Path } from '../../../core/path.js'
import type { Outcomes } from '../../../core/plugins.js'
import type { Sink } from '../../../core/sink.js'
import { draw, ledgerWithin, visitAll } from '../../../core/subprogram.js'
import { Tally } from '../../../core/tally.js'
import { received, simpleDraw, watchDraw } from './draws.js'
import { Finished, type Stepper, type Waiting } from '../../../../machine/compiled/stepper.js'

/** What a sweep needs from the one who started it. */
export interface SweepHost {
  /** Runs a part of the generator. It gives nothing once the sweep has been given up. */
  guarded<A>(run: () => A): A | undefined
  watch(state: State): void
  /** Told how many states each layer has. It may give the sweep up. */
  noteLayer(states: number): void
  /** A loop that has stopped after this many different numbers of draws is taken to be endless. */
  readonly exitsOfEndlessLoop: number
}

interface Group {
  readonly state: State
  readonly tally: Tally
}

const ENDLESS =
  'A loop that keeps a continuous value may go on without end, so its longest runs are left out.'

/** A tally is given the opaque values of a state, and a lone one by itself. */
const packed = ({ opaque }: State): unknown => (opaque.length > 1 ? opaque : opaque[0])

const unpacked = ({ opaque }: State, value: unknown): ReadonlyArray<unknown> =>
  opaque.length === 0 ? opaque : opaque.length > 1 ? (value as unknown[]) : [value]

/** Evaluates the generator on a path, and then calls `then` with its outcomes. */
export const sweep = (
  level: Level,
  stepper: Stepper<Pass>,
  host: SweepHost,
  path: Path,
  outer: Sink,
  then: (outcomes: Outcomes) => void
): void => {
  const { pass, tasks } = level
  const firstBirth = pass.nextBirth
  const ledger = ledgerWithin(pass, outer.ledger, path)
  const newTally = (): Tally => new Tally(pass, path.world, ledger, firstBirth)
  const results = newTally()
  let groups = new Map<string | number, Group>()
  let [hasExit, exits] = [false, 0]

  const arrive: Sink['take'] = (next, reached) => {
    if (next instanceof Finished) {
      hasExit = true
      results.take(next.result, reached)
    } else if (next) {
      const state = next as State
      const group = groups.get(state.key) ?? { state, tally: newTally() }
      groups.set(state.key, group)
      group.tally.take(packed(state), reached)
    }
  }

  const drawFor = (waiting: Waiting, called: Path): void => {
    const { node } = waiting
    const simple = node.kind === 'primitive' ? simpleDraw(stepper, node) : undefined
    const isPlain = simple !== undefined || node.kind === 'pure'
    const check = isPlain ? undefined : host.guarded(() => watchDraw(stepper, waiting))
    const visit = (outcome: unknown, drawn: Path): void => {
      const proceed = (): unknown => (
        check?.([outcome]),
        stepper.proceed(waiting, received(waiting, outcome))
      )
      level.call(() => host.guarded(proceed), undefined, drawn, { ledger, take: arrive })
    }
    if (simple) visitAll(level, simple, called, visit)
    else draw(level, node, called, ledger, visit)
  }

  const paused: Sink = {
    ledger,
    take: (stop, called) =>
      stop instanceof Finished || !stop ? arrive(stop, called) : drawFor(stop as Waiting, called)
  }

  const nextLayer = (): void => {
    const layer = [...groups.values()].flatMap(({ state, tally }) => {
      const { values, weights, worlds } = tally.finish()
      return values.map((value, i) => ({ state, value, weight: weights[i], world: worlds[i] }))
    })
    groups = new Map()
    host.noteLayer(layer.length + Number(hasExit))
    exits += Number(hasExit)
    hasExit = false
    pass.reserve(layer.length, `the states of ${stepper.name}`, 1000)
    const left =
      exits > host.exitsOfEndlessLoop
        ? Weight.sum(layer.map(({ weight }) => weight.withDensities(0)))
        : undefined
    const isNegligible = left !== undefined && left.log() < pass.settings.logTail
    if (isNegligible) ledger.leaveOut(left, ENDLESS)
    if (isNegligible || layer.length === 0) return then(results.finish())
    tasks.later(nextLayer)
    const depth = layer.length > 1 ? path.depth + 1 : path.depth
    tasks.forEach(layer.length, (i) => {
      const { state, value, weight, world } = layer[i]
      const toDraw = (): unknown => (host.watch(state), stepper.toDraw(state, unpacked(state, value)))
      pass.spend(10 + 2 * state.owned.length + (String(state.key).length >> 3))
      level.call(() => host.guarded(toDraw), undefined, { weight, world, depth }, paused)
    })
  }

  arrive(stepper.initial, { ...path, weight: Weight.ONE })
  nextLayer()
}
