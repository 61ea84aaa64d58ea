import { invalid } from '../errors/checks.js'
import * as M from '../index.js'
import { answerOf, weakest } from './answers.js'
import { greatest } from './arithmetic.js'
import { type Comparison, comparisonOf, reversed } from './comparison.js'
import { excess } from './excess.js'
import { type Leak, leakOf } from './least-epsilon.js'
import { lossesOf, type Output } from './loss.js'
import { type Parts, partsOf } from './parts.js'

/** Options of `privacy`. */
export interface PrivacyOptions extends M.ExactOptions {
  /** The probability with which the guarantee may fail. 0 by default. */
  readonly delta?: M.Scalar
}

/** The inputs and the output that force a mechanism's ε. */
export interface PrivacyWitness<A, B> {
  /** Two neighbours, in the order in which the first makes the output likelier. */
  readonly neighbours: readonly [A, A]
  /** The likeliest output whose loss is at least ε. If none is, the output of greatest loss that was tried. */
  readonly output: B
  /** The probability of the output under each neighbour, or its density if it is not an atom. */
  readonly likelihoods: readonly [number, number]
  /** The log of their ratio. */
  readonly loss: number
}

/** How private a mechanism is. */
export interface Privacy<A, B> {
  /** The least ε for which it is (ε, δ)-differentially private on these neighbours. It may be infinite. */
  readonly epsilon: M.Answer
  /** e^ε, when that is a fraction. */
  readonly ratio?: M.Rational
  /** What forces that ε. */
  readonly witness: PrivacyWitness<A, B>
}

type Neighbours<A> = ReadonlyArray<readonly [A, A]>

const isOptions = (options: unknown): boolean =>
  typeof options === 'object' &&
  options !== null &&
  !Array.isArray(options) &&
  !(options instanceof M.Rational)

const isBelowOne = (delta: unknown): boolean =>
  delta instanceof M.Rational
    ? delta.compare(0) >= 0 && delta.compare(1) < 0
    : typeof delta === 'number' && delta >= 0 && delta < 1

/** Each pair of neighbours in both orders, with their outputs compared. An input is evaluated once. */
function* directions<A>(
  operation: string,
  mechanism: M.Kernel<A, unknown>,
  neighbours: Neighbours<A>,
  options: M.ExactOptions
): Generator<readonly [readonly [A, A], Comparison]> {
  if (typeof mechanism !== 'function')
    throw invalid(operation, 'the mechanism', mechanism, 'a function from an input to a Measure')
  const isPair = (pair: unknown): boolean => Array.isArray(pair) && pair.length === 2
  const list: unknown = neighbours
  if (!Array.isArray(list) || list.length === 0 || !list.every(isPair))
    throw invalid(
      operation,
      'neighbours',
      neighbours,
      'a list of one or more pairs of inputs, such as [[0, 1]]'
    )
  const known = M.byOutcome<Parts>()
  const outputsOf = (input: A): Parts =>
    known.obtain(input, () => partsOf(operation, mechanism(input), options))
  for (const [x, y] of neighbours) {
    const both = comparisonOf(operation, outputsOf(x), outputsOf(y))
    yield [[x, y], both]
    yield [[y, x], reversed(both)]
  }
}

/** The greatest of some answers. One that is surely below another does not weaken the kind. */
const greatestAnswer = (answers: ReadonlyArray<M.Answer>, best: M.Answer): M.Answer => {
  const { lower } = greatest(answers, (answer) => answer.lower)
  if (lower === Infinity) return greatest(answers, (answer) => answer.lower)
  const rivals = answers.filter(({ upper }) => upper >= lower)
  const source = weakest(...new Set(rivals.filter(({ kind }) => kind !== 'exact' && kind !== 'closed-form')))
  if (source.kind === 'exact') return best
  return answerOf({ value: best.value, lower, upper: greatest(rivals, ({ upper }) => upper).upper }, source)
}

/** Whether a number beats the best so far by more than rounding, so that the first of equals is kept. */
const beats = (
  answer: M.Answer,
  best: M.Answer,
  fractions: ReadonlyArray<M.Rational | undefined>
): boolean => {
  if (fractions[0] && fractions[1]) return fractions[0].compare(fractions[1]) > 0
  return answer.value === Infinity
    ? answer.lower > best.lower || best.value < Infinity
    : answer.value > best.value * (1 + 1e-14)
}

