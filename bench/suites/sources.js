// node bench/suites/sources.js [FROM] [TO]: holds the generated source files of the seeds from FROM up to TO to the
// compiler's contract. A seed always names the same file, so a long search can be run in parts.
import { loadChecks } from '../lib/checks.js'

const [from = 0, to = from + 2000] = process.argv.slice(2).map(Number)
const { judge, sourceFor } = loadChecks('test/compiler/support/judge.ts')

const counts = { followed: 0, 'not followed': 0, refused: 0, 'too large': 0, failed: 0 }
for (let seed = from; seed < to; seed++)
  try {
    counts[judge(seed)]++
  } catch (error) {
    counts.failed++
    console.log(`Seed ${seed}: ${error.message}\n${sourceFor(seed)}`)
  }
const listed = Object.entries(counts).map(([verdict, count]) => `${count} ${verdict}`)
console.log(`Seeds ${from} up to ${to}: ${listed.join(', ')}`)
if (counts.failed > 0) process.exitCode = 1
