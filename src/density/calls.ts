import { isFault } from '../machine/faults.js'
import type { ContinuousDistribution, Family } from '../measure/distribution.js'
import type { Call } from './tape.js'

const RELATIVE_STEP = 1e-6
const ONE_SIDED_STEP = 1e-8

/** A family's own log density and partials. The first input is the value, unless that is `fixed`. */
export class FamilyCall implements Call {
  readonly partials: Float64Array
  private readonly params: Float64Array

  constructor(
    private readonly family: Required<Pick<Family, 'gradient'>>,
    readonly inputs: ReadonlyArray<number>,
    private readonly fixed?: { readonly value: unknown }
  ) {
    this.partials = new Float64Array(inputs.length)
    this.params = new Float64Array(inputs.length - 1)
  }

  evaluate(values: Float64Array): number {
    const { inputs, params, fixed } = this
    for (let i = 0; i < params.length; i++) params[i] = values[inputs[i + 1]]
    const x = fixed === undefined ? values[inputs[0]] : (fixed.value as number)
    return this.family.gradient(x, params, this.partials)
  }
}

/** `compute`, with NaN in place of a fault. */
export const orNaN = <A>(compute: (input: A) => number, input: A): number => {
  try {
    return compute(input)
  } catch (error) {
    if (isFault(error)) return NaN
    throw error
  }
}

/** The slope at `centre` from a step to each side, or to the one side on which the function is finite. */
export const slope = (below: number, centre: number, above: number, step: number): number => {
  if (!Number.isFinite(above)) return (centre - below) / step
  return Number.isFinite(below) ? (above - below) / (2 * step) : (above - centre) / step
}

/** The log density of a fixed law with no family, such as a truncation. */
export class LineCall implements Call {
  readonly inputs: ReadonlyArray<number>
  readonly partials: Float64Array = new Float64Array(1)

  constructor(
    private readonly law: ContinuousDistribution,
    slot: number
  ) {
    this.inputs = [slot]
  }

  evaluate(values: Float64Array): number {
    const { law } = this
    const x = values[this.inputs[0]]
    const step = ONE_SIDED_STEP * (Math.abs(x) || 1)
    const centre = law.logDensity(x)
    const above = law.logDensity(x + step)
    this.partials[0] = (above > -Infinity ? above - centre : centre - law.logDensity(x - step)) / step
    return centre
  }
}

/** A function known only by its values, whose partials come from differences. */
export class DifferenceCall implements Call {
  readonly partials: Float64Array

  /** `inputs` are distinct, and `f` reads them from the tape's values. */
  constructor(
    readonly inputs: ReadonlyArray<number>,
    private readonly f: (values: Float64Array) => number
  ) {
    this.partials = new Float64Array(inputs.length)
  }

  evaluate(values: Float64Array): number {
    const { inputs, partials, f } = this
    const centre = orNaN(f, values)
    for (let i = 0; i < inputs.length; i++) {
      const x = values[inputs[i]]
      const step = RELATIVE_STEP * (Math.abs(x) || 1)
      values[inputs[i]] = x + step
      const above = orNaN(f, values)
      values[inputs[i]] = x - step
      partials[i] = slope(orNaN(f, values), centre, above, step)
      values[inputs[i]] = x
    }
    return centre
  }
}
