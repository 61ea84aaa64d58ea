import { binomial } from '../../distributions/index.js'
import type { IntegerDistribution } from '../../measure/distribution.js'
import type { NodeOf } from '../../measure/node.js'
import { binomialCoefficient, lcm } from '../../numeric/bigint.js'
import { MAX_EXACT_BITS, Weight } from '../../numeric/weight.js'
import { tailWeight } from '../tail.js'

/** The chances of success and of failure. Both are given, since the smaller cannot be had from the larger. */
export interface Odds {
  readonly yes: Weight
  readonly no: Weight
}

/** A sum of terms is done in fractions up to this many terms times bits. */
const MAX_EXACT_WORK = 2e8
const LEAST_PLAIN_CHANCE = 1e-290

const swapped = ({ yes, no }: Odds): Odds => ({ yes: no, no: yes })

const isWorkable = (n: number, terms: number, { yes, no }: Odds): boolean => {
  const bits = n * Math.max(yes.bits, no.bits)
  return yes.exact && no.exact && bits <= MAX_EXACT_BITS && terms * bits <= MAX_EXACT_WORK
}

/** The first `count` probabilities, over one denominator. */
const exactTerms = (n: number, count: number, { yes, no }: Odds): Weight[] => {
  const common = lcm(yes.denominator, no.denominator)
  const p = yes.numerator * (common / yes.denominator)
  const q = no.numerator * (common / no.denominator)
  const { denominator, bits } = Weight.fraction(1n, common).pow(n)
  let term = q ** BigInt(n)
  return Array.from({ length: count }, (_, k) => {
    if (k > 0) term = (term * BigInt(n - k + 1) * p) / (BigInt(k) * q)
    return Weight.fraction(term, denominator, bits)
  })
}

const inFloats = (n: number, chance: number): IntegerDistribution =>
  (binomial(n, chance).node as NodeOf<'primitive'>).distribution as IntegerDistribution

/** P(exactly k successes in n trials). */
export const binomialMass = (n: number, k: number, odds: Odds): Weight => {
  const { yes, no } = odds
  if (yes.isZero || no.isZero) return k === (no.isZero ? n : 0) ? Weight.ONE : Weight.ZERO
  if (isWorkable(n, Math.min(k, n - k), odds))
    return yes
      .pow(k)
      .mul(no.pow(n - k))
      .mul(Weight.fraction(binomialCoefficient(n, k), 1n))
  const chance = yes.toNumber()
  if (chance > 0.75) return binomialMass(n, n - k, swapped(odds))
  if (chance > LEAST_PLAIN_CHANCE) return Weight.fromLog(inFloats(n, chance).logDensity(k))
  return Weight.fromLog(inFloats(n, 0.5).logDensity(k) + n * Math.LN2 + k * yes.log())
}

/** The probabilities of 0, …, n successes. */
export const binomialMasses = (n: number, odds: Odds): Weight[] =>
  !odds.yes.isZero && !odds.no.isZero && isWorkable(n, n, odds)
    ? exactTerms(n, n + 1, odds)
    : Array.from({ length: n + 1 }, (_, k) =>
        binomialMass(n, k, { yes: odds.yes.toFloat(), no: odds.no.toFloat() })
      )

/** P(at least k successes in n trials), for k from 1 to n. */
export const atLeast = (n: number, k: number, odds: Odds): Weight => {
  const { yes, no } = odds
  if (yes.isZero || no.isZero) return no.isZero ? Weight.ONE : Weight.ZERO
  if (isWorkable(n, Math.min(k, n - k + 1), odds)) {
    if (k === n) return yes.pow(n)
    return k <= n - k
      ? Weight.ONE.sub(Weight.sum(exactTerms(n, k, odds)))
      : Weight.sum(exactTerms(n, n - k + 1, swapped(odds)))
  }
  const [p, q] = [yes.toNumber(), no.toNumber()]
  if (k === n) return Weight.fromLog(n * (q < 0.5 ? Math.log1p(-q) : yes.log()))
  if (p < LEAST_PLAIN_CHANCE) return binomialMass(n, k, odds)
  if (k === 1) return Weight.float(-Math.expm1(n * (p < 0.5 ? Math.log1p(-p) : no.log())))
  return p <= q ? tailWeight(inFloats(n, p), k - 1, true) : tailWeight(inFloats(n, q), n - k, false)
}

/** P(fewer than k successes in n trials), for k from 1 to n. */
export const fewerThan = (n: number, k: number, odds: Odds): Weight => atLeast(n, n - k + 1, swapped(odds))
