// A compiled generator whose locals are all decided, as a Markov chain.
import type { Activation, Stack } from '../../../../machine/compiled/run.js'
import { bytesIn, type State, workOn } from '../../../../machine/compiled/state.js'
import type { Saved } from '../../../../measure/compiled.js'
import { Measure } from '../../../../measure/measure.js'
import { Weight } from '../../../../numeric/weight.js'
import { Level } from '../../../core/level.js'
import type { Pass } from '../../../core/pass.js'
import type { Path } from '../../../core/path.js'
import type { Outcomes } from '../../../core/plugins.js'
import { Tally } from '../../../core/tally.js'
import type { World } from '../../../core/world.js'
import type { Chain, Successors } from '../chain.js'
import { Draws, GENERATOR, type KeptTables, received } from './draws.js'
import { Stretches } from './stretches.js'
import { Finished, type Stepper, type Waiting } from '../../../../machine/compiled/stepper.js'

/** Why a chain was declined: a state holds something undecided, or its counter is not a number that adds exactly. */
export type Misfit = 'undecided' | 'counter'

/** Sums of these are never rounded, so the order of adding them does not matter. */
const addsExactly = (amount: unknown): amount is number =>
  typeof amount === 'number' && Number.isInteger(amount * 1024) && Math.abs(amount) < 2 ** 32

const bottomOf = (top: Activation): Activation => {
  let frame = top
  while (frame.caller) frame = frame.caller
  return frame
}

const withBottom = (top: Activation, saved: Saved): Stack => {
  const frames: Activation[] = []
  for (let frame: Stack = top; frame; frame = frame.caller) frames.push(frame)
  return frames.reduceRight<Stack>(
    (caller, frame) => ({ ...frame, saved: caller ? frame.saved : saved, caller }),
    undefined
  )
}

export class GeneratorChain implements Chain<State> {
  readonly name: string
  readonly initial: State
  misfit: Misfit | undefined = undefined
  private readonly draws: Draws
  private readonly stretches: Stretches

  /** If it `isTotal`, the generator's counter is taken out of each state. `watch` is shown each state that is expanded. */
  constructor(
    private readonly stepper: Stepper<Pass>,
    kept: KeptTables | undefined,
    readonly isTotal: boolean,
    private readonly watch: (state: State) => void
  ) {
    this.draws = new Draws(stepper, kept)
    this.stretches = new Stretches(stepper)
    this.name = stepper.name
    this.initial = stepper.initial
  }

  keyOf({ key, opaque }: State): string | number {
    return opaque.length === 0
      ? key
      : `${key}${opaque.map((value) => this.stepper.surroundings.numberFor(value)).join()}`
  }

  bytesIn(state: State): number {
    return bytesIn(state)
  }

  expand(state: State, out: Successors<State>): boolean {
    const { stepper } = this
    this.watch(state)
    const waiting = stepper.toDraw(state)
    if (waiting instanceof Finished) return this.report(waiting, Weight.ONE, out)
    const drawn = this.draws.tableOf(waiting)
    const { values, weights, worlds, ledger } = drawn
    if (ledger) out.met(ledger)
    stepper.host.spend(2 + workOn(state))
    if (worlds?.some(Boolean)) return this.expandUndecided(waiting, drawn as Outcomes, out)
    const isFollowed = this.stretches.follow(waiting, drawn, (next, weight) => this.report(next, weight, out))
    if (isFollowed !== undefined) return isFollowed
    stepper.host.spend(values.length)
    for (let i = 0; i < values.length; i++)
      if (!this.report(stepper.proceed(waiting, values[i]), weights[i], out)) return false
    return true
  }

  /** A draw with undecided outcomes serves as long as the step has done with them by its end. */
  private expandUndecided(
    waiting: Waiting,
    { values, weights, worlds }: Outcomes,
    out: Successors<State>
  ): boolean {
    const pass = this.stepper.host
    const level = new Level(pass, GENERATOR)
    const results = new Tally(
      pass,
      undefined,
      undefined,
      worlds.reduce((first, world) => Math.min(first, firstBirthIn(world)), Infinity)
    )
    const take = (next: unknown, path: Path): void => {
      if (next instanceof Finished && !this.isTotal) results.take(next.result, path)
      else this.report(next as State | Finished, path.weight, out)
    }
    level.complete(() =>
      level.tasks.forEach(values.length, (i) => {
        const path = { weight: weights[i], world: worlds[i], depth: 0 }
        level.call(() => this.stepper.proceed(waiting, received(waiting, values[i])), undefined, path, {
          ledger: results.ledger,
          take
        })
      })
    )
    results.values.forEach((result, i) => out.stop(result, results.weights[i], 0, results.worlds[i]))
    out.met(results.ledger)
    return this.misfit === undefined
  }

  private report(next: State | Finished, weight: Weight, out: Successors<State>): boolean {
    if (next instanceof Finished) {
      if (this.isTotal && !addsExactly(next.result)) return this.decline('counter')
      out.stop(next.result, weight, this.isTotal ? (next.result as number) : 0)
      return true
    }
    // A measure may hide an undecided value, once there are any.
    if (
      next.opaque.length > 0 &&
      (this.stepper.host.nextBirth > 0 || !next.opaque.every((value) => value instanceof Measure))
    )
      return this.decline('undecided')
    if (this.isTotal) return this.reportCounted(next, weight, out)
    out.next(next, weight)
    return true
  }

  private reportCounted(next: State, weight: Weight, out: Successors<State>): boolean {
    const top = next.stack as Activation
    const { machine, saved } = bottomOf(top)
    const slot = machine === this.initial.stack?.machine ? machine.places[saved[0]].counter : 0
    const amount = slot === 0 ? 0 : saved[slot]
    if (!addsExactly(amount)) return this.decline('counter')
    out.next(
      amount === 0 ? next : this.stepper.read(withBottom(top, saved.with(slot, 0) as unknown as Saved)),
      weight,
      amount
    )
    return true
  }

  private decline(misfit: Misfit): false {
    this.misfit ??= misfit
    return false
  }
}

const firstBirthIn = (world: World): number => {
  let first = Infinity
  for (let entry = world; entry; entry = entry.past) first = Math.min(first, entry.cell.birth)
  return first
}
