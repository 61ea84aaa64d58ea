// Two versions of a page, with 100,000 visitors each. Nothing here is sampled.
'use giry'
import * as M from 'giry-ts'

const rate = (conversions: number) =>
  M.gen(function* () {
    const p = yield* M.beta(1, 1)
    yield* M.observe(M.binomial(100_000, p), conversions)
    return p
  })

const [a, b] = [rate(5000), rate(5150)]
const lift = M.gen(function* () {
  return (yield* b) - (yield* a)
})
const options = { sampling: false }

const better = M.probability(lift, (gain) => gain > 0, options)
const loss = M.expectation(lift, (gain) => Math.max(-gain, 0), options)
console.log(`P(B > A) = ${better.value.toFixed(6)} (${better.kind})`)
console.log(`Expected loss of choosing B = ${loss.value.toExponential(4)} (${loss.kind})`)

for (const [name, m] of Object.entries({ A: a, B: b, 'B − A': lift })) {
  const [low, high] = [0.025, 0.975].map((p) => M.quantile(m, p, options))
  console.log(`95% interval of ${name} = ${low.value.toFixed(6)} to ${high.value.toFixed(6)} (${low.kind})`)
}

export default lift
