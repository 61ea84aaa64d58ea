import { invalid } from '../errors/checks.js'
import { GiryError } from '../errors/giry-error.js'
import { nearest } from '../errors/nearest.js'
import { show } from '../errors/show.js'
import { type Component, componentsOf } from '../index.js'

/** Names are looked for among this many of a draw's numbers. */
const MAX_SEARCHED = 10_000

const matching = (all: ReadonlyArray<Component<unknown>>, wanted: string): Component<unknown>[] => {
  const exact = all.filter(({ name }) => name === wanted)
  const within = all.filter(({ name }) => ['[', '.', ' = '].some((next) => name.startsWith(wanted + next)))
  if (exact.length + within.length > 0) return exact.length > 0 ? exact : within
  const names = all.map(({ name }) => name)
  const guess = nearest(wanted, names)
  const remedy = guess === undefined ? `Use one of ${show(names)}` : `The nearest is ${show(guess)}`
  throw new GiryError('invalid-parameter', `plot: the draws have no component ${show(wanted)}. ${remedy}.`)
}

/** The numbers of some draws that have these names, or lie within them. Without names, all. */
export const componentsNamed = (
  draws: ReadonlyArray<unknown>,
  wanted: ReadonlyArray<string> | undefined
): Component<unknown>[] => {
  const all = (draws as typeof draws | undefined)?.length ? componentsOf(draws, MAX_SEARCHED) : []
  if (all.length === 0 && !wanted)
    throw invalid('plot', 'the draws', draws, 'those of a posterior, and hold numbers')
  return wanted?.flatMap((name) => matching(all, name)) ?? all
}
