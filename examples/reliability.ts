// A line of 50 stations, each with two pumps, works if every station has a pump that runs. A heat wave makes
// all pumps fail more often. There are 2^101 cases, but each step reads only a few fields.
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'

type State = Record<string, boolean>

const pump = ({ hot }: State) => M.bernoulli(hot ? 0.9 : 0.99)

let line: M.Measure<State> = pipe(
  M.Do,
  M.apS('hot', M.bernoulli(0.05)),
  M.let('flows0', () => true)
)
for (let i = 1; i <= 50; i++) {
  const [main, spare, flows]: string[] = [`main${i}`, `spare${i}`, `flows${i}`]
  line = pipe(
    line,
    M.bind(main, pump),
    M.bind(spare, pump),
    M.let(flows, (s) => s[`flows${i - 1}`] && (s[main] || s[spare]))
  )
}

const works = M.probability(line, (s) => s.flows50)
const hot = M.probability(
  pipe(
    line,
    M.filter((s) => !s.flows50)
  ),
  (s) => s.hot
)
console.log(`P(the line works) = ${works.value.toFixed(6)} (${works.kind})`)
console.log(`P(heat wave | it failed) = ${hot.value.toFixed(6)} (${hot.kind})`)
