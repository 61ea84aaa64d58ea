// A program as the rest of this folder needs it: a list of atoms, and perhaps a density.
import { invalid } from '../errors/checks.js'
import { unlessRefused } from '../errors/giry-error.js'
import * as M from '../index.js'
import { type Provenance, weakest } from './answers.js'
import { logOfRatio } from './arithmetic.js'
import { Density } from './density.js'

/** What is known of the probability of one outcome. */
export interface Mass {
  /** It is kept as a log, since a ratio of masses can matter where each is too small for a double. */
  readonly log: number
  readonly rational?: M.Rational
  /** An estimate of the absolute error from numeric steps. */
  readonly error: number
  /** How much unexplored mass could yet be added to it. */
  readonly room: number
}

export interface Atom extends Mass {
  readonly value: unknown
}

export interface Parts extends Provenance {
  readonly atoms: ReadonlyArray<Atom>
  readonly density?: Density
  /** Whether atoms beside the density were left out as too light to add to a sum. */
  readonly omitsAtoms?: boolean
  /** The mass that is in neither. */
  readonly unresolved: number
  /** The law of a program such as `poisson`, which knows every mass, and of which only far tails are not listed. */
  readonly family?: M.Law
  /** The mass of an outcome that is not listed. */
  unlisted(value: unknown): Mass
}

/** The two masses of one outcome. */
export interface Row {
  readonly value: unknown
  readonly p: Mass
  readonly q: Mass
}

/** Families are listed until this much is left. */
const FAR_TAIL = 1e-40
/** What the masses below this add to a sum shows whether the sum has settled. */
export const LOG_OF_FRINGE = -69
const MAX_ATOMS_BESIDE_DENSITY = 100_000
const ATOMS_BETWEEN_CHECKS = 1000
const LEAST_SOUND_DOUBLE = 1e-300

const NONE: Mass = { log: -Infinity, rational: /* @__PURE__ */ M.ratio(0), error: 0, room: 0 }

const UNEXPLORED = 'Some mass was not explored, or never terminates. A smaller tolerance explores further.'
const INTEGRATED =
  'The density is integrated numerically. A spike or a gap that holds under about 1e-10 of the mass can go unseen.'

export const checkMeasure = (operation: string, m: unknown): void => {
  if (!M.isMeasure(m)) throw invalid(operation, 'the program', m, 'a Measure: wrap a plain value in of')
}

const halfWidth = ({ lower, upper }: M.Answer, unresolved: number): number =>
  Math.max(0, upper - lower - unresolved) / 2

/** The law of a program, if its outcomes are numbers and the exact interpreters find it. */
export const lawIfAny = (m: M.Measure<unknown>, options: M.ExactOptions): M.Law | undefined => {
  const found = M.attempt(() => {
    const law = M.law(m as M.Measure<M.Real>, options)
    return law.kind === 'unknown' ? undefined : law
  })
  return found._tag === 'Right' ? found.right : undefined
}

const NOT_FOLLOWED =
  "the program has neither a table nor a known density on the line. Start its file with 'use giry', or draw with " +
  'symbolic and use R, or map its outcome to one number or to bins.'

/** Why a program that has no table has no density either. */
const whyNoDensity = (m: M.Measure<unknown>, options: M.ExactOptions): string => {
  const found = M.attempt(() => M.law(m as M.Measure<M.Real>, options).kind)
  if (found._tag === 'Right') return NOT_FOLLOWED
  // Where compiling would help a program that has no law, the refusal of its table says so.
  const stray = /^law: (an outcome is .*), but must be a number/s.exec(found.left.message)?.[1]
  return (
    `${stray ? `${stray}, and ` : ''}the outcomes cannot be listed. A density is used only if every outcome is one ` +
    'number. Give a number in place of a label, take one part of a vector at a time, or map the outcomes to bins.'
  )
}

const tableOf = (
  operation: string,
  m: M.Measure<unknown>,
  options: M.ExactOptions,
  mayBeOnLine: boolean = false
): M.Table<unknown> => {
  const found = M.attempt(() => M.enumerate(m, options))
  if (found._tag === 'Right') return found.right
  const { code, message } = found.left
  if (code !== 'unsupported') throw new M.GiryError(code, message.replace(/^enumerate/, operation))
  throw new M.GiryError(
    code,
    `${operation}: ${mayBeOnLine ? whyNoDensity(m, options) : NOT_FOLLOWED} (${message})`
  )
}

/** The log of the probability of each entry, also where that underflows. */
const logsOf = (table: M.Table<unknown>, law: M.Law | undefined): number[] => {
  let byIndex: M.Law | undefined
  const indexed = (): M.Law => {
    const places = M.byOutcome<number>()
    table.entries.forEach(({ value }, i) => places.obtain(value, () => i))
    return M.law(M.map((value) => places.get(value) ?? -1)(table.toMeasure()))
  }
  return table.entries.map(({ value, probability, rational }, i) => {
    if (rational && !(probability > LEAST_SOUND_DOUBLE && probability < 0.5))
      return logOfRatio(rational.numerator, rational.denominator)
    if (probability > LEAST_SOUND_DOUBLE) return Math.log(probability)
    if (law) return law.logMass(value as number)
    return table.kind === 'closed-form' ? (byIndex ??= indexed()).logMass(i) : Math.log(probability)
  })
}

