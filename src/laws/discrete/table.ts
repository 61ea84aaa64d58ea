import { fromSupport } from '../../distributions/finite/categorical.js'
import { invalid } from '../../errors/checks.js'
import { GiryError } from '../../errors/giry-error.js'
import { INSPECT, show } from '../../errors/show.js'
import type { Support } from '../../measure/distribution.js'
import type { Measure } from '../../measure/measure.js'
import { leavingIntact } from '../../measure/snapshot.js'
import { Rational } from '../../numeric/rational.js'
import { Weight } from '../../numeric/weight.js'
import { BorelSet, has } from '../../sets/borel.js'
import { type Doubt, kindOf, meanAnswer, probabilityAnswer, zero } from '../answer.js'
import type { Answer, Entry, Event, ExpectationOptions, Kind, Table } from '../results.js'

const ROWS_SHOWN = 40
const LONGEST_FRACTION_SHOWN = 10n ** 20n

/** An event as a predicate. */
export const predicateOf = <A>(operation: string, event: Event<A>): ((a: A) => boolean) => {
  if (event instanceof BorelSet) return (a) => has(event, a as number)
  if (typeof event === 'function') return event
  throw invalid(operation, 'the event', event, 'a predicate or a set')
}

/** Checks what the function of an expectation returned. */
export const finiteResult = (result: unknown, range: ExpectationOptions['range']): number => {
  if (typeof result !== 'number' || !Number.isFinite(result))
    throw invalid('expectation', 'a value of the function', result, 'a finite number')
  if (range && !(result >= range[0] && result <= range[1]))
    throw invalid('expectation', 'a value of the function', result, `within its stated range ${show(range)}`)
  return result
}

/** Numbers first and ascending, false before true, and the rest as they came. */
const byValue = (a: unknown, b: unknown): number => {
  const place = (x: unknown): number =>
    typeof x === 'number' && !Number.isNaN(x)
      ? 0
      : typeof x === 'bigint'
        ? 1
        : typeof x === 'boolean'
          ? 2
          : x instanceof Rational
            ? 3
            : 4
  const [first, second] = [place(a), place(b)]
  if (first !== second || first === 4) return first - second
  return a instanceof Rational ? a.compare(b as Rational) : (a as number) < (b as number) ? -1 : 1
}

/** Outcomes with their probabilities, in the order of a table. */
export const entriesOf = <A>({ values, weights }: Support<A>, exact: boolean): Entry<A>[] => {
  let denominator = 0n
  let reduce: ((numerator: bigint) => Rational) | undefined
  const entries = values.map((value, i): Entry<A> => {
    const weight = weights[i]
    if (!exact) return { value, probability: Math.min(1, weight.toNumber()) }
    if (!reduce || weight.denominator !== denominator)
      reduce = Rational.over((denominator = weight.denominator))
    return { value, probability: weight.toNumber(), rational: reduce(weight.numerator) }
  })
  return entries.sort((a, b) => byValue(a.value, b.value))
}

/** How far the weights of a table can be trusted, where they were integrated. */
interface Quadrature {
  readonly errors: ReadonlyArray<number>
  /** The mass that an outcome could have and still be met by no node. */
  readonly unmet: number
}

/** A table whose weights are already shares of the whole. */
export class WeightedTable<A> implements Table<A> {
  readonly kind: Kind
  readonly unresolved: number
  private listed: ReadonlyArray<Entry<A>> | undefined

  constructor(
    readonly support: Support<A>,
    readonly logEvidence: number,
    private readonly doubt: Doubt,
    private readonly quadrature?: Quadrature,
    /** The mean of a function, where that is known better than the entries show it. */
    private readonly knownMean?: (f: (a: A) => number) => Answer | undefined
  ) {
    this.kind = kindOf(
      support.weights.every((weight) => weight.exact),
      doubt
    )
    this.unresolved = doubt.unresolved
  }

  // Long fractions cost more to reduce than to compute, and a query needs only its own answer reduced.
  get entries(): ReadonlyArray<Entry<A>> {
    return (this.listed ??= entriesOf(this.support, this.kind === 'exact'))
  }

  /** The share of the mass that was not explored. */
  get unexplored(): number {
    return this.doubt.unexplored ?? 0
  }

  /** An estimate of the absolute error of any probability, from numeric steps. */
  get error(): number {
    const { errors = [], unmet = 0 } = this.quadrature ?? {}
    return errors.reduce((a, b) => a + b, this.doubt.error + unmet)
  }

  probability(event: Event<A>): Answer {
    const holds = predicateOf('probability', event)
    const { values, weights } = this.support
    let share = zero(this.kind === 'exact')
    const inside = values.map(leavingIntact(holds))
    for (let i = 0; i < values.length; i++) if (inside[i]) share = share.add(weights[i])
    if (!this.quadrature) return probabilityAnswer(share, this.doubt)
    const { errors, unmet } = this.quadrature
    const sides = [true, false].map((side) => errors.filter((_, i) => !inside[i] !== side))
    const error = sides.some((side) => side.length === 0)
      ? unmet
      : Math.min(...sides.map((side) => side.reduce((a, b) => a + b)))
    return probabilityAnswer(share, { ...this.doubt, error: error + this.doubt.error * share.toNumber() })
  }

  expectation(f: (a: A) => number, { range }: ExpectationOptions = {}): Answer {
    const known = this.knownMean?.(f)
    if (known) return known
    const { values, weights } = this.support
    let sum = zero(this.kind === 'exact')
    let size = 0
    const results = values.map(leavingIntact(f))
    for (let i = 0; i < values.length; i++) {
      const result = finiteResult(results[i], range)
      size = Math.max(size, Math.abs(result))
      sum = sum.add(weights[i].mul(Weight.of(result, sum.exact)))
    }
    const { errors = [], unmet = 0 } = this.quadrature ?? {}
    const error = errors.reduce((a, b) => a + b, this.doubt.error + (values.length === 1 ? unmet : 0))
    return meanAnswer(sum, { ...this.doubt, error }, range ?? [-Infinity, Infinity], 2 * size)
  }

  toMeasure(): Measure<A> {
    if (this.kind === 'exact' || this.kind === 'closed-form') return fromSupport(this.support)
    throw new GiryError(
      'unsupported',
      `table.toMeasure: the table is only ${this.kind}, and a measure cannot carry its error. Use normalize on the program itself.`
    )
  }

  toJSON(): Pick<Table<A>, 'kind' | 'entries' | 'logEvidence' | 'unresolved'> {
    return {
      kind: this.kind,
      entries: this.entries,
      logEvidence: this.logEvidence,
      unresolved: this.unresolved
    }
  }

  toString(): string {
    const shown = this.entries.slice(0, ROWS_SHOWN)
    const labels = shown.map(({ value }) => show(value))
    const width = Math.max(0, ...labels.map((label) => label.length))
    const rows = shown.map(({ probability, rational }, i) => {
      const fraction =
        rational && rational.denominator < LONGEST_FRACTION_SHOWN ? `  ${rational.toString()}` : ''
      return `  ${labels[i].padStart(width)}  ${probability.toPrecision(6).padEnd(10)}${fraction}`.trimEnd()
    })
    const hidden = this.entries.length - shown.length
    const rest = this.unresolved > 0 ? `, ${this.unresolved.toPrecision(3)} unresolved` : ''
    return [`Table (${this.kind}${rest})`, ...rows, ...(hidden > 0 ? [`  … and ${hidden} more`] : [])].join(
      '\n'
    )
  }

  [INSPECT](): string {
    return this.toString()
  }
}
