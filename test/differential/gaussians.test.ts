// Generated linear-Gaussian programs, in each style, against the textbook formulas on covariance matrices.
import * as M from 'giry-ts'
import { expect, it } from 'vitest'
import { diagonal, updated } from '../support/kalman.js'
import { picker } from '../support/picker.js'

const { R } = M
const SEEDS = Number(process.env.SEEDS ?? 80)
const dot = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0)

/**
 * A list of steps, each of which adds values or observes one. A value is an affine function of earlier ones, which
 * are mostly recent, so that old ones die and a few come back. `coin` scales it, which makes a mixture.
 */
const planFor = (seed) => {
  const { int, oneOf, list, unit } = picker(seed)
  let count = 0
  const affine = () => ({
    shift: int(-3, 3),
    isSwitched: unit() < 0.2,
    terms: list(count && int(1, 3), () => [
      unit() < 0.9 ? int(Math.max(0, count - 4), count - 1) : int(0, count - 1),
      oneOf([-1, -0.5, 0.3, 0.7, 1]) / 1.5
    ])
  })
  let isFresh = false
  const step = () => {
    const kind =
      count < 2
        ? 'draw'
        : oneOf([
            'draw',
            'draw',
            'pair',
            'let',
            'noisy',
            'noisy',
            'readings',
            'program',
            isFresh ? 'direct' : 'noisy'
          ])
    const made = {
      kind,
      first: affine(),
      second: affine(),
      sd: oneOf([0.5, 1, 2]),
      value: int(-4, 4),
      link: oneOf([0, 0.5, 1])
    }
    count += { draw: 1, let: 1, pair: 2 }[kind] ?? 0
    isFresh = kind === 'draw'
    return made
  }
  const steps = list(oneOf([3, 6, 12, 90]), step)
  return {
    steps,
    result: { ...affine(), isSwitched: false },
    style: oneOf(['gen', 'iterate', 'Do', 'loop']),
    hasCoin: unit() < 0.4
  }
}

const covarianceOf = ({ sd, link }) => [
  [sd * sd, link * sd],
  [link * sd, 1]
]
const factorOf = ({ isSwitched }, coin) => (isSwitched && coin ? 0.5 : 1)
const valueOf = (affine, xs, coin) =>
  affine.terms.reduce((sum, [i, c]) => R.add(sum, R.mul(c * factorOf(affine, coin), xs[i])), affine.shift)

const measureOf = (step, xs, coin) => {
  const { kind, sd, value } = step
  const [a, b] = [valueOf(step.first, xs, coin), valueOf(step.second, xs, coin)]
  const seen = M.map(() => xs)
  switch (kind) {
    case 'draw':
      return M.map((x) => [...xs, x])(M.symbolic(M.normal(a, sd)))
    case 'pair':
      return M.map((pair) => [...xs, ...pair])(
        M.symbolicArray(M.multivariateNormal([a, b], covarianceOf(step)))
      )
    case 'let':
      return M.of([...xs, R.sub(a, R.div(b, 2))])
    case 'noisy':
      return seen(M.observeAll(M.normal(a, sd), [value, value + 1]))
    case 'readings':
      return seen(M.observe(M.multivariateNormal([a, 0], diagonal([sd * sd, 1])), [value, b]))
    case 'program':
      return seen(M.observe(M.map((noise) => R.add(a, noise))(M.symbolic(M.normal(0, sd))), value))
    default:
      return seen(M.observe(M.of(R.add(xs.at(-1), R.div(a, 4))), value))
  }
}

