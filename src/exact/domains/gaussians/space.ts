import { normal } from '../../../distributions/index.js'
import { GiryError } from '../../../errors/giry-error.js'
import { lawOfPrimitive } from '../../../laws/continuous/primitive.js'
import * as R from '../../../measure/real.js'
import type { Real, RealHandler } from '../../../measure/unknown.js'
import { LOG_ROOT_TWO_PI } from '../../../numeric/special/logs.js'
import { Weight } from '../../../numeric/weight.js'
import { Level } from '../../core/level.js'
import type { Pass } from '../../core/pass.js'
import { type Cell, withState, type World } from '../../core/world.js'
import type { Drawn, Variables } from '../../variables/variable.js'
import { Determined } from './determined.js'
import { Basis, AffineForm, type FormOwner } from './form.js'
import { type Live, Liveness } from './liveness.js'
import { added, constant, largestOf, type Terms, within } from './terms.js'
import { type Reflection, Reflector, reflectionsBetween, reflectionOnto } from './reflections.js'

const PRODUCTS_PER_UNIT = 30
const BYTES_PER_AXIS = 20
const OUTSIDE_ITS_RUN = 'A Real was used outside the run that made it. Do not keep one in an outer variable.'
/** An observation of a value that is determined already must agree with it to this share. */
const AGREEMENT = 1e-9

/** For each of some values, its multiples of new standard normals. */
export type Noise = ReadonlyArray<ReadonlyArray<number>>

/** The jointly normal values of one pass, as affine functions of independent standard normals: the axes. */
export class Space implements FormOwner {
  readonly handler: RealHandler
  private axes: number = 0
  private serials: number = 0
  private storedAxes: number = 0
  private readonly reflector: Reflector = new Reflector()
  private readonly determined: Determined = new Determined()
  private readonly liveness: Liveness = new Liveness()

  constructor(
    readonly variables: Variables,
    makeHandler: (space: Space) => RealHandler
  ) {
    this.handler = makeHandler(this)
    variables.pass.report.techniques.add('joint normal laws')
  }

  get pass(): Pass {
    return this.variables.pass
  }

  /** The level that holds a cell of this space, and what is known there. It runs inside a call. */
  find(cell: Cell): readonly [Level, Basis] {
    const [level, state] = Level.find(this.pass, cell)
    if (state instanceof Basis) return [level, state]
    throw new GiryError('unsupported', OUTSIDE_ITS_RUN)
  }

  /** What a world knows of the normal values, or a new beginning. */
  basisIn(world: World): Basis {
    for (let entry = world; entry; entry = entry.past) if (entry.state instanceof Basis) return entry.state
    return new Basis({ birth: this.pass.newBirth() }, this.serials++, undefined, new Map())
  }

  /** A value on the present axes. */
  termsOf(real: AffineForm | number, { reflection }: Basis): Terms {
    if (typeof real === 'number') return constant(real)
    const terms = this.reflected(real, reflection)
    if (!terms) throw new GiryError('unsupported', OUTSIDE_ITS_RUN)
    this.liveness.noteUse(real, terms.axes.length)
    const size = Math.max(Math.abs(terms.mean), Math.abs(real.first.terms.mean))
    return terms.axes.length > 0 ? terms : constant(this.determined.valueOf(terms.mean, size))
  }

  /** x + y, or with a `sign` of -1, x − y. It runs inside a call of `level`. */
  sum(level: Level, x: Terms, y: Terms, sign: number): Terms {
    const terms = added(x, y, sign)
    const size = Math.max(Math.abs(x.mean), Math.abs(y.mean))
    if (terms.axes.length > 0 || x.axes.length === 0 || size === 0) return terms
    // The means were floats, so nothing that follows from this number is exact.
    level.decide(() => [{ result: undefined, weight: Weight.FLOAT_ONE, world: level.world }])
    return constant(this.determined.valueOf(terms.mean, size))
  }

