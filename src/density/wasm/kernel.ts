// The loop over a batch, two rows at a time.
import { Op } from '../graph/ops.js'
import type { Kernel } from './batches.js'
import * as W from './encoding.js'
import type { Code, Definition } from './encoding.js'
import { hasConstant, INPUT, type Tree } from './fragments.js'
import { Builtin, Type } from './host.js'
import * as V from './lanes.js'
import { END, type Layout, RESULTS, WEIGHT } from './layout.js'
import { Rules } from './rules.js'

/** The address of the two lanes in which the terms add up. */
export const TOTAL = 0
/** A kernel with this many rows has its exp and log written out. */
const INLINED_ROWS = 48

/** The integer locals. */
const BATCH = 0
const RECORD = 1
const RESULT = 2
const LIMIT = 3
const ADDRESS = 4

/** What the kernels of a module have in common. */
export interface Surroundings {
  readonly pool: V.Pool
  /** How far a value's adjoint lies after it. */
  readonly adjoints: number
}

/** A part of a tree whose code has been written. `pull` writes that of its derivatives. */
interface Written {
  readonly value: Code
  pull(adjoint: Code): void
}

class KernelWriter {
  private readonly body: V.Body
  private readonly kernel: Kernel
  private readonly rules: Rules
  /** Of each shared input in a loop, the local in which its derivative adds up. */
  private readonly totals: ReadonlyArray<number | undefined>
  private inputs: ReadonlyArray<Code> = []
  private numbers: ReadonlyArray<Code> = []
  private nextInput: number = 0
  private nextNumber: number = 0

  constructor(
    private readonly layout: Layout,
    private readonly surroundings: Surroundings
  ) {
    const kernel = (this.kernel = layout.kernel)
    const body = (this.body = new V.Body(surroundings.pool, ADDRESS))
    this.rules = new Rules(body, kernel.rows >= INLINED_ROWS)
    this.totals = kernel.inputs.map((spread) =>
      spread === 'shared' && kernel.length === 'any' ? body.local() : undefined
    )
  }

  /** Terms need no second pass, as the derivative by each is its weight. */
  terms(): Definition {
    const { body, kernel } = this
    const { pool } = body
    const [total, product] = [body.local(), body.local()]
    const accumulate = (local: number, join: typeof V.add, x: Code): void =>
      body.do(W.set(local, join(W.get(local), x)))
    this.prepare()
    if (kernel.multiplies) body.do(W.set(product, pool.of(1)))
    this.loop(() => {
      const weight = body.keep(V.load(W.get(RECORD), 0))
      const counts = V.unequal(weight, pool.of(0))
      if (!kernel.multiplies) {
        const term = this.write(kernel.tree)
        accumulate(total, V.add, V.and(V.mul(weight, term.value), counts))
        term.pull(weight)
        return
      }
      const children = kernel.tree.children.map((child) => this.write(child))
      const rule = this.rules.ofLog(
        kernel.tree.op,
        children.map(({ value }) => value)
      )
      accumulate(total, V.add, V.and(V.mul(weight, rule.base), counts))
      accumulate(product, V.mul, V.select(counts, rule.sum, pool.of(1)))
      rule.pull(weight).forEach((adjoint, i) => children[i].pull(adjoint))
    })
    if (kernel.multiplies)
      accumulate(total, V.add, V.mul(V.loadOne(W.get(BATCH), WEIGHT), W.call(Builtin.log, W.get(product))))
    body.do(V.store(W.integer(0), TOTAL, V.add(V.load(W.integer(0), TOTAL), W.get(total))))
    return this.finish()
  }

  /** Stores each row's value, and its derivatives by its inputs. */
  forward(): Definition {
    const { body } = this
    this.prepare()
    this.loop(() => {
      const row = this.write(this.kernel.tree)
      body.do(V.store(W.get(RESULT), 0, row.value))
      row.pull(body.pool.of(1))
    })
    return body.define(Type.step)
  }

  backward(): Definition {
    const { body } = this
    const { adjoints } = this.surroundings
    this.loop(() => {
      // They were stored one by one, and a wider load would wait for that.
      const adjoint = body.keep(V.gather(W.get(RESULT), W.get(RESULT), adjoints, adjoints + 8))
      this.layout.slopes.forEach((offset, i) => this.credit(i, V.mul(adjoint, V.load(W.get(RECORD), offset))))
    })
    return this.finish()
  }

