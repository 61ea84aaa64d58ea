// A sampled guarantee needs the risks of thousands of hypotheses. Where one risk is a numeric integral or a long
// sum, that would take hours, so `guarantee` lends `risk` one large sample of the examples to estimate them on.
import { invalid } from '../errors/checks.js'
import { unlessRefused } from '../errors/giry-error.js'
import * as M from '../index.js'

const SIZE = 20_000
/** A risk that needs more work than this is estimated. */
const QUICK_BUDGET = 20_000
/** The standard errors in a 95% interval. */
const Z = 1.96

/** Fresh examples, drawn when first needed. */
export class TestSet {
  private drawn: ReadonlyArray<unknown> | undefined = undefined

  constructor(
    private readonly examples: M.Measure<unknown>,
    private readonly seed: M.Seed
  ) {}

  /** Whether any risk was estimated. */
  get isUsed(): boolean {
    return this.drawn !== undefined
  }

  /** The mean loss: by `inFull` for as long as that is quick, and from then on over the test set. */
  meanOf(
    loss: (example: unknown) => number,
    isRate: boolean,
    inFull: (limits: M.QueryOptions) => M.Answer
  ): M.Answer {
    const quick = this.drawn
      ? undefined
      : unlessRefused(() => inFull({ sampling: false, budget: QUICK_BUDGET }))
    if (quick && quick.kind !== 'numeric') return quick
    this.drawn ??= M.sample(this.examples, { n: SIZE, seed: this.seed })
    let [sum, squares] = [0, 0]
    for (const example of this.drawn) {
      const value = loss(example)
      sum += value
      squares += value * value
    }
    if (!Number.isFinite(squares)) throw invalid('risk', 'the total loss', sum, 'a finite number')
    const value = sum / SIZE
    // A rate of 0 in the sample is not a rate of 0.
    const unseen = isRate ? (Z * Z) / SIZE : 0
    const error = Z * Math.sqrt(Math.max(0, squares / SIZE - value * value) / SIZE) + unseen
    return { value, kind: 'sampled', lower: value - error, upper: value + error }
  }
}

/** Users call `risk` from a function of their own, so there is no argument to pass a test set in. */
const lent = /* @__PURE__ */ new WeakMap<object, TestSet>()

export const testSetOf = (examples: M.Measure<unknown>): TestSet | undefined => lent.get(examples)

/** Lends a test set to `risk` until `run` ends. */
export const lending = <A>(examples: M.Measure<unknown>, testSet: TestSet, run: () => A): A => {
  lent.set(examples, testSet)
  try {
    return run()
  } finally {
    lent.delete(examples)
  }
}
