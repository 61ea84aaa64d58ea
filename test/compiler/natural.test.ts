import { expect, test } from 'vitest'
import programs from './support/natural.js'

const KINDS = ['exact', 'closed-form']

test.each(Object.keys(programs))('%s, as first written, gets its kind of answer', (name) => {
  const { kind, want, run } = programs[name]
  const answer = run()
  expect(KINDS.slice(0, KINDS.indexOf(kind) + 1)).toContain(answer.kind)
  expect(answer.value / want).toBeCloseTo(1, 10)
})