  /** Loads what the rows share. */
  private prepare(): void {
    const { body, layout, kernel } = this
    this.inputs = kernel.inputs.map((spread, i) =>
      spread === 'own'
        ? V.gather(this.address(i, 0), this.address(i, 1), 0)
        : body.keep(V.loadOne(this.address(i), 0))
    )
    this.numbers = kernel.numbers.map((spread, i) => {
      if (typeof spread === 'number') return body.pool.of(spread)
      const offset = layout.numbers[i]
      return spread === 'own' ? V.load(W.get(RECORD), offset) : V.loadOne(W.get(BATCH), offset)
    })
  }

  private loop(write: () => void): void {
    const { body, layout, kernel } = this
    body.do([W.set(RECORD, W.get(BATCH)), W.advance(RECORD, layout.header)])
    if (!kernel.isTerm) body.do(W.set(RESULT, W.loadInteger(W.get(BATCH), RESULTS)))
    if (kernel.length !== 'any') return write()
    const step = [body.apart(write), W.advance(RECORD, layout.record), W.advance(RESULT, 16)]
    body.do([
      W.set(LIMIT, W.loadInteger(W.get(BATCH), END)),
      W.repeat(step, W.differ(W.get(RECORD), W.get(LIMIT)))
    ])
  }

  private finish(): Definition {
    this.totals.forEach((local, i) => {
      if (local !== undefined)
        this.addTo(this.address(i), W.plus(V.lane(W.get(local), 0), V.lane(W.get(local), 1)))
    })
    return this.body.define(Type.step)
  }

  /** The address of a shared input, or of one lane's own. */
  private address(input: number, lane?: number): Code {
    return W.loadInteger(
      W.get(lane === undefined ? BATCH : RECORD),
      this.layout.inputs[input] + 4 * (lane ?? 0)
    )
  }

  private addTo(address: Code, double: Code): void {
    this.body.do([W.set(ADDRESS, address), W.addTo(W.get(ADDRESS), this.surroundings.adjoints, double)])
  }

  /** Adds to the adjoint of an input. */
  private credit(input: number, adjoint: Code): void {
    const { body } = this
    const total = this.totals[input]
    if (total !== undefined) body.do(W.set(total, V.add(W.get(total), adjoint)))
    else if (this.kernel.length === 'one') this.addTo(this.address(input), V.lane(adjoint, 0))
    else {
      const both = body.keep(adjoint)
      for (const lane of [0, 1]) this.addTo(this.address(input, lane), V.lane(both, lane))
    }
  }

  private write(tree: Tree): Written {
    const { body } = this
    if (tree.op === INPUT) return this.input(this.nextInput++)
    if (tree.op === Op.linear) return this.sum(tree)
    const constant = hasConstant(tree.op) ? this.numbers[this.nextNumber++] : []
    const children = tree.children.map((child) => this.write(child))
    const rule = this.rules.of(
      tree.op,
      children.map(({ value }) => value),
      constant
    )
    return {
      value: rule.value,
      pull: (adjoint) => rule.pull(body.keep(adjoint)).forEach((part, i) => children[i].pull(part))
    }
  }

  private input(index: number): Written {
    const { body, layout, kernel } = this
    const pull = (adjoint: Code): void => {
      if (kernel.isTerm) this.credit(index, adjoint)
      else if (!layout.isFactor[index]) body.do(V.store(W.get(RECORD), layout.slopes[index], adjoint))
    }
    return {
      value: kernel.inputs[index] === 'own' ? body.keep(this.inputs[index]) : this.inputs[index],
      pull
    }
  }

  private sum({ children: trees }: Tree): Written {
    const { body, kernel, numbers } = this
    const first = this.nextNumber
    this.nextNumber += 1 + trees.length
    const children = trees.map((child) => this.write(child))
    const scaled = (x: Code, i: number): Code =>
      kernel.numbers[first + 1 + i] === 1 ? x : V.mul(x, numbers[first + 1 + i])
    const parts = children.map(({ value }, i) => scaled(value, i))
    if (kernel.numbers[first] !== 0 || parts.length === 0) parts.push(numbers[first])
    const pull = (given: Code): void => {
      const adjoint = children.length > 1 ? body.keep(given) : given
      children.forEach((child, i) => child.pull(scaled(adjoint, i)))
    }
    return { value: body.keep(V.joined(V.add, parts)), pull }
  }
}

/** The function that runs a kernel's batch, and for stored rows the one that carries derivatives back. */
export const functionsOf = (layout: Layout, surroundings: Surroundings): Definition[] => {
  const writer = (): KernelWriter => new KernelWriter(layout, surroundings)
  return layout.kernel.isTerm ? [writer().terms()] : [writer().forward(), writer().backward()]
}
