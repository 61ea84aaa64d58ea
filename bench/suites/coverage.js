// How often the interval of an answer holds the truth, for each kind of answer that has one.
// FAMILIES is a pattern that picks families by name, and FAMILY_SECONDS is the most time for each.
// A lower BUDGET gives coarser grids, and so more cases in the time.
import assert from 'node:assert/strict'
import * as M from '../../dist/index.js'
import { families, isUnpromised, measureCoverage } from '../../test/support/coverage.js'

/** No miss in 300 shows a share of 99% with 95% confidence. Two or three draws need FAMILY_SECONDS=600 to get there. */
const QUERIES = { bounded: 200, numeric: 300, sampled: 1000 }
const BATCH = { bounded: 10, numeric: 1, sampled: 50 }
const OPTIONS = {
  bounded: {},
  numeric: { sampling: false, budget: Number(process.env.BUDGET ?? 4e7) },
  sampled: { n: 4000 }
}
const seconds = Number(process.env.FAMILY_SECONDS ?? 4)
const picked = new RegExp(process.env.FAMILIES ?? '')

/** Bounds always hold. A 95% interval that holds under 92% of the time in thousands of queries is wrong. */
const LEAST_SHARE = { bounded: 1, numeric: 0.99, sampled: 0.92 }

for (const [kind, ofKind] of Object.entries(families(M))) {
  let [allCovered, allAnswered] = [0, 0]
  for (const [name, family] of Object.entries(ofKind).filter(([name]) => picked.test(`${kind}, ${name}`))) {
    let [covered, answered, asked, unnoted] = [0, 0, 0, 0]
    const misses = []
    const end = performance.now() + 1000 * seconds
    for (; asked < QUERIES[kind] && performance.now() < end; asked += BATCH[kind]) {
      const batch = measureCoverage(M, `${name} ${asked}`, family, BATCH[kind], OPTIONS[kind])
      covered += batch.covered
      answered += BATCH[kind] - batch.refused
      unnoted += batch.missesWithoutNote
      misses.push(...batch.misses)
    }
    console.log(
      `${kind}, ${name}: ${covered} of ${answered}${answered < asked ? `, ${asked - answered} refused` : ''}`
    )
    if (isUnpromised(name)) {
      console.log('  (a known limit of integrating an opaque function, left out of the total)')
      assert.equal(unnoted, 0, `${name}: an interval missed without a note`)
      continue
    }
    if (kind === 'numeric' && covered < LEAST_SHARE.numeric * answered) {
      console.log(misses.map((miss) => `  ${miss}`).join('\n'))
      process.exitCode = 1
    }
    allCovered += covered
    allAnswered += answered
  }
  if (allAnswered === 0) continue
  console.log(
    `${kind}: ${((100 * allCovered) / allAnswered).toFixed(1)}% of ${allAnswered} intervals hold the truth\n`
  )
  assert.ok(allCovered >= LEAST_SHARE[kind] * allAnswered, `${kind} intervals miss too often`)
}
