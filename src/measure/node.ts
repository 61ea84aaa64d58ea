import type { Either } from 'fp-ts/lib/Either.js'
import type { Rational } from '../numeric/rational.js'
import type { BorelSet } from '../sets/borel.js'
import type { Distribution, Family } from './distribution.js'
import type { Measure } from './measure.js'
import type { Polynomial } from './polynomial.js'
import type { Real } from './unknown.js'

type Program = Measure<unknown>

/** One step of a `Do` chain. A `tap` keeps its input, which need not be a scope. */
export interface StepNode {
  readonly kind: 'step'
  readonly source: Node
  readonly mode: 'bind' | 'let' | 'tap'
  /** Empty for a `tap`. */
  readonly name: string
  /** Returns a measure, or for `let` a plain value. */
  readonly f: (scope: unknown) => unknown
}

/** The syntax of a measure. Types are erased here; the functions that build nodes keep them. */
export type Node =
  | { readonly kind: 'pure'; readonly value: unknown }
  | {
      readonly kind: 'primitive'
      readonly distribution: Distribution
      /** Present for a member of a parametric family, whose `distribution.params` it takes. */
      readonly family: Family | undefined
    }
  /** A primitive with at least one undecided parameter. */
  | { readonly kind: 'dependent'; readonly family: Family; readonly params: ReadonlyArray<Real> }
  | {
      readonly kind: 'map'
      readonly source: Node
      readonly f: (a: unknown) => unknown
      /** What `f` is on numbers, where that is known although its text does not show it. */
      readonly polynomial?: Polynomial
      /** Present if `f` only moves a number into this interval, so that the result has a known likelihood. */
      readonly censors?: readonly [lo: number, hi: number]
    }
  | { readonly kind: 'flatMap'; readonly source: Node; readonly f: (a: unknown) => Program }
  | StepNode
  | { readonly kind: 'gen'; readonly body: () => Iterator<Program, unknown, unknown> }
  /** Independent draws from `item(0)`, …, `item(count - 1)`, as an array. */
  | { readonly kind: 'array'; readonly count: number; readonly item: (index: number) => Program }
  | { readonly kind: 'iid'; readonly count: number; readonly source: Node }
  | {
      readonly kind: 'iterate'
      readonly steps: number
      readonly initial: unknown
      readonly step: (state: unknown, index: number) => Program
    }
  | {
      readonly kind: 'loop'
      readonly initial: unknown
      readonly step: (state: unknown) => Measure<Either<unknown, unknown>>
      /** Of a `loopTotal`: the same loop without the total in its state. Its step draws an amount too. */
      readonly total?: { readonly initial: unknown; readonly step: (state: unknown) => Program }
    }
  /** The measure of mass 0: a condition that failed. */
  | { readonly kind: 'fail' }
  | { readonly kind: 'score'; readonly logWeight: Real }
  /** Weighs by the mass or density that `source` gives each of `values`. */
  | {
      readonly kind: 'observe'
      readonly source: Node
      readonly values: ReadonlyArray<unknown>
      readonly name?: string
    }
  | { readonly kind: 'normalize'; readonly source: Node }
  /** Picks a component in proportion to `weights`, which need not sum to 1. */
  | {
      readonly kind: 'mixture'
      readonly components: ReadonlyArray<Node>
      readonly weights: ReadonlyArray<Real | Rational>
      /** Where each component stood in the user's list, if some of weight 0 were left out. */
      readonly places?: ReadonlyArray<number>
    }
  /** `source` given that it falls in `set`, with mass 1. */
  | { readonly kind: 'truncate'; readonly source: Node; readonly set: BorelSet }
  | { readonly kind: 'symbolic'; readonly source: Node }
  | { readonly kind: 'concrete'; readonly source: Node }

/** The nodes of one kind. */
export type NodeOf<K extends Node['kind']> = Extract<Node, { readonly kind: K }>

/** A `Do` chain from first step to last, with the program that it starts from. */
export const chainOf = (last: StepNode): { readonly base: Node; readonly steps: ReadonlyArray<StepNode> } => {
  const steps: StepNode[] = []
  let base: Node = last
  for (; base.kind === 'step'; base = base.source) steps.push(base)
  return { base, steps: steps.reverse() }
}
