import { densityAt, type Piece } from '../../../laws/continuous/blend.js'
import { pointAt } from '../../../laws/continuous/point.js'
import { Gather } from '../../../laws/discrete/gather.js'
import { likelihoodOf } from '../../../laws/likelihood.js'
import type { IntegerPart } from '../../../laws/mixed/parts.js'
import { isObject } from '../../../measure/containers.js'
import type { Node } from '../../../measure/node.js'
import { OutcomeKeys, sameOutcome } from '../../../measure/outcome.js'
import { Undecided } from '../../../measure/undecided.js'
import { Unknown } from '../../../measure/unknown.js'
import { Weight } from '../../../numeric/weight.js'
import { evaluate } from '../../core/evaluate.js'
import type { Ledger } from '../../core/ledger.js'
import { Level } from '../../core/level.js'
import type { Pass } from '../../core/pass.js'
import { START } from '../../core/path.js'
import { Pending, type Sink } from '../../core/sink.js'
import { Derived, DerivedResult } from '../../variables/derived.js'
import { fixAt } from '../../variables/plain-number.js'
import { Drawn } from '../../variables/variable.js'

/** What a program says of the values that may be observed of it. */
export interface Likelihood {
  /** The mass or density of a value. */
  readonly of: (value: unknown) => Weight
  /** How far a number is from the nearest that the program can give. */
  readonly distanceTo?: (value: number) => number
}

/** The law of an observed program. */
interface ObservedLaw {
  readonly atoms: Gather<unknown>
  readonly pieces: Piece[]
  readonly integerParts: IntegerPart[]
  /** The outcomes that are draws made before it. */
  readonly earlier: Array<readonly [Drawn, Weight]>
}

const OBSERVE = { name: 'observe' }

const partsOf = (pass: Pass, source: Node, ledger: Ledger): ObservedLaw => {
  const parts: ObservedLaw = { atoms: new Gather<unknown>(true), pieces: [], integerParts: [], earlier: [] }
  const level = new Level(pass, OBSERVE)
  const keys = new OutcomeKeys(true)
  keys.onReference = (part) => {
    if (part instanceof Unknown)
      throw pass.unsupported({
        reason: 'observe cannot weigh a structure of continuous values.',
        rewrite: 'Observe each one.'
      })
    if (part instanceof Undecided)
      throw pass.unsupported({
        reason: 'observe cannot weigh an outcome that holds an undecided value.',
        rewrite: 'Map it to plain data.'
      })
  }
  const take: Sink['take'] = (value, path) => {
    const { weight, world } = path
    if (value instanceof Derived) return take(new DerivedResult(value), path)
    if (value instanceof Pending) return level.settle(value, path, ledger, take)
    if (value instanceof Drawn && !value.stateIn(world)) return void parts.earlier.push([value, weight])
    const law = value instanceof Drawn ? value.lawIn(world) : undefined
    if (typeof law === 'object') return void parts.pieces.push({ law, weight })
    if (law === undefined && isObject(value)) keys.of(value)
    parts.atoms.add(law ?? value, weight)
  }
  const takeLaw: Sink['takeLaw'] = (distribution, weight) => parts.integerParts.push({ distribution, weight })
  level.complete(() => evaluate(level, { kind: 'symbolic', source }, START, { ledger, take, takeLaw }))
  return parts
}

/** The likelihood from the whole law of a program. `ledger` gets what its evaluation met. Runs inside a call. */
export const likelihoodByLaw = (pass: Pass, source: Node, ledger: Ledger): Likelihood => {
  const caller = pass.top as Level
  const { atoms, pieces, integerParts, earlier } = partsOf(pass, source, ledger)
  if (!ledger.massOnNumericLaws.isZero) caller.relyOn(ledger.error)
  if (earlier.length > 0) {
    if (earlier.length + atoms.values.length + pieces.length + integerParts.length > 1)
      throw pass.unsupported({
        reason: 'observe cannot weigh a mixture that holds an earlier continuous draw itself.',
        rewrite: 'Draw the choice first, and observe in each branch.'
      })
    const [[real, weight]] = earlier
    return { of: (value) => (typeof value === 'number' ? fixAt(real, value).mul(weight) : Weight.ZERO) }
  }
  const of = (value: unknown): Weight => {
    pass.spend(atoms.values.length / 4 + pieces.reduce((sum, { law }) => sum + 10 * law.cost, 0))
    const terms = [
      ...atoms.weights.filter((_, i) => sameOutcome(atoms.values[i], value)),
      ...integerParts.map(({ distribution, weight }) =>
        weight.mul(likelihoodOf(distribution, value, pass.exact))
      )
    ]
    const density = typeof value === 'number' ? densityAt(pieces, pointAt(value)) : Weight.ZERO
    for (const { law, weight } of density.isZero ? [] : pieces)
      if (law.error > 0) caller.relyOn(law.error, law.spread() / weight.toNumber())
    return Weight.sum([...terms, density.withDensities(density.densities + 1)])
  }
  // An atom that moves with a draw of the integration, and passes the value, is a tie that no node can weigh.
  const distanceTo = (value: number): number => {
    const toAtoms = atoms.values.map((atom) => (typeof atom === 'number' ? Math.abs(atom - value) : Infinity))
    const toPieces = pieces.map(({ law }) => Math.max(0, law.lo.value - value, value - law.hi.value))
    const least = (toAtoms.length > 0 ? toAtoms : toPieces).reduce((a, b) => Math.min(a, b), Infinity)
    return least < Infinity ? least : 0
  }
  return { of, distanceTo }
}
