import type { Special } from '../../measure/algebra.js'

/** A function of many numbers that is one node of a graph, and is written in JavaScript. */
export interface Routine {
  readonly results: number
  forward(inputs: Float64Array, results: Float64Array): void
  /** Writes the derivatives by the inputs, from those by the results, which it may overwrite. */
  backward(inputs: Float64Array, results: Float64Array, byResults: Float64Array, byInputs: Float64Array): void
}

/** A use of a routine, on numbers at fixed places. Its results lie side by side. */
export class Call {
  private readonly inputs: Float64Array
  private readonly byInputs: Float64Array
  private readonly results: Float64Array
  private readonly byResults: Float64Array

  constructor(
    private readonly routine: Routine,
    private readonly places: ArrayLike<number>,
    firstResult: number,
    private readonly values: Float64Array,
    private readonly adjoints: Float64Array
  ) {
    this.inputs = new Float64Array(places.length)
    this.byInputs = new Float64Array(places.length)
    this.results = values.subarray(firstResult, firstResult + routine.results)
    this.byResults = adjoints.subarray(firstResult, firstResult + routine.results)
  }

  forward(): void {
    const { inputs, places, values } = this
    for (let i = 0; i < inputs.length; i++) inputs[i] = values[places[i]]
    this.routine.forward(inputs, this.results)
  }

  backward(): void {
    const { byInputs, places, adjoints } = this
    this.routine.backward(this.inputs, this.results, this.byResults, byInputs)
    for (let i = 0; i < byInputs.length; i++) adjoints[places[i]] += byInputs[i]
  }
}

/** The slope at `centre` from a step to each side, or to the one side on which the function is finite. */
export const slope = (below: number, centre: number, above: number, step: number): number => {
  if (!Number.isFinite(above)) return (centre - below) / step
  return Number.isFinite(below) ? (above - below) / (2 * step) : (above - centre) / step
}

const WIDEST_STEP = 1e-4
const NARROWEST_STEP = 1e-9
/** Two differences that agree this well extrapolate to about its square. */
const AGREEMENT = 1e-5

/** The derivative at x, by Richardson's extrapolation. The step shrinks beside a kink, a wall or a narrow peak. */
const derivative = (f: (x: number) => number, x: number, centre: number): number => {
  const size = Math.abs(x) || 1
  for (let share = WIDEST_STEP; ; share /= 30) {
    const step = x + share * (share === WIDEST_STEP ? Math.max(size, 0.01) : size) - x
    const near = slope(f(x - step), centre, f(x + step), step)
    const far = (f(x + 2 * step) - f(x - 2 * step)) / (4 * step)
    const noise = (1e-14 * (1 + Math.abs(centre))) / step
    if (Math.abs(far - near) <= AGREEMENT * Math.abs(near) + noise) return near + (near - far) / 3
    if (share < NARROWEST_STEP) return near
  }
}

/** The routine of a special function. `moves` says which of its inputs are not constants. */
export const routineOf = (special: Special, moves: ReadonlyArray<boolean>): Routine => {
  const at = moves.map(() => 0)
  const load = (inputs: Float64Array): number[] => {
    for (let i = 0; i < at.length; i++) at[i] = inputs[i]
    return at
  }
  const along =
    (place: number) =>
    (x: number): number => {
      at[place] = x
      return special.value(at)
    }
  return {
    results: 1,
    forward(inputs, results) {
      results[0] = special.value(load(inputs))
    },
    backward(inputs, results, byResults, byInputs) {
      for (let i = 0; i < at.length; i++)
        byInputs[i] =
          moves[i] && byResults[0] !== 0
            ? byResults[0] *
              (special.slope?.(load(inputs), results[0], i) ??
                (load(inputs), derivative(along(i), inputs[i], results[0])))
            : 0
    }
  }
}
