// The mutual information of a table of pairs.
import * as M from '../index.js'
import { answerOf, around, exactly, notingUnbounded, sum } from './answers.js'
import { allOf, greatest, logOfRatio, overOneDenominator } from './arithmetic.js'
import { klTerm } from './divergences.js'
import { surprise } from './entropy.js'
import { checkedPair, type Pair, type Pairs, type Side } from './pairs.js'
import { discretePartsOf, type Parts } from './parts.js'

export interface Dependence {
  readonly information: M.Answer
  /** Whether the sides are independent, where the way that the answer was found shows that. */
  readonly isIndependent?: boolean
  readonly witness?: Pair
}

/** For each pair, the place of its value on one side among the distinct values there. */
const placesOn = (side: Side, pairs: ReadonlyArray<Pair>): number[] => {
  const places = M.byOutcome<number>()
  let count = 0
  return pairs.map((pair) => places.obtain(pair[side], () => count++))
}

/** For each pair, the masses of all pairs that share its value on one side, added up. */
const marginalOf = <T>(
  places: ReadonlyArray<number>,
  masses: ReadonlyArray<T>,
  add: (all: T[]) => T
): T[] => {
  const groups: T[][] = []
  places.forEach((place, i) => (groups[place] ??= []).push(masses[i]))
  const totals = groups.map(add)
  return places.map((place) => totals[place])
}

interface Cells {
  /** For each pair, the log of its mass among the explored, and how far that exceeds the log of its marginals' product. */
  readonly logs: ReadonlyArray<number>
  readonly losses: ReadonlyArray<number>
  /** The mass that the product of the marginals gives to pairs that never occur. */
  readonly absent: number
  readonly isIndependent?: boolean
}

const inFractions = (fractions: ReadonlyArray<M.Rational>, places: ReadonlyArray<number[]>): Cells => {
  const { numerators: counts, denominator } = overOneDenominator(fractions)
  const add = (all: ReadonlyArray<bigint>): bigint => all.reduce((a, b) => a + b)
  const [xs, ys] = places.map((side) => marginalOf(side, counts, add))
  const products = xs.map((x, i) => x * ys[i])
  return {
    logs: counts.map((count) => logOfRatio(count, denominator)),
    losses: counts.map((count, i) => logOfRatio(count * denominator, products[i])),
    absent: -Math.expm1(logOfRatio(add(products), denominator ** 2n)),
    isIndependent: counts.every((count, i) => count * denominator === products[i])
  }
}

const inFloats = ({ atoms }: Parts, places: ReadonlyArray<number[]>): Cells => {
  const explored = Math.log(sum(atoms.map(({ log }) => Math.exp(log))))
  const logs = atoms.map(({ log }) => log - explored)
  const [xs, ys] = places.map((side) => marginalOf(side, logs, (all) => M.R.logSumExp(all)))
  const isFull = new Set(places[0]).size * new Set(places[1]).size === atoms.length
  return {
    logs,
    losses: logs.map((log, i) => (log === -Infinity ? 0 : log - xs[i] - ys[i])),
    absent: isFull ? 0 : Math.max(0, 1 - sum(xs.map((x, i) => Math.exp(x + ys[i]))))
  }
}

/** The most entropy that a side can have, if all its outcomes are known. */
const mostEntropy = (pairs: Pairs, side: Side): number => {
  const table = M.attempt(() => M.enumerate(pairs.side(side), pairs.options))
  return table._tag === 'Right' && table.right.unresolved === 0
    ? Math.log(table.right.entries.length)
    : Infinity
}

export const ofTable = (pairs: Pairs): Dependence => {
  const { operation, program, options } = pairs
  const parts = discretePartsOf(operation, program, options)
  const { atoms, unresolved } = parts
  const outcomes = atoms.map(({ value }) => checkedPair(operation, value))
  const places = [placesOn(0, outcomes), placesOn(1, outcomes)]
  const fractions = parts.kind === 'exact' ? allOf(atoms.map(({ rational }) => rational)) : undefined
  const { logs, losses, absent, isIndependent } = fractions
    ? inFractions(fractions, places)
    : inFloats(parts, places)
  if (isIndependent) return { information: exactly(M.ratio(0)), isIndependent }

  const found =
    (1 - unresolved) * (sum(logs.map((log, i) => klTerm(log, log - losses[i], losses[i]))) + absent)
  // Each mass enters three entropies: the pair's, and those of its two sides.
  const numeric = sum(
    atoms.map(({ log, error }) =>
      error > 0 ? 3 * error * (2 - Math.log(Math.max(error, Math.exp(log)))) : 0
    )
  )
  // Being told whether a run is among the explored changes the information by no more than the entropy of that news.
  const news = surprise(Math.log(unresolved)) + surprise(Math.log1p(-unresolved))
  const bounds = around(found, numeric + news + 1e-14)
  const most = unresolved > 0 ? Math.min(mostEntropy(pairs, 0), mostEntropy(pairs, 1)) : 0
  const excess = (i: number): number => -Math.exp(logs[i]) * Math.expm1(-losses[i])
  return {
    information: notingUnbounded(
      answerOf({ ...bounds, upper: bounds.upper + unresolved * most }, parts),
      'Neither side is known to have finitely many outcomes, so the unexplored part could add any amount.'
    ),
    isIndependent: isIndependent ?? (most === Infinity && found + news < 1e-9 ? true : undefined),
    witness: atoms.length > 0 ? outcomes[greatest([...atoms.keys()], excess)] : undefined
  }
}
