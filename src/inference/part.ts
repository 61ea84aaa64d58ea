import type { Rank } from './ranking.js'

/** How `nuts` reached each of a chain's draws. */
export interface Transitions {
  /** The mean probability of accepting a point of the trajectory. */
  readonly acceptance: ReadonlyArray<number>
  /** The leapfrog steps of the trajectory. */
  readonly leaps: ReadonlyArray<number>
  /** Whether the trajectory diverged. */
  readonly diverged: ReadonlyArray<boolean>
  /** The energy with which it set out. */
  readonly energy: ReadonlyArray<number>
}

/** What `laplace` and `variational` report of their fit. */
export interface FitReport {
  /** How heavy the tail of the draws' weights is. */
  readonly paretoK: number
  /** The posterior's warnings about the fit. */
  readonly warnings: ReadonlyArray<string>
  /** The posterior's notes. */
  readonly notes: ReadonlyArray<string>
}

/** What a Markov chain reports of its kept draws. */
export interface ChainReport {
  /** The mean probability of accepting a proposal. */
  readonly acceptance: number
  /** How many trajectories of `nuts` diverged. */
  readonly divergences: number
  /** How many trajectories of `nuts` were cut short at the greatest length. */
  readonly saturations: number
  /** The step size of `nuts`. */
  readonly stepSize?: number
  /** The figures of `nuts` for each draw. */
  readonly transitions?: Transitions
  /** How `nuts` got its gradients: in reverse mode from a program on `Real`, or by central differences. */
  readonly gradient?: 'reverse' | 'differences'
  /** What the chain has to add to the posterior's notes. */
  readonly notes?: ReadonlyArray<string>
  /** What it has to add to the posterior's warnings. */
  readonly warnings?: ReadonlyArray<string>
}

/** What one chain, one filter or one block of importance runs found. */
export interface Findings<A> {
  /** The kept outcomes. */
  readonly draws: ReadonlyArray<A>
  /** Of particles, their log weights, whose sum over `runs` estimates the evidence. Of a chain, log densities. */
  readonly logWeights: ReadonlyArray<number>
  /** How many runs were started, counting those that ended with weight 0. */
  readonly runs: number
  /** How many densities each weight holds. Draws with fewer outrank the rest. */
  readonly densities: number
  /** Of a filter: a label below `runs` for each draw, shared by those that descend from one particle. */
  readonly families?: ReadonlyArray<number>
  /** Of a filter: for each draw, the first particle that it descends from. */
  readonly origins?: ReadonlyArray<number>
  /** Of particles and of `mh`: how many observations the finished runs made, for each number of densities. */
  readonly ranks?: ReadonlyArray<Rank>
  /** Of particles: whether runs too rare to be among them were found to carry weight. */
  readonly missesRareRuns?: boolean
  /** Of a filter: how well its particles survived. */
  readonly survival?: {
    /** The effective number of first particles that have descendants. */
    readonly ancestors: number
    /** The least effective size at any step. */
    readonly leastEss: number
  }
  /** Of a Markov chain. */
  readonly report?: ChainReport
  /** Of `nuts`: the coordinates of each draw, unless they are very many or the program makes finite draws. */
  readonly points?: ReadonlyArray<ReadonlyArray<number>>
  /** Of an approximation. */
  readonly fit?: FitReport
}

/** One independent share of an inference. It is plain data, if the outcomes are. */
export interface Part<A> extends Findings<A> {
  /** Its place among the parts. */
  readonly index: number
  /** The options that it was run with, as text, so that parts of different runs are never merged. */
  readonly run: string
}

/** Work that can be paused. It yields the share that is done. */
export type Task<A> = Generator<number, A, undefined>
