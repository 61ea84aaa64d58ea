import { fileURLToPath } from 'node:url'
import { expect, it } from 'vitest'
import { typeErrors } from './support/typecheck.js'

it('type-checks the examples and the type-level tests against the built declarations', () => {
  expect(typeErrors(fileURLToPath(new URL('types/tsconfig.json', import.meta.url)))).toBe('')
})
