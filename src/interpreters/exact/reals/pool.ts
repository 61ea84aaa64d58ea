import { blend, type Piece } from '../../../laws/continuous/blend.js'
import type { Run } from '../run.js'
import { Pending } from '../sink.js'
import type { Tally } from '../tally.js'
import { forget, stateIn, type World } from '../world.js'
import { Drawn, Free, newVariable } from './variable.js'

/** Fewer pieces than this stay apart, which keeps their closed families. */
const MANY = 6

interface Group {
  readonly places: number[]
  readonly pieces: Piece[]
  readonly world: World
  readonly isPlain: boolean
}

/**
 * Merges the outcomes that are each one new undecided value into a single value with their mixed law. Without
 * this, a running maximum would double its paths at every step.
 */
export const pool = (run: Run, tally: Tally): void => {
  const { values, weights, worlds, base, mark } = tally
  if (values.length <= MANY || !run.reals) return
  const groups = new Map<string, Group>()
  values.forEach((value, place) => {
    const real = value instanceof Pending ? value.real : value
    if (!(real instanceof Drawn) || real.variable.birth < mark) return
    const state = stateIn(worlds[place], real.variable)
    if (!(state instanceof Free)) return
    const { world, key } = forget(worlds[place], base, mark)
    const isPlain = real !== value
    const name = `${String(isPlain)} ${weights[place].densities} ${key}`
    const group = groups.get(name) ?? { places: [], pieces: [], world, isPlain }
    groups.set(name, group)
    group.places.push(place)
    group.pieces.push({ law: real.lawGiven(state), weight: weights[place] })
  })
  const pooled = new Set<number>()
  for (const { places, pieces, world, isPlain } of groups.values()) {
    if (places.length <= MANY) continue
    const { law, weight } = blend(pieces)
    const made = newVariable(run, world, law)
    const [first, ...rest] = places
    values[first] = isPlain ? new Pending(made.real) : made.real
    weights[first] = weight
    worlds[first] = made.world
    for (const place of rest) pooled.add(place)
  }
  if (pooled.size === 0) return
  const isKept = (_: unknown, place: number): boolean => !pooled.has(place)
  tally.values = values.filter(isKept)
  tally.weights = weights.filter(isKept)
  tally.worlds = worlds.filter(isKept)
}