const tableParts = (table: M.Table<unknown>, law?: M.Law): Parts => {
  const { kind, entries, unresolved } = table
  const logs = logsOf(table, law)
  const room = law ? 0 : unresolved
  const errorOf = (value: unknown): number =>
    kind === 'numeric'
      ? halfWidth(
          table.probability((outcome) => M.sameOutcome(outcome, value)),
          unresolved
        )
      : 0
  const nothing = kind === 'numeric' ? table.probability(() => false) : undefined
  return {
    kind,
    notes: [...(nothing?.notes ?? []), ...(unresolved > 0 && !law ? [UNEXPLORED] : [])],
    atoms: entries.map(({ value, rational }, i) => ({
      value,
      log: logs[i],
      rational,
      error: errorOf(value),
      room
    })),
    unresolved,
    family: law && unresolved > 0 && unresolved <= FAR_TAIL ? law : undefined,
    unlisted: (value) => {
      if (law && unresolved > 0 && typeof value === 'number' && !Number.isNaN(value))
        return { log: law.logMass(value), error: 0, room: 0 }
      return { ...NONE, room, error: nothing ? Math.max(0, nothing.upper - unresolved) : 0 }
    }
  }
}

const atomsBeside = (
  operation: string,
  { law, isRough }: Density,
  room: number
): Pick<Parts, 'atoms' | 'omitsAtoms'> => {
  const atoms: Atom[] = []
  let count = 0
  for (const { value, probability, rational } of law.kind === 'mixed' ? law.atoms : []) {
    const log = probability > LEAST_SOUND_DOUBLE || isRough ? Math.log(probability) : law.logMass(value)
    const error = law.method === 'numeric' ? halfWidth(law.measure(M.sets.point(value)), room) : 0
    if (count < ATOMS_BETWEEN_CHECKS || probability > 0) atoms.push({ value, log, rational, error, room })
    if (++count % ATOMS_BETWEEN_CHECKS !== 0) continue
    const isLast = count >= MAX_ATOMS_BESIDE_DENSITY
    // A heavy density leaves more than a far tail beyond any atom. The mesh refuses atoms that are then left out.
    if (probability < FAR_TAIL && !isRough && law.sf(value) < (isLast ? 0.01 : FAR_TAIL))
      return { atoms, omitsAtoms: true }
    if (!isLast) continue
    throw new M.GiryError(
      'budget-exceeded',
      `${operation}: the program has over ${MAX_ATOMS_BESIDE_DENSITY} atoms beside its density. Truncate its discrete part.`
    )
  }
  return { atoms, omitsAtoms: atoms.length < count }
}

const lineParts = (operation: string, law: M.Law): Parts => {
  const density = new Density(law)
  const whole = law.measure(M.sets.all)
  const unresolved = law.method === 'bounded' ? whole.upper - whole.lower : 0
  return {
    ...weakest(whole, { kind: 'numeric', notes: [INTEGRATED, ...(unresolved > 0 ? [UNEXPLORED] : [])] }),
    ...atomsBeside(operation, density, unresolved),
    density,
    unresolved,
    unlisted: (value) => ({
      error: 0,
      room: unresolved,
      log:
        typeof value === 'number' && !Number.isNaN(value) && !density.isRough ? law.logMass(value) : -Infinity
    })
  }
}

/** The parts of a program that has no density. */
export const discretePartsOf = (operation: string, m: M.Measure<unknown>, options: M.ExactOptions): Parts =>
  tableParts(tableOf(operation, m, options))

export const partsOf = (operation: string, m: M.Measure<unknown>, options: M.ExactOptions): Parts => {
  checkMeasure(operation, m)
  const law = lawIfAny(m, options)
  if (law && law.kind !== 'discrete') return lineParts(operation, law)
  if (law?.method !== 'exact' && law?.method !== 'closed-form')
    return tableParts(tableOf(operation, m, options, true))
  const far = { ...options, weights: 'float', tolerance: FAR_TAIL } as const
  const family = law.quantile(1) === Infinity ? unlessRefused(() => M.enumerate(m, far)) : undefined
  return tableParts(family?.unresolved ? family : tableOf(operation, m, options), law)
}

/** Every outcome that is an atom of either program. */
export const rowsOf = (a: Parts, b: Parts): Row[] => {
  const [inA, inB] = [a, b].map(({ atoms }) => {
    const masses = M.byOutcome<Atom>()
    for (const atom of atoms) masses.obtain(atom.value, () => atom)
    return masses
  })
  return [
    ...a.atoms.map((p) => ({ value: p.value, p, q: inB.get(p.value) ?? b.unlisted(p.value) })),
    ...b.atoms
      .filter(({ value }) => !inA.get(value))
      .map((q) => ({ value: q.value, p: a.unlisted(q.value), q }))
  ]
}

/** The logs of the least and the most that a mass can be. */
export const logRange = ({ log, error, room }: Mass): readonly [number, number] => [
  error > 0 ? Math.log(Math.max(0, Math.exp(log) - error)) : log,
  error + room > 0 ? Math.log(Math.exp(log) + error + room) : log
]

/** Whether an outcome cannot occur, as against not having been met. */
export const isImpossible = (mass: Mass): boolean => logRange(mass)[1] === -Infinity

/** Whether the mass that is not listed could change a quantity that is unbounded on it. */
export const hasUnknownTail = ({ unresolved, family }: Parts): boolean => unresolved > 0 && !family

/** What a sum over a family owes to leaving out its far tails. */
export const FAMILY_CUT_OFF: Provenance = {
  kind: 'numeric',
  notes: ['The sum leaves out the outcomes beyond a tail of 1e-40, and judges them by the last that it took.']
}
