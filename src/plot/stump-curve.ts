import { ratio } from '../index.js'
import { leastIndex, type PacProblem, sampleIndex, successCurve } from '../stump/index.js'
import { wholeNumber } from '../errors/checks.js'
import { type Figure, type Point, type Series, short } from './figure.js'

const POINTS = 40

export const counted = (draws: number): string => `${draws} ${draws === 1 ? 'example' : 'examples'}`

/** The stump's curve, beside the theorem about it. */
export const stumpCurve = ({ mu, target, epsilon, delta, n = 0 }: PacProblem): Figure => {
  const successAt = successCurve(mu, target, epsilon)
  const promised = sampleIndex(epsilon, delta) + 1
  const least = leastIndex(mu, target, epsilon, delta) + 1
  const last = Math.max(10, Math.ceil(1.4 * promised), wholeNumber('learningCurve', 'n', n) + 1)
  // Squares crowd the points to the left, where the curves bend.
  const spread = Array.from({ length: POINTS + 1 }, (_, i) => Math.ceil(last * (i / POINTS) ** 2) || 1)
  const sizes = [...new Set([...spread, least, promised])].sort((a, b) => a - b)
  const [e, level] = [ratio(epsilon).toNumber(), ratio(1).sub(delta).toNumber()]
  const success = (draws: number): Point => [draws, successAt(draws - 1, { weights: 'float' }).value]
  const bound = (draws: number): Point => [draws, -Math.expm1(draws * Math.log1p(-e))]
  const wanted = [0, last].map((x): Point => [x, level])
  const curve = sizes.map(success)
  const isTight = curve.every(([draws, chance]) => Math.abs(chance - bound(draws)[1]) < 1e-9)
  const series: Series[] = [
    { mark: 'line', name: 'this distribution', paths: [curve] },
    { mark: 'dashes', name: "theorem's bound", paths: [sizes.map(bound)] },
    { mark: 'dashes', name: `1 − δ = ${short(level, 12)}`, paths: [wanted] },
    { mark: 'dots', name: "theorem's bound", paths: [[bound(promised)]] },
    { mark: 'dots', name: 'this distribution', paths: [[success(least)]] }
  ]
  const yLabel = `P(error ≤ ${short(e)})`
  return {
    type: 'figure',
    title: 'Chance of learning the threshold',
    notes: [
      `the theorem asks for ${counted(promised)}; this distribution needs ${least}`,
      ...(isTight ? ['the bound is tight here, so the two curves coincide'] : [])
    ],
    rows: [
      [{ type: 'graph', xLabel: 'examples', yLabel, xRange: [0, last], yRange: [0, 1], whole: true, series }]
    ]
  }
}
