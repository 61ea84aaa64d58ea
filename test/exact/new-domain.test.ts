import * as M from 'giry-ts'
import { describe, expect, it } from 'vitest'
import { Level } from '../../src/exact/core/level.js'
import type { Pass } from '../../src/exact/core/pass.js'
import { inWorld } from '../../src/exact/core/path.js'
import type { Domain } from '../../src/exact/core/plugins.js'
import { TableResults } from '../../src/exact/core/results.js'
import { Pending } from '../../src/exact/core/sink.js'
import { type Cell, withState } from '../../src/exact/core/world.js'
import { requestOf } from '../../src/exact/options.js'
import { explore, jobFor, withRetries } from '../../src/exact/plan.js'
import { contentsOf } from '../../src/measure/contents.js'
import { Undecided } from '../../src/measure/undecided.js'
import { Weight } from '../../src/numeric/weight.js'
import { expectRefusal } from '../support/errors.js'

// A toy domain: a fair bit, which is drawn only when it is asked for.

const stateOf = (bit?: number) => ({ bit, key: () => String(bit) })

const decideBit = (pass: Pass, cell: Cell): number => {
  const [level, state] = Level.find(pass, cell)
  const weight = Weight.fraction(1n, 2n)
  return (
    (state as ReturnType<typeof stateOf>).bit ??
    level.decide(() =>
      [0, 1].map((result) => ({ result, weight, world: withState(level.world, cell, stateOf(result)) }))
    )
  )
}

class Bit extends Undecided {
  constructor(
    readonly pass: Pass,
    readonly cell: Cell
  ) {
    super()
  }
}

class PendingBit extends Pending {
  constructor(readonly bit: Bit) {
    super()
  }

  decide() {
    return read(this.bit)
  }
}

const read = (bit: Bit | number): number => (bit instanceof Bit ? decideBit(bit.pass, bit.cell) : bit)

const undecidedBit = M.uniformInt(0, 1)
const pendingBit = M.uniformInt(0, 1)

const BITS: Domain = {
  takes: (node) => node === undecidedBit.node || node === pendingBit.node,
  evaluate(level, node, path, sink) {
    const bit = new Bit(level.pass, { birth: level.pass.newBirth() })
    const world = withState(path.world, bit.cell, stateOf())
    level.emit(sink, node === pendingBit.node ? new PendingBit(bit) : bit, inWorld(path, world))
  }
}

/** The weight of each outcome, with the toy domain plugged in. */
const weightsOf = (m: M.Measure<unknown>) => {
  const gather = (pass: Pass) => {
    ;(pass.plugins.domains as Domain[]).unshift(BITS)
    return new TableResults(pass)
  }
  const job = jobFor(m.node, requestOf('enumerate', {}))
  const { values, weights } = withRetries(job, (current) => explore(current, gather)).results.tally
  return Object.fromEntries(values.map((value, i) => [String(value), weights[i].toNumber()]))
}

describe('a new domain', () => {
  it('has values that are never recorded or restored', () => {
    const bit = new Bit({} as Pass, { birth: 0 })
    expect([contentsOf(bit), contentsOf(new PendingBit(bit))]).toEqual([undefined, undefined])
  })

  it('gives one answer to each path, however often it is asked', () => {
    const held = M.map((bit: number) => ({ bit }))(undecidedBit)
    const sum = M.flatMap(({ bit }) =>
      M.map((other: number) => 2 * read(bit) + read(bit) + read(other))(undecidedBit)
    )
    expect(weightsOf(sum(held))).toEqual({ 0: 0.25, 1: 0.25, 3: 0.25, 4: 0.25 })
  })

  it('is refused where its value is left in a result, or in an observed outcome', () => {
    const held = M.map((bit: number) => [bit])(undecidedBit)
    for (const m of [undecidedBit, held])
      expectRefusal(() => weightsOf(m), 'unsupported', 'the result holds an undecided value')
    expectRefusal(() => weightsOf(M.observe(held, [1])), 'unsupported', 'observe', 'undecided value')
  })

  it('has its pending values decided by a numeric fold', () => {
    const bits = M.vec.iid(3, pendingBit)
    expect(weightsOf(M.map(M.vec.sum)(bits))).toEqual({ 0: 1 / 8, 1: 3 / 8, 2: 3 / 8, 3: 1 / 8 })
    expect(weightsOf(M.map(M.vec.max)(bits))).toEqual({ 0: 1 / 8, 1: 7 / 8 })
  })

  it('is not called continuous where a vector cannot be listed', () => {
    const listed = (m: M.Measure<number>) => () => weightsOf(M.map(M.vec.toArray)(M.vec.iid(100, m)))
    expectRefusal(listed(pendingBit), 'unsupported', '100 undecided elements')
    expectRefusal(listed(M.uniform(0, 1)), 'unsupported', '100 continuous draws')
  })
})
