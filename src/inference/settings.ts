import { invalid, wholeNumber } from '../errors/checks.js'
import { checkedDensityRule } from '../laws/likelihood.js'
import { DEFAULT_BUDGET } from '../machine/limits.js'
import { createRng, type Seed } from '../numeric/random.js'
import { checkOptions } from '../sampling/index.js'

/** The most draws that a posterior may keep, and the most particles that may be alive at once. */
export const MAX_DRAWS = 10_000_000
const MAX_PARTICLES = 2_000_000
const DEFAULT_DRAWS: Partial<Record<Method, number>> = { importance: 10_000, variational: 4000 }
const MAX_CHAINS = 1000
const METHODS: ReadonlyArray<unknown> = ['importance', 'smc', 'mh', 'nuts', 'laplace', 'variational']

/** A method of approximate inference. */
export type Method = 'importance' | 'smc' | 'mh' | 'nuts' | 'laplace' | 'variational'

/** Options of `infer`. */
export interface InferOptions {
  /** Importance sampling, a particle filter, Metropolis-Hastings on traces, the No-U-Turn sampler, or one of two normal fits. */
  readonly method: Method
  /** One seed gives one posterior. */
  readonly seed: Seed
  /** Particles, or kept draws per chain. The default is 10,000 for `importance`, 4,000 for `variational`, and otherwise 1,000. */
  readonly n?: number
  /** Markov chains, four by default; or for `smc` independent filters, one by default. */
  readonly chains?: number
  /** Draws that tune each chain and are thrown away, 1,000 by default. `nuts` may stop after a quarter. */
  readonly warmup?: number
  /** The acceptance rate that `nuts` tunes its step size for, 0.85 by default. Higher means fewer divergences. */
  readonly targetAcceptance?: number
  /** The steps that one run of the program may take, 30 million by default. */
  readonly budget?: number
  /** By default, runs that need fewer densities outrank the rest. With 'multiply', all densities are multiplied. */
  readonly densities?: 'fewest' | 'multiply'
  /** Called with the share of the work that is done, rising to 1. For `smc` it is a guess until the end. */
  readonly onProgress?: (fraction: number) => void
}

/** The options that decide a result, checked and with their defaults. */
export type Settings = Required<Omit<InferOptions, 'onProgress' | 'densities'>> & {
  /** Absent by default, so that stored parts, which hold their settings as text, still match. */
  readonly densities?: 'multiply'
}

export const isMarkov = (method: Method): boolean => method === 'mh' || method === 'nuts'

export const isFit = (method: Method): boolean => method === 'laplace' || method === 'variational'

export const settle = (options: InferOptions): Settings => {
  checkOptions('infer', options, "{ method: 'nuts', seed: 1 }")
  const { method, seed, targetAcceptance = 0.85, onProgress } = options
  if (!METHODS.includes(method))
    throw invalid('infer', 'method', method, "'importance', 'smc', 'mh', 'nuts', 'laplace' or 'variational'")
  if (!(targetAcceptance > 0 && targetAcceptance < 1))
    throw invalid('infer', 'targetAcceptance', targetAcceptance, 'above 0 and below 1')
  if (onProgress !== undefined && typeof onProgress !== 'function')
    throw invalid('infer', 'onProgress', onProgress, 'a function')
  createRng(seed)
  const given = wholeNumber('infer', 'chains', options.chains ?? (isMarkov(method) ? 4 : 1), 1, MAX_CHAINS)
  const chains = method === 'importance' || isFit(method) ? 1 : given
  const most = Math.min(Math.floor(MAX_DRAWS / chains), method === 'smc' ? MAX_PARTICLES : Infinity)
  return {
    method,
    seed,
    chains,
    targetAcceptance,
    n: wholeNumber('infer', 'n', options.n ?? DEFAULT_DRAWS[method] ?? 1000, 1, most),
    warmup: wholeNumber('infer', 'warmup', options.warmup ?? 1000, 0, MAX_DRAWS),
    budget: wholeNumber('infer', 'budget', options.budget ?? DEFAULT_BUDGET, 1),
    ...(checkedDensityRule('infer', options.densities) === 'multiply' && { densities: 'multiply' })
  }
}
