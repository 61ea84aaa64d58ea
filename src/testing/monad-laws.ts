import { wholeNumber } from '../errors/checks.js'
import { isRefusal } from '../errors/giry-error.js'
import * as M from '../index.js'
import { arbitraryKernel, arbitraryMeasure, type ArbitraryOptions, arbitrarySet } from './arbitraries.js'
import { type FastCheck, fastCheck } from './fast-check.js'
import { assertSameLaw, checkSame } from './same-law.js'

/** The operations that the laws are about, curried as the library's own are. */
export interface MeasureInstance {
  /** The unit. */
  readonly of: <A>(a: A) => M.Measure<A>
  /** The pushforward. */
  readonly map: <A, B>(f: (a: A) => B) => (m: M.Measure<A>) => M.Measure<B>
  /** The bind. */
  readonly flatMap: <A, B>(f: (a: A) => M.Measure<B>) => (m: M.Measure<A>) => M.Measure<B>
}

/** Options of `monadLaws`. */
export interface LawOptions extends ArbitraryOptions {
  /** Operations to test in place of the library's own. */
  readonly instance?: Partial<MeasureInstance>
  /** The number of cases for each law. By default fast-check's global setting, or else 100, or 20 if the kind is not 'discrete'. */
  readonly numRuns?: number
  /** fast-check's seed. Without it, or a global one, each call tries new cases, and a failure prints the seed. */
  readonly seed?: number
}

type Line = M.Measure<M.Real>
type RealKernel = M.Kernel<M.Real, M.Real>

interface Case {
  readonly x: number
  readonly m: Line
  readonly other: Line
  readonly f: RealKernel
  readonly g: RealKernel
}

/** Each law: its name, the parts of a case that it uses, and its two sides. */
type Equation = readonly [name: string, uses: ReadonlyArray<keyof Case>, sides: (c: Case) => [Line, Line]]

/** A case that needs more work than this is skipped, which keeps the search quick. */
const BUDGET = 100_000

const equations = ({ of, map, flatMap }: MeasureInstance): ReadonlyArray<Equation> => {
  const { R } = M
  const bind = (m: Line, f: RealKernel): Line => flatMap(f)(m)
  const shift = (x: M.Real): M.Real => R.add(x, 1)
  const fold = (x: M.Real): M.Real => R.mul(2, R.abs(x))
  const join = (x: M.Real, y: M.Real): Line => of(R.max(x, R.neg(y)))
  return [
    ['left identity', ['x', 'f'], ({ x, f }) => [bind(of(x), f), f(x)]],
    ['right identity', ['m'], ({ m }) => [bind(m, of), m]],
    ['associativity', ['m', 'f', 'g'], ({ m, f, g }) => [bind(bind(m, f), g), bind(m, (x) => bind(f(x), g))]],
    ['functor identity', ['m'], ({ m }) => [map((x: M.Real) => x)(m), m]],
    [
      'functor composition',
      ['m'],
      ({ m }) => [map(fold)(map(shift)(m)), map((x: M.Real) => fold(shift(x)))(m)]
    ],
    ['map from flatMap', ['m'], ({ m }) => [map(fold)(m), bind(m, (x) => of(fold(x)))]],
    [
      'commutativity',
      ['m', 'other'],
      ({ m, other }) => [
        bind(m, (x) => bind(other, (y) => join(x, y))),
        bind(other, (y) => bind(m, (x) => join(x, y)))
      ]
    ]
  ]
}

/**
 * Throws unless the monad laws, the functor laws and commutativity (Fubini) hold on generated measures and
 * kernels. Discrete laws are compared whole, in fractions; others on the mass of generated Borel sets.
 * @example
 * const { monadLaws } = await import('giry-ts/testing')
 * monadLaws({ numRuns: 10, seed: 1 })
 */
export const monadLaws = (options: LawOptions = {}): void => {
  const fc: FastCheck = fastCheck('monadLaws', options)
  const { kind = 'discrete', instance, seed } = options
  const numRuns = options.numRuns ?? fc.readConfigureGlobal().numRuns ?? (kind === 'discrete' ? 100 : 20)
  wholeNumber('monadLaws', 'numRuns', numRuns, 1)
  const measure = arbitraryMeasure({ kind, fc })
  const kernel = arbitraryKernel({ kind, fc })
  const parts = { x: fc.integer({ min: -3, max: 3 }), m: measure, other: measure, f: kernel, g: kernel }

  const compare = (sides: ReadonlyArray<Line>, set: M.BorelSet): void => {
    if (kind === 'discrete') return assertSameLaw(sides[0], sides[1])
    try {
      const [a, b] = sides.map((side) => M.probability(side, set, { sampling: false, budget: BUDGET }))
      checkSame(() => `the set ${String(set)}`, a, b)
    } catch (error) {
      fc.pre(!isRefusal(error))
      throw error
    }
  }

  for (const [name, uses, sides] of equations({ of: M.of, map: M.map, flatMap: M.flatMap, ...instance })) {
    const cases = fc.record(Object.fromEntries(uses.map((part) => [part, parts[part]])), {
      noNullPrototype: true
    })
    const set = kind === 'discrete' ? fc.constant(M.sets.all) : arbitrarySet({ fc })
    const property = fc.property(cases, set, (drawn, event) => {
      const { m = M.of(0), other = m } = drawn as Partial<Case>
      compare(sides({ ...(drawn as unknown as Case), m: M.symbolic(m), other: M.symbolic(other) }), event)
    })
    const result = fc.check(property, {
      numRuns,
      includeErrorInReport: true,
      ...(seed === undefined ? {} : { seed })
    })
    if (result.failed) throw new Error(`monadLaws: ${name} fails. ${fc.defaultReportMessage(result)}`)
  }
}
