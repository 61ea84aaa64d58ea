import { execFileSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'

const runner = fileURLToPath(new URL('../peers/webppl.cjs', import.meta.url))

/** Times an expression over `peers/models.wppl` in another process. Compiling it is not timed. */
export const webppl = (expression) =>
  JSON.parse(
    execFileSync(process.execPath, ['--max-old-space-size=4096', runner, expression], {
      encoding: 'utf8',
      timeout: 120_000
    })
  )
