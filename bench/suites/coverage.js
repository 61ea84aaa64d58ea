// How often the interval of an answer holds the truth, for each kind of answer that has one.
import assert from 'node:assert/strict'
import * as M from '../../dist/index.js'
import { families, measureCoverage, UNPROMISED } from '../../test/support/coverage.js'

const QUERIES = { bounded: 200, numeric: 40, sampled: 1000 }
const SECONDS_PER_FAMILY = 4
const BATCH = { bounded: 10, numeric: 2, sampled: 50 }

/** Bounds always hold. A 95% interval that holds under 92% of the time in thousands of queries is wrong. */
const LEAST_SHARE = { bounded: 1, numeric: 0.9, sampled: 0.92 }

for (const [kind, ofKind] of Object.entries(families(M))) {
  let [allCovered, allAnswered] = [0, 0]
  for (const [name, family] of Object.entries(ofKind)) {
    let [covered, answered, asked] = [0, 0, 0]
    const end = performance.now() + 1000 * SECONDS_PER_FAMILY
    for (; asked < QUERIES[kind] && performance.now() < end; asked += BATCH[kind]) {
      const batch = measureCoverage(M, `${name} ${asked}`, family, BATCH[kind], { n: 4000 })
      covered += batch.covered
      answered += BATCH[kind] - batch.refused
    }
    console.log(
      `${kind}, ${name}: ${covered} of ${answered}${answered < asked ? `, ${asked - answered} refused` : ''}`
    )
    if (name === UNPROMISED) {
      console.log('  (a known limit of integrating an opaque function, left out of the total)')
      continue
    }
    allCovered += covered
    allAnswered += answered
  }
  console.log(
    `${kind}: ${((100 * allCovered) / allAnswered).toFixed(1)}% of ${allAnswered} intervals hold the truth\n`
  )
  assert.ok(allCovered >= LEAST_SHARE[kind] * allAnswered, `${kind} intervals miss too often`)
}
