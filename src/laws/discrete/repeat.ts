import type { Support } from '../../measure/distribution.js'
import { MAX_EXACT_BITS, Weight } from '../../numeric/weight.js'
import { type Effort, spendOnPowers } from './effort.js'
import { Gather } from './gather.js'

const STEP = 'a fold of a vector'

/** The law of `join` of two independent draws. */
export const convolve = <A, B>(
  first: Support<A>,
  second: Support<B>,
  join: (a: A, b: B) => A,
  effort: Effort
): Support<A> => {
  const pairs = first.values.length * second.values.length
  const isStructured = typeof first.values[0] === 'object' || typeof second.values[0] === 'object'
  effort.spend(pairs * (isStructured ? 6 : 1))
  if (pairs > 0) effort.spendOnDigits(pairs * (first.weights[0].cost * second.weights[0].cost - 1))
  const joined = new Gather<A>()
  first.values.forEach((a, i) => {
    second.values.forEach((b, j) => {
      const value = join(a, b)
      if (typeof value === 'string' || Array.isArray(value)) effort.spend(value.length / 4)
      joined.add(value, first.weights[i].mul(second.weights[j]))
    })
    effort.reserve(joined.values.length, STEP, typeof joined.values[0] === 'object' ? 600 : 200)
  })
  return joined
}

/** The law of `count` ≥ 1 draws combined in order by an associative `join`. */
export const repeated = <A>(
  one: Support<A>,
  count: number,
  join: (a: A, b: A) => A,
  effort: Effort
): Support<A> => {
  if (count === 1) return one
  const half = Math.floor(count / 2)
  let law = repeated(one, half, join, effort)
  let done = half
  // Squaring pays only while the table is small beside the steps that it saves.
  if (law.values.length <= half * one.values.length) {
    law = convolve(law, law, join, effort)
    done += half
  }
  for (; done < count; done++) law = convolve(law, one, join, effort)
  return law
}

/** The law of a sum that is added from left to right, since rounding makes the order matter. */
const sumInOrder = (one: Support<number>, count: number, effort: Effort): Support<number> => {
  let law: Support<number> = { values: [0], weights: [Weight.ONE] }
  for (let done = 0; done < count; done++) law = convolve(law, one, (a, b) => a + b, effort)
  return law
}

/** Whether any sum of `count` of the values is free of rounding, and so the same in every order. */
export const addsExactly = (values: ReadonlyArray<unknown>, count: number): boolean =>
  values.every(
    (x) => Number.isInteger((x as number) * 1024) && Math.abs(x as number) * count * 1024 <= 2 ** 53
  ) || values.every((x) => Number.isInteger(x) && Math.abs(x as number) * count <= 2 ** 53)

/** The power of a polynomial by Miller's recurrence: each coefficient from the few before it. */
const polynomialPower = (
  { values, weights }: Support<number>,
  count: number,
  effort: Effort
): Support<number> => {
  const lowest = values.reduce((best, x, i) => (x < values[best] ? i : best), 0)
  const terms = values.flatMap((x, i) =>
    i === lowest ? [] : [{ gap: x - values[lowest], factor: weights[i].numerator }]
  )
  const span = count * terms.reduce((most, { gap }) => Math.max(most, gap), 0)
  const constant = weights[lowest].numerator
  const { numerator, denominator, bits } = weights[lowest].pow(count)
  effort.spendOnDigits((span * (terms.length + 2) * bits) / 2048)
  effort.reserve(span + 1, STEP, 160 + bits / 8)
  effort.spend(span * terms.length)
  const coefficients = [numerator]
  for (let k = 1; k <= span; k++) {
    let sum = 0n
    for (const { gap, factor } of terms)
      if (gap <= k) sum += BigInt(gap * (count + 1) - k) * factor * coefficients[k - gap]
    coefficients.push(sum / (BigInt(k) * constant))
  }
  const present = [...coefficients.keys()].filter((k) => coefficients[k] !== 0n)
  return {
    values: present.map((k) => count * values[lowest] + k),
    weights: present.map((k) => Weight.fraction(coefficients[k], denominator, bits))
  }
}

/** The law of the sum of `count` ≥ 1 draws, whose weights share one denominator. */
export const sumLaw = (one: Support<number>, count: number, effort: Effort): Support<number> => {
  const { values, weights } = one
  if (!addsExactly(values, count)) return sumInOrder(one, count, effort)
  const width = values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b))
  const bits = count * weights.reduce((most, weight) => Math.max(most, weight.bits), 0)
  if (
    weights[0].exact &&
    bits <= MAX_EXACT_BITS &&
    values.every(Number.isInteger) &&
    width <= 20 * values.length
  )
    return polynomialPower(one, count, effort)
  if (weights[0].exact) spendOnPowers(effort, 1, Math.min(bits, MAX_EXACT_BITS))
  const start = bits > MAX_EXACT_BITS ? weights.map((weight) => weight.toFloat()) : weights
  return repeated({ values: values.map((x) => x + 0), weights: start }, count, (a, b) => a + b, effort)
}
