// The reference: the language again, with no shortcut. A program is a function that makes its choices through
// an oracle, a vector is an array, and a Real is a number. It shares only Rational and sets with the library.
import { ratio, type Rational, sets } from 'giry-ts'

/** The reference gives no verdict: there are too many paths, or an inner program has no mass. */
export class NoVerdict extends Error {}

const REJECTED = Symbol('rejected')
const [ZERO, ONE] = [ratio(0), ratio(1)]
const total = (weights: Rational[]) => weights.reduce((a, b) => a.add(b), ZERO)

/** Equal for equal outcomes. Only a final table may ignore the order of keys and the sign of zero. */
export const keyOf = (value, final = true): string => {
  const inner = (x) => keyOf(x, final)
  const listed = (parts: string[]) => (final ? parts.sort() : parts).join()
  if (typeof value === 'number') return !final && Object.is(value, -0) ? '-0' : String(value)
  if (typeof value !== 'object' || value === null) return String(JSON.stringify(value))
  if (Array.isArray(value)) return `[${value.map(inner).join()}]`
  if (typeof value.fold === 'function') return inner(value.fold({ kind: 'list' }))
  if (value instanceof Map) return `Map(${listed([...value].map(inner))})`
  if (value instanceof Set) return `Set(${listed([...value].map(inner))})`
  return `{${listed(Object.entries(value).map(inner))}}`
}

class Program {
  constructor(
    readonly run: (oracle) => unknown,
    readonly density?: (x: number) => number
  ) {}

  *[Symbol.iterator]() {
    return yield this
  }
}

const program = (run, density?) => new Program(run, density)

/** Every path with its weight: the program is run once for each, like the readings of an odometer. */
export const paths = (m: Program, meter: { left: number }): Array<[unknown, Rational]> => {
  const found = []
  const trail: Array<{ taken: number; count: number }> = []
  do {
    if (meter.left-- < 0) throw new NoVerdict()
    let [depth, numerator, denominator] = [0, 1n, 1n]
    const weigh = (factor: Rational) => {
      if (factor.numerator === 0n) throw REJECTED
      numerator *= factor.numerator
      denominator *= factor.denominator
    }
    const choose = (options) => {
      if (options.length === 0) throw REJECTED
      const [value, weight] = options[(trail[depth++] ??= { taken: 0, count: options.length }).taken]
      weigh(weight)
      return value
    }
    const normalized = (inner) => choose(scaled(paths(inner, meter)))
    try {
      found.push([m.run({ choose, weigh, normalized, meter }), ratio(numerator, denominator)])
    } catch (error) {
      if (error !== REJECTED) throw error
    }
    // If the other paths fork as this one did, there are far too many, and it is quicker to say so at once.
    if (found.length === 1 && trail.reduce((all, { count }) => all * count, 1) > 4 * meter.left + 4)
      throw new NoVerdict()
    while (trail.length > 0 && ++trail.at(-1).taken === trail.at(-1).count) trail.pop()
  } while (trail.length > 0)
  return found
}

/** Runs the program `n` times at random, and keeps the runs of positive weight that need fewest densities. */
export const weightedRuns = (m: Program, n: number, unit: () => number): Array<[number, number]> => {
  let weight: number
  let densities: number
  const attempt = (inner: Program) => {
    try {
      return [inner.run(oracle)]
    } catch (error) {
      if (error !== REJECTED) throw error
    }
  }
  const oracle = {
    unit,
    choose: (options) => {
      let rest = unit()
      return (options.find(([, p]) => (rest -= Number(p.numerator) / Number(p.denominator)) < 0) ??
        options.at(-1))[0]
    },
    weigh: (factor) => {
      if (typeof factor === 'number') densities++
      weight *= typeof factor === 'number' ? factor : factor.toNumber()
      if (weight === 0) throw REJECTED
    },
    // Right only for an inner program weighted by conditions alone.
    normalized: (inner) => {
      const outer = weight
      for (let tries = 0; tries < 2000; tries++) {
        const result = attempt(inner)
        weight = outer
        if (result) return result[0]
      }
      throw new NoVerdict()
    }
  }
  const runs = []
  for (let i = 0; i < n; i++) {
    weight = 1
    densities = 0
    const result = attempt(m)
    if (result) runs.push([result[0], weight, densities])
  }
  const fewest = runs.reduce((least, run) => Math.min(least, run[2]), Infinity)
  return runs.filter((run) => run[2] === fewest)
}

const scaled = (options) => {
  const mass = total(options.map(([, weight]) => weight))
  if (mass.equals(0)) throw new NoVerdict()
  return options.map(([value, weight]) => [value, weight.div(mass)])
}

/** The exits of a loop, from the expected visits to each state: Gauss-Jordan on (I − Qᵀ) v = start. */
const exits = (initial, step, meter) => {
  const [states, keys, moves] = [[initial], [keyOf(initial, false)], []]
  const place = (state) => {
    const key = keyOf(state, false)
    return keys.includes(key) ? keys.indexOf(key) : (keys.push(key), states.push(state) - 1)
  }
  for (const state of states)
    moves.push(
      paths(step(state), meter).map(([e, weight]) => ({
        weight,
        to: e._tag === 'Left' ? place(e.left) : undefined,
        result: e.right
      }))
    )
  const rows = states.map((_, i) => [
    ...moves.map((out, j) =>
      (i === j ? ONE : ZERO).sub(total(out.filter(({ to }) => to === i).map(({ weight }) => weight)))
    ),
    i === 0 ? ONE : ZERO
  ])
  rows.forEach((_, i) => {
    if (rows[i][i].compare(0) <= 0) throw new NoVerdict()
    const pivot = rows[i].map((x) => x.div(rows[i][i]))
    rows.forEach((row, j) => (rows[j] = j === i ? pivot : row.map((x, k) => x.sub(pivot[k].mul(row[i])))))
  })
  return moves.flatMap((out, i) =>
    out.filter(({ to }) => to === undefined).map(({ result, weight }) => [result, weight.mul(rows[i].at(-1))])
  )
}

