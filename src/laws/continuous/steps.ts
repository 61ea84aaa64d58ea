import { sameOutcome } from '../../measure/outcome.js'
import { insideEnds } from '../../numeric/cube/ends.js'
import { Weight } from '../../numeric/weight.js'
import { ascending, type Density } from './density.js'
import { roughly } from './point.js'

/** The tail masses at which a function is first tried, with `BETWEEN` even steps from each to the next. */
const LEVELS = [1e-300, 1e-60, 1e-16, 1e-8, 1e-4, 0.003, 0.02, 0.07, 0.15, 0.26, 0.38, 0.497]
const BETWEEN = 8
/** A function that turns more often than this, or gives no numbers, is tried at more points, and at every step. */
const FEW_TURNS = 4
const BETWEEN_IF_IRREGULAR = 32
const MAX_CALLS = 300_000
const NEGLIGIBLE = 1e-15

interface Evaluation {
  readonly x: number
  readonly outcome: unknown
}

/** A stretch on which the function gives the value, with the nearest trials outside it. */
interface Plateau {
  readonly from: number
  to: number
  readonly before: Evaluation | undefined
  after: Evaluation | undefined
}

const gridOf = (law: Density, between: number): number[] => {
  const [lo, hi] = [law.lo.value, law.hi.value]
  const quantiles = ascending(
    [false, true].flatMap((upper) => LEVELS.map((mass) => law.quantile({ upper, mass })))
  )
  const span = quantiles[quantiles.length - 1] - quantiles[0]
  // Inference starts far from the data, where a mass too small for a double still shows the way.
  const far = [quantiles[0] - 1000 * span, quantiles[quantiles.length - 1] + 1000 * span]
  const marks = ascending([...quantiles, ...far].map((x) => insideEnds(x, lo, hi, false)))
  const grid = [marks[0]]
  for (let i = 1; i < marks.length; i++)
    for (let k = 1; k <= between; k++) grid.push(marks[i - 1] * (1 - k / between) + marks[i] * (k / between))
  return grid
}

/** The places of the trials around which numbers turn from rising to falling or back. Nothing if they are many. */
const turnsOf = (trials: ReadonlyArray<Evaluation>): Array<readonly [number, number]> | undefined => {
  if (trials.some(({ outcome }) => typeof outcome !== 'number' || Number.isNaN(outcome))) return undefined
  const turns: Array<readonly [number, number]> = []
  let [direction, lastMove] = [0, 0]
  for (let i = 1; i < trials.length; i++) {
    const move = Math.sign((trials[i].outcome as number) - (trials[i - 1].outcome as number))
    if (!move) continue
    if (move === -direction) turns.push([lastMove, i])
    ;[direction, lastMove] = [move, i]
  }
  return turns.length <= FEW_TURNS ? turns : undefined
}

/** Whether two outcomes are numbers that differ by no more than rounding, beside `scale`. */
const areClose = (a: unknown, b: unknown, scale: number): boolean =>
  typeof a === 'number' && typeof b === 'number' && Math.abs(a - b) <= 1e-11 * Math.max(scale, Math.abs(b))

/** The stretches on which trials in order give the value. The first and last reach to the ends of the line. */
const stepsOf = (trials: ReadonlyArray<Evaluation>, value: unknown): Plateau[] => {
  const steps: Plateau[] = []
  let open: Plateau | undefined
  trials.forEach((trial, i) => {
    const isHit = sameOutcome(trial.outcome, value)
    if (isHit && !open) {
      const before = i > 0 ? trials[i - 1] : undefined
      steps.push((open = { from: before ? trial.x : -Infinity, to: Infinity, before, after: undefined }))
    } else if (!isHit && open) {
      ;[open.to, open.after] = [trial.x, trial]
      open = undefined
    }
  })
  return steps
}

/**
 * The probability that a plain function of a draw gives `value`, from the edges of its steps. Nothing if the
 * function passes through the value without resting there, or has too many steps to search.
 */
