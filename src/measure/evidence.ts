import { invalid } from '../errors/checks.js'
import { marking } from './compiled.js'
import { tap } from './do.js'
import { Measure, nodeOf } from './measure.js'
import { of } from './monad.js'
import { type Real, Unknown } from './unknown.js'

const PASS: Measure<void> = /* @__PURE__ */ of(undefined)
const FAIL: Measure<void> = /* @__PURE__ */ new Measure({ kind: 'fail' })

/** What may be observed of a `Measure<A>`: an outcome, where a `Real` may stand for a number. */
export type Observed<A> = A | (number extends A ? Real : never)

/** Keeps the runs in which `holds` is true. */
export const condition = (holds: boolean): Measure<void> => {
  // A predicate or an undecided value here would always count as true.
  if (typeof holds !== 'boolean') throw invalid('condition', 'the argument', holds, 'true or false')
  return holds ? PASS : FAIL
}

const passing = /* @__PURE__ */ marking(
  (predicate: (a: never) => boolean) => (a: never) => (predicate(a) ? PASS : FAIL)
)

/** Keeps the outcomes that satisfy the predicate. */
export const filter: {
  <A, B extends A>(refinement: (a: A) => a is B): (m: Measure<A>) => Measure<B>
  <A>(predicate: (a: A) => boolean): (m: Measure<A>) => Measure<A>
} = <A>(predicate: (a: A) => boolean) => tap<A>(passing(predicate) as (a: A) => Measure<void>)

/** Options of `observe` and `observeAll`. */
export interface ObserveOptions {
  /** Lets `giry-ts/bayes` pick these observations out. Many may have one name. */
  readonly name?: string
}

const observation = (
  operation: string,
  m: Measure<unknown>,
  values: ReadonlyArray<unknown>,
  options: ObserveOptions | undefined
): Measure<void> => {
  if (values.includes(NaN)) throw invalid(operation, 'a value', NaN, 'a number: leave missing data out')
  const source = nodeOf(m, operation)
  const name: unknown = options?.name
  if (name === undefined) return new Measure({ kind: 'observe', source, values })
  if (typeof name !== 'string') throw invalid(operation, 'name', name, 'a text')
  return new Measure({ kind: 'observe', source, values, name })
}

/**
 * Weighs the run by the mass that `m` gives `value`, or by its density where it has no atom there. Runs that
 * need fewer densities outrank all others.
 */
export const observe = <A>(
  m: Measure<A>,
  value: NoInfer<Observed<A>>,
  options?: ObserveOptions
): Measure<void> => observation('observe', m, [value], options)

/** Observes each of `values` as an independent draw from `m`. */
export const observeAll = <A>(
  m: Measure<A>,
  values: Iterable<NoInfer<Observed<A>>>,
  options?: ObserveOptions
): Measure<void> => observation('observeAll', m, Array.from(values), options)

/** Multiplies the weight of the run by e to the `logWeight`. */
export const score = (logWeight: Real): Measure<void> => {
  if (logWeight === -Infinity) return FAIL
  if (!(logWeight instanceof Unknown) && !Number.isFinite(logWeight))
    throw invalid('score', 'the log weight', logWeight, 'a finite number, or -Infinity for weight 0')
  return new Measure({ kind: 'score', logWeight })
}

/** Scales a measure to mass 1, so that its evidence does not weigh the program around it. */
export const normalize = <A>(m: Measure<A>): Measure<A> =>
  new Measure({ kind: 'normalize', source: nodeOf(m, 'normalize') })
