// The numeric functions of JavaScript, for arguments of which at least one is undecided.
import * as R from '../measure/real.js'
import type { Real } from '../measure/unknown.js'

/** Finds the whole part by comparisons, each of which cuts the draw. */
const floor = (x: Real): number => {
  let [low, high] = R.ge(x, 0) ? [0, 1] : [-1, 0]
  while (high > 0 && R.ge(x, high)) [low, high] = [high, 2 * high]
  while (low < 0 && R.lt(x, low)) [low, high] = [2 * low, low]
  for (
    let middle = (low + high) / 2;
    high - low > 1 && low < middle && middle < high;
    middle = (low + high) / 2
  )
    if (R.ge(x, middle)) low = middle
    else high = middle
  return low
}

const ceil = (x: Real): number => -floor(R.neg(x))

const round = (x: Real): number => floor(R.add(x, 0.5)) || (R.lt(x, 0) ? -0 : 0)

const extreme =
  (pick: (a: Real, b: Real) => Real, neutral: number) =>
  (...values: Real[]): Real =>
    values.filter((value) => value !== neutral).reduce(pick)

type Version = (...args: Real[]) => unknown

export const mathVersions = (): Array<readonly [unknown, Version]> => [
  [Math.abs, R.abs],
  [Math.exp, R.exp],
  [Math.expm1, R.expm1],
  [Math.log, R.log],
  [Math.log1p, R.log1p],
  [Math.log2, (x) => R.div(R.log(x), Math.LN2)],
  [Math.log10, (x) => R.div(R.log(x), Math.LN10)],
  [Math.sqrt, R.sqrt],
  [Math.pow, R.pow],
  [Math.hypot, (...sides) => R.sqrt(R.sum(sides.map((side) => R.pow(side, 2))))],
  [Math.sin, R.sin],
  [Math.cos, R.cos],
  [Math.tanh, R.tanh],
  [Math.max, extreme(R.max, -Infinity)],
  [Math.min, extreme(R.min, Infinity)],
  [Math.floor, floor],
  [Math.ceil, ceil],
  [Math.round, round],
  [Math.trunc, (x) => (R.lt(x, 0) ? ceil(x) : floor(x))],
  [Math.sign, (x) => (R.lt(x, 0) ? -1 : Number(R.gt(x, 0)))],
  [Number, (x) => x]
]
