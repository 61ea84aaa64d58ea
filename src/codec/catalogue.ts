import * as t from 'io-ts'
import * as M from '../index.js'
import { at, fail, list, type Reader } from './decoding.js'
import { call, type Callable, callable, mapped, number, scalar, weighted } from './readers.js'
import type { NumberSpec, SetSpec, VectorSpec } from './spec-types.js'

type Numbers = M.Measure<number>
type Vectors = M.Measure<ReadonlyArray<number>>

const end =
  (unbounded: number): Reader<M.Scalar> =>
  (value, context) => {
    if (value === null) return t.success(unbounded)
    const infinite = [Infinity, -Infinity].find((x) => value === x || value === String(x))
    return infinite === undefined ? scalar(value, context) : t.success(infinite)
  }

const setReader = (): Reader<M.BorelSet> => {
  const set: Reader<M.BorelSet> = (value, context) => read(value, context)
  const interval = (build: typeof M.sets.icc): Callable<M.BorelSet> =>
    callable(build, 'lo, hi', end(-Infinity), end(Infinity))
  const both = (build: (a: M.BorelSet, b: M.BorelSet) => M.BorelSet): Callable<M.BorelSet> =>
    callable(build, 'a, b', set, set)
  const functions: Record<SetSpec[0], Callable<M.BorelSet>> = {
    ioo: interval(M.sets.ioo),
    ioc: interval(M.sets.ioc),
    ico: interval(M.sets.ico),
    icc: interval(M.sets.icc),
    point: callable(M.sets.point, 'x', scalar),
    all: callable(() => M.sets.all, ''),
    empty: callable(() => M.sets.empty, ''),
    complement: callable(M.sets.complement, 'set', set),
    union: both(M.sets.union),
    intersection: both(M.sets.intersection),
    difference: both(M.sets.difference)
  }
  const read = call(functions, 'a set', '["ico", 0, "Infinity"]')
  return set
}

const intervalOptions: Reader<M.IntervalOptions> = (value, context) => {
  if (!t.UnknownRecord.is(value) || Object.keys(value).some((key) => key !== 'family' && key !== 'mass'))
    return fail(value, context, 'an object with family, mass or both')
  const { family, mass = 0.9 } = value
  if (family !== undefined && family !== 'normal' && family !== 'logNormal')
    return fail(family, at(context, 'family'), '"logNormal" or "normal"')
  return mapped(scalar, (share): M.IntervalOptions => ({ family, mass: share }))(mass, at(context, 'mass'))
}

/** Reads a `NumberSpec`. */
export const numberReader = (): Reader<Numbers> => {
  const measure: Reader<Numbers> = (value, context) => read(value, context)
  const ofTwo = (build: (a: number, b: number) => Numbers, names: string): Callable<Numbers> =>
    callable(build, names, number, number)
  const functions: Record<NumberSpec[0], Callable<Numbers>> = {
    bernoulli: callable((p: M.Scalar) => M.map(Number)(M.bernoulli(p)), 'p', scalar),
    bernoulliLogit: callable((x: number) => M.map(Number)(M.bernoulliLogit(x)), 'logOdds', number),
    beta: ofTwo(M.beta, 'a, b'),
    betaBinomial: callable(M.betaBinomial, 'n, a, b', number, number, number),
    binomial: callable(M.binomial, 'n, p', number, scalar),
    categorical: callable(M.categorical<number>, 'entries', weighted(number, 'value')),
    cauchy: ofTwo(M.cauchy, 'loc, scale'),
    censor: callable(M.censor, 'distribution, lo, hi', measure, end(-Infinity), end(Infinity)),
    chiSquared: callable(M.chiSquared, 'df', number),
    dirac: callable(M.dirac<number>, 'x', number),
    exponential: callable(M.exponential, 'rate', number),
    fromInterval: callable(M.fromInterval, 'low, high, options?', scalar, scalar, intervalOptions),
    gamma: ofTwo(M.gamma, 'shape, rate'),
    geometric: callable(M.geometric, 'p', scalar),
    gumbel: ofTwo(M.gumbel, 'loc, scale'),
    halfCauchy: callable(M.halfCauchy, 'scale', number),
    halfNormal: callable(M.halfNormal, 'sd', number),
    hypergeometric: callable(M.hypergeometric, 'population, successes, draws', number, number, number),
    inverseGamma: ofTwo(M.inverseGamma, 'shape, scale'),
    laplace: ofTwo(M.laplace, 'loc, scale'),
    logistic: ofTwo(M.logistic, 'loc, scale'),
    logNormal: ofTwo(M.logNormal, 'mu, sigma'),
    mixture: callable(M.mixture<number>, 'entries', weighted(measure, 'distribution')),
    negativeBinomial: callable(M.negativeBinomial, 'r, p', number, scalar),
    normal: ofTwo(M.normal, 'mean, sd'),
    orderedLogistic: callable(M.orderedLogistic, 'x, cuts', number, list(number, 'an array of numbers')),
    pareto: ofTwo(M.pareto, 'scale, shape'),
    pert: callable(M.pert, 'lo, mode, hi', number, number, number),
    poisson: callable(M.poisson, 'rate', number),
    poissonLog: callable(M.poissonLog, 'logRate', number),
    studentT: callable(M.studentT, 'df, loc, scale', number, number, number),
    triangular: callable(M.triangular, 'lo, mode, hi', number, number, number),
    truncate: callable(M.truncate<number>, 'distribution, set', measure, setReader()),
    uniform: callable(M.uniform, 'lo, hi', scalar, scalar),
    uniformFrom: callable(M.uniformFrom<number>, 'values', list(number, 'an array of numbers')),
    uniformInt: ofTwo(M.uniformInt, 'lo, hi'),
    weibull: ofTwo(M.weibull, 'shape, scale')
  }
  const read = call(functions, 'a distribution of numbers', '["exponential", 1]')
  return measure
}

const vectorFunctions = (): Record<VectorSpec[0], Callable<Vectors>> => {
  const numbers = list(number, 'an array of numbers')
  return {
    dirichlet: callable(M.dirichlet, 'alphas', numbers),
    multinomial: callable(M.multinomial, 'n, ps', number, list(scalar, 'an array of probabilities')),
    multivariateNormal: callable(
      M.multivariateNormal,
      'mean, covariance',
      numbers,
      list(numbers, 'an array of rows')
    ),
    ordered: callable(M.ordered, 'distributions', list(numberReader(), 'an array of distributions')),
    shuffle: callable(M.shuffle<number>, 'values', numbers)
  }
}

/** Reads a `VectorSpec`. */
export const vectorReader = (): Reader<Vectors> =>
  call(vectorFunctions(), 'a distribution of vectors', '["dirichlet", [1, 1]]')

/** Whether a specification names a distribution of vectors. */
export const namesVector = (spec: unknown): boolean =>
  Array.isArray(spec) && typeof spec[0] === 'string' && Object.hasOwn(vectorFunctions(), spec[0])