const programOf = ({ steps, result, style, hasCoin }) => {
  const run = {
    gen: (coin) =>
      M.gen(function* () {
        let xs = []
        for (const step of steps) xs = yield* measureOf(step, xs, coin)
        return xs
      }),
    iterate: (coin) => M.iterate(steps.length, [], (xs, t) => measureOf(steps[t], xs, coin)),
    Do: (coin) =>
      M.map((scope) => scope[`s${steps.length - 1}`])(
        steps.reduce(
          (m, step, t) => M.bind(`s${t}`, (scope) => measureOf(step, scope[`s${t - 1}`] ?? [], coin))(m),
          M.Do
        )
      ),
    loop: (coin) =>
      M.loop([0, []], ([t, xs]) =>
        t === steps.length
          ? M.of({ _tag: 'Right', right: xs })
          : M.map((next) => ({ _tag: 'Left', left: [t + 1, next] }))(measureOf(steps[t], xs, coin))
      )
  }[style]
  return M.flatMap((coin) => M.map((xs) => valueOf(result, xs, coin))(run(coin)))(
    M.bernoulli(hasCoin ? 0.25 : 0)
  )
}

/** Each value is a row of factors on all the noise terms, after a first that is always 1. */
const reference = ({ steps, result }, coin) => {
  const size = 1 + 2 * steps.length
  const axis = (i, scale) => Array.from({ length: size }, (_, j) => (i === j ? scale : 0))
  const plus = (a, b, scale = 1) => a.map((x, i) => x + scale * b[i])
  const rows = []
  const rowOf = (affine) =>
    affine.terms.reduce(
      (sum, [i, c]) => plus(sum, rows[i], c * factorOf(affine, coin)),
      axis(0, affine.shift)
    )
  let law = { mean: axis(0, 1), covariance: diagonal(axis(0, -1).map((x) => x + 1)), logEvidence: 0 }
  steps.forEach(({ kind, first, second, sd, value, link }, t) => {
    const [a, b, z] = [rowOf(first), rowOf(second), 1 + 2 * t]
    if (kind === 'draw' || kind === 'pair') rows.push(plus(a, axis(z, sd)))
    if (kind === 'pair') rows.push(plus(plus(b, axis(z, link)), axis(z + 1, Math.sqrt(1 - link ** 2))))
    if (kind === 'let') rows.push(plus(a, b, -0.5))
    if (['noisy', 'readings', 'program'].includes(kind)) law = updated(law, a, sd * sd, value)
    if (kind === 'noisy') law = updated(law, a, sd * sd, value + 1)
    if (kind === 'readings') law = updated(law, b, 1, 0)
    if (kind === 'direct') law = updated(law, plus(rows.at(-1), a, 0.25), 0, value)
  })
  const row = rowOf(result)
  return {
    mean: dot(row, law.mean),
    variance: dot(
      row,
      law.covariance.map((entries) => dot(entries, row))
    ),
    log: law.logEvidence
  }
}

it('gives the mean, the variance and the evidence in closed form', () => {
  for (let seed = 0; seed < SEEDS; seed++) {
    const plan = planFor(seed)
    const parts = (
      plan.hasCoin
        ? [
            [false, 0.75],
            [true, 0.25]
          ]
        : [[false, 1]]
    ).map(([coin, prior]) => ({ ...reference(plan, coin), prior }))
    const top = Math.max(...parts.map(({ log }) => log))
    const weights = parts.map(({ prior, log }) => prior * Math.exp(log - top))
    const total = weights.reduce((a, b) => a + b)
    const mean =
      dot(
        weights,
        parts.map((part) => part.mean)
      ) / total
    const variance =
      dot(
        weights,
        parts.map((part) => part.variance + (part.mean - mean) ** 2)
      ) / total
    const program = programOf(plan)
    const law = M.law(program)
    expect(['closed-form', 'exact'], `seed ${seed}`).toContain(law.method)
    expect(law.mean(), `seed ${seed}`).toBeCloseTo(mean, 7)
    expect(law.variance(), `seed ${seed}`).toBeCloseTo(variance, 7)
    expect(M.enumerate(M.map(() => 0)(program)).logEvidence, `seed ${seed}`).toBeCloseTo(
      top + Math.log(total),
      6
    )
  }
})
