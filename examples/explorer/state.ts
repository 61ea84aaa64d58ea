// The state holds text just as it was typed or found in the URL, so that a bad value can be shown in its field.
import { families, type FamilyName } from './families.js'

/** One distribution of the mixture μ. */
export interface Part {
  family: string
  weight: string
  parameters: string[]
}

export const SETTINGS = ['target', 'epsilon', 'delta', 'n'] as const
export type Setting = (typeof SETTINGS)[number]

/** An empty `n` follows the theorem. */
export type State = Record<Setting, string> & { parts: Part[] }

export const MAX_PARTS = 12

export const presets: ReadonlyArray<readonly [label: string, hash: string]> = [
  [
    'Two humps and an atom',
    'mu=0.5*normal(0.35,0.14)&mu=0.4*normal(0.9,0.16)&mu=0.1*dirac(0.55)&target=0.7&epsilon=0.1&delta=0.1'
  ],
  ['Uniform: the bound is tight', 'mu=1*uniform(0,1)&target=0.5&epsilon=0.1&delta=0.1'],
  ['Uniform: one draw too few', 'mu=1*uniform(0,1)&target=0.5&epsilon=0.1&delta=0.1&n=20'],
  ['A coin: no interval has mass ε', 'mu=1*dirac(0)&mu=1*dirac(1)&target=0.5&epsilon=0.25&delta=0.1'],
  ['1 to 100: a tie at ε', 'mu=1*uniformInt(1,100)&target=50&epsilon=0.1&delta=0.1']
]

export const newPart = (family: FamilyName, weight: string): Part => ({
  family,
  weight,
  parameters: Object.values(families[family].parameters).map(String)
})

/** Reads `0.3*uniform(0,1)`. Anything else becomes a part of an unknown family. */
const partOf = (text: string): Part => {
  const match = /^(?:([^*]*)\*)?(\w+)\(([^()]*)\)$/.exec(text)
  if (!match) return { family: text, weight: '1', parameters: [] }
  return { family: match[2], weight: match[1] ?? '1', parameters: match[3].split(',') }
}

export const fromHash = (hash: string): State => {
  const given = new URLSearchParams(hash.replace(/^#/, ''))
  const first = new URLSearchParams(presets[0][1])
  const setting = (name: Setting): string => given.get(name) ?? first.get(name) ?? ''
  return {
    // One part too many is kept, so that the excess is reported.
    parts: (given.has('mu') ? given : first)
      .getAll('mu')
      .slice(0, MAX_PARTS + 1)
      .map(partOf),
    target: setting('target'),
    epsilon: setting('epsilon'),
    delta: setting('delta'),
    n: setting('n')
  }
}

export const toHash = (state: State): string => {
  const encoded = (text: string): string => new URLSearchParams({ '': text }).toString().slice(1)
  const parts = state.parts.map(
    ({ family, weight, parameters }) =>
      `mu=${encoded(weight)}*${encoded(family)}(${parameters.map(encoded).join(',')})`
  )
  const settings = SETTINGS.filter((name) => name !== 'n' || state.n !== '')
  return [...parts, ...settings.map((name) => `${name}=${encoded(state[name])}`)].join('&')
}
