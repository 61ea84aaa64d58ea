// A particle filter follows a drifting position through a hundred noisy readings.
import { pipe } from 'fp-ts/lib/function.js'
import * as M from 'giry-ts'

const readings = Array.from({ length: 100 }, (_, t) => 2 * Math.sin(t / 5))

const position = M.iterate(readings.length, 0, (before, t) =>
  pipe(
    M.normal(0.9 * before, 1),
    M.tap((now) => M.observe(M.normal(now, 1), readings[t]))
  )
)

const posterior = M.infer(position, { method: 'smc', seed: 1, n: 5000 })
console.log(posterior)

const { value, lower, upper, kind } = posterior.expectation((x) => x)
console.log(
  `The last position: ${value.toFixed(3)}, between ${lower.toFixed(3)} and ${upper.toFixed(3)} (${kind})`
)
