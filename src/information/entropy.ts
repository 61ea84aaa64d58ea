import * as M from '../index.js'
import { answerOf, around, type Bounds, exactly, notingUnbounded, sum, total, weakest } from './answers.js'
import type { Density } from './density.js'
import { integral, sliverOf } from './integral.js'
import { type Mesh, meshOf } from './mesh.js'
import {
  type Atom,
  FAMILY_CUT_OFF,
  hasUnknownTail,
  LOG_OF_FRINGE,
  logRange,
  type Parts,
  partsOf
} from './parts.js'

const MIXED =
  'The program has atoms and a density, so this is −Σ p ln p over the atoms, plus −∫ f ln f over the density.'

/** −p ln p, from ln p. */
export const surprise = (log: number): number => (log === -Infinity ? 0 : 0 - Math.exp(log) * log)

const overAtoms = (atoms: ReadonlyArray<Atom>): Bounds => {
  const ranges = atoms.map((atom) => logRange(atom).map((log) => Math.min(0, log)))
  return {
    value: sum(atoms.map(({ log }) => surprise(log))),
    // The function is concave, and greatest at 1 / e.
    lower: sum(ranges.map(([least, most]) => Math.min(surprise(least), surprise(most)))),
    upper: sum(ranges.map(([least, most]) => surprise(Math.min(most, Math.max(least, -1)))))
  }
}

const overDensity = (mesh: Mesh, density: Density): Bounds =>
  integral(
    mesh,
    (x) => {
      const log = density.logAt(x)
      return log === -Infinity
        ? [0, 0]
        : [surprise(log), Math.exp(log) * (1 + Math.abs(log)) * density.noiseOf(log)]
    },
    (cell) => {
      const { mass, spread } = sliverOf(density, cell)
      return {
        value: mass > 0 ? -mass * Math.log(mass / (cell.hi - cell.lo)) : 0,
        error: mass * spread,
        noise: 0
      }
    }
  )

export const entropyOf = (operation: string, parts: Parts): M.Answer => {
  const { atoms, density, family, kind } = parts
  if (kind === 'exact' && atoms.length === 1) return exactly(M.ratio(0))
  const rest = family ? 1e-30 + overAtoms(atoms.filter(({ log }) => log < LOG_OF_FRINGE)).value : 0
  const found = total([
    overAtoms(atoms),
    density ? overDensity(meshOf(operation, [parts]), density) : around(0, rest)
  ])
  const isOpen = hasUnknownTail(parts)
  const bounds = {
    ...found,
    ...(isOpen && { upper: Infinity }),
    ...(isOpen && density && { lower: -Infinity })
  }
  const source = weakest(
    parts,
    family ? FAMILY_CUT_OFF : { kind, notes: density && atoms.length > 0 ? [MIXED] : [] }
  )
  return notingUnbounded(
    answerOf(bounds, source, density ? -Infinity : 0),
    'However little mass is left, it can be spread thinly enough to add any entropy, so there is no upper bound.'
  )
}

/**
 * The entropy of a program, in nats: −Σ p ln p over its atoms, and −∫ f ln f over its density. The second part is the
 * differential entropy, which may be negative.
 * @example
 * const { entropy } = await import('giry-ts/information')
 * assert.equal(entropy(M.bernoulli(0.5)).value, Math.LN2)
 */
export const entropy = (m: M.Measure<unknown>, options: M.ExactOptions = {}): M.Answer =>
  entropyOf('entropy', partsOf('entropy', m, options))
