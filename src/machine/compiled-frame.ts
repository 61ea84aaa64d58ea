import type { Mark } from '../measure/compiled.js'
import { Measure } from '../measure/measure.js'
import type { Node } from '../measure/node.js'
import type { Frame } from './frames.js'
import type { Machine } from './machine.js'
import { Copier } from './compiled/copier.js'
import { Run, type Stack } from './compiled/run.js'
import { StateReader, Uncopyable } from './compiled/state.js'
import { isReference, Surroundings } from './compiled/surroundings.js'

/** Outcomes so far, latest first. Particles share it. */
type History = { readonly value: unknown; readonly before: History } | undefined

/** A run that makes the draws from primitives without pausing. */
class SampledRun extends Run {
  history: History = undefined
  /** Whether it must pause at every draw, because its outcomes are known already. */
  isReplaying: boolean = false

  constructor(
    body: Mark,
    private readonly host: Machine
  ) {
    super(body, host.operation)
  }

  override draw(operand: unknown): boolean {
    if (
      !(operand instanceof Measure) ||
      operand.node.kind !== 'primitive' ||
      this.isReplaying ||
      this.lifting
    )
      return super.draw(operand)
    this.host.spend(1)
    this.receive(this.host.drawn(operand.node))
    return true
  }

  receive(value: unknown): void {
    this.value = value
    if (this.host.forks) this.history = { value, before: this.history }
  }

  protected starting(): void {
    if (!this.isReplaying) this.host.spend(1)
  }
}

const holdsReference = (stack: Stack): boolean => {
  for (let frame = stack; frame; frame = frame.caller) if (frame.saved.some(isReference)) return true
  return false
}

/** What the forks of one run have in common. */
interface Family {
  readonly body: Mark
  readonly host: Machine
}

/** Drives a compiled generator. A fork copies its locals, or replays its outcomes if they cannot be copied. */
export class CompiledFrame implements Frame {
  private readonly run: SampledRun
  private mustReplay: boolean = false

  private constructor(private readonly family: Family) {
    this.run = new SampledRun(family.body, family.host)
  }

  static start(body: Mark, host: Machine): CompiledFrame {
    const frame = new CompiledFrame({ body, host })
    frame.run.enter(body)
    return frame
  }

  resume(machine: Machine): Node | undefined {
    const { run } = this
    if (this.mustReplay) this.replay()
    run.receive(machine.value)
    if (run.advance() === 'draw') return run.waiting
    machine.finish(machine.computed(run.value))
    return undefined
  }

  fork(): Frame {
    const fork = new CompiledFrame(this.family)
    fork.run.history = this.run.history
    const copied = this.mustReplay ? undefined : this.copy()
    fork.run.stack = copied?.stack
    fork.mustReplay = !copied
    return fork
  }

  private copy(): { readonly stack: Stack } | undefined {
    const { stack } = this.run
    if (!holdsReference(stack)) return { stack }
    const { body, host } = this.family
    const surroundings = host.surroundings.of(body)
    if (surroundings.obstacle !== undefined) return undefined
    try {
      const reader = new StateReader(surroundings, undefined)
      const owned = reader.ownedBy(stack)
      // Code that is not compiled may have kept an object, which a copy would no longer be.
      if (owned.length > 0 && surroundings.reachesUncompiled) return undefined
      reader.checkCopyable({ stack, owned })
      return { stack: new Copier(surroundings).stack(stack) }
    } catch (error) {
      if (error instanceof Uncopyable) return undefined
      throw error
    }
  }

  private replay(): void {
    const { run } = this
    const outcomes: unknown[] = []
    for (let link = run.history; link; link = link.before) outcomes.push(link.value)
    run.isReplaying = true
    run.enter(this.family.body)
    for (const outcome of outcomes.reverse()) {
      run.value = outcome
      run.advance()
    }
    run.isReplaying = this.mustReplay = false
  }
}

/** Finds the surroundings of each generator once, for all the runs of one machine. */
export class KnownSurroundings {
  private readonly top: Surroundings = new Surroundings()
  private readonly known: WeakMap<Mark, Surroundings> = new WeakMap()

  of(body: Mark): Surroundings {
    let surroundings = this.known.get(body)
    if (!surroundings) {
      this.known.set(body, (surroundings = new Surroundings(this.top)))
      surroundings.meet(body.code)
      surroundings.add(body.captured)
    }
    return surroundings
  }
}
