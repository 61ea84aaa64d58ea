import type { Node } from '../../measure/node.js'
import type { Weight } from '../../numeric/weight.js'
import type { Level } from './level.js'
import type { Ledger } from './ledger.js'
import type { Path } from './path.js'
import type { Sink } from './sink.js'
import type { World } from './world.js'

/** The distinct outcomes of a sub-program, with weights that start from 1, and all else that it met. */
export interface Outcomes {
  readonly values: ReadonlyArray<unknown>
  readonly weights: ReadonlyArray<Weight>
  /** What the path to each outcome knows. */
  readonly worlds: ReadonlyArray<World>
  readonly ledger: Ledger
}

/**
 * A kind of undecided value. It stands for many outcomes on one path, keeps what is known of them in the path's
 * world, and branches the path with `level.decide` only when the program asks.
 */
export interface Domain {
  /** Whether it evaluates this node, which makes or uses its values, in place of the core. It must be quick. */
  takes(node: Node): boolean
  /** Sends each outcome of a node that it takes to `sink`, with the path that leads to it. */
  evaluate(level: Level, node: Node, path: Path, sink: Sink): void
  /** One of its values as a plain number, where the core needs one. Nothing for any other value. */
  plainNumber?(value: unknown): number | undefined
  /**
   * Merges outcomes of a finished sub-program that the core could not. It started in `base`, and made the cells
   * born from `firstBirth` on.
   */
  merge?(outcomes: Outcomes, base: World, firstBirth: number): Outcomes
  /** The outcome of the whole program, as a table should show it. */
  finish?(outcome: unknown, world: World): unknown
  /** Told of each part of a table's outcome that is not plain data. It throws if one hides an undecided value. */
  checkHidden?(part: unknown, world: World): void
}

/** A way to solve a whole sub-program at once, without following its paths. */
export interface Solver {
  /** Whether `solve` is worth calling. It must be quick. */
  appliesTo(level: Level, node: Node): boolean
  /**
   * The outcomes of the node, or nothing to decline. It runs inside a call of `level`, so the program may ask
   * about the undecided values around it. Each world holds only the cells that the node made. It may look at
   * what `sink` offers, but gives it nothing.
   */
  solve(level: Level, node: Node, sink: Sink): Outcomes | undefined
}

/** What plugs into the core for one pass. The first that takes a node has it. */
export interface Plugins {
  readonly domains: ReadonlyArray<Domain>
  readonly solvers: ReadonlyArray<Solver>
}
