import { type Real, Unknown } from '../../measure/unknown.js'
import { Weight } from '../../numeric/weight.js'
import type { Pass } from '../core/pass.js'
import { Pending } from '../core/sink.js'
import { Free } from './states.js'
import type { Drawn } from './variable.js'

/** An undecided `Real` that is not monotone maps of one variable, such as a sum of correlated normals. */
export abstract class Derived extends Unknown {
  abstract readonly pass: Pass

  /** The same value in terms of variables that have laws of their own. It runs inside a call. */
  abstract simplified(): Real
}

/** A value as maps of one variable, or as a number. It runs inside a call. */
export const alone = (real: Real): Drawn | number => {
  let simple = real
  while (simple instanceof Derived) simple = simple.simplified()
  return simple as Drawn | number
}

/** Such a value, or an array of them, that the program expects as plain numbers. */
export class PendingDerived extends Pending {
  constructor(
    private readonly pass: Pass,
    readonly reals: Real | ReadonlyArray<Real>
  ) {
    super()
  }

  decide(): unknown {
    const { pass, reals } = this
    return Array.isArray(reals) ? reals.map((real) => pass.plainNumber(real)) : pass.plainNumber(reals)
  }
}

/** Such a value as the result of a program, which must have a law of its own. */
export class DerivedResult extends Pending {
  constructor(private readonly real: Derived) {
    super()
  }

  decide(): Drawn | number {
    return alone(this.real)
  }
}

/**
 * A number that gives the same mean and variance as a value does. A jointly normal value is taken one standard
 * deviation up or down, which spares an integration one dimension. It runs inside a call.
 */
export const twoPointStandIn = (value: Derived): number => {
  const real = alone(value)
  if (typeof real === 'number') return real
  const [level, state] = real.find()
  const member = state instanceof Free ? real.lawGiven(state).closedFamily : undefined
  if (member?.family !== 'normal') return value.pass.plainNumber(real)
  const { location, scale } = member
  return level.decide(() =>
    [location - scale, location + scale].map((result) => ({
      result,
      weight: Weight.float(0.5),
      world: level.world
    }))
  )
}
