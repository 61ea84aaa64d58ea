import { blend, type Piece } from '../../../laws/continuous/blend.js'
import { OutcomeKeys } from '../../../measure/outcome.js'
import { UndecidedArray } from '../../../measure/undecided.js'
import { Unknown } from '../../../measure/unknown.js'
import type { Weight } from '../../../numeric/weight.js'
import type { Pass } from '../../core/pass.js'
import type { Outcomes } from '../../core/plugins.js'
import { forget, type World } from '../../core/world.js'
import { PendingNumber, undecided } from '../../variables/plain-number.js'
import { Free } from '../../variables/states.js'
import { Drawn, type Variables } from '../../variables/variable.js'

interface Group {
  readonly places: number[]
  readonly pieces: Piece[]
  readonly world: World
  readonly isPending: boolean
}

/** The outcomes that are each one new free value, grouped by all else that their paths know. */
const groupsOf = ({ values, weights, worlds }: Outcomes, base: World, firstBirth: number): Group[] => {
  const groups = new Map<string, Group>()
  values.forEach((value, place) => {
    const real = undecided(value)
    if (!(real instanceof Drawn) || real.variable.birth < firstBirth) return
    const state = real.stateIn(worlds[place])
    if (!(state instanceof Free)) return
    const { world, key } = forget(worlds[place], base, firstBirth)
    const isPending = real !== value
    const name = `${String(isPending)} ${weights[place].densities} ${key}`
    const group = groups.get(name) ?? { places: [], pieces: [], world, isPending }
    groups.set(name, group)
    group.places.push(place)
    group.pieces.push({ law: real.lawGiven(state), weight: weights[place] })
  })
  return [...groups.values()]
}

/**
 * Merges the outcomes that are each one new undecided value into a single value with their mixed law. Without
 * this, a running maximum would double its paths at every step.
 */
export const mergeReals = (
  variables: Variables,
  outcomes: Outcomes,
  base: World,
  firstBirth: number
): Outcomes => {
  const { piecesKeptApart } = variables.settings.limits
  if (outcomes.values.length <= piecesKeptApart) return outcomes
  const large = groupsOf(outcomes, base, firstBirth).filter(({ places }) => places.length > piecesKeptApart)
  if (large.length === 0) return outcomes
  const [values, weights, worlds] = [[...outcomes.values], [...outcomes.weights], [...outcomes.worlds]]
  for (const { places, pieces, world, isPending } of large) {
    const { law, weight } = blend(pieces)
    const made = variables.fresh(world, law)
    const [first] = places
    values[first] = isPending ? new PendingNumber(made.real) : made.real
    weights[first] = weight
    worlds[first] = made.world
  }
  const absorbed = new Set(large.flatMap(({ places }) => places.slice(1)))
  const isKept = (_: unknown, place: number): boolean => !absorbed.has(place)
  return {
    values: values.filter(isKept),
    weights: weights.filter(isKept),
    worlds: worlds.filter(isKept),
    ledger: outcomes.ledger
  }
}

const isHeld = (value: unknown): boolean => value instanceof Unknown || value instanceof UndecidedArray

/**
 * Merges the outcomes that are the very same undecided values, on paths that know the same of everything. Without
 * this, the flips of a coin whose undecided bias is a local would never merge.
 */
export const mergeRepeats = (pass: Pass, outcomes: Outcomes, base: World): Outcomes => {
  const { values, weights, worlds, ledger } = outcomes
  const holdsReals = (value: unknown): boolean =>
    isHeld(value) || (Array.isArray(value) && value.length > 0 && value.every(isHeld))
  if (values.length < 2 || !values.every(holdsReals)) return outcomes
  const keys = new OutcomeKeys(false)
  const names = values.map((value) => keys.of(value))
  if (new Set(names).size === names.length) return outcomes
  const merged = new Map<string, { value: unknown; weight: Weight; world: World }>()
  values.forEach((value, i) => {
    const { world, key } = forget(worlds[i], base, Infinity)
    pass.spend(5 + key.length / 16)
    const name = `${names[i]} ${weights[i].densities} ${key}`
    merged.set(name, { value, world, weight: merged.get(name)?.weight.add(weights[i]) ?? weights[i] })
  })
  const kept = [...merged.values()]
  return {
    values: kept.map(({ value }) => value),
    weights: kept.map(({ weight }) => weight),
    worlds: kept.map(({ world }) => world),
    ledger
  }
}
