import { haveOneOrigin } from '../../../laws/continuous/density.js'
import { comparePoints, type Point } from '../../../laws/continuous/point.js'
import { asRanked, splitsBy } from '../../../laws/continuous/splits.js'
import { binomialMasses } from '../../../laws/discrete/binomial.js'
import { lawOverTerms, type Term } from '../../../laws/discrete/conditional.js'
import type { Question } from '../../../laws/discrete/folds.js'
import { Weight } from '../../../numeric/weight.js'
import { Level, type Option } from '../level.js'
import { cut } from '../reals/cut.js'
import { Beside, CONSUMED, type Drawn, Free } from '../reals/variable.js'
import { changesSince, withState } from '../world.js'
import { type Kind, VecState } from './elements.js'
import type { LazyVec } from './lazy-vec.js'

// An element is compared with an outer draw, the pivot. If both come from one primitive, only their order
// matters, and the fold has a closed form: the elements are dependent through the pivot, but exchangeable.

/** Orders an element and an outer value of the same origin. Nothing if they are not such a pair. */
export const compareWithPivot = (element: Drawn, pivot: Drawn): number | undefined => {
  const { run } = element.handler
  const [level, own] = Level.find(run, element.variable)
  const [outerLevel, outer] = Level.find(run, pivot.variable)
  if (run.settings.cautious || element.maps.length + pivot.maps.length > 0 || !(outer instanceof Free))
    return undefined
  if (own instanceof Beside && own.pivot.variable === pivot.variable) return own.side
  if (!(own instanceof Free) || level !== run.top || level.pivotLevel !== outerLevel) return undefined
  if (!haveOneOrigin(own.law, asRanked(outer.law, outer.lo, outer.hi).inside)) return undefined
  // Each is cut at the other's ends, so that they lie apart or in one interval.
  if (cut(pivot, own.lo) < 0) return 1
  if (cut(pivot, own.hi) > 0) return -1
  const [, narrowed] = Level.find(run, pivot.variable)
  if (!(narrowed instanceof Free)) return undefined
  const { lo, hi } = narrowed
  if (cut(element, lo) < 0) return -1
  if (cut(element, hi) > 0) return 1
  const weight = Weight.of(0.5, run.exact)
  return level.decide(() =>
    [-1, 1].map((side) => ({
      result: side,
      weight,
      world: withState(level.world, element.variable, new Beside(pivot, side, lo, hi))
    }))
  )
}

/** Where each kind of element lies beside a pivot: at no place, or at one for each of its draws. */
export const placesOf = (kinds: ReadonlyArray<Kind>): Beside[][] =>
  kinds.map(({ world }) =>
    world ? [...changesSince(world, undefined).values()].filter((state) => state instanceof Beside) : []
  )

/** Whether a later kind of element cut the pivot, so that the earlier ones must be placed again. */
export const areStale = (places: ReadonlyArray<ReadonlyArray<Beside>>): boolean =>
  places.flat().some(({ pivot, lo, hi }) => {
    const [, state] = Level.find(pivot.handler.run, pivot.variable)
    const differ = (a: Point, b: Point): boolean => comparePoints(a, b) !== 0
    return !(state instanceof Free) || differ(state.lo, lo) || differ(state.hi, hi)
  })

/** The answers to a first fold whose elements lie beside one pivot, which it consumes. */
export const answersBeside = (
  level: Level,
  vector: LazyVec<unknown>,
  { kinds, answered, open }: VecState,
  places: ReadonlyArray<ReadonlyArray<Beside>>,
  question: Question
): ReadonlyArray<Option<unknown>> => {
  const { run, length, cell } = vector
  const giveUp = (): Error => run.restart({ kind: 'settings', change: { cautious: true } })
  const { pivot } = places.flat()[0]
  const [, state] = Level.find(run, pivot.variable)
  const inputs = kinds.map(({ columns }) => columns.at(-1))
  const isSimple =
    places.every((own) => own.length <= 1 && own.every((place) => place.pivot.variable === pivot.variable)) &&
    inputs.every((input) => typeof input === 'number' || typeof input === 'boolean')
  if (!isSimple || answered.length > 0 || open || !(state instanceof Free)) throw giveUp()
  const splits = splitsBy(asRanked(state.law, state.lo, state.hi), length, run)
  if (!splits) throw giveUp()
  const weights = kinds.map(({ weight }) => weight)
  const sides = [-1, 1, 0].map((side) =>
    [...kinds.keys()].filter((i) => (places[i].at(0)?.side ?? 0) === side)
  )
  const [below, above, apart] = sides.map((members) => Weight.sum(members.map((i) => weights[i])))
  const terms = binomialMasses(length, { yes: below.add(above), no: apart }).flatMap((mass, near) =>
    mass.isZero
      ? []
      : splits[near].map((split, under): Term => ({
          weight: mass.mul(split),
          groups: [under, near - under, length - near]
            .map((count, side) => ({ count, kinds: sides[side] }))
            .filter(({ count }) => count > 0)
        }))
  )
  const law = lawOverTerms(terms, { question, inputs }, length, weights, run)
  if (!law) throw giveUp()
  run.notes.techniques.add('exchangeable ranks')
  const world = withState(
    withState(level.world, pivot.variable, CONSUMED),
    cell,
    new VecState(run, kinds, [], 'pivoted')
  )
  return law.values.map((result, i) => ({ result, weight: law.weights[i].reduced(), world }))
}
