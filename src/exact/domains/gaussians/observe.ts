import { unwrapped } from '../../../machine/machine.js'
import { observeAll } from '../../../measure/evidence.js'
import type { Measure } from '../../../measure/measure.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import { type Real, Unknown } from '../../../measure/unknown.js'
import { Weight } from '../../../numeric/weight.js'
import { evaluate } from '../../core/evaluate.js'
import type { Level } from '../../core/level.js'
import { observed, weighBy } from '../../core/nodes/weigh.js'
import type { Path } from '../../core/path.js'
import type { Sink } from '../../core/sink.js'
import { AffineForm } from './form.js'
import { affineIn, isNormal, type NormalLaw, type NormalLaws } from './laws.js'
import type { Space } from './space.js'

const holdsForm = (value: unknown): boolean =>
  value instanceof AffineForm || (Array.isArray(value) && value.some((part) => part instanceof AffineForm))

const isReal = (value: unknown): value is Real => value instanceof Unknown || Number.isFinite(value)

/** Whether a program only maps normal values, and hands them to its functions undecided. */
const mapsNormals = (source: Node): boolean => {
  let [node, isUndecided] = [source, true]
  for (; node.kind === 'map' || node.kind === 'symbolic' || node.kind === 'concrete'; node = node.source)
    isUndecided = node.kind === 'symbolic' || (node.kind === 'concrete' && isUndecided)
  return node.kind === 'pure' ? holdsForm(node.value) : isNormal(node) && isUndecided
}

/** Whether an observation is of jointly normal values, directly or with normal noise. */
export const observesForms = ({ source, values }: NodeOf<'observe'>): boolean => {
  if (!isNormal(source)) return unwrapped(source).kind === 'array' || mapsNormals(source)
  return (source.kind === 'dependent' && holdsForm(source.params)) || values.some(holdsForm)
}

const densityAt = (
  space: Space,
  level: Level,
  { means, noise, isVector }: NormalLaw,
  value: unknown
): Weight => {
  const values: unknown = isVector ? value : [value]
  if (!Array.isArray(values) || values.length !== means.length || !values.every(isReal)) return Weight.ZERO
  return space.observe(
    level,
    means,
    noise,
    values.map((each) => affineIn(level.pass, each))
  )
}

/** The outcome of an observed program, as a law with no noise of its own. */
const lawOfOutcome = ({ pass }: Level, outcome: unknown): NormalLaw => {
  const reals: unknown[] = Array.isArray(outcome) ? outcome : [outcome]
  if (holdsForm(outcome) && reals.every((real) => real instanceof AffineForm || typeof real === 'number'))
    return { means: reals, noise: reals.map(() => []), isVector: Array.isArray(outcome) }
  throw pass.unsupported({ reason: 'an observed function of normal draws is not affine.' })
}

/** The items of an array are independent, so each is observed by itself. */
const itemByItem = ({ count, item }: NodeOf<'array'>, arrays: ReadonlyArray<unknown>): Node => {
  if (!arrays.every((array) => Array.isArray(array) && array.length === count)) return { kind: 'fail' }
  const valuesAt = (index: number): unknown[] => arrays.map((array) => (array as unknown[])[index])
  const step = (_: unknown, index: number): Measure<void> => observeAll(item(index), valuesAt(index))
  return { kind: 'iterate', steps: count, initial: undefined, step }
}

/** Weighs a path by an observation for which `observesForms` holds, and updates the joint law. */
export const evaluateObserve = (
  space: Space,
  laws: NormalLaws,
  level: Level,
  { source, values }: NodeOf<'observe'>,
  path: Path,
  sink: Sink
): void => {
  const { pass, tasks } = level
  const { ledger } = sink
  const weigh = (law: NormalLaw, seen: ReadonlyArray<unknown>): Weight => {
    let product = Weight.ONE
    for (let i = 0; i < seen.length && !product.isZero; i++)
      product = product.mul(densityAt(space, level, law, seen[i]))
    return observed(pass, ledger, product, () => 0)
  }
  if (isNormal(source)) return weighBy(level, () => weigh(laws.of(source), values), path, sink)
  const inner = unwrapped(source)
  if (inner.kind === 'array') return evaluate(level, itemByItem(inner, values), path, sink)
  // Each value is of a new run of the program, whose own draws join the others.
  const from = (index: number, reached: Path): void => {
    if (index === values.length) return level.emit(sink, undefined, reached)
    if (tasks.isTooDeep()) return tasks.later(() => from(index, reached))
    const onward: Sink = { ledger, take: (_, next) => from(index + 1, next) }
    evaluate(level, { kind: 'symbolic', source }, reached, {
      ledger,
      take: (outcome, next) =>
        weighBy(level, () => weigh(lawOfOutcome(level, outcome), [values[index]]), next, onward)
    })
  }
  from(0, path)
}
