// Dixon's method: solve modulo a prime, lift the solution digit by digit, and recognise it as fractions. It takes
// no gcd, and its work follows the length of the answer, where elimination in fractions pays for every entry.
import { abs, bitLength, lcm } from '../../../../numeric/bigint.js'
import { Weight } from '../../../../numeric/weight.js'
import type { Meter } from '../meter.js'
import type { Cycle, Elimination } from './elimination.js'
import type { Residues } from './residues.js'

const DIGIT_BITS = 26
const FIRST_DIGITS = 4

/** The cycle's equations in whole numbers. The unknowns are each state's visits over its `scale`. */
interface Equations {
  readonly scales: ReadonlyArray<bigint>
  readonly diagonal: ReadonlyArray<bigint>
  readonly moves: ReadonlyArray<bigint>
}

const equationsOf = ({ firstMove, weights, losses }: Cycle): Equations => {
  const [scales, diagonal, moves]: bigint[][] = [[], [], []]
  losses.forEach((loss, state) => {
    const row = weights.slice(firstMove[state], firstMove[state + 1])
    const scale = row.reduce((common, { denominator }) => lcm(common, denominator), loss.denominator)
    const whole = ({ numerator, denominator }: Weight): bigint => numerator * (scale / denominator)
    let leaving = whole(loss)
    for (const weight of row) leaving += moves[moves.push(whole(weight)) - 1]
    scales.push(scale)
    diagonal.push(leaving)
  })
  return { scales, diagonal, moves }
}

/** Takes from `rest` the inflow that these values of the unknowns account for. */
const subtract = (
  { firstMove, targets }: Cycle,
  { diagonal, moves }: Equations,
  unknowns: ReadonlyArray<bigint>,
  rest: bigint[]
): void => {
  for (let state = 0; state < rest.length; state++) {
    const unknown = unknowns[state]
    rest[state] -= unknown * diagonal[state]
    for (let move = firstMove[state]; move < firstMove[state + 1]; move++)
      rest[targets[move]] += unknown * moves[move]
  }
}

/** The denominator of the one fraction with terms up to `bound` that has this residue, if there is one. */
const denominatorOf = (residue: bigint, modulus: bigint, bound: bigint): bigint => {
  let [a, b, x, y] = [modulus, residue, 0n, 1n]
  while (b > bound) {
    const quotient = a / b
    ;[a, b, x, y] = [b, a - quotient * b, y, x - quotient * y]
  }
  return abs(y)
}

/** Short fractions over one denominator with these residues, if there are any. */
const recognised = (
  residues: ReadonlyArray<bigint>,
  modulus: bigint,
  meter: Meter
): { numerators: bigint[]; denominator: bigint } | undefined => {
  const bits = bitLength(modulus)
  // The margin makes it unlikely that too few digits pass for a fraction.
  const bound = 1n << BigInt((bits >> 1) - 8)
  const nearest = (x: bigint): bigint => (modulus - x <= bound ? x - modulus : x)
  const product = 2 + bits ** 2 / 400_000
  let denominator = 1n
  for (const residue of residues) {
    meter.spendOnDigits(2 * product)
    const scaled = (residue * denominator) % modulus
    if (abs(nearest(scaled)) <= bound) continue
    meter.spendOnDigits(bits + bits ** 2 / 10_000)
    denominator *= denominatorOf(scaled, modulus, bound)
    if (denominator > bound) return undefined
  }
  return { numerators: residues.map((residue) => nearest((residue * denominator) % modulus)), denominator }
}

/** The whole numbers whose digits these are, lowest first, and the base to the power of their count. */
const joined = (digits: ReadonlyArray<Int32Array>, base: bigint): readonly [bigint[], bigint] => {
  if (digits.length === 1) return [Array.from(digits[0], BigInt), base]
  const [low, lowPower] = joined(digits.slice(0, digits.length >> 1), base)
  const [high, highPower] = joined(digits.slice(digits.length >> 1), base)
  return [low.map((x, i) => x + high[i] * lowPower), lowPower * highPower]
}

/** The total weight of all visits to each state of a cycle that gains no weight, for whole inflows. */
export const liftedVisits = (
  cycle: Cycle,
  elimination: Elimination<Residues>,
  inflows: ReadonlyArray<bigint>,
  meter: Meter
): Weight[] => {
  const { field } = elimination
  const { values, modulus: prime } = field
  const size = inflows.length
  const equations = equationsOf(cycle)
  const inverseScales = equations.scales.map((scale) => field.inverseOf(scale))
  const inflowBits = bitLength(
    inflows.reduce((most, inflow) => (abs(inflow) > most ? abs(inflow) : most), 0n)
  )
  const rest = [...inflows]

  const nextDigits = (place: number): Int32Array => {
    const length = Math.max(0, inflowBits - DIGIT_BITS * place)
    meter.spendOnDigits((3 * size + cycle.targets.length / 2) * (1 + length / 4096))
    for (let state = 0; state < size; state++) values[state] = field.of(rest[state])
    elimination.solve()
    const digits = Int32Array.from(inverseScales, (inverse, state) => field.reduced(values[state] * inverse))
    subtract(cycle, equations, Array.from(digits, BigInt), rest)
    for (let state = 0; state < size; state++) rest[state] /= prime
    return digits
  }

  let [residues, modulus] = [inflows.map(() => 0n), 1n]
  for (let known = 0; ;) {
    const count = Math.max(FIRST_DIGITS, known >> 1)
    const digits = Array.from({ length: count }, (_, i) => nextDigits(known + i))
    const [higher, power] = joined(digits, prime)
    const shift = modulus
    residues = residues.map((residue, state) => residue + higher[state] * shift)
    modulus *= power
    known += count
    const found = recognised(residues, modulus, meter)
    if (!found) continue
    const { numerators, denominator } = found
    // Nothing is taken on trust: the fractions must satisfy the equations.
    const unexplained = inflows.map((inflow) => inflow * denominator)
    subtract(cycle, equations, numerators, unexplained)
    if (unexplained.some((inflow) => inflow !== 0n)) continue
    const bits = bitLength(denominator)
    return numerators.map((top, state) => Weight.fraction(top * equations.scales[state], denominator, bits))
  }
}
