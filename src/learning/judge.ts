// Decides whether a risk is small enough. Ties are common where there are atoms, so fractions decide where they can.
import { invalid } from '../errors/checks.js'
import * as M from '../index.js'
import { checkedClass } from './erm.js'
import { checkedEpsilon, type Problem } from './problem.js'
import { isAnswer } from './risk.js'

/** Floats that are this close, in ratio, may stand for one number. */
const ROUNDING = 1e-12

/** A risk may be too near the level, or too roughly known, to be sure on which side it lies. */
export enum Verdict {
  Fails,
  MayFail,
  MaySucceed,
  Succeeds
}

const KINDS: ReadonlyArray<M.Kind> = ['exact', 'closed-form', 'bounded', 'numeric', 'sampled']

/** The less certain of two kinds of answer. */
export const weakerKind = (a: M.Kind, b: M.Kind): M.Kind => (KINDS.indexOf(a) > KINDS.indexOf(b) ? a : b)

/** A number is taken as the fraction that it is written as, if it is a short one. */
const asAnswer = (name: string, given: unknown): M.Answer => {
  if (isAnswer(given)) return given
  const value = given instanceof M.Rational ? given.toNumber() : given
  if (typeof value !== 'number' || Number.isNaN(value))
    throw invalid('guarantee', name, given, 'a number or an Answer')
  const rational =
    given instanceof M.Rational ? given : Number.isFinite(value) ? M.writtenRatio(value) : undefined
  const known = { value, lower: value, upper: value }
  return rational ? { ...known, kind: 'exact', rational } : { ...known, kind: 'closed-form' }
}

const leastOf = (answers: ReadonlyArray<M.Answer>): M.Answer =>
  answers.reduce((a, b) => {
    if (a.rational && b.rational) return a.rational.compare(b.rational) <= 0 ? a : b
    const [value, lower, upper] = (['value', 'lower', 'upper'] as const).map((end) =>
      Math.min(a[end], b[end])
    )
    return { value, lower, upper, kind: weakerKind(a.kind, b.kind) }
  })

/** The greatest risk that succeeds. */
export const levelOf = <X, Y, H>(operation: string, problem: Problem<X, Y, H>): M.Answer => {
  const { best, hypotheses, risk } = problem
  const epsilon = checkedEpsilon(operation, problem.epsilon)
  if (best !== undefined && hypotheses !== undefined)
    throw invalid(operation, 'best', best, 'left out when hypotheses are given')
  if (hypotheses && !(hypotheses.length > 0)) checkedClass(operation, hypotheses)
  const base = hypotheses
    ? leastOf(hypotheses.map((h) => asAnswer('a risk', risk(h))))
    : asAnswer('best', best ?? 0)
  if (base.rational) return asAnswer('best', base.rational.add(epsilon))
  if (!Number.isFinite(base.value)) throw invalid(operation, 'the best risk', base.value, 'finite')
  const [value, lower, upper] = [base.value, base.lower, base.upper].map((end) => end + epsilon.toNumber())
  return { value, lower, upper, kind: base.kind }
}

const isUndecided = (value: unknown): value is M.Unknown =>
  typeof value === 'object' && value !== null && Symbol.toPrimitive in value && !(value instanceof M.Rational)

/** Judges risks against one level, and keeps what the answer must say about them. */
export class Judge {
  /** The verdicts that were given. */
  readonly given: Set<Verdict> = new Set()
  /** The best kind that a probability of these verdicts can have. */
  kind: M.Kind = 'exact'

  constructor(private readonly level: M.Answer) {}

  verdictOn(risk: M.Answer | M.Real): Verdict {
    const value: unknown = isAnswer(risk) ? risk.value : risk
    const verdict = isUndecided(value) ? this.onUndecided(value) : this.onKnown(asAnswer('a risk', risk))
    this.given.add(verdict)
    return verdict
  }

  private onUndecided(risk: M.Unknown): Verdict {
    const { rational, value, lower, upper, kind } = this.level
    const isAtMost = (level: M.Scalar): boolean => M.R.isIn(risk, M.sets.ioc(-Infinity, level))
    this.kind = weakerKind(this.kind, kind)
    if (isAtMost(rational ?? lower)) return Verdict.Succeeds
    if (lower === upper || !isAtMost(upper)) return Verdict.Fails
    return isAtMost(value) ? Verdict.MaySucceed : Verdict.MayFail
  }

  private onKnown(risk: M.Answer): Verdict {
    const { level } = this
    if (risk.rational && level.rational)
      return risk.rational.compare(level.rational) <= 0 ? Verdict.Succeeds : Verdict.Fails
    // True bounds that decide the verdict leave no doubt. Estimates always leave some.
    for (const { kind } of [risk, level])
      if (kind === 'numeric' || kind === 'sampled') this.kind = weakerKind(this.kind, kind)
    const slack = ROUNDING * Math.abs(level.value)
    if (risk.upper <= level.lower - slack) return Verdict.Succeeds
    if (risk.lower > level.upper + slack) return Verdict.Fails
    return risk.value <= level.value + slack ? Verdict.MaySucceed : Verdict.MayFail
  }
}
