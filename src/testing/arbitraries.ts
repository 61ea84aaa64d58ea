import { invalid } from '../errors/checks.js'
import * as M from '../index.js'
import { type Arbitrary, type FastCheck, fastCheck, type FastCheckOptions } from './fast-check.js'

/** Finitely many atoms, a density, or both. */
export type MeasureKind = 'discrete' | 'continuous' | 'mixed'

/** Options of `arbitraryMeasure` and `arbitraryKernel`. */
export interface ArbitraryOptions extends FastCheckOptions {
  /** The kind of measure, or of the noise that a kernel adds. 'discrete' by default. */
  readonly kind?: MeasureKind
}

/** A value with the code that builds it, which is what a counterexample shows. */
interface Written<A> {
  readonly value: A
  readonly code: string
}

type RealKernel = M.Kernel<M.Real, M.Real>

const printed = <A extends object>(fc: FastCheck, written: Arbitrary<Written<A>>): Arbitrary<A> =>
  written.map(({ value, code }) =>
    Object.defineProperty(value, fc.toStringMethod, { value: () => code, configurable: true })
  )

/** Halves add and scale without rounding, and few enough of them often land on each other. */
const half = (fc: FastCheck, least: number, most: number): Arbitrary<number> =>
  fc.integer({ min: 2 * least, max: 2 * most }).map((halves) => halves / 2)

const weighted = <A>(fc: FastCheck, item: Arbitrary<A>, maxLength: number): Arbitrary<Array<[A, number]>> =>
  fc.array(fc.tuple(item, fc.integer({ min: 1, max: 5 })), { minLength: 1, maxLength })

const mixed = (parts: ReadonlyArray<[Written<M.Measure<number>>, number]>): Written<M.Measure<number>> =>
  parts.length === 1
    ? parts[0][0]
    : {
        value: M.mixture(parts.map(([{ value }, weight]) => [value, weight] as const)),
        code: `mixture([${parts.map(([{ code }, weight]) => `[${code}, ${weight}]`).join(', ')}])`
      }

const measures = (fc: FastCheck, kind: MeasureKind, least: number): Arbitrary<Written<M.Measure<number>>> => {
  const [place, size] = [half(fc, least, 3), half(fc, 0.5, 2)]
  const atoms = weighted(fc, place, 4).map((pairs) => ({
    value: M.categorical(pairs),
    code: `categorical(${JSON.stringify(pairs)})`
  }))
  const uniform = fc
    .tuple(place, size)
    .map(([lo, width]) => ({ value: M.uniform(lo, lo + width), code: `uniform(${lo}, ${lo + width})` }))
  const exponential = size.map((rate) => ({ value: M.exponential(rate), code: `exponential(${rate})` }))
  const bell = fc
    .tuple(place, size)
    .map(([a, b]) =>
      least < 0
        ? { value: M.normal(a, b), code: `normal(${a}, ${b})` }
        : { value: M.gamma(a + 0.5, b), code: `gamma(${a + 0.5}, ${b})` }
    )
  const density = weighted(fc, fc.oneof(uniform, uniform, exponential, bell), 2).map(mixed)
  if (kind !== 'mixed') return kind === 'discrete' ? atoms : density
  const weight = fc.integer({ min: 1, max: 5 })
  return fc.tuple(fc.tuple(atoms, weight), fc.tuple(density, weight)).map(mixed)
}

const borelSets = (fc: FastCheck): Arbitrary<M.BorelSet> => {
  const interval = fc
    .tuple(half(fc, -3, 3), half(fc, 0, 3), fc.constantFrom('icc', 'ioc', 'ico', 'ioo'))
    .map(([lo, width, ends]) => M.sets[ends](lo, lo + width))
  const ray = fc
    .tuple(half(fc, -3, 3), fc.boolean(), fc.boolean())
    .map(([end, isClosed, isUpward]) =>
      isUpward
        ? M.sets.interval(end, Infinity, isClosed, false)
        : M.sets.interval(-Infinity, end, false, isClosed)
    )
  return fc
    .array(fc.oneof(interval, interval, ray), { minLength: 1, maxLength: 3 })
    .map((parts) => M.sets.union(...parts))
}

