// Tells whether two machines would run the same code.
import { createHash } from 'node:crypto'
import { readFileSync, statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { installed } from '../parallel/installed.js'

export interface Versions {
  readonly library: string
  readonly model: string
}

/** A relative path in an import, a `require` or a `new URL`. */
const RELATIVE_PATH = /\b(?:from|import|require|new URL)\s*\(?\s*['"`](\.\.?\/[^'"`\n]*)['"`]/g
const ENDINGS = ['', '.ts', '.js', '/index.ts', '/index.js']

const isFile = (path: string): boolean => {
  try {
    return statSync(path).isFile()
  } catch {
    return false
  }
}

/** TypeScript imports name the `.js` that a `.ts` file would become. */
const fileAt = (path: string): string | undefined =>
  [...ENDINGS.map((ending) => path + ending), path.replace(/js$/, 'ts')].find(isFile)

/** A digest of a file and of all that it reaches by relative paths. Line ends do not count, as Git may change them. */
const digestFrom = (entry: string): string => {
  const hash = createHash('sha256')
  const files = new Set([entry])
  // The loop also visits the files that it adds.
  for (const file of files) {
    const text = readFileSync(file, 'latin1').replaceAll('\r\n', '\n')
    hash.update(`${text.length}:${text}`, 'latin1')
    if (!/\.[cm]?[jt]s$/.test(file)) continue
    for (const [, path] of text.matchAll(RELATIVE_PATH)) {
      const found = fileAt(resolve(dirname(file), Buffer.from(path, 'latin1').toString()))
      if (found !== undefined) files.add(found)
    }
  }
  return hash.digest('hex').slice(0, 16)
}

/** The number of this release and a digest of its code, since builds from Git share a number. */
export const libraryVersion = (operation: string, model?: string): string => {
  const { require } = installed(operation, model)
  const { version } = require('giry-ts/package.json') as { version: string }
  return `${version}+${digestFrom(require.resolve('giry-ts'))}`
}

export const modelVersion: (file: string) => string = digestFrom