const of = (value) => program(() => value)
const map = (f) => (m) => program((o) => f(m.run(o)))
const flatMap = (f) => (m) => program((o) => f(m.run(o)).run(o))
const tap = (f) => flatMap((a) => map(() => a)(f(a)))
const condition = (holds) => program((o) => o.weigh(holds ? ONE : ZERO))
const filter = (holds) => tap((a) => condition(holds(a)))
const normalize = (m) => program((o) => o.normalized(m))
const traverseArray = (f) => (items) => program((o) => items.map((item, i) => f(item, i).run(o)))
const replicate = (count, m) => traverseArray(() => m)(Array.from({ length: count }))
const bind = (name, f) => flatMap((scope) => map((value) => ({ ...scope, [name]: value }))(f(scope)))
const categorical = (pairs) => {
  const sum = pairs.reduce((a, [, weight]) => a + weight, 0)
  const options = pairs.map(([value, weight]) => [value, ratio(BigInt(weight), BigInt(sum))])
  return program((o) => o.choose(options))
}
const uniformFrom = (values) => categorical(values.map((value) => [value, 1]))
const bernoulli = (p: Rational) => {
  const options = [true, false].map((value) => [value, value ? p : ONE.sub(p)])
  return program((o) => o.choose(options))
}
const ascending = (v) => v.map((x) => x + 0).sort((a, b) => a - b)

/** The library's names, as far as generated programs use them. */
export const plain = {
  ...{ of, map, flatMap, tap, condition, filter, normalize, traverseArray, replicate, bind },
  ...{ categorical, uniformFrom, bernoulli, ratio, sets },
  Do: of({}),
  let: (name, f) => bind(name, (scope) => of(f(scope))),
  product: (a, b) => traverseArray((m) => m)([a, b]),
  gen: (body) =>
    program((o) => {
      const running = body()
      let next = running.next()
      while (!next.done) next = running.next(next.value.run(o))
      return next.value
    }),
  iterate: (steps, initial, step) =>
    program((o) => Array.from({ length: steps }).reduce((state, _, i) => step(state, i).run(o), initial)),
  loop: (initial, step) =>
    program((o) => {
      if (o.meter) return o.choose(exits(initial, step, o.meter))
      let next = step(initial).run(o)
      while (next._tag === 'Left') next = step(next.left).run(o)
      return next.right
    }),
  // Generated scores are logarithms of quarters.
  score: (logWeight) => program((o) => o.weigh(ratio(Math.round(4 * Math.exp(logWeight)), 4))),
  observe: (m, value) =>
    program((o) => {
      if (m.density) return o.weigh(m.density(value))
      const matches = paths(m, o.meter ?? { left: 100 }).filter(([x]) => keyOf(x) === keyOf(value))
      o.weigh(total(matches.map(([, weight]) => weight)))
    }),
  mixture: (pairs) => flatMap((m) => m)(categorical(pairs)),
  truncate: (m, set) => normalize(filter((x) => sets.has(set, x))(m)),
  uniformInt: (lo, hi) => uniformFrom(Array.from({ length: hi - lo + 1 }, (_, i) => lo + i)),
  binomial: (n, p) => map((flips) => flips.filter(Boolean).length)(replicate(n, bernoulli(p))),
  uniform: (lo, hi) => program((o) => lo + (hi - lo) * o.unit()),
  exponential: (rate) => program((o) => -Math.log(o.unit()) / rate),
  normal: (mean, sd) =>
    program(
      (o) => mean + sd * Math.sqrt(-2 * Math.log(o.unit())) * Math.cos(2 * Math.PI * o.unit()),
      (x) => Math.exp(-(((x - mean) / sd) ** 2) / 2) / (sd * Math.sqrt(2 * Math.PI))
    ),
  symbolic: (m) => m,
  concrete: (m) => m,
  vec: {
    iid: replicate,
    fromArray: (items) => items,
    toArray: (v) => v,
    length: (v) => v.length,
    map: (v, f) => v.map((x) => f(x)),
    sum: (v) => v.reduce((a, b) => a + b, 0),
    max: (v) => ascending(v).at(-1),
    min: (v) => ascending(v)[0],
    orderStatistic: (v, k) => ascending(v)[k - 1],
    highest: (v, k) => ascending(v).reverse().slice(0, k),
    lowest: (v, k) => ascending(v).slice(0, k),
    count: (v, holds) => v.filter((x) => holds(x)).length,
    some: (v, holds) => v.some((x) => holds(x)),
    every: (v, holds) => v.every((x) => holds(x)),
    foldMap: (v, { concat, empty }, f) => v.reduce((a, x) => concat(a, f(x)), empty)
  },
  R: {
    ...{ max: Math.max, min: Math.min, abs: Math.abs, exp: Math.exp, log: Math.log, sqrt: Math.sqrt },
    lt: (a, b) => a < b,
    le: (a, b) => a <= b,
    gt: (a, b) => a > b,
    ge: (a, b) => a >= b,
    eq: (a, b) => a === b,
    isIn: (x, set) => sets.has(set, x),
    add: (a, b) => a + b,
    sub: (a, b) => a - b,
    mul: (a, b) => a * b,
    div: (a, b) => a / b,
    pow: (a, b) => a ** b,
    neg: (a) => -a
  }
}