const kernels = (fc: FastCheck, kind: MeasureKind): Arbitrary<Written<RealKernel>> => {
  const { R } = M
  const noise = measures(fc, kind, -3)
  const part = (code: string, value: RealKernel): Written<RealKernel> => ({ value, code })
  const simple = fc.oneof(
    fc
      .tuple(fc.constantFrom(1, -1, 2, 0.5), half(fc, -2, 2))
      .map(([a, b]) => part(`of(${a} * x + ${b})`, (x) => M.of(R.add(R.mul(a, x), b)))),
    fc
      .tuple(fc.constantFrom('max', 'min'), half(fc, -2, 2))
      .map(([name, c]) => part(`of(${name}(x, ${c}))`, (x) => M.of(R[name](x, c)))),
    fc.constant(null).map(() => part('of(x ** 3)', (x) => M.of(R.pow(x, 3)))),
    noise.map(({ value, code }) => part(code, () => M.symbolic(value))),
    noise.map(({ value, code }) =>
      part(`map((e) => x + e)(${code})`, (x) => M.map((e: M.Real) => R.add(x, e))(M.symbolic(value)))
    )
  )
  const joined = (inner: Arbitrary<Written<RealKernel>>): Arbitrary<Written<RealKernel>> =>
    fc.oneof(
      simple,
      fc
        .tuple(borelSets(fc), inner, simple)
        .map(([set, f, g]) =>
          part(`(x in ${String(set)} ? ${f.code} : ${g.code})`, (x) => (R.isIn(x, set) ? f : g).value(x))
        ),
      fc.tuple(inner, simple, fc.integer({ min: 1, max: 5 })).map(([f, g, weight]) =>
        part(`mixture([[${f.code}, ${weight}], [${g.code}, 2]])`, (x) =>
          M.mixture([
            [f.value(x), weight],
            [g.value(x), 2]
          ])
        )
      )
    )
  return joined(joined(simple)).map(({ value, code }) => part(`(x) => ${code}`, value))
}

const kindOf = (operation: string, { kind = 'discrete' }: ArbitraryOptions): MeasureKind => {
  if (['discrete', 'continuous', 'mixed'].includes(kind)) return kind
  throw invalid(operation, 'kind', kind, "'discrete', 'continuous' or 'mixed'")
}

/**
 * A fast-check arbitrary of probability measures on the line: a few atoms, a mixture of uniform, exponential
 * and normal densities, or both. With `nonNegative` they have no mass below 0, and gamma replaces normal.
 */
export const arbitraryMeasure = (
  options: ArbitraryOptions & { readonly nonNegative?: boolean } = {}
): Arbitrary<M.Measure<number>> => {
  const fc = fastCheck('arbitraryMeasure', options)
  return printed(fc, measures(fc, kindOf('arbitraryMeasure', options), options.nonNegative ? 0 : -3))
}

/**
 * A fast-check arbitrary of kernels built from measurable parts: affine and monotone maps, constant measures,
 * location families, mixtures, and case splits on Borel sets. They use `R`, so they take a `Real` too.
 */
export function arbitraryKernel(
  options?: ArbitraryOptions & { readonly kind?: 'discrete' }
): Arbitrary<M.Kernel<number, number>>
export function arbitraryKernel(options: ArbitraryOptions): Arbitrary<M.Kernel<M.Real, M.Real>>
export function arbitraryKernel(options: ArbitraryOptions = {}): Arbitrary<M.Kernel<number, M.Real>> {
  const fc = fastCheck('arbitraryKernel', options)
  return printed(fc, kernels(fc, kindOf('arbitraryKernel', options)))
}

/** A fast-check arbitrary of unions of up to three intervals, whose ends often fall on generated atoms. */
export const arbitrarySet = (options: FastCheckOptions = {}): Arbitrary<M.BorelSet> =>
  borelSets(fastCheck('arbitrarySet', options))
