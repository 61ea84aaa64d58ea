/** A number, or a fraction such as "1/3". */
export type ScalarSpec = number | `${bigint}/${bigint}`

/** The end of an interval. `null`, which is how JSON writes an infinity, leaves that side unbounded. */
export type EndSpec = ScalarSpec | 'Infinity' | '-Infinity' | null

/** A set of numbers, written as a call of a function of `sets`. */
export type SetSpec =
  | readonly ['ioo' | 'ioc' | 'ico' | 'icc', EndSpec, EndSpec]
  | readonly ['point', ScalarSpec]
  | readonly ['all' | 'empty']
  | readonly ['complement', SetSpec]
  | readonly ['union' | 'intersection' | 'difference', SetSpec, SetSpec]

/** @inline */
type OfTwo =
  | 'beta'
  | 'binomial'
  | 'cauchy'
  | 'gamma'
  | 'gumbel'
  | 'inverseGamma'
  | 'laplace'
  | 'logistic'
  | 'logNormal'
  | 'negativeBinomial'
  | 'normal'
  | 'pareto'
  | 'uniform'
  | 'uniformInt'
  | 'weibull'

/** @inline */
type Scalars = ReadonlyArray<ScalarSpec>

/** A distribution of numbers: its name, then its arguments. */
export type NumberSpec =
  | readonly ['dirac' | 'bernoulli' | 'chiSquared' | 'exponential' | 'geometric' | 'poisson', ScalarSpec]
  | readonly ['bernoulliLogit' | 'halfCauchy' | 'halfNormal' | 'poissonLog', ScalarSpec]
  | readonly [OfTwo, ScalarSpec, ScalarSpec]
  | readonly [
      'betaBinomial' | 'hypergeometric' | 'pert' | 'studentT' | 'triangular',
      ScalarSpec,
      ScalarSpec,
      ScalarSpec
    ]
  | readonly [
      'fromInterval',
      ScalarSpec,
      ScalarSpec,
      {
        /** The family to fit. */
        readonly family?: 'logNormal' | 'normal'
        /** The probability between the two ends. */
        readonly mass?: ScalarSpec
      }?
    ]
  | readonly ['uniformFrom', Scalars]
  | readonly ['categorical', ReadonlyArray<readonly [ScalarSpec, ScalarSpec]>]
  | readonly ['mixture', ReadonlyArray<readonly [NumberSpec, ScalarSpec]>]
  | readonly ['orderedLogistic', ScalarSpec, Scalars]
  | readonly ['censor', NumberSpec, EndSpec, EndSpec]
  | readonly ['truncate', NumberSpec, SetSpec]

/** A distribution of arrays of numbers. */
export type VectorSpec =
  | readonly ['dirichlet' | 'shuffle', Scalars]
  | readonly ['multinomial', ScalarSpec, Scalars]
  | readonly ['ordered', ReadonlyArray<NumberSpec>]
  | readonly ['multivariateNormal', Scalars, ReadonlyArray<Scalars>]
