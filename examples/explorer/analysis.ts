// Everything that the page shows, as plain data. All of it comes from the library.
import * as M from 'giry-ts'
import { denot, leastIndex, pac, sampleIndex, successCurve, successSet } from 'giry-ts/stump'
import { type Problem, problemOf, type Refusal } from './problem.js'
import { linear, type Point, type Range, roundUp } from './scale.js'
import type { State } from './state.js'

/** A law over a range: its atoms, and the mean density of the rest in equal cells. */
export interface Shape {
  readonly range: Range
  readonly atoms: ReadonlyArray<Point>
  readonly density: ReadonlyArray<number>
}

/** Where the axes of the target and of n end. */
export interface Extent {
  readonly target: number
  readonly n: number
}

export interface Analysis {
  readonly target: number
  readonly epsilon: number
  readonly n: number
  readonly theta: number | undefined
  readonly success: { readonly value: number; readonly kind: M.Kind; readonly fraction: string | undefined }
  readonly isCertain: boolean
  readonly bound: number
  readonly holds: boolean
  /** The least n that the theorem allows, and the least that suffices for this μ. */
  readonly theoremIndex: number
  readonly leastIndex: number
  /** The least threshold whose error is at most ε. */
  readonly goodFrom: number
  readonly extent: Extent
  readonly examples: Shape
  readonly learned: Shape
  readonly curve: ReadonlyArray<Point>
}

/** `extent` holds the axes still during a drag. */
export interface Question {
  readonly state: State
  readonly extent?: Extent
}

export type Reply = { readonly analysis: Analysis } | Refusal

const CELLS = 300
const CURVE_POINTS = 50
/** More atoms than this cannot be told apart, and are drawn as a density. */
const MAX_ATOMS = 2000
const FLOATS = { weights: 'float' } as const

const atomsWithin = (law: M.Law, [from, to]: Range): Point[] | undefined => {
  const atoms: Point[] = []
  for (const { value, probability } of law.atoms) {
    if (value > to) break
    if (atoms.push([value, probability]) > MAX_ATOMS) return undefined
  }
  return atoms.filter(([x]) => x >= from)
}

/** Means over cells, unlike values at points, miss no narrow peak and stay finite at a pole. */
const shapeOf = (law: M.Law, range: Range): Shape => {
  const atoms = atomsWithin(law, range)
  if (atoms && law.kind === 'discrete') return { range, atoms, density: [] }
  const edges = Array.from({ length: CELLS + 1 }, (_, i) => linear([0, CELLS], range)(i))
  const below = edges.map((edge) =>
    (atoms ?? []).reduce((rest, [x, mass]) => (x <= edge ? rest - mass : rest), law.cdf(edge))
  )
  const masses = below.slice(1).map((upTo, i) => (upTo - below[i] > 1e-12 ? upTo - below[i] : 0))
  return { range, atoms: atoms ?? [], density: masses.map((mass) => (mass * CELLS) / (range[1] - range[0])) }
}

const analyse = (problem: Problem, held: Extent | undefined): Analysis => {
  const { mu, target, epsilon, delta } = problem
  const { n, theta, success, bound, holds } = pac(problem)
  const theoremIndex = sampleIndex(epsilon, delta)
  const examples = M.law(mu, FLOATS)
  const learned = M.law(denot(mu, target, n), FLOATS)
  const successAt = successCurve(mu, target, epsilon)
  const goodFrom = M.ratio(successSet(mu, target, epsilon).intervals[0].lo).toNumber()
  const widest = Math.max(target, Math.min(examples.quantile(0.995), 1e12))
  const extent = held ?? {
    target: widest > 1e-12 ? roundUp(widest) : 1,
    n: roundUp(Math.max(10, 2 * theoremIndex, n))
  }
  // The learned threshold crowds against the target, so its chart is a close-up.
  const spread = Math.max(2 * (target - goodFrom), target - learned.quantile(0.01))
  const reach = spread > 1e-9 * extent.target ? spread : extent.target / 4
  const stride = Math.ceil(extent.n / CURVE_POINTS)
  const spaced = Array.from({ length: Math.ceil(extent.n / stride) }, (_, i) => i * stride)
  const indices = [...new Set([...spaced, extent.n, Math.min(n, extent.n)])].sort((a, b) => a - b)
  return {
    target,
    epsilon,
    n,
    theta: theta._tag === 'Some' ? theta.value : undefined,
    success: { value: success.value, kind: success.kind, fraction: success.rational?.toString() },
    // Every threshold succeeds if 0 does. A float that rounds to 1 shows nothing.
    isCertain: success.rational ? String(success.rational) === '1' : goodFrom === 0 && success.value === 1,
    bound,
    holds,
    theoremIndex,
    leastIndex: leastIndex(mu, target, epsilon, delta),
    goodFrom,
    extent,
    examples: shapeOf(examples, [0, extent.target]),
    learned: shapeOf(learned, [Math.max(0, target - 1.05 * reach), target + 0.08 * reach]),
    curve: indices.map((index) => [index, successAt(index, FLOATS).value])
  }
}

export const replyTo = ({ state, extent }: Question): Reply => {
  const read = problemOf(state)
  if ('complaints' in read) return read
  const result = M.attempt(() => analyse(read.problem, extent))
  return result._tag === 'Right'
    ? { analysis: result.right }
    : {
        complaints: { result: result.left.message },
        theoremIndex: sampleIndex(read.problem.epsilon, read.problem.delta)
      }
}
