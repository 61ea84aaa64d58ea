import { truncate } from '../distributions/truncate/truncate.js'
import type { Distribution, Family } from '../measure/distribution.js'
import { Measure } from '../measure/measure.js'
import type { Node, NodeOf } from '../measure/node.js'
import type { BorelSet } from '../sets/borel.js'
import { unwrapped } from './machine.js'

/** The truncation of a primitive, which is a primitive. */
export const truncated = (distribution: Distribution, set: BorelSet, family?: Family): Node =>
  truncate(new Measure<number>({ kind: 'primitive', distribution, family }), set).node

/** A truncation as a primitive, where only `symbolic` or `concrete` kept it from being one. */
export const asPrimitive = ({ source, set }: NodeOf<'truncate'>): Node | undefined => {
  const inner = unwrapped(source)
  if (inner.kind !== 'primitive') return undefined
  const { kind } = inner.distribution
  return kind === 'continuous' || kind === 'integer'
    ? truncated(inner.distribution, set, inner.family)
    : undefined
}
