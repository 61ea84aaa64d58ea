// Design comes first; then the server and the client are built side by side; then the release. Each task's
// days are a 90% interval.
'use giry'
import * as M from 'giry-ts'

const project = M.gen(function* () {
  const design = yield* M.fromInterval(3, 8)
  const server = yield* M.fromInterval(5, 20)
  const client = yield* M.fromInterval(6, 15)
  const release = yield* M.fromInterval(1, 4)
  return design + Math.max(server, client) + release
})

const report = (name: string, { value, lower, upper, kind }: M.Answer) =>
  console.log(`${name} = ${value.toFixed(5)} ± ${((upper - lower) / 2).toExponential(0)} (${kind})`)

for (const p of [50, 85, 95]) report(`P${p}`, M.quantile(project, p / 100))
report(
  'P(done within 25 days)',
  M.probability(project, (days) => days <= 25)
)

export default project
