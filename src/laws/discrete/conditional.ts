import type { Support } from '../../measure/distribution.js'
import { Weight } from '../../numeric/weight.js'
import { binomialMass, type Odds } from './binomial.js'
import { type Effort, spendOnPowers } from './effort.js'
import { foldLaw, inputLaw, type FoldQuestion, reducerOf } from './folds.js'
import { Gather, overOneDenominator } from './gather.js'
import { addsExactly, convolve } from './repeat.js'

/** A fold, with its input from each kind of element. */
export interface Asked {
  readonly question: FoldQuestion
  readonly inputs: ReadonlyArray<unknown>
}

/** A fold that has been answered. */
export interface Fact extends Asked {
  readonly answer: unknown
}

/** From `least` to `most` of the elements are of the marked kinds. */
interface Quota {
  readonly marked: ReadonlyArray<boolean>
  readonly least: number
  readonly most: number
}

/** `count` independent elements, each of one of these kinds. */
interface ElementGroup {
  readonly count: number
  readonly kinds: ReadonlyArray<number>
}

/** One way for the vector to be, up to order. A negative weight takes out what another term counted. */
export interface Term {
  readonly weight: Weight
  readonly groups: ReadonlyArray<ElementGroup>
}

const MAX_TERMS = 5000
/** A float sum this much smaller than its terms has too few digits left. */
const CANCELLATION = 1e-4

/** An answer as counts of elements, where it is one. Sums and monoids are not. */
const quotasOf = ({ question, inputs, answer }: Fact, length: number): Quota[] | undefined => {
  const quota = (test: (x: number) => unknown, least: number, most: number): Quota => ({
    marked: inputs.map((input) => Boolean(test(input as number))),
    least,
    most
  })
  const value = answer as number
  switch (question.kind) {
    case 'count':
      return [quota((holds) => holds, value, value)]
    case 'atLeast':
      return [
        answer
          ? quota((holds) => holds, question.count, length)
          : quota((holds) => holds, 0, question.count - 1)
      ]
    case 'rank':
      return [quota((x) => x <= value, question.rank, length), quota((x) => x < value, 0, question.rank - 1)]
    case 'extremes': {
      const kept = answer as ReadonlyArray<number>
      const sign = question.highest ? 1 : -1
      return [...new Set(kept)].flatMap((edge) => {
        const [before, through] = [kept.indexOf(edge), kept.lastIndexOf(edge) + 1]
        return [
          quota((x) => sign * x > sign * edge, before, before),
          quota((x) => sign * x >= sign * edge, through, through === kept.length ? length : through)
        ]
      })
    }
    default:
      return undefined
  }
}

/** Whether the quotas show that at least `count` elements are of the kinds that `holds` picks, whatever the others are. */
const isAssured = (
  quotas: ReadonlyArray<Quota>,
  length: number,
  holds: ReadonlyArray<boolean>,
  count: number
): boolean => {
  const floors = [
    { marked: holds.map(() => true), least: length },
    ...quotas,
    ...quotas.map(({ marked, most }) => ({ marked: marked.map((is) => !is), least: length - most }))
  ]
  const whole = floors.filter(({ least }) => least === length)
  const isPossible = holds.map((_, kind) => whole.every(({ marked }) => marked[kind]))
  return floors.some(
    ({ marked, least }) =>
      least >= count && marked.every((is, kind) => !is || !isPossible[kind] || holds[kind])
  )
}

/** The answer to a question that the quotas settle. In floats, its other answer would be a difference that cancels. */
const settledAnswer = (
  { question, inputs }: Asked,
  quotas: ReadonlyArray<Quota>,
  length: number
): boolean | undefined => {
  if (question.kind !== 'atLeast') return undefined
  if (isAssured(quotas, length, inputs.map(Boolean), question.count)) return true
  return isAssured(
    quotas,
    length,
    inputs.map((input) => !input),
    length - question.count + 1
  )
    ? false
    : undefined
}

