import { isReference } from '../../../machine/compiled/surroundings.js'
import type { FiniteDistribution } from '../../../measure/distribution.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import type { Level } from '../../core/level.js'
import { LISTED_BYTES } from '../../core/nodes/primitive.js'
import type { Pass } from '../../core/pass.js'
import { inWorld, type Path } from '../../core/path.js'
import type { Domain } from '../../core/plugins.js'
import type { Sink } from '../../core/sink.js'
import { changesSince, withState, type World } from '../../core/world.js'
import { Deck } from './deck.js'
import { viewOf } from './view.js'

export const CARDS_AS_READ = 'cards drawn as they are read'

export interface ShuffleSettings {
  /** It gives up on a path whose cards could have come in more ways than this. */
  readonly mostWays: number
  /** Objects that are known to be the same in every run. */
  readonly constants: ReadonlySet<object>
  /** Keeps compiled generators from copying some objects with their locals. */
  keepIdentities(objects: ReadonlyArray<object>): void
}

/** Shuffles that have too many orders to list. The program gets an array, which draws only the cards that are read. */
export class Shuffles implements Domain {
  constructor(
    private readonly pass: Pass,
    private readonly settings: ShuffleSettings
  ) {}

  takes(node: Node): boolean {
    if (node.kind !== 'primitive' || node.distribution.kind !== 'finite') return false
    const { distribution } = node
    const { budget, limits } = this.pass.settings
    return distribution.isShuffle === true && distribution.size * LISTED_BYTES > budget * limits.bytesPerUnit
  }

  evaluate(level: Level, node: NodeOf<'primitive'>, path: Path, sink: Sink): void {
    const { pass } = this
    const distribution = node.distribution as FiniteDistribution
    const { listed = [] } = distribution
    pass.guard.noteListed?.(listed)
    pass.spend(listed.length)
    pass.report.techniques.add(CARDS_AS_READ)
    const deck = new Deck(pass, distribution, listed, this.settings.mostWays)
    // The deck would not hold the cards that a copy of a generator has, or that a replay makes again.
    const made = listed.filter(isReference).filter((card) => !this.settings.constants.has(card))
    if (made.length > 0) {
      this.settings.keepIdentities(made)
      pass.onRebuild = () => deck.refusal()
    }
    level.emit(sink, viewOf(deck, 0), inWorld(path, withState(path.world, deck, deck.initial)))
  }

  /** A function or an instance may hold any deck of its path, unless it is one of the cards. */
  checkHidden(part: unknown, world: World): void {
    for (const cell of changesSince(world, undefined).keys())
      if (cell instanceof Deck && !cell.kinds.includes(part)) throw cell.refusal()
  }
}
