import { execFileSync } from 'node:child_process'
import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
import { expect, it } from 'vitest'

it('type-checks the examples and the type-level tests against the built declarations', () => {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc')
  const project = fileURLToPath(new URL('types/tsconfig.json', import.meta.url))
  let errors = ''
  try {
    execFileSync(process.execPath, [tsc, '-p', project], { encoding: 'utf8' })
  } catch (error) {
    errors = error.stdout || String(error)
  }
  expect(errors).toBe('')
})
