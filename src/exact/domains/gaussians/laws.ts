import type { Distribution, Family } from '../../../measure/distribution.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import type { Real } from '../../../measure/unknown.js'
import type { Pass } from '../../core/pass.js'
import { AffineForm } from './form.js'
import type { Noise } from './space.js'

export type NormalNode = NodeOf<'primitive' | 'dependent'>

/** A normal law, on the line or on vectors, as its means plus noise. */
export interface NormalLaw {
  readonly means: ReadonlyArray<AffineForm | number>
  readonly noise: Noise
  readonly isVector: boolean
}

/** Whether a node draws from a normal law, on the line or on vectors. */
export const isNormal = (node: Node): node is NormalNode => {
  if (node.kind !== 'primitive') return node.kind === 'dependent' && node.family.normalMeans !== undefined
  const { distribution } = node
  return distribution.kind === 'vector'
    ? distribution.asNormal !== undefined
    : distribution.kind === 'continuous' && distribution.shape?.family === 'normal'
}

/** A `Real` as a form or a number. It runs inside a call. */
export const affineIn = (pass: Pass, real: Real): AffineForm | number =>
  real instanceof AffineForm ? real : pass.plainNumber(real)

const lawOfDraw = (distribution: Distribution): NormalLaw => {
  if (distribution.kind === 'vector' && distribution.asNormal)
    return { ...distribution.asNormal(), isVector: true }
  const { location, scale } = (distribution as { readonly shape: unknown }).shape as {
    location: number
    scale: number
  }
  return { means: [location], noise: [[scale]], isVector: false }
}

/** A filter draws with the same few spreads at every step, and each takes a factorisation. */
const KEPT_SPREADS = 4

interface Spread {
  readonly family: Family
  /** The parameters, with 0 for each mean. */
  readonly params: ReadonlyArray<number>
  readonly law: NormalLaw
}

/** Reads the laws of the normal draws of one pass. */
export class NormalLaws {
  private readonly spreads: Spread[] = []

  constructor(private readonly pass: Pass) {}

  /** It runs inside a call, where any undecided spread becomes a number. */
  of(node: NormalNode): NormalLaw {
    if (node.kind === 'primitive') return lawOfDraw(node.distribution)
    const { pass } = this
    const { family, params } = node
    const count = family.normalMeans?.(params.length) ?? 0
    pass.spend(params.length / 2)
    const { noise, isVector } = this.centred(family, params, count)
    return { means: params.slice(0, count).map((mean) => affineIn(pass, mean)), noise, isVector }
  }

  private centred(family: Family, given: ReadonlyArray<Real>, count: number): NormalLaw {
    const { pass, spreads } = this
    for (const { family: known, params, law } of spreads) {
      let i = known === family && params.length === given.length ? count : Infinity
      while (i < given.length && params[i] === given[i]) i++
      if (i === given.length) return law
    }
    const params = given.map((param, i) => (i < count ? 0 : pass.plainNumber(param)))
    const law = lawOfDraw(family.make(params))
    if (spreads.unshift({ family, params, law }) > KEPT_SPREADS) spreads.pop()
    return law
  }
}
