import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { buildSync } from 'esbuild'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { arbitrarySet } from 'giry-ts/testing'

const USE = `
T.assertSameLaw(T.M.binomial(1, 0.5), T.M.uniformInt(0, 1))
T.assertProbability(T.M.bernoulli(0.5), (heads) => heads, { equals: 0.5 })
T.assertSamplesFrom(() => 1, T.M.of(1), { n: 10 })
try { T.arbitraryMeasure() } catch (error) { console.log(error.code, error.message) }`

it('asserts without fast-check, from import and from require', () => {
  const folder = mkdtempSync(join(tmpdir(), 'giry-'))
  try {
    buildSync({
      stdin: {
        contents: `export * from './src/testing/index.ts'; export * as M from './src/index.ts'`,
        resolveDir: join(import.meta.dirname, '../..')
      },
      external: ['fast-check'],
      bundle: true,
      format: 'esm',
      outfile: join(folder, 'testing.mjs')
    })
    const loaders = {
      'a.mjs': `import * as T from './testing.mjs'`,
      'b.cjs': `const T = require('./testing.mjs')`
    }
    for (const [name, load] of Object.entries(loaders)) {
      writeFileSync(join(folder, name), load + USE)
      const output = execFileSync(process.execPath, [name], { cwd: folder, encoding: 'utf8', env: {} })
      expect(output).toMatch(/^unsupported arbitraryMeasure: .*npm install --save-dev fast-check/)
    }
  } finally {
    rmSync(folder, { recursive: true })
  }
})

it('uses the fast-check that it is given', () => expect(arbitrarySet({ fc })).toBeInstanceOf(fc.Arbitrary))
