// The atoms of a law that its table lists. A law may have infinitely many.
import { unlessRefused } from '../../../src/errors/giry-error.js'
import type { Atom, Law } from '../../../src/index.js'
import { short } from '../../../src/plot/figure.js'

const MAX_ATOMS = 20_000
const NEGLIGIBLE = 1e-15
/** The fractions of a law such as geometric(0.3) grow without end, and each takes longer than the last. */
const LONG_FRACTION = 10n ** 300n
const MAX_LONG_FRACTIONS = 100

const firstAtoms = (law: Law): { first: Atom[]; isAll: boolean } => {
  const first: Atom[] = []
  let long = 0
  for (const atom of law.kind === 'unknown' ? [] : law.atoms) {
    if (atom.rational && atom.rational.denominator > LONG_FRACTION) long++
    if (first.length === MAX_ATOMS || long > MAX_LONG_FRACTIONS) return { first, isAll: false }
    first.push(atom)
  }
  return { first, isAll: true }
}

/** Atoms come in ascending order, so the bulk of a law such as poisson(1e6) lies far beyond its first ones. */
const wholesNearMedian = (law: Law, above: number): Atom[] => {
  const median = unlessRefused(() => law.quantile(0.5)) ?? NaN
  const from = Math.round(median) - MAX_ATOMS / 2
  return Array.from({ length: MAX_ATOMS }, (_, i) => from + i)
    .filter((value) => Number.isSafeInteger(value) && value > above)
    .map((value) => ({ value, probability: law.mass(value) }))
}

/** All the atoms, or else those that matter, with a note on what is left out. */
export const listedAtoms = (law: Law): { atoms: Atom[]; notes: string[] } => {
  const { first, isAll } = firstAtoms(law)
  if (isAll) return { atoms: first, notes: [] }
  const atoms = [...first, ...wholesNearMedian(law, first[first.length - 1].value)].filter(
    ({ probability }) => probability >= NEGLIGIBLE
  )
  const total = atoms.reduce((sum, { probability }) => sum + probability, 0)
  const note =
    `The law has many atoms, and some are left out. The table and its file hold ${atoms.length}, ` +
    `whose probabilities add up to about ${short(total, 7)}.`
  return { atoms, notes: [note] }
}
