import { mkdtempSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { buildSync } from 'esbuild'

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url))

/** The exports of a file of the tests. It is TypeScript, so it is bundled with the library's source. */
export const loadChecks = (path) => {
  // From here the bundle finds Babel.
  const folder = mkdtempSync(inProject('node_modules/.giry-checks-'))
  const outfile = join(folder, 'checks.cjs')
  try {
    buildSync({
      entryPoints: [inProject(path)],
      alias: { 'giry-ts': inProject('src/index.ts'), 'giry-ts/runtime': inProject('src/runtime/index.ts') },
      external: ['@babel/*'],
      bundle: true,
      platform: 'node',
      outfile
    })
    return createRequire(import.meta.url)(outfile)
  } finally {
    rmSync(folder, { recursive: true })
  }
}
