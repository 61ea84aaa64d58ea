// The decision-stump learner of the Lean proof, as a do-style program, evaluated exactly.
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'
import { choose, labelSample, pac, theta } from 'giry-ts/stump'

const denot = (mu: M.Measure<number>, target: number, n: number) =>
  pipe(
    M.Do,
    M.bind('points', () => M.vec.probMeasure(n, M.symbolic(mu))),
    M.let('examples', ({ points }) => labelSample(target)(points)),
    M.map(({ examples }) => choose(examples)),
    M.concrete
  )

const RUNS = 10_000
const brief = (fraction = '') =>
  fraction.length <= 40
    ? fraction
    : fraction.replace(/(\d{4})(\d+)/g, (all, head) => `${head}…(${all.length} digits)`)

const chart = (title: string, learned: M.Measure<number>, rows: number) => {
  const table = M.enumerate(learned)
  const draws = M.sample(learned, { n: RUNS, seed: 7 })
  const hidden = table.entries.length - rows
  console.log(`${title} (${table.kind})\n    h  probability  sampled  ${''.padEnd(30)}  fraction`)
  if (hidden > 0) console.log(`    …  ${hidden} smaller values`)
  for (const { value, probability, rational } of table.entries.slice(-rows)) {
    const sampled = draws.filter((h) => h === value).length / RUNS
    const bar = '█'.repeat(Math.round(30 * probability)).padEnd(30)
    const columns = [
      String(value).padStart(5),
      probability.toPrecision(5).padEnd(11),
      sampled.toFixed(4).padEnd(7)
    ]
    console.log([...columns, bar, brief(rational?.toString())].join('  '))
  }
  console.log(`  mean ${table.expectation((h) => h).value}; sampled from ${RUNS} runs with seed 7\n`)
}

chart('The learned threshold h: 5 rolls of a die, target 4', denot(M.uniformInt(1, 6), 4, 4), 5)
chart('459 draws from 1..100, target 50', denot(M.uniformInt(1, 100), 50, 458), 4)

const check = (name: string, mu: M.Measure<number>, target: number, epsilon: number, delta: number) => {
  const { n, draws, success, bound } = pac({ mu, target, epsilon, delta })
  const fraction = success.rational ? ` = ${brief(String(success.rational))}` : ''
  console.log(`${name}, target ${target}, ε = ${epsilon}, δ = ${delta}: n = ${n}, so ${draws} draws`)
  console.log(
    `  success ${success.value.toFixed(10)}${fraction} (${success.kind}); the theorem promises ${bound}`
  )
}

check('Continuous: exponential(1)', M.exponential(1), 1, 0.1, 0.1)
check(
  'Mixed: 0.3 at 0.5, 0.7 on uniform(0, 1)',
  M.mixture([
    [M.dirac(0.5), 0.3],
    [M.uniform(0, 1), 0.7]
  ]),
  0.6,
  0.2,
  0.3
)

const fairCoin = M.uniformInt(0, 1)
const found = theta(fairCoin, 0.5, 0.25)
if (found._tag === 'Some') {
  const mass = M.probability(fairCoin, M.sets.icc(found.value, 0.5)).rational
  console.log(
    '\nTextbook proofs pick a θ with μ[θ, t] = ε. A fair coin on {0, 1}, t = 0.5, ε = 0.25 has none:'
  )
  console.log(`  θ = ${found.value} and μ[θ, t] = ${String(mass)}`)
}

export default denot(M.uniformInt(1, 6), 4, 4)
