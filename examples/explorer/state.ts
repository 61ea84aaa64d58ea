// The state holds text just as it was typed or found in the URL, so that a bad value can be shown in its field.
import { withPoint } from './decimal.js'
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

/** A field's text may hold the marks that divide a part. They are escaped apart from the URL, which is decoded first. */
const escaped = (text: string): string =>
  withPoint(text).replace(/[%()*,]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)
const unescaped = (text: string): string => text.replace(/%2[589ac]/g, decodeURIComponent)

/** Reads `0.3*uniform(0,1)`. Anything else becomes a part of an unknown family. */
const partOf = (text: string): Part => {
  const match = /^(?:([^*]*)\*)?(\w+)\(([^()]*)\)$/.exec(text)
  if (!match) return { family: text, weight: '1', parameters: [] }
  return {
    family: match[2],
    weight: unescaped(match[1] ?? '1'),
    parameters: match[3].split(',').map(unescaped)
  }
}

export const quoted = (text: string): string => `“${text.length > 40 ? `${text.slice(0, 40)}…` : text}”`

const settingsIn = (hash: string): URLSearchParams => new URLSearchParams(hash.replace(/^#/, ''))

export const fromHash = (hash: string): State => {
  const given = settingsIn(hash)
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

const MAX_NAMED = 8

/** How the page departs from a link: by what it ignores, and by what it fills in. It is empty for a sound link. */
export const noteOnLink = (hash: string): string => {
  const names = [...settingsIn(hash).keys()]
  if (names.length === 0) return ''
  const known = ['mu', ...SETTINGS] as const
  const unknown = [...new Set(names)].filter((name) => !known.some((other) => other === name))
  const missing = known.filter((name) => name !== 'n' && !names.includes(name))
  const repeated = SETTINGS.filter((name) => names.indexOf(name) !== names.lastIndexOf(name))
  const state = fromHash(hash)
  const filled = missing.map((name) =>
    name === 'mu' ? 'mu of the first example' : `${name} = ${state[name]}`
  )
  return [
    unknown.length > 0 &&
      `Unknown in this link, and ignored: ${unknown.slice(0, MAX_NAMED).map(quoted).join(', ')}. The settings are ${known.join(', ')}.`,
    unknown.some((name) => name.startsWith('amp;')) && 'Replace each “&amp;” in it by “&”.',
    missing.length > 0 &&
      `Missing from this link: ${missing.join(', ')}. The page started from ${filled.join(', ')}.`,
    repeated.length > 0 && `Given twice in this link: ${repeated.join(', ')}. The first value was taken.`
  ]
    .filter(Boolean)
    .join(' ')
}

export const toHash = (state: State): string => {
  const encoded = (text: string): string => new URLSearchParams({ '': text }).toString().slice(1)
  const parts = state.parts.map(
    ({ family, weight, parameters }) =>
      `mu=${encoded(escaped(weight))}*${encoded(family)}(${parameters.map(escaped).map(encoded).join(',')})`
  )
  const settings = SETTINGS.filter((name) => name !== 'n' || state.n !== '')
  return [...parts, ...settings.map((name) => `${name}=${encoded(state[name])}`)].join('&')
}
