import { pipe } from 'fp-ts/lib/function.js'
import { expect, it } from 'vitest'
import * as M from '../../src/index.js'

it('a scope that a step reads and keeps never gains later fields', () => {
  const program = pipe(
    M.Do,
    M.bind('notes', () => M.map((): object[] => [])(M.bernoulli(0.5))),
    M.bind('a', (scope) => {
      scope.notes.push(scope)
      return M.bernoulli(0.5)
    }),
    M.bind('b', () => M.bernoulli(0.5)),
    M.map(({ notes }) => Object.keys(notes[0]).join())
  )
  expect(new Set(M.sample(program, { n: 50, seed: 1 }))).toEqual(new Set(['notes']))
})