/** The terms that meet one more quota, or nothing if they are too many. */
const impose = (
  terms: ReadonlyArray<Term>,
  { marked, least, most }: Quota,
  weights: ReadonlyArray<Weight>,
  signed: boolean
): Term[] | undefined => {
  const splits = new Map<ReadonlyArray<number>, { inside: number[]; outside: number[]; odds: Odds }>()
  const split = (kinds: ReadonlyArray<number>): NonNullable<ReturnType<typeof splits.get>> => {
    const known = splits.get(kinds)
    if (known) return known
    const [inside, outside] = [true, false].map((side) => kinds.filter((kind) => marked[kind] === side))
    const [yes, no] = [inside, outside].map((side) => Weight.sum(side.map((kind) => weights[kind])))
    const made = { inside, outside, odds: { yes: yes.div(yes.add(no)), no: no.div(yes.add(no)) } }
    splits.set(kinds, made)
    return made
  }
  const met: Term[] = []
  for (const term of terms) {
    const size = (groups: ReadonlyArray<ElementGroup>): number =>
      groups.reduce((sum, { count }) => sum + count, 0)
    const mixed = term.groups.filter(
      ({ kinds }) => split(kinds).inside.length > 0 && split(kinds).outside.length > 0
    )
    const whole = term.groups.filter((group) => !mixed.includes(group))
    const fixed = size(whole.filter(({ kinds }) => marked[kinds[0]]))
    const share = (index: number, from: number, to: number, { weight, groups }: Term): void => {
      if (from > to) return
      if (index === mixed.length) {
        if (from <= 0 && to >= 0) met.push({ weight, groups })
        return
      }
      const { count, kinds } = mixed[index]
      const { inside, outside, odds } = split(kinds)
      const rest = size(mixed.slice(index + 1))
      for (
        let taken = Math.max(0, from - rest);
        taken <= Math.min(count, to) && met.length <= MAX_TERMS;
        taken++
      ) {
        const halves = [
          { count: taken, kinds: inside },
          { count: count - taken, kinds: outside }
        ].filter((half) => half.count > 0)
        share(index + 1, from - taken, to - taken, {
          weight: weight.mul(binomialMass(count, taken, odds)),
          groups: [...groups, ...halves]
        })
      }
    }
    const [from, to, free] = [Math.max(0, least - fixed), Math.min(size(mixed), most - fixed), size(mixed)]
    if ((signed && to - from > free / 2 + 1) || (from === 0 && to === free)) {
      met.push(term)
      share(0, 0, from - 1, { weight: term.weight.neg(), groups: whole })
      share(0, to + 1, free, { weight: term.weight.neg(), groups: whole })
    } else share(0, from, to, { weight: term.weight, groups: whole })
    if (met.length > MAX_TERMS) return undefined
  }
  return met
}

/** The law of a fold over the terms. Nothing if it depends on order, or if floats cancel. */
export const lawOverTerms = (
  terms: ReadonlyArray<Term>,
  { question, inputs }: Asked,
  length: number,
  weights: ReadonlyArray<Weight>,
  effort: Effort,
  /** The weight of one vector, if every weight is a whole multiple of it and so fits its denominator. */
  path?: Weight
): Support<unknown> | undefined => {
  const reducer = reducerOf(question, length, question.kind === 'sum' && addsExactly(inputs, length))
  const { parts } = reducer
  const lawOf = (asked: FoldQuestion, { count, kinds }: ElementGroup): Support<unknown> => {
    effort.spend(2 * kinds.length)
    return foldLaw(
      asked,
      count,
      inputLaw(
        kinds.map((kind) => inputs[kind]),
        kinds.map((kind) => weights[kind])
      ),
      effort
    )
  }
  const [total, size] = [new Gather<unknown>(), new Gather<unknown>()]
  for (const { weight, groups } of terms) {
    let law: Support<unknown>
    if (groups.length === 1) law = lawOf(question, groups[0])
    else if (!parts) return undefined
    else {
      const join = parts.join as (a: unknown, b: unknown) => unknown
      const joined = groups
        .map((group) => lawOf(parts.question(group.count), group))
        .reduce((a, b) => convolve(a, b, join, effort))
      law = { values: joined.values.map((state) => reducer.finish(state)), weights: joined.weights }
    }
    if (weight.exact) spendOnPowers(effort, law.values.length, weight.bits)
    law.values.forEach((value, i) => {
      const product = weight.mul(law.weights[i])
      const part = product.exact && path?.exact ? product.over(path) : product
      total.add(value, part)
      size.add(value, part.sign < 0 ? part.neg() : part)
    })
  }
  const isSound = total.weights.every(
    (weight, i) => weight.exact || weight.div(size.weights[i]).toNumber() > CANCELLATION
  )
  return isSound ? total : undefined
}

/**
 * The weights of a fold's answers, up to a factor, given earlier answers that are all counts of elements: a maximum of
 * 5 says that all are at most 5, but not all below it. Nothing if the facts are of another sort.
 */
export const lawGivenCounts = (
  asked: Asked,
  facts: ReadonlyArray<Fact>,
  length: number,
  weights: ReadonlyArray<Weight>,
  effort: Effort
): Support<unknown> | undefined => {
  const each = facts.map((fact) => quotasOf(fact, length))
  if (each.includes(undefined)) return undefined
  const quotas = each.flatMap((list) => list ?? []).sort((a, b) => a.most - a.least - (b.most - b.least))
  const settled = settledAnswer(asked, quotas, length)
  if (settled !== undefined) return { values: [settled], weights: [Weight.ONE] }
  for (const signed of [true, false]) {
    let terms: Term[] | undefined = [
      { weight: Weight.ONE, groups: [{ count: length, kinds: [...weights.keys()] }] }
    ]
    for (const quota of quotas) {
      terms &&= impose(terms, quota, weights, signed)
      effort.spend(weights.length + 20 * (terms?.length ?? MAX_TERMS))
    }
    const law =
      terms && lawOverTerms(terms, asked, length, weights, effort, overOneDenominator(weights)[0].pow(length))
    if (law) return law
  }
  return undefined
}
