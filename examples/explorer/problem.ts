// Turns the page's text into a learning problem, or into complaints about the fields at fault.
import * as M from 'giry-ts'
import { type PacProblem, sampleIndex } from 'giry-ts/stump'
import { isAmbiguous, withPoint } from './decimal.js'
import { families, type FamilyName, isFamily } from './families.js'
import { MAX_PARTS, type Part, quoted, type Setting, SETTINGS, type State } from './state.js'

/** Where a complaint is shown: by a setting, by one part, under all the parts, or in place of the result. */
export type Place = Setting | `part-${number}` | 'mu' | 'result'
export type Complaints = Partial<Record<Place, string>>

export interface Refusal {
  readonly complaints: Complaints
  /** The ids of the controls at fault. */
  readonly marked?: ReadonlyArray<string>
  /** The least n that the theorem allows, if ε and δ are right. */
  readonly theoremIndex?: number
}

export interface Problem extends PacProblem {
  readonly epsilon: number
  readonly delta: number
}

const MAX_INDEX = 1_000_000
const MAX_ATOMS = 5000
const MAX_TARGET = 1e12
const LEAST_EPSILON = 1e-4
const LEAST_DELTA = 1e-9

const constructors: Record<FamilyName, (...parameters: number[]) => M.Measure<number>> = {
  dirac: M.dirac,
  uniform: M.uniform,
  normal: (mean, sd) => M.truncate(M.normal(mean, sd), M.sets.ico(0, Infinity)),
  exponential: M.exponential,
  gamma: M.gamma,
  beta: M.beta,
  logNormal: M.logNormal,
  uniformInt: M.uniformInt,
  binomial: M.binomial,
  poisson: M.poisson
}

const refuse = (message: string): never => {
  throw new M.GiryError('invalid-input', message)
}

const numberIn = (
  name: string,
  text = '',
  rule = 'a number',
  holds: (x: number) => boolean = () => true
): number => {
  if (isAmbiguous(text))
    refuse(`${quoted(text)} is ambiguous. Write ${text.replace(',', '')} or ${text.replace(',', '.')}.`)
  const value = text.trim() === '' ? NaN : Number(withPoint(text))
  return Number.isFinite(value) && holds(value)
    ? value
    : refuse(`${name} must be ${rule}, not ${quoted(text)}.`)
}

const weightOf = ({ weight }: Part): number => numberIn('The weight', weight, 'at least 0', (w) => w >= 0)

const measureOf = ({ family, parameters }: Part): M.Measure<number> => {
  if (!isFamily(family)) return refuse(`${quoted(family)} is not a distribution. Pick one from the list.`)
  const names = Object.keys(families[family].parameters)
  if (parameters.length > names.length) refuse(`${family} takes only ${names.join(' and ')}.`)
  const measure = constructors[family](...names.map((name, i) => numberIn(`“${name}”`, parameters[i])))
  const law = M.law(measure, { weights: 'float' })
  if (law.measure(M.sets.ioo(-Infinity, 0)).value > 0)
    refuse('Examples cannot be negative. Move this distribution to 0 or above.')
  if (law.kind === 'discrete' && law.quantile(0.999999) - law.quantile(0) > MAX_ATOMS)
    refuse(`The page draws at most ${MAX_ATOMS} atoms of a distribution. Use a continuous one instead.`)
  return measure
}

const fails = (read: () => unknown): boolean => M.attempt(read)._tag === 'Left'

/** A parameter is to blame if the part is right with that one at its first value. If none is alone, all are. */
const blamedIn = (part: Part, i: number): string[] => {
  const weight = fails(() => weightOf(part)) ? [`weight-${i}`] : []
  if (!isFamily(part.family)) return [...weight, `family-${i}`]
  if (!fails(() => measureOf(part))) return weight
  const first = Object.values(families[part.family].parameters).map(String)
  const all = [...first.keys()]
  const mends = (k: number): boolean =>
    !fails(() => measureOf({ ...part, parameters: all.map((j) => (j === k ? first : part.parameters)[j]) }))
  const unread = all.filter((k) => fails(() => numberIn('', part.parameters[k])))
  const blamed = [unread, all.filter(mends)].find((some) => some.length > 0) ?? all
  return [...weight, ...blamed.map((k) => `parameter-${i}-${k}`)]
}

export const problemOf = (state: State): { problem: Problem } | Refusal => {
  const complaints: Complaints = {}
  const at = <A>(place: Place, read: () => A): A | undefined => {
    const result = M.attempt(read)
    if (result._tag === 'Right') return result.right
    complaints[place] = result.left.message
    return undefined
  }
  const setting = (name: Setting, label: string, rule: string, holds: (x: number) => boolean) =>
    at(name, () => numberIn(label, state[name], rule, holds))
  const proportion = (name: Setting, label: string, least: number) =>
    setting(name, label, `in [${least}, 1)`, (p) => p >= least && p < 1)

  const entries = state.parts.flatMap(
    (part, i) => at(`part-${i}`, () => [[measureOf(part), weightOf(part)] as const]) ?? []
  )
  const mu = at('mu', () => {
    if (state.parts.length > MAX_PARTS) refuse(`The page mixes at most ${MAX_PARTS} distributions.`)
    return entries.length === state.parts.length ? M.mixture(entries) : undefined
  })
  const target = setting('target', 'The target', 'from 0 to 1e12', (t) => t >= 0 && t <= MAX_TARGET)
  const epsilon = proportion('epsilon', 'ε', LEAST_EPSILON)
  const delta = proportion('delta', 'δ', LEAST_DELTA)
  const isIndex = (n: number): boolean => Number.isInteger(n) && n >= 0 && n <= MAX_INDEX
  const n = state.n === '' ? undefined : setting('n', 'n', 'a whole number from 0 to a million', isIndex)
  if (mu && target !== undefined && epsilon && delta && !complaints.n)
    return { problem: { mu, target, epsilon, delta, n } }
  const areWeightsWrong = 'mu' in complaints && state.parts.length <= MAX_PARTS
  const marked = [
    ...SETTINGS.filter((name) => name in complaints),
    ...state.parts.flatMap((part, i) => (`part-${i}` in complaints ? blamedIn(part, i) : [])),
    ...(areWeightsWrong ? state.parts.map((_, i) => `weight-${i}`) : [])
  ]
  return { complaints, marked, theoremIndex: epsilon && delta ? sampleIndex(epsilon, delta) : undefined }
}
