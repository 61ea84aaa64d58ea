import { overOneDenominator, sharesOf } from '../../../laws/discrete/gather.js'
import { Measure } from '../../../measure/measure.js'
import type { Node, NodeOf } from '../../../measure/node.js'
import { ArrayVec } from '../../../measure/vector.js'
import { Weight } from '../../../numeric/weight.js'
import { evaluate, evaluateApart, type Evaluator } from '../evaluate.js'
import type { Ledger } from '../sink.js'
import type { Tally } from '../tally.js'
import { withState } from '../world.js'
import { listOrRefuse, VecState } from './elements.js'
import { LazyVec } from './lazy-vec.js'

const NO_COLUMNS: ReadonlyArray<unknown> = []

const listed = ({ count, source }: NodeOf<'iid'>): Node => {
  const element = new Measure(source)
  return {
    kind: 'map',
    source: { kind: 'array', count, item: () => element },
    f: (items) => new ArrayVec(items as unknown[])
  }
}

/** Books the vectors in which some element reached no outcome: the first such element decides how. */
const loseVectors = (ledger: Ledger, weight: Weight, count: number, found: Weight, element: Ledger): void => {
  if (element.isEmpty) return
  const mass = found.withDensities(0)
  // 1 + mass + … + mass^(count − 1), for the elements before it.
  const log = mass.log()
  const series = mass.isZero ? 1 : log === 0 ? count : Math.expm1(count * log) / Math.expm1(log)
  ledger.absorb(
    element,
    weight.mul(
      series < Infinity ? Weight.float(series) : Weight.fromLog(count * log - Math.log(Math.expm1(log)))
    )
  )
}

export const evaluateIid: Evaluator<NodeOf<'iid'>> = (level, node, weight, world, sink, depth) => {
  const { run } = level
  const { count, source } = node
  if (count <= run.settings.listUpTo) return evaluate(level, listed(node), weight, world, sink, depth)
  const { weighings } = run
  level.call(() => evaluateApart(run, source, count), undefined, weight, world, {
    ledger: sink.ledger,
    take: (tally, reached, known) => {
      const { values, weights, worlds, ledger } = tally as Tally
      const common = overOneDenominator(weights)
      const total = Weight.sum(common)
      // A float total of 1 − 1e-16 would otherwise count, once raised to a large power.
      const isWhole = run.weighings === weighings && !total.exact && Math.abs(total.log()) < 1e-12
      loseVectors(sink.ledger, reached, count, total, ledger)
      if (total.isZero) return
      const shares = sharesOf(common, total)
      const kinds = values.map((value, i) => ({
        value,
        weight: shares[i],
        world: worlds[i],
        columns: NO_COLUMNS
      }))
      if (weights.some(({ densities }) => densities !== total.densities))
        throw listOrRefuse(run, count, kinds, 'an element that observes both atoms and densities')
      const mass = isWhole ? Weight.fromLog(count * Math.log1p(-ledger.total.toNumber())) : total.pow(count)
      const vector = new LazyVec(run, { birth: run.births++, length: count, isBeingMapped: false }, undefined)
      run.notes.techniques.add('folds of vectors')
      level.emit(sink, vector, reached.mul(mass), withState(known, vector.cell, new VecState(run, kinds)))
    }
  })
}