export const massOfStep = (law: Density, f: (x: number) => unknown, value: unknown): Weight | undefined => {
  let calls = 0
  const trialAt = (x: number): Evaluation => {
    calls++
    return { x, outcome: f(x) }
  }
  let grid = gridOf(law, BETWEEN).map(trialAt)
  const turns = turnsOf(grid)
  if (!turns) grid = gridOf(law, BETWEEN_IF_IRREGULAR).map(trialAt)
  const spread = law.quantile({ upper: true, mass: 0.25 }) - law.quantile({ upper: false, mass: 0.25 })
  const mayHold = ({ outcome: a }: Evaluation, { outcome: b }: Evaluation): boolean =>
    Math.min(a as number, b as number) <= (value as number) &&
    (value as number) <= Math.max(a as number, b as number)
  const massBetween = (from: number, to: number): Weight => law.mass(roughly(from), roughly(to))
  // Endless steps in a tail cannot all be searched, and cannot matter beside a step that the grid met.
  const floor = turns
    ? undefined
    : Weight.sum(stepsOf(grid, value).map(({ from, to }) => massBetween(from, to))).mul(
        Weight.float(NEGLIGIBLE)
      )

  const trials = [grid[0]]
  const search = (left: Evaluation, right: Evaluation, isMonotone: boolean): void => {
    const x = left.x / 2 + right.x / 2
    const isOpen = left.x < x && x < right.x && right.x - left.x > 1e-17 * spread && calls < MAX_CALLS
    if (isOpen && !sameOutcome(left.outcome, right.outcome) && (!isMonotone || mayHold(left, right))) {
      const middle = trialAt(x)
      search(left, middle, isMonotone)
      search(middle, right, isMonotone)
    } else trials.push(right)
  }
  /** Closes in on a turn, which may reach the value although no trial beside it does. */
  const withTurn = (from: number, to: number): Evaluation[] => {
    const sign = Math.sign((grid[from].outcome as number) - (grid[from - 1].outcome as number))
    const found: Evaluation[] = []
    for (let [lo, hi, round] = [grid[from - 1].x, grid[to].x, 0]; round < 60; round++) {
      const [a, b] = [trialAt(lo + (hi - lo) / 3), trialAt(hi - (hi - lo) / 3)]
      found.push(a, b)
      const rise = sign * ((b.outcome as number) - (a.outcome as number))
      ;[lo, hi] = [rise >= 0 ? a.x : lo, rise <= 0 ? b.x : hi]
    }
    return found
  }
  if (turns?.length)
    grid = [...grid, ...turns.flatMap(([from, to]) => withTurn(from, to))].sort((a, b) => a.x - b.x)
  for (let i = 1; i < grid.length; i++)
    if (floor && massBetween(grid[i - 1].x, grid[i].x).compare(floor) < 0) trials.push(grid[i])
    else search(grid[i - 1], grid[i], turns !== undefined)
  if (calls >= MAX_CALLS) return undefined

  const sizes = [0.4, 0.6].map(
    (place) => Math.abs(Number(grid[Math.floor(place * grid.length)].outcome)) || 0
  )
  const isAlmost = (trial: Evaluation | undefined): boolean =>
    areClose(trial?.outcome, value, Math.min(...sizes))
  // Rounding gives even a smooth function short steps, which it enters and leaves without a jump.
  const steps = stepsOf(trials, value).filter(
    ({ from, to, before, after }) => !(isAlmost(before) && isAlmost(after) && to - from < 1e-3 * spread)
  )
  if (steps.length > 0) return Weight.sum(steps.map(({ from, to }) => massBetween(from, to))).toFloat()
  const slopesAt = (mass: number): boolean => {
    const x = law.quantile({ upper: false, mass })
    return !sameOutcome(f(x), f(x + 1e-9 * spread))
  }
  return trials.some(isAlmost) || [0.2137, 0.7719].every(slopesAt) ? undefined : Weight.float(0)
}