  /** The value that has these terms on the present axes. */
  formOf(terms: Terms, { cell, reflection }: Basis): AffineForm | number {
    this.pass.spend(2 + (3 * terms.axes.length) / PRODUCTS_PER_UNIT)
    if (!Number.isFinite(terms.mean + largestOf(terms.factors)))
      throw this.pass.unsupported({
        reason: 'arithmetic on a Real left the range of a double.',
        rewrite: 'Rescale it.',
        otherwise: 'Or use sample.'
      })
    return terms.axes.length === 0 ? terms.mean : new AffineForm(this, cell, { terms, reflection }, this.axes)
  }

  /** Draws these means plus noise, in the running call of the outermost level. */
  draw(level: Level, means: ReadonlyArray<AffineForm | number>, noise: Noise): ReadonlyArray<Real> {
    return level.decide(() => {
      const before = this.basisIn(level.world)
      // The means are in use, and so must be seen before the live values are picked.
      for (const mean of means) this.termsOf(mean, before)
      const live = this.liveness.beforeDraws(means.length, this.axes)
      const basis = live ? this.narrowed(before, live) : before
      const result = this.noisy(
        means.map((mean) => this.termsOf(mean, basis)),
        noise
      ).map((terms) => this.formOf(terms, basis))
      return [{ result, weight: Weight.ONE, world: withState(level.world, basis.cell, basis) }]
    })
  }

  /** Observes each mean plus its noise to equal a value, and gives their density. It runs inside a call. */
  observe(
    level: Level,
    means: ReadonlyArray<AffineForm | number>,
    noise: Noise,
    values: ReadonlyArray<AffineForm | number>
  ): Weight {
    const basis = this.basisIn(level.world)
    values.forEach(
      (value, i) => typeof value === 'number' && noise[i].length === 0 && this.determined.remember(value)
    )
    const known = means.map((mean, i) =>
      this.withoutOwnVariables(added(this.termsOf(mean, basis), this.termsOf(values[i], basis), -1), basis)
    )
    return level.decide(() => {
      let { reflection } = basis
      let [log, densities] = [0, 0]
      this.noisy(known, noise).forEach((stale, i) => {
        const gap = this.through(stale, reflectionsBetween(basis.reflection, reflection) as Reflection[])
        if (gap.axes.length === 0) {
          const size = Math.abs(stale.mean) + Math.abs(this.termsOf(values[i], basis).mean)
          if (Math.abs(gap.mean) > AGREEMENT * size) log = -Infinity
          return
        }
        reflection = this.stored(reflectionOnto(gap, reflection, true))
        log -=
          (reflection.fixedAt as number) ** 2 / 2 + Math.log(Math.abs(reflection.length)) + LOG_ROOT_TWO_PI
        densities++
      })
      const world = withState(level.world, basis.cell, this.changed(basis, reflection))
      return [{ result: Weight.fromLog(log, densities), weight: Weight.ONE, world }]
    })
  }

  /** Whether a value has an axis that is not yet a variable of its own. It runs inside a call. */
  isJoint(form: AffineForm): boolean {
    const [, basis] = this.find(form.cell)
    return this.termsOf(form, basis).axes.some((axis) => !basis.ownVariables.has(axis))
  }

  /** Gives a value an axis of its own, and makes that an ordinary variable, which can be cut or integrated over. */
  release(form: AffineForm): Real {
    const [level, before] = this.find(form.cell)
    const free = within(this.termsOf(form, before), (axis) => !before.ownVariables.has(axis))
    if (free.axes.length > 0)
      level.decide(() => {
        const reflection =
          free.axes.length > 1 ? this.stored(reflectionOnto(free, before.reflection, false)) : undefined
        const { real, world } = this.variables.fresh(level.world, lawOfPrimitive(normal(0, 1)))
        this.pass.spend(before.ownVariables.size)
        const ownVariables = new Map(before.ownVariables).set(reflection?.pivot ?? free.axes[0], real)
        const basis = this.changed(before, reflection ?? before.reflection, ownVariables)
        return [{ result: undefined, weight: Weight.ONE, world: withState(world, form.cell, basis) }]
      })
    const [, basis] = this.find(form.cell)
    const { mean, axes, factors } = within(this.termsOf(form, basis), (axis) => basis.ownVariables.has(axis))
    return axes.reduce(
      (sum: Real, axis, i) => R.add(sum, R.mul(basis.ownVariables.get(axis) as Drawn, factors[i])),
      mean
    )
  }

