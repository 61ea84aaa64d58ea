// The code of each operation, and of its derivatives.
import { Op } from '../graph/ops.js'
import * as elementary from './elementary.js'
import { call, type Code, integer } from './encoding.js'
import { Builtin } from './host.js'
import * as V from './lanes.js'

export interface Rule {
  readonly value: Code
  /** The derivative of the whole by each operand, given that by the value. */
  pull(adjoint: Code): ReadonlyArray<Code>
}

/** An operation whose value is `base` + log(`sum`), where the sum is from 1 to the number of its parts. */
export interface LogRule extends Pick<Rule, 'pull'> {
  readonly base: Code
  readonly sum: Code
  /** The sum less 1, where that has more digits. */
  readonly excess?: Code
}

export class Rules {
  /** With `inlines`, exp and log are written out. That is quicker in a long loop, and takes longer to compile. */
  constructor(
    private readonly body: V.Body,
    private readonly inlines: boolean
  ) {}

  /** Any operation but a sum. The operands are kept. */
  of(op: number, operands: ReadonlyArray<Code>, constant: Code): Rule {
    const { body } = this
    const [a, b] = operands
    const one = body.pool.of(1)
    const rule = (code: Code, pull: (adjoint: Code, value: Code) => Code[]): Rule => {
      const value = body.keep(code)
      return { value, pull: (adjoint) => pull(adjoint, value) }
    }
    switch (op) {
      case Op.mul:
        return rule(V.mul(a, b), (g) => [V.mul(g, b), V.mul(g, a)])
      case Op.square:
        return rule(V.mul(a, a), (g) => [V.mul(g, V.add(a, a))])
      case Op.reciprocal:
        return rule(V.div(one, a), (g, value) => [V.mul(V.mul(g, value), V.neg(value))])
      case Op.sqrt:
        return rule(V.sqrt(a), (g, value) => [V.div(g, V.add(value, value))])
      case Op.exp:
        return rule(this.elementary('exp', a), (g, value) => [V.mul(g, value)])
      case Op.log:
        return rule(this.elementary('log', a), (g) => [V.div(g, a)])
      case Op.log1p: {
        const sum = body.keep(V.add(a, one))
        // What rounding lost, which is nothing where the sum is 0 or infinite.
        const lost = body.keep(V.div(V.sub(a, V.sub(sum, one)), sum))
        return rule(V.add(this.elementary('log', sum), V.and(lost, V.equal(lost, lost))), (g) => [
          V.div(g, sum)
        ])
      }
      case Op.logistic: {
        const { small, large } = this.shares(a)
        return rule(V.select(this.isNegative(a), small, large), (g) => [V.mul(g, V.mul(small, large))])
      }
      case Op.softplus:
      case Op.logSum: {
        const parts = this.ofLog(op, operands)
        const { base, sum, excess } = parts
        const log = this.inlines ? elementary.ordinaryLog(body, sum) : call(Builtin.log, sum)
        // The last term restores what rounding lost, and carries a NaN.
        const lost = excess === undefined ? V.sub(sum, sum) : V.sub(excess, V.sub(sum, one))
        return rule(V.add(V.add(base, lost), log), (g) => [...parts.pull(g)])
      }
      case Op.logGamma: {
        const { value, slope } = elementary.logGamma(body, a, (x) => this.elementary('log', x))
        return rule(value, (g) => [V.mul(g, slope)])
      }
      case Op.abs:
        return rule(V.abs(a), (g) => [V.select(this.isNegative(a), V.neg(g), g)])
      case Op.max:
      case Op.min:
        return rule((op === Op.max ? V.max : V.min)(a, b), (g, value) => [
          V.and(g, V.equal(value, a)),
          V.andNot(g, V.equal(value, a))
        ])
      case Op.where:
        return rule(V.select(this.isNegative(a), constant, b), (g) => [
          body.pool.of(0),
          V.andNot(g, this.isNegative(a))
        ])
      default:
        return rule(this.hosted(Builtin.value, op, operands, a), (g, value) =>
          operands.map((_, i) => V.mul(g, this.hosted(Builtin.firstSlope + i, op, operands, value)))
        )
    }
  }

  /** A softplus or a `logSum`, short of its logarithm. */
  ofLog(op: number, operands: ReadonlyArray<Code>): LogRule {
    const { body } = this
    const zero = body.pool.of(0)
    if (operands.length <= 2) {
      const [a, b = zero] = operands
      // Two equal infinities have no difference.
      const gap = op === Op.softplus ? a : body.keep(V.and(V.sub(a, b), V.unequal(a, b)))
      const { small, large, sum, excess } = this.shares(gap)
      const pull = (g: Code): Code[] =>
        operands.map((_, i) =>
          V.mul(g, V.select(this.isNegative(gap), i === 0 ? small : large, i === 0 ? large : small))
        )
      return { base: V.atLeast(a, b), sum, excess, pull }
    }
    const base = body.keep(V.joined(V.atLeast, operands))
    const parts = operands.map((x) =>
      body.keep(this.elementary('decay', V.and(V.sub(x, base), V.unequal(x, base))))
    )
    const sum = body.keep(V.joined(V.add, parts))
    const pull = (g: Code): Code[] => {
      const share = body.keep(V.div(g, sum))
      return parts.map((part) => V.mul(share, part))
    }
    return { base, sum, pull }
  }

  /** The logistic function at −|x| and at |x|. */
  private shares(x: Code): Record<'small' | 'large' | 'sum' | 'excess', Code> {
    const { body } = this
    const excess = body.keep(this.elementary('decay', V.or(x, body.pool.of(1n << 63n))))
    const sum = body.keep(V.add(excess, body.pool.of(1)))
    const large = body.keep(V.div(body.pool.of(1), sum))
    return { small: V.mul(excess, large), large, sum, excess }
  }

  private isNegative(x: Code): Code {
    return V.less(x, this.body.pool.of(0))
  }

  private elementary(name: 'exp' | 'decay' | 'log', x: Code): Code {
    return this.inlines ? elementary[name](this.body, x) : call(Builtin[name], x)
  }

  /** Asks JavaScript, a lane at a time. */
  private hosted(index: number, op: number, [a, b = a]: ReadonlyArray<Code>, value: Code): Code {
    const ask = (i: number): Code => call(index, integer(op), V.lane(a, i), V.lane(b, i), V.lane(value, i))
    return V.pair(ask(0), ask(1))
  }
}
