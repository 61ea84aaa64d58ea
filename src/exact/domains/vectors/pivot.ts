import { haveOneOrigin } from '../../../laws/continuous/density.js'
import { comparePoints, type Point } from '../../../laws/continuous/point.js'
import { asRanked, splitsBy } from '../../../laws/continuous/splits.js'
import { binomialMasses } from '../../../laws/discrete/binomial.js'
import { lawOverTerms, type Term } from '../../../laws/discrete/conditional.js'
import { isMultiset, type Question } from '../../../laws/discrete/folds.js'
import { Weight } from '../../../numeric/weight.js'
import type { Need } from '../../core/attempt.js'
import type { Option } from '../../core/call.js'
import type { Level } from '../../core/level.js'
import { changesSince, withState } from '../../core/world.js'
import { cut, isEvidentlyBelow } from '../../variables/cut.js'
import { CONSUMED, Free, type Tied } from '../../variables/states.js'
import type { Drawn } from '../../variables/variable.js'
import type { VecCell } from './cell.js'
import { type Case, Elements, VecState } from './elements.js'

// An element is compared with an outer draw, the pivot. If both come from one primitive, only their order
// matters, and the fold has a closed form: the elements are dependent through the pivot, but exchangeable.

/** The state of an element that is in the same interval as a pivot, and on this side of it. */
class NextToPivot implements Tied {
  readonly need: Need = { kind: 'separateValues' }

  constructor(
    readonly pivot: Drawn,
    readonly side: number,
    readonly lo: Point,
    readonly hi: Point
  ) {}

  key(): string {
    return `next to a pivot ${this.side}`
  }

  isBelow(point: Point): boolean | undefined {
    return isEvidentlyBelow(this, point)
  }
}

/** Orders an element and an outer value of the same origin. Nothing if they are not such a pair. */
const compareWithPivot = (element: Drawn, pivot: Drawn): number | undefined => {
  const { pass } = element
  const [level, own] = element.find()
  const [outerLevel, outer] = pivot.find()
  if (
    !element.variable.owner.settings.combines ||
    element.maps.length + pivot.maps.length > 0 ||
    !(outer instanceof Free)
  )
    return undefined
  if (own instanceof NextToPivot && own.pivot.variable === pivot.variable) return own.side
  const isPivot = level.purpose instanceof Elements && level.purpose.pivotLevel === outerLevel
  if (!(own instanceof Free) || level !== pass.top || !isPivot) return undefined
  if (!haveOneOrigin(own.law, asRanked(outer.law, outer.lo, outer.hi).inside)) return undefined
  // Each is cut at the other's ends, so that they lie apart or in one interval.
  if (cut(pivot, own.lo) < 0) return 1
  if (cut(pivot, own.hi) > 0) return -1
  const [, narrowed] = pivot.find()
  if (!(narrowed instanceof Free)) return undefined
  const { lo, hi } = narrowed
  if (cut(element, lo) < 0) return -1
  if (cut(element, hi) > 0) return 1
  const weight = Weight.of(0.5, pass.exact)
  return level.decide(() =>
    [-1, 1].map((side) => ({
      result: side,
      weight,
      world: withState(level.world, element.variable, new NextToPivot(pivot, side, lo, hi))
    }))
  )
}

/** The order of two values, if one is an element and the other its pivot. */
export const orderByPivot = (a: Drawn, b: Drawn): number | undefined => {
  const reversed = compareWithPivot(b, a)
  return reversed === undefined ? compareWithPivot(a, b) : -reversed
}

/** Where each case of an element lies beside a pivot: at no place, or at one for each of its draws. */
export const placesOf = (cases: ReadonlyArray<Case>): NextToPivot[][] =>
  cases.map(({ world }) =>
    world ? [...changesSince(world, undefined).values()].filter((state) => state instanceof NextToPivot) : []
  )

/** Whether a later case cut the pivot, so that the earlier ones must be placed again. */
export const areStale = (places: ReadonlyArray<ReadonlyArray<NextToPivot>>): boolean =>
  places.flat().some(({ pivot, lo, hi }) => {
    const [, state] = pivot.find()
    const differ = (a: Point, b: Point): boolean => comparePoints(a, b) !== 0
    return !(state instanceof Free) || differ(state.lo, lo) || differ(state.hi, hi)
  })

/** The answers to a first fold whose elements lie beside one pivot, which it consumes. */
export const answersBeside = (
  level: Level,
  cell: VecCell,
  { cases, answered, open }: VecState,
  places: ReadonlyArray<ReadonlyArray<NextToPivot>>,
  question: Question
): ReadonlyArray<Option<unknown>> => {
  const { pass, length } = cell
  const giveUp = (): Error => pass.need({ kind: 'separateValues' })
  const { pivot } = places.flat()[0]
  const [, state] = pivot.find()
  const inputs = cases.map(({ columns }) => columns.at(-1))
  const isSimple =
    places.every((own) => own.length <= 1 && own.every((place) => place.pivot.variable === pivot.variable)) &&
    inputs.every((input) => typeof input === 'number' || typeof input === 'boolean')
  if (!isSimple || isMultiset(question) || answered.length > 0 || open || !(state instanceof Free))
    throw giveUp()
  const splits = splitsBy(asRanked(state.law, state.lo, state.hi), length, pass)
  if (!splits) throw giveUp()
  const weights = cases.map(({ weight }) => weight)
  const sides = [-1, 1, 0].map((side) =>
    [...cases.keys()].filter((i) => (places[i].at(0)?.side ?? 0) === side)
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
  const law = lawOverTerms(terms, { question, inputs }, length, weights, pass)
  if (!law) throw giveUp()
  pass.report.techniques.add('exchangeable ranks')
  const world = withState(
    withState(level.world, pivot.variable, CONSUMED),
    cell,
    new VecState(cell, cases, [], 'pivoted')
  )
  return law.values.map((result, i) => ({ result, weight: law.weights[i].reduced(), world }))
}
