// Flu or a cold? A small diagnosis network with invented figures, written as an ordinary program.
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'

const patient = pipe(
  M.Do,
  M.bind('winter', () => M.bernoulli(0.25)),
  M.bind('flu', ({ winter }) => M.bernoulli(winter ? 0.1 : 0.01)),
  M.bind('cold', ({ winter }) => M.bernoulli(winter ? 0.3 : 0.1)),
  M.bind('fever', ({ flu, cold }) => M.bernoulli(flu ? 0.9 : cold ? 0.2 : 0.01)),
  M.bind('cough', ({ flu, cold }) => M.bernoulli(flu || cold ? 0.8 : 0.05)),
  M.bind('positive', ({ flu }) => M.bernoulli(flu ? 0.7 : 0.02))
)

const ill = pipe(
  patient,
  M.filter(({ fever, cough }) => fever && cough)
)
const tested = pipe(
  ill,
  M.filter(({ positive }) => positive)
)

for (const [findings, program] of [
  ['fever and cough', ill],
  ['fever, cough and a positive test', tested]
] as const) {
  const flu = M.probability(program, (person) => person.flu)
  console.log(`P(flu | ${findings}) = ${flu.value.toFixed(6)} (${flu.kind})`)
}

export default pipe(
  tested,
  M.map(({ flu, cold }) => ({ flu, cold }))
)