  private changed(
    basis: Basis,
    reflection: Reflection | undefined,
    ownVariables: Basis['ownVariables'] = basis.ownVariables
  ): Basis {
    return new Basis(basis.cell, this.serials++, reflection, ownVariables)
  }

  /** An axis that is a variable of its own may have been cut, so the others are normal only given its value. */
  private withoutOwnVariables(terms: Terms, { ownVariables }: Basis): Terms {
    if (ownVariables.size === 0) return terms
    const mean = terms.axes.reduce(
      (sum, axis, i) =>
        ownVariables.has(axis) ? sum + terms.factors[i] * this.pass.plainNumber(ownVariables.get(axis)) : sum,
      terms.mean
    )
    return { ...within(terms, (axis) => !ownVariables.has(axis)), mean }
  }

  private noisy(means: ReadonlyArray<Terms>, noise: Noise): Terms[] {
    const first = this.axes
    this.axes += noise.reduce((most, { length }) => Math.max(most, length), 0)
    this.reflector.widen(this.axes)
    return means.map(({ mean, axes, factors }, i) => {
      const terms = { mean, axes: axes.slice(), factors: factors.slice() }
      noise[i].forEach(
        (factor, k) => factor === 0 || (terms.factors[terms.axes.push(first + k) - 1] = factor)
      )
      return terms
    })
  }

  /** Reflects the axes so that the live values lie along as few as there are of them. The others fall out of use. */
  private narrowed(basis: Basis, { forms, firstNewAxis }: Live): Basis {
    let { reflection } = basis
    const pivots = new Set<number>()
    const isLoose = (axis: number): boolean =>
      axis < firstNewAxis && !pivots.has(axis) && !basis.ownVariables.has(axis)
    for (const form of forms) {
      const terms = form.cell === basis.cell ? this.reflected(form, reflection) : undefined
      const loose = terms && within(terms, isLoose)
      if (!loose || loose.axes.length === 0) continue
      if (loose.axes.length > 1) reflection = this.stored(reflectionOnto(loose, reflection, false))
      pivots.add(loose.axes.length > 1 ? (reflection as Reflection).pivot : loose.axes[0])
    }
    return this.changed(basis, reflection)
  }

  /** The terms of a form after a reflection. Nothing if the form was made on another path. */
  private reflected(form: AffineForm, reflection: Reflection | undefined): Terms | undefined {
    if (form.latest.reflection === reflection) return form.latest.terms
    for (const from of [form.latest, form.first]) {
      const reflections = reflectionsBetween(from.reflection, reflection)
      if (reflections)
        return (form.latest = { terms: this.through(from.terms, reflections), reflection }).terms
    }
    return undefined
  }

  private through(terms: Terms, reflections: ReadonlyArray<Reflection>): Terms {
    if (reflections.length === 0) return terms
    const reflected = this.reflector.through(terms, reflections)
    this.pass.spend(2 + this.reflector.work / PRODUCTS_PER_UNIT)
    return reflected
  }

  /** A path keeps all of its reflections, in case it uses an old value again. */
  private stored(reflection: Reflection): Reflection {
    this.storedAxes += reflection.axes.length + 10
    this.pass.reserve(
      reflection.count,
      'the updates of a joint normal law',
      (BYTES_PER_AXIS * this.storedAxes) / reflection.count
    )
    return reflection
  }
}
