// Draws and scores whose weights are polynomials of one variable. Each outcome leaves that variable a new law.
import { pointAt, weightOf } from '../../../laws/continuous/point.js'
import { Polynomial } from '../../../laws/continuous/polynomial.js'
import type { Distribution } from '../../../measure/distribution.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import { Unknown } from '../../../measure/unknown.js'
import { Weight } from '../../../numeric/weight.js'
import type { Ledger } from '../../core/ledger.js'
import type { Pass } from '../../core/pass.js'
import { Drawn } from '../../variables/variable.js'
import { underLog } from './logarithms.js'
import { Curve, hasPolynomialLaw, haveOneBase, ofBase } from './polynomials.js'
import {
  applied,
  isWeight,
  optionGiven,
  Parameter,
  type Prior,
  priorOf,
  type Update,
  weighedBy
} from './update.js'

/** Branches over outcomes by their updates. Nothing if one has none. */
const branch = (
  prior: Prior,
  outcomes: ReadonlyArray<Node>,
  updateOf: (index: number) => Update | undefined
): Node | undefined => {
  const { real, level, state } = prior
  const { settings, pass } = real.variable.owner
  if (!settings.combines || settings.site) return undefined
  // Paths that leave different laws never merge, where under integration they would.
  if (pass.budget.spent > pass.settings.budget * settings.limits.shareForUpdates)
    throw pass.need({ kind: 'separateValues' })
  return level.decide<Node | undefined>(() => {
    const options = []
    for (const [index, outcome] of outcomes.entries()) {
      const update = updateOf(index)
      if (!update) return [optionGiven(prior, state.law, undefined, Weight.ONE)]
      options.push(optionGiven(prior, update.law, outcome, update.evidence))
    }
    return options
  })
}

const outcomesOf = (distribution: Distribution, most: number): ReadonlyArray<unknown> | undefined => {
  if (distribution.kind === 'finite') return distribution.support(false).values
  if (distribution.kind !== 'integer' || distribution.hi - distribution.lo > most) return undefined
  return Array.from({ length: distribution.hi - distribution.lo + 1 }, (_, i) => distribution.lo + i)
}

/** The outcome of a choice, or of trials, whose chances are undecided. Nothing if it has no closed form. It runs inside a call. */
export const drawByChance = (pass: Pass, node: NodeOf<'dependent'>): Node | undefined => {
  const { choices } = node.family
  if (choices) {
    pass.guard.noteListed?.(choices)
    const components = choices.map((value): Node => ({ kind: 'pure', value }))
    return drawComponent({ kind: 'mixture', components, weights: node.params })
  }
  const parameter = Parameter.of(node)
  if (parameter?.formOf(1, 0)?.kind !== 'trials') return undefined
  const values = outcomesOf(
    parameter.at(0.5),
    parameter.prior.real.variable.owner.settings.limits.densityDegree
  )
  const outcomes = values?.map((value): Node => ({ kind: 'pure', value }))
  return outcomes && branch(parameter.prior, outcomes, (index) => parameter.update([values?.[index]]))
}

/** The component of a mixture whose weights are polynomials with a constant sum. It runs inside a call. */
export const drawComponent = ({ components, weights }: NodeOf<'mixture'>): Node | undefined => {
  const undecided = weights.filter((weight) => weight instanceof Unknown)
  if (!undecided.every((weight) => weight instanceof Drawn || weight instanceof Curve)) return undefined
  const parts = undecided.map(ofBase)
  const prior = parts.every((part) => haveOneBase(part, parts[0])) ? priorOf(parts[0].base) : undefined
  if (!prior || !hasPolynomialLaw(prior.real)) return undefined
  const shares = weights.map((weight) =>
    weight instanceof Unknown ? ofBase(weight as Drawn | Curve).f : Polynomial.constant(pointAt(weight))
  )
  const total = shares.reduce((sum, share) => sum.plus(share))
  if (
    total.degree > 0 ||
    !(total.coefficient(0).value > 0) ||
    !shares.every((share) => isWeight(prior, share))
  )
    return undefined
  return branch(prior, components, (index) => {
    const update = weighedBy(prior, shares[index])
    return update && { ...update, evidence: update.evidence.div(weightOf(total.coefficient(0))) }
  })
}

/** The factor of a score that is the log of a polynomial. Nothing for any other. It runs inside a call. */
export const scoreByPolynomial = ({ logWeight }: NodeOf<'score'>, ledger: Ledger): Weight | undefined => {
  const under = underLog(logWeight)
  const prior = under && priorOf(under.base)
  const factor = prior && applied(prior, () => weighedBy(prior, under.f))
  if (!factor) return undefined
  const { report, settings } = prior.real.pass
  report.constructs.add('score')
  ledger.isWeighted = ledger.isScored = ledger.canGain = true
  settings.onObservation?.(factor, 0)
  return factor
}
