import { scan } from '../distributions/draws/weighted.js'
import { categorical } from '../distributions/index.js'
import { deepCopy } from '../measure/contents.js'
import type { FiniteDistribution } from '../measure/distribution.js'
import { Measure } from '../measure/measure.js'
import type { Node, NodeOf } from '../measure/node.js'
import { Snapshot } from '../measure/snapshot.js'
import { Unknown } from '../measure/unknown.js'
import type { Weight } from '../numeric/weight.js'
import { type Caller, DIRECT, isCompound, unfold, type Unfolding } from './unfold.js'

type Draws = Generator<Measure<unknown>, unknown, unknown>

/** Fractions are kept, and become floats as soon as they meet one. */
const EXACT = true
const UNITS_PER_NODE = 6
/** A shuffle lists its options at each choice. A longer list is one that is kept. */
const MOST_UNITS_PER_CHOICE = 64

/** The law of a place in a list. A place means the same in every run, where an object does not. */
const placeAmong = (weights: ReadonlyArray<Weight>, like: FiniteDistribution): Measure<number> => {
  const distribution: FiniteDistribution<number> = {
    kind: 'finite',
    name: like.name,
    params: like.params,
    size: weights.length,
    support: () => ({ values: [...weights.keys()], weights }),
    mass: (place) => weights[place],
    logDensity: (place) => weights[place].log(),
    draw: (rng) =>
      scan(
        weights.map((weight) => weight.toNumber()),
        1,
        rng.unit()
      )
  }
  return new Measure({ kind: 'primitive', distribution, family: undefined })
}

/** Draws through `drawBy`, which cannot be paused: it is run again with one more choice known each time. */
function* drawListed(distribution: FiniteDistribution, spend: (units: number) => void): Draws {
  const choices: number[] = []
  for (;;) {
    let asked = 0
    let open: ReadonlyArray<Weight> | undefined
    const outcome = distribution.drawBy?.((weights) => {
      spend(1 + Math.min(weights.length, MOST_UNITS_PER_CHOICE))
      if (weights.length === 1) return 0
      if (asked < choices.length) return choices[asked++]
      open ??= weights
      return 0
    }, EXACT)
    if (open === undefined) return outcome
    choices.push((yield placeAmong(open, distribution)) as number)
  }
}

const isNumberDraw = (node: Node): boolean => node.kind === 'primitive' && node.distribution.kind !== 'finite'

/**
 * A program as one generator that draws only numbers, and leaves the user's objects as it found them. An
 * interpreter that rebuilds generators at each fork then runs every path from the start, with locals and objects
 * of its own. That merges nothing, but is right whatever the program changes.
 */
export class PathByPath {
  readonly node: Node
  /** What the present path has touched: one for the program, and one for each `normalize` that is open. */
  private readonly touched: Snapshot[] = []

  /** `spend` is told of the work that the generator does between its draws. */
  constructor(
    source: Node,
    private readonly spend: (units: number) => void = () => undefined
  ) {
    this.node = this.flattened(source, 0)
  }

  /** Undoes what was changed inside this many `normalize`s or more. Call it once the interpreter has finished. */
  restore(nesting: number = 0): void {
    while (this.touched.length > nesting) this.touched.pop()?.restore()
  }

  private flattened(source: Node, nesting: number): Node {
    return { kind: 'gen', body: () => this.path(source, nesting) }
  }

  private *path(source: Node, nesting: number): Draws {
    this.restore(nesting)
    const touched = new Snapshot()
    this.touched.push(touched)
    const caller: Caller = { ...DIRECT, handOut: (value) => (touched.record(value), value) }
    const waiting: Unfolding[] = []
    let next: IteratorResult<Node, unknown> = { done: false, value: source }
    for (;;) {
      let outcome: unknown = next.value
      if (next.done === true) waiting.pop()
      else {
        const inner: Unfolding | undefined = this.innerParts(next.value, caller)
        outcome = inner ? undefined : yield* this.draw(next.value, nesting)
        if (inner) waiting.push(inner)
      }
      const { size } = touched
      this.spend(UNITS_PER_NODE + touched.record(outcome).size - size)
      if (waiting.length === 0) return touched.detach(outcome)
      next = waiting[waiting.length - 1].next(outcome)
    }
  }

  /** The sub-programs of a node, unless the interpreter takes it whole. */
  private innerParts(node: Node, caller: Caller): Unfolding | undefined {
    if (isCompound(node)) return unfold(node, caller)
    switch (node.kind) {
      case 'mixture':
        return unfoldMixture(node)
      case 'symbolic':
        return isNumberDraw(node.source)
          ? undefined
          : unfold({ kind: 'map', source: node.source, f: (x) => x }, caller)
      case 'concrete':
        return node.source.kind === 'pure' ? undefined : unfoldConcrete(node)
      case 'pure':
      case 'primitive':
      case 'dependent':
      case 'fail':
      case 'score':
      case 'observe':
      case 'normalize':
      case 'truncate':
        return undefined
    }
  }

  private *draw(node: Node, nesting: number): Draws {
    if (node.kind === 'pure') return node.value
    if (node.kind === 'normalize' || node.kind === 'truncate') {
      const outcome = yield new Measure({ ...node, source: this.flattened(node.source, nesting + 1) })
      this.restore(nesting + 1)
      return outcome
    }
    if (node.kind !== 'primitive' || node.distribution.kind !== 'finite') return yield new Measure(node)
    if (node.distribution.drawBy) return yield* drawListed(node.distribution, this.spend)
    return deepCopy(yield new Measure(node))
  }
}

function* unfoldMixture({ components, weights }: NodeOf<'mixture'>): Unfolding {
  const index = yield categorical(weights.map((weight, place) => [place, weight])).node
  return yield components[index as number]
}

function* unfoldConcrete({ source }: NodeOf<'concrete'>): Unfolding {
  const value = yield source
  return value instanceof Unknown ? yield { kind: 'concrete', source: { kind: 'pure', value } } : value
}
