// A decision tree screens applicants. Does it accept one group at least four fifths as often as the other?
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'

const applicant = pipe(
  M.Do,
  M.bind('minority', () => M.bernoulli(0.3)),
  M.bind('degree', ({ minority }) => M.bernoulli(minority ? 0.3 : 0.45)),
  M.bind('test', ({ degree }) => M.symbolic(M.normal(degree ? 70 : 60, 10))),
  M.bind('years', ({ minority }) => M.symbolic(M.exponential(minority ? 1 / 5 : 1 / 6))),
  M.let(
    'accepted',
    ({ degree, test, years }) =>
      M.R.gt(test, 80) || (degree ? M.R.gt(years, 3) : M.R.gt(test, 60) && M.R.gt(years, 8))
  )
)

const [minority, majority] = [true, false].map((group) =>
  M.probability(
    pipe(
      applicant,
      M.filter((a) => a.minority === group)
    ),
    (a) => a.accepted
  )
)

console.log(`Minority acceptance rate = ${minority.value.toFixed(8)} (${minority.kind})`)
console.log(`Majority acceptance rate = ${majority.value.toFixed(8)} (${majority.kind})`)
console.log(`Ratio = ${(minority.value / majority.value).toFixed(8)} (${minority.kind})`)
