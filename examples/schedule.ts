// Design comes first; then the server and the client are built side by side; then the release. Each task's
// days are a 90% interval.
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'

const days = (low: number, high: number) => M.symbolic(M.fromInterval(low, high))

const project = pipe(
  M.Do,
  M.apS('design', days(3, 8)),
  M.apS('server', days(5, 20)),
  M.apS('client', days(6, 15)),
  M.apS('release', days(1, 4)),
  M.map(({ design, server, client, release }) => M.R.add(M.R.add(design, M.R.max(server, client)), release))
)

const report = (name: string, { value, lower, upper, kind }: M.Answer) =>
  console.log(`${name} = ${value.toFixed(5)} ± ${((upper - lower) / 2).toExponential(0)} (${kind})`)

for (const p of [50, 85, 95]) report(`P${p}`, M.quantile(project, p / 100))
report('P(done within 25 days)', M.probability(project, M.sets.icc(0, 25)))
