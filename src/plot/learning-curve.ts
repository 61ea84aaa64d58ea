import { invalid, wholeNumber } from '../errors/checks.js'
import { printable } from '../errors/show.js'
import { type Answer, type QueryOptions, ratio, type Scalar } from '../index.js'
import { type Bound, guaranteeCurve, type Problem } from '../learning/index.js'
import type { PacProblem } from '../stump/index.js'
import { type Figure, type Point, type Series, short } from './figure.js'
import { counted, stumpCurve } from './stump-curve.js'

/** A learner to plot, with what to plot beside it. */
export interface CurveProblem<X, Y, H> extends Problem<X, Y, H> {
  /** The probability of failure that is tolerated. */
  readonly delta: Scalar
  /** Theorems about the learner. */
  readonly bounds?: ReadonlyArray<Bound>
  /** The end of the horizontal axis. By default it is past the point where the best bound reaches 1 − δ. */
  readonly draws?: number
}

/** Each number of draws that is evaluated is about this many times the one before. */
const STEP = 1.3
const BOUND_POINTS = 60
const PROBE_DRAWS = 8
/** Where the search ends when nothing else says. */
const DEFAULT_LAST = 1000

type Evaluated = readonly [draws: number, success: Answer]

/** Evaluates up to `last` draws, or until the curve is flat, and closes in on where it first reaches `level`. */
const evaluate = (successAt: (draws: number) => Answer, last: number, level: number): Evaluated[] => {
  const points: Evaluated[] = []
  const reaches = (draws: number, height: number): boolean => {
    const success = successAt(draws)
    points.push([draws, success])
    return success.value >= height - 4 * Number.EPSILON
  }
  let draws = 1
  while (!reaches(draws, 1 - (1 - level) / 20) && draws < last)
    draws = Math.min(last, Math.ceil(draws * STEP))
  const first = points.findIndex(([, { value }]) => value >= level - 4 * Number.EPSILON)
  if (first > 0) {
    let [tooFew, enough] = [points[first - 1][0], points[first][0]]
    while (enough - tooFew > 1) {
      const middle = Math.floor((tooFew + enough) / 2)
      if (reaches(middle, level)) enough = middle
      else tooFew = middle
    }
  }
  return points.sort(([a], [b]) => a - b)
}

const anyCurve = <X, Y, H>(problem: CurveProblem<X, Y, H>, options?: QueryOptions): Figure => {
  const { epsilon, delta, bounds = [], draws } = problem
  const level = ratio(1).sub(delta).toNumber()
  if (!(level > 0 && level < 1)) throw invalid('learningCurve', 'delta', delta, 'in (0, 1)')
  const curve = guaranteeCurve(problem)
  for (const bound of bounds as ReadonlyArray<Partial<Bound> | undefined>)
    if (typeof bound?.draws !== 'function')
      throw invalid('learningCurve', 'a bound', bound, 'a Bound, such as vcBound(2)')
  const asked = bounds.map((bound) => bound.draws(epsilon, delta))
  const given = draws === undefined ? undefined : wholeNumber('learningCurve', 'draws', draws, 1)
  const end = given ?? (bounds.length > 0 ? Math.ceil(1.4 * Math.min(...asked)) : undefined)
  // This shows the curve which methods work. Plain code on the first few draws would be integrated, slowly.
  curve(PROBE_DRAWS, { weights: 'float', ...options })
  const points = evaluate((m) => curve(m, { weights: 'float', ...options }), end ?? DEFAULT_LAST, level)
  const last = end ?? Math.max(10, points[points.length - 1][0])
  const reached = points.find(([, { value }]) => value >= level - 4 * Number.EPSILON)
  const isRough = points.some(([, { lower, upper }]) => upper - lower > 1e-6)

  const sizes = Array.from({ length: BOUND_POINTS + 1 }, (_, i) => Math.round((last * i) / BOUND_POINTS) || 1)
  const pointOf = ([m, { value }]: Evaluated): Point => [m, value]
  const series: Series[] = [
    { mark: 'line', name: 'this learner', paths: [points.map(pointOf)] },
    ...bounds.map((bound): Series => ({
      mark: 'dashes',
      name: printable(bound.name),
      paths: [[...new Set(sizes)].map((m) => [m, bound.guarantee(m, epsilon)])]
    })),
    { mark: 'dashes', name: `1 − δ = ${short(level, 12)}`, paths: [[0, last].map((x): Point => [x, level])] }
  ]
  if (reached) series.push({ mark: 'dots', name: 'this learner', paths: [[pointOf(reached)]] })
  const isExcess = problem.best !== undefined || problem.hypotheses !== undefined
  const yLabel = `P(${isExcess ? 'excess ' : ''}risk ≤ ${short(ratio(epsilon).toNumber())})`
  return {
    type: 'figure',
    title: 'Chance of learning',
    notes: [
      reached
        ? `this learner needs ${isRough ? 'about ' : ''}${counted(reached[0])}`
        : `this learner falls short of 1 − δ up to ${counted(last)}`,
      ...bounds.map(({ name }, i) => `the ${printable(name)} asks for ${counted(asked[i])}`),
      ...(isRough ? ['some points of the curve are estimates'] : [])
    ],
    rows: [
      [{ type: 'graph', xLabel: 'examples', yLabel, xRange: [0, last], yRange: [0, 1], whole: true, series }]
    ]
  }
}

/**
 * The stump's chance of success against the number of examples, with the theorem's bound 1 − (1 − ε)^examples
 * and the level 1 − δ. Pass it to `text`, `spec` or `svg`.
 * @example
 * const { learningCurve, text } = await import('giry-ts/plot')
 * const curve = learningCurve({ mu: M.exponential(1), target: 1, epsilon: 0.1, delta: 0.05 })
 * assert.match(text(curve), /29 examples/)
 */
export function learningCurve(problem: PacProblem): Figure
/** The guarantee of any learner, beside its bounds. The line ends once failure is under δ/20. */
export function learningCurve<X, Y, H>(problem: CurveProblem<X, Y, H>, options?: QueryOptions): Figure
export function learningCurve<X, Y, H>(
  problem: PacProblem | CurveProblem<X, Y, H>,
  options?: QueryOptions
): Figure {
  return 'learner' in problem ? anyCurve(problem, options) : stumpCurve(problem)
}
