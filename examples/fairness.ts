// A decision tree screens applicants. Does it accept one group at least four fifths as often as the other?
'use giry'
import * as M from 'giry-ts'
import { privacy } from 'giry-ts/information'

const accepted = (minority: boolean) =>
  M.gen(function* () {
    const degree = yield* M.bernoulli(minority ? 0.3 : 0.45)
    const test = yield* M.normal(degree ? 70 : 60, 10)
    const years = yield* M.exponential(minority ? 1 / 5 : 1 / 6)
    return test > 80 || (degree ? years > 3 : test > 60 && years > 8)
  })

// A decision is fair if it keeps the group private. Here acceptance reveals the most.
const { epsilon, witness } = privacy(accepted, [[false, true]])
const [majority, minority] = witness.likelihoods.map((rate) => rate.toFixed(8))
console.log(`Minority acceptance rate = ${minority}\nMajority acceptance rate = ${majority}`)
console.log(`Ratio = ${Math.exp(-epsilon.value).toFixed(8)} (${epsilon.kind})`)

export default M.gen(function* () {
  const minority = yield* M.bernoulli(0.3)
  return { minority, accepted: yield* accepted(minority) }
})
