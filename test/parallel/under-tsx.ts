import { sampleParallel } from '../../dist/parallel/index.js'

const once = { n: 1, seed: 1 }
const typed = await sampleParallel(
  { module: new URL('./typed-model.ts', import.meta.url), export: 'seven' },
  once
)
const [face] = await sampleParallel<number>(
  { module: 'test/parallel/models.js', export: 'die', args: [1] },
  once
)
console.log(`${typed} ${6 * face}`)
