import { unlessRefused } from '../errors/giry-error.js'
import * as M from '../index.js'
import { answerOf, total, weakest } from './answers.js'
import { comparisonOf } from './comparison.js'
import { klOf } from './divergences.js'
import { entropyOf } from './entropy.js'
import { type Dependence, ofTable } from './joint-table.js'
import { ofNormalPair } from './normal-pair.js'
import { Pairs, type Side } from './pairs.js'
import { checkMeasure, lawIfAny, logRange, partsOf } from './parts.js'
import { isZero } from './verdict.js'

/** Whether the two sides of a pair are independent. */
export interface Independence<X, Y> {
  /** Whether they are. */
  readonly holds: boolean
  /** Their mutual information, which is 0 just if they are. */
  readonly information: M.Answer
  /** If both are discrete and dependent, the pair whose probability most exceeds the product of its sides'. */
  readonly witness?: readonly [X, Y]
}

const MAX_CLASSES = 200
/** Mutual information is of the second order in a difference of masses, so rounding leaves it far below this. */
const ROUNDED_INFORMATION = 1e-15

/** The mean, over the discrete side, of how far its value moves the law of the other side. */
const ofClasses = (pairs: Pairs, side: Side): M.Answer => {
  const { operation, options } = pairs
  const classes = partsOf(operation, pairs.side(side), options)
  if (classes.atoms.length > MAX_CLASSES)
    throw new M.GiryError(
      'budget-exceeded',
      `${operation}: the discrete side has ${classes.atoms.length} outcomes, and beside a density it may have ${MAX_CLASSES}. Group them.`
    )
  const whole = partsOf(operation, pairs.side(side === 0 ? 1 : 0), options)
  const terms = classes.atoms
    .filter(({ log }) => log > -Infinity)
    .map((atom) => {
      const given = partsOf(operation, pairs.given(side, atom.value), options)
      const moved = klOf(comparisonOf(operation, given, whole))
      const [least, most] = logRange(atom)
      // The whole law contains this one, so their divergence is at most the surprise of the class.
      const times = (log: number, x: number): number => Math.exp(log) * Math.min(x, -least)
      return {
        ...moved,
        value: times(atom.log, moved.value),
        lower: least > -Infinity ? times(least, moved.lower) : 0,
        upper: times(most, moved.upper)
      }
    })
  const bounds = total(terms)
  return answerOf(
    classes.unresolved > 0 ? { ...bounds, upper: Infinity } : bounds,
    weakest(classes, whole),
    0,
    entropyOf(operation, classes).upper
  )
}

const notNormal = (operation: string): M.GiryError =>
  new M.GiryError(
    'unsupported',
    `${operation}: both sides of the pair have densities, and they are not known to be jointly normal. ` +
      'Map one side to bins, which gives a lower bound on their information.'
  )

/** `ofOthers` is given the laws of two sides that have densities and are not jointly normal. */
const dependenceOf = (
  operation: string,
  program: M.Measure<unknown>,
  options: M.ExactOptions,
  ofOthers?: (pairs: Pairs, sides: ReadonlyArray<M.Law>) => Dependence | undefined
): Dependence => {
  checkMeasure(operation, program)
  const pairs = new Pairs(operation, program, options)
  const [x, y] = ([0, 1] as const).map((side) => {
    const law = lawIfAny(pairs.side(side), options)
    return law?.kind === 'discrete' ? undefined : law
  })
  if (!x || !y) return (x ?? y) ? { information: ofClasses(pairs, x ? 1 : 0) } : ofTable(pairs)
  const information = ofNormalPair(pairs, [x, y])
  const found = information ? { information } : ofOthers?.(pairs, [x, y])
  if (found) return found
  throw notNormal(operation)
}

/** Dependence between the quartiles that the sides fall in is dependence between the sides. */
const ofQuartiles = (pairs: Pairs, sides: ReadonlyArray<M.Law>): Dependence | undefined => {
  const cuts = sides.map((law) =>
    [0.25, 0.5, 0.75].map((p) => Number(M.roughQuantile(law, p).toPrecision(10)))
  )
  const bins = pairs.map((pair) =>
    pair.map((x, side) => cuts[side].findIndex((cut) => M.R.le(x as M.Real, cut)))
  )
  const least = unlessRefused(() => ofTable(new Pairs(pairs.operation, bins, pairs.options)))?.information
  if (!least || least.lower <= ROUNDED_INFORMATION) return undefined
  const source = weakest(least, {
    kind: 'bounded',
    notes: ['This is the information in the quartiles alone.']
  })
  return { information: answerOf({ ...least, upper: Infinity }, source) }
}

/**
 * How much one side of a pair tells about the other, in nats. The sides may both be discrete, or one discrete and one
 * a number with any law, or jointly normal.
 * @example
 * const { mutualInformation } = await import('giry-ts/information')
 * const parity = pipe(M.uniformInt(1, 6), M.map((face) => [face, face % 2] as const))
 * assert.equal(mutualInformation(parity).value.toFixed(8), Math.LN2.toFixed(8))
 */
export const mutualInformation = (
  pairs: M.Measure<ReadonlyArray<unknown>>,
  options: M.ExactOptions = {}
): M.Answer => dependenceOf('mutualInformation', pairs, options).information

/**
 * Whether the two sides of a pair are independent. Fractions are compared exactly.
 * @example
 * const { independence } = await import('giry-ts/information')
 * assert.ok(independence(pipe(M.uniformInt(1, 6), M.map((face) => [face % 2, face % 3] as const))).holds)
 */
export const independence = <P extends ReadonlyArray<unknown>>(
  pairs: M.Measure<P>,
  options: M.ExactOptions = {}
): Independence<P[0], P[1]> => {
  const { information, isIndependent, witness } = dependenceOf('independence', pairs, options, ofQuartiles)
  const holds =
    isIndependent ?? isZero('independence', 'the mutual information', information, ROUNDED_INFORMATION)
  return { holds, information, ...(!holds && witness && { witness }) }
}
