import { Heap } from './heap.js'

/** A number with an estimate of its absolute error. */
export interface Estimate {
  readonly value: number
  readonly error: number
}

/** Integration stops when the error is within either of these. */
export interface Accuracy {
  readonly relative?: number
  readonly absolute?: number
}

// The 15-point Kronrod rule on [-1, 1]. Its odd nodes are those of the 7-point Gauss rule.
const NODES = [
  0.9914553711208126, 0.9491079123427585, 0.8648644233597691, 0.7415311855993945, 0.5860872354676911,
  0.4058451513773972, 0.20778495500789848, 0
]
const KRONROD = [
  0.022935322010529224, 0.06309209262997856, 0.10479001032225019, 0.14065325971552592, 0.1690047266392679,
  0.19035057806478542, 0.20443294007529889, 0.20948214108472782
]
const GAUSS = [0, 0.1294849661688697, 0, 0.27970539148927664, 0, 0.3818300505051189, 0, 0.4179591836734694]

const MAX_SPLITS = 400

interface Panel extends Estimate {
  readonly lo: number
  readonly hi: number
}

const panel = (f: (x: number) => number, lo: number, hi: number): Panel => {
  const half = hi / 2 - lo / 2
  const middle = lo + half
  let fine = 0
  let coarse = 0
  for (let i = 0; i < NODES.length; i++) {
    const offset = half * NODES[i]
    const sum = i === NODES.length - 1 ? f(middle) : f(middle - offset) + f(middle + offset)
    fine += KRONROD[i] * sum
    coarse += GAUSS[i] * sum
  }
  return { lo, hi, value: fine * half, error: Math.abs(fine - coarse) * half }
}

/**
 * The integral of a piecewise smooth `f` from the first of the ascending, finite `breakpoints` to the last.
 * It finds only features that its nodes meet, so the breakpoints must bracket every peak.
 */
export const integrate = (
  f: (x: number) => number,
  breakpoints: ReadonlyArray<number>,
  { relative = 1e-12, absolute = 0 }: Accuracy = {}
): Estimate => {
  const panels = new Heap<Panel>()
  let value = 0
  let error = 0
  const add = (lo: number, hi: number): void => {
    const next = panel(f, lo, hi)
    const middle = lo / 2 + hi / 2
    panels.push(next, lo < middle && middle < hi ? next.error : -1)
    value += next.value
    error += next.error
  }
  for (let i = 1; i < breakpoints.length; i++)
    if (breakpoints[i - 1] < breakpoints[i]) add(breakpoints[i - 1], breakpoints[i])
  for (let splits = 0; splits < MAX_SPLITS && panels.top > 0; splits++) {
    if (error <= Math.max(absolute, relative * Math.abs(value))) break
    const worst = panels.pop()
    value -= worst.value
    error -= worst.error
    add(worst.lo, worst.lo / 2 + worst.hi / 2)
    add(worst.lo / 2 + worst.hi / 2, worst.hi)
  }
  // The running totals have lost digits to subtraction.
  const total = (part: keyof Estimate): number => panels.values().reduce((sum, each) => sum + each[part], 0)
  return { value: total('value'), error: total('error') }
}