const witnessOf = <A, B>(neighbours: readonly [A, A], { epsilon, outputs }: Leak): PrivacyWitness<A, B> => {
  const lossOf = ({ logP, logQ }: Output): number => (logP === -Infinity ? -Infinity : logP - logQ)
  const possible = outputs.filter(({ logP }) => logP > -Infinity)
  if (possible.length === 0)
    throw new M.GiryError(
      'unsupported',
      'privacy: no run of the mechanism gave an output. Check that it terminates.'
    )
  const level = epsilon.value * (1 - 1e-9) - 1e-12
  const revealing = possible.filter((output) => lossOf(output) >= level)
  const found = revealing.length > 0 ? greatest(revealing, ({ logP }) => logP) : greatest(possible, lossOf)
  const likelihoods = [Math.exp(found.logP), Math.exp(found.logQ)] as const
  return { neighbours, output: found.value as B, likelihoods, loss: lossOf(found) }
}

/**
 * The least ε for which a mechanism is (ε, δ)-differentially private: for each pair of neighbours x and y, in either
 * order, and each set S of outputs, P(mechanism(x) ∈ S) ≤ e^ε P(mechanism(y) ∈ S) + δ.
 * @example
 * const { privacy } = await import('giry-ts/information')
 * const respond = (truth: boolean) => M.bernoulli(truth ? 0.75 : 0.25)
 * assert.equal(String(privacy(respond, [[true, false]]).ratio), '3')
 */
export const privacy = <A, B>(
  mechanism: M.Kernel<A, B>,
  neighbours: ReadonlyArray<readonly [NoInfer<A>, NoInfer<A>]>,
  options: PrivacyOptions = {}
): Privacy<A, M.Decided<B>> => {
  if (!isOptions(options))
    throw invalid('privacy', 'the third argument', options, 'options: write δ as { delta }')
  const { delta = 0, ...exact } = options
  if (!isBelowOne(delta)) throw invalid('privacy', 'delta', delta, 'a number or a Rational in [0, 1)')
  const answers: M.Answer[] = []
  let worst: { readonly pair: readonly [A, A]; readonly leak: Leak } | undefined
  for (const [pair, both] of directions('privacy', mechanism, neighbours, exact)) {
    const leak = leakOf(both, delta)
    answers.push(leak.epsilon)
    if (!worst || beats(leak.epsilon, worst.leak.epsilon, [leak.ratio, worst.leak.ratio]))
      worst = { pair, leak }
    if (leak.epsilon.lower === Infinity) break
  }
  const { pair, leak } = worst as NonNullable<typeof worst>
  const epsilon = greatestAnswer(answers, leak.epsilon)
  const ratio = epsilon === leak.epsilon ? leak.ratio : undefined
  return { epsilon, ...(ratio && { ratio }), witness: witnessOf(pair, leak) }
}

/**
 * The least δ for which a mechanism is (ε, δ)-differentially private on these neighbours. It inverts `privacy`.
 * @example
 * const { privacyDelta } = await import('giry-ts/information')
 * assert.equal(privacyDelta((count: number) => M.normal(count, 1), [[0, 1]], 1).value.toFixed(6), '0.126937')
 */
export const privacyDelta = <A>(
  mechanism: M.Kernel<A, unknown>,
  neighbours: ReadonlyArray<readonly [NoInfer<A>, NoInfer<A>]>,
  epsilon: number,
  options: M.ExactOptions = {}
): M.Answer => {
  if (typeof epsilon !== 'number' || !(epsilon >= 0))
    throw invalid('privacyDelta', 'epsilon', epsilon, 'at least 0')
  if (!isOptions(options))
    throw invalid('privacyDelta', 'the fourth argument', options, 'options, such as { tolerance }')
  const answers = Array.from(directions('privacyDelta', mechanism, neighbours, options), ([, both]) =>
    excess({ ...both, mesh: lossesOf(both).mesh }, epsilon)
  )
  const best = answers.reduce((a, b) => (beats(b, a, [b.rational, a.rational]) ? b : a))
  const found = greatestAnswer(answers, best)
  return { ...found, upper: Math.min(1, found.upper) }
}
