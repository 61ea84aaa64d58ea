import type { Analysis, Shape } from './analysis.js'
import { byId } from '../site/dom.js'
import { Frame } from './frame.js'
import { brief, linear, type Point, roundUp } from './scale.js'

/** Atoms lighter than this share of the heaviest would be less than a pixel tall. */
const VISIBLE = 1e-3

/** A density and atoms have different units, so each has an axis of its own. */
const drawShape = (frame: Frame, { range, atoms, density }: Shape): void => {
  const peak = Math.max(0, ...density)
  if (peak > 0) {
    const top = roundUp(peak)
    const middleOf = linear([-0.5, density.length - 0.5], range)
    const outline = density.map((height, cell): Point => [middleOf(cell), height / top])
    frame.sideAxis('left', top, 'density', 'density')
    frame.line([[range[0], 0], ...outline, [range[1], 0]], 'area')
    frame.line(outline, 'curve')
  }
  const heaviest = Math.max(0, ...atoms.map(([, mass]) => mass))
  if (heaviest > 1e-4) {
    const top = roundUp(1.1 * heaviest)
    frame.sideAxis(peak > 0 ? 'right' : 'left', top, 'mass of an atom', 'atom')
    for (const [x, mass] of atoms.filter(([, mass]) => mass > VISIBLE * heaviest)) {
      const tip: Point = [x, mass / top]
      frame.line([[x, 0], tip], 'stem')
      frame.dot(tip, atoms.length > 40 ? 2 : 4, 'atom')
    }
  }
  frame.bottomAxis()
}

const drawExamples = ({ examples, theta, target }: Analysis): void => {
  const edge = theta === undefined ? 'There is no θ' : `θ = ${brief(theta)}`
  const description = `The distribution μ. ${edge}, and the target is ${target}.`
  const frame = new Frame(byId('examples', SVGSVGElement), examples.range, description)
  if (theta !== undefined) frame.band([theta, target], 'band theta')
  drawShape(frame, examples)
  if (theta !== undefined) frame.rule(theta, edge, 'left', 'theta')
  frame.handle(target, `t = ${brief(target)}`)
}

const drawLearned = ({ learned, goodFrom, target }: Analysis): void => {
  const description = `The law of the learned threshold. It succeeds from ${brief(goodFrom)} to ${target}.`
  const frame = new Frame(byId('learned', SVGSVGElement), learned.range, description)
  frame.band([goodFrom, target], 'band good')
  drawShape(frame, learned)
  frame.rule(target, 't', 'right', 'handle')
}

const drawSuccess = ({ curve, extent, epsilon, bound, n, success, leastIndex }: Analysis): void => {
  const description = `Success against n. It reaches ${bound} at n = ${leastIndex}.`
  const frame = new Frame(byId('curve', SVGSVGElement), [0, extent.n], description)
  frame.sideAxis('left', 1, 'probability')
  frame.bottomAxis(1)
  frame.level(bound, 'level')
  frame.line(curve, 'curve bold')
  frame.line(
    curve.map(([index]) => [index, 1 - (1 - epsilon) ** (index + 1)]),
    'guarantee'
  )
  frame.handle(n, `n = ${n}`)
  frame.dot([n, success.value], 5, 'density')
}

export const drawCharts = (analysis: Analysis): void => {
  drawExamples(analysis)
  drawLearned(analysis)
  drawSuccess(analysis)
}
