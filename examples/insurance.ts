// A policy pays a loss above a deductible of 500, up to a cap of 5,000. The payout has two atoms and a density.
'use giry'
import * as M from 'giry-ts'

const payout = M.gen(function* () {
  const loss = (yield* M.bernoulli(0.2)) ? yield* M.exponential(1 / 2000) : 0
  return Math.min(Math.max(loss - 500, 0), 5000)
})

const law = M.law(payout)
console.log(`P(nothing is paid) = ${law.mass(0).toFixed(6)} (${law.method})`)
console.log(`P(the cap is paid) = ${law.mass(5000).toFixed(6)} (${law.method})`)
console.log(`95th percentile = ${law.quantile(0.95).toFixed(6)} (${law.method})`)
const premium = M.expectation(payout, (x) => x)
console.log(`Fair premium = ${premium.value.toFixed(6)} (${premium.kind})`)

export default payout
