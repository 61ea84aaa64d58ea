import { OutcomeKeys } from '../../measure/outcome.js'
import type { Weight } from '../../numeric/weight.js'
import { Ledger } from './ledger.js'
import { ENTRY_BYTES, type Pass } from './pass.js'
import type { Path } from './path.js'
import type { Outcomes } from './plugins.js'
import type { Sink } from './sink.js'
import { forget, type World } from './world.js'

/** Up to this many outcomes are searched in turn, which is quicker than making a map. */
const FEW = 8
/** A larger outcome is not merged in mid-program: its key would cost more than merging saves. */
const MAX_PARTS = 20_000
/** Adding shorter fractions costs no more than any other step. */
const LONG_FRACTION_BITS = 512

/** Whether every outcome leaves the world as `base`. */
export const leavesWorld = ({ worlds }: Outcomes, base: World): boolean =>
  worlds.every((world) => world === base)

/** Collects the outcomes of a sub-program, merging those that the rest of the program cannot tell apart. */
export class Tally implements Sink, Outcomes {
  readonly values: unknown[] = []
  readonly weights: Weight[] = []
  readonly worlds: World[] = []
  takesMoments: Sink['takesMoments'] = undefined
  private simple: Map<unknown, number> | undefined = undefined
  private structured: Map<string, number> | undefined = undefined
  private keys: OutcomeKeys | undefined = undefined
  /** What the world of the first outcome adds to its key, if that outcome went in without one. */
  private firstWorldKey: string = ''
  private bytes: number = 0

  /**
   * The sub-program starts in the world `base`, and makes the cells born from `firstBirth` on. `isFinal` is as for
   * `OutcomeKeys`.
   */
  constructor(
    private readonly pass: Pass,
    private readonly base: World,
    readonly ledger: Ledger = new Ledger(),
    private readonly firstBirth: number = pass.nextBirth,
    private readonly isFinal: boolean = false
  ) {}

  take(value: unknown, { weight, world }: Path): void {
    if (weight.isZero) return
    if (weight.bits > LONG_FRACTION_BITS) this.pass.spendOnDigits(weight.cost)
    const isSimple = typeof value === 'object' ? value === null : typeof value !== 'function'
    if (world === this.base && isSimple && !Object.is(value, -0)) this.takeSimple(value, weight)
    else if (world === this.base && this.values.length === 0) this.append(value, weight, world, 0)
    else if (isSimple && this.values.length === 0) this.takeFirst(value, weight, world)
    else this.takeStructured(value, weight, world, isSimple)
  }

  /** Takes an array that is known to differ from every other outcome, and so needs no key. */
  appendUnique(value: ReadonlyArray<unknown>, weight: Weight): void {
    this.append(value, weight, this.base, 7 * value.length)
  }

  /** The outcomes, once all have arrived, after the domains have merged what they can. */
  finish(): Outcomes {
    const { pass, base, firstBirth } = this
    if (pass.nextBirth === firstBirth) return this
    return pass.plugins.domains.reduce<Outcomes>(
      (outcomes, domain) => domain.merge?.(outcomes, base, firstBirth) ?? outcomes,
      this
    )
  }

  private takeSimple(value: unknown, weight: Weight): void {
    const { values, weights, worlds, base } = this
    if (values.length <= FEW) {
      for (let i = 0; i < values.length; i++)
        if (Object.is(values[i], value) && worlds[i] === base) {
          weights[i] = weights[i].add(weight)
          return
        }
    } else {
      if (!this.simple) {
        this.simple = new Map()
        for (let i = 0; i < values.length; i++)
          if (worlds[i] === base && !Object.is(values[i], -0)) this.simple.set(values[i], i)
      }
      const place = this.simple.get(value)
      if (place !== undefined) {
        weights[place] = weights[place].add(weight)
        return
      }
      this.simple.set(value, values.length)
    }
    this.append(value, weight, base, typeof value === 'string' ? value.length : 0)
  }

  /** At a point of integration the first outcome is often the only one, so its key is put off. */
  private takeFirst(value: unknown, weight: Weight, world: World): void {
    this.pass.spend(3)
    const remaining = forget(world, this.base, this.firstBirth)
    this.firstWorldKey = remaining.key
    this.append(value, weight, remaining.world, 0)
  }

  private takeStructured(value: unknown, weight: Weight, world: World, isSimple: boolean): void {
    const keys = (this.keys ??= new OutcomeKeys(this.isFinal))
    const limit = this.isFinal ? Infinity : MAX_PARTS
    if (!this.structured) {
      // The first outcome went in without a key, as a lone one needs none.
      this.structured = new Map()
      if (this.values.length > 0 && (this.worlds[0] === this.base || this.firstWorldKey !== ''))
        this.structured.set(keys.of(this.values[0], limit) + this.firstWorldKey, 0)
    }
    let key = keys.of(value, limit)
    this.pass.spend(3 + keys.parts)
    let kept = world
    if (world !== this.base) {
      // What goes by reference may hold the sub-program's cells. Plain data cannot.
      if (keys.sawReference) return this.append(value, weight, world, 3 * ENTRY_BYTES)
      const remaining = forget(world, this.base, this.firstBirth)
      kept = remaining.world
      if (kept === this.base && isSimple && !Object.is(value, -0)) return this.takeSimple(value, weight)
      key += remaining.key
    }
    const place = this.structured.get(key)
    if (place !== undefined) this.weights[place] = this.weights[place].add(weight)
    else {
      this.structured.set(key, this.values.length)
      this.append(value, weight, kept, ENTRY_BYTES / 2 + 4 * key.length + 12 * keys.parts)
    }
  }

  private append(value: unknown, weight: Weight, world: World, bytes: number): void {
    const size = this.values.push(value)
    this.weights.push(weight)
    this.worlds.push(world)
    this.bytes += ENTRY_BYTES + bytes + weight.bits / 4
    if (size > FEW) this.pass.reserve(size, 'a table of intermediate or final outcomes', this.bytes / size)
  }
}
