import { Weight } from '../../numeric/weight.js'
import type { World } from './world.js'

/** One way that a program can have gone so far. */
export interface Path {
  /** Its probability, times its observations, since the start of the sub-program being tallied. */
  readonly weight: Weight
  /** What it knows of its undecided values. */
  readonly world: World
  /** How many random choices it has recursed through. Only a deep path can be pruned. */
  readonly depth: number
}

export const START: Path = { weight: Weight.ONE, world: undefined, depth: 0 }

/** The path, weighed by one more factor. */
export const times = ({ weight, world, depth }: Path, factor: Weight): Path => ({
  weight: weight.mul(factor),
  world,
  depth
})

export const inWorld = ({ weight, depth }: Path, world: World): Path => ({ weight, world, depth })

export const atDepth = (path: Path, depth: number): Path =>
  depth === path.depth ? path : { weight: path.weight, world: path.world, depth }
