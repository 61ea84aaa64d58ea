import type { Real, RealHandler } from '../../../measure/unknown.js'
import type { Pass } from '../../core/pass.js'
import type { Cell, State } from '../../core/world.js'
import { Derived } from '../../variables/derived.js'
import type { Drawn } from '../../variables/variable.js'
import type { Terms } from './terms.js'
import type { Reflection } from './reflections.js'

/** What a path knows of all its jointly normal values. */
export class Basis implements State {
  constructor(
    readonly cell: Cell,
    private readonly serial: number,
    /** The last change of the axes. */
    readonly reflection: Reflection | undefined,
    /** The axes that have become variables of their own, and so are never reflected again. */
    readonly ownVariables: ReadonlyMap<number, Drawn>
  ) {}

  key(): string {
    return String(this.serial)
  }
}

/** Terms on the axes as they were after a reflection. */
export interface Dated {
  readonly terms: Terms
  readonly reflection: Reflection | undefined
}

/** What a form needs of the space that made it. */
export interface FormOwner {
  readonly pass: Pass
  readonly handler: RealHandler
  release(form: AffineForm): Real
}

/** An affine function of normal draws. It follows the reflections of its path only when it is used. */
export class AffineForm extends Derived {
  /** Its terms when it was last used, on whichever path that was. They only save work. */
  latest: Dated

  /** `axesBefore` is how many axes had been made before it. */
  constructor(
    private readonly owner: FormOwner,
    readonly cell: Cell,
    readonly first: Dated,
    readonly axesBefore: number
  ) {
    super(owner.handler)
    this.latest = first
  }

  get pass(): Pass {
    return this.owner.pass
  }

  simplified(): Real {
    return this.owner.release(this)
  }
}
