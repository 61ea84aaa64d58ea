import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'

/** What tsc has to say about a project: nothing, if it is sound. */
export const typeErrors = (project: string) => {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc')
  const { status, stdout, stderr } = spawnSync(process.execPath, [tsc, '-p', project], { encoding: 'utf8' })
  return status === 0 ? '' : stdout + stderr || 'tsc was stopped'
}
