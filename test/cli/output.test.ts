import { expect, it } from 'vitest'
import { noteLines, render } from '../../src/cli/output.js'

it("prints an answer's notes as safe text, one to a line", async () => {
  const answer = { kind: 'sampled', value: 1, lower: 0, upper: 2, notes: ['a\u001b[2J\nb', 'c'] } as const
  const output = { json: () => answer, lines: () => noteLines(answer), chart: () => [1, 2] }
  expect(await render(output, {})).toContain('Note: a\\u001b[2J\\u000ab\nNote: c\n')
  expect(JSON.parse(await render(output, { json: true }))).toEqual(answer)
})
