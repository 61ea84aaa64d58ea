// A model may lie anywhere, even beside another copy of the library. The command and the workers lend it their own.
import Module, { createRequire } from 'node:module'
import { dirname } from 'node:path'

const LIBRARY = /^giry-ts(\/|$)/
const PEERS = /^(fp-ts|io-ts)(\/|$)/
const RUNTIME = 'giry-ts/runtime'

interface Lending {
  readonly lendsLibrary?: boolean
}

/** Whether an import gets this copy's module, whatever the importing file would find. */
export const isAlwaysLent = (specifier: string, { lendsLibrary = false }: Lending): boolean =>
  lendsLibrary && LIBRARY.test(specifier)

/** Whether it does if the file finds none. A compiled helper needs the runtime, wherever it lies. */
export const isLentIfMissing = (specifier: string, { lendsLibrary = false }: Lending): boolean =>
  specifier === RUNTIME || (lendsLibrary && PEERS.test(specifier))

/** Every entry point by its name, for jiti. Each is loaded when it is first read. */
export const libraryModules = (): Record<string, unknown> => {
  const require = createRequire(import.meta.url)
  const { exports } = require('giry-ts/package.json') as { exports: object }
  const names = Object.keys(exports).map((subpath) => `giry-ts${subpath.slice(1)}`)
  return Object.defineProperties(
    {},
    Object.fromEntries(names.map((name) => [name, { get: (): unknown => require(name) }]))
  )
}

/** The folder of each peer, for jiti. */
export const peerFolders = (): Record<string, string> => {
  const require = createRequire(import.meta.url)
  return Object.fromEntries(
    ['fp-ts', 'io-ts'].map((name) => [name, dirname(require.resolve(`${name}/package.json`))])
  )
}

/** Node has no public hook for `require` before 22.15. */
interface Resolver {
  _resolveFilename: (specifier: string, parent: unknown, ...rest: unknown[]) => string
}

/** Lends the library and its peers to every `require` on this thread. */
export const lendToRequire = (): void => {
  const resolver = Module as unknown as Resolver
  const next = resolver._resolveFilename.bind(resolver)
  const own = createRequire(import.meta.url)
  const lending = { lendsLibrary: true }
  let isLending = false
  const lent = (specifier: string): string => {
    isLending = true
    try {
      return own.resolve(specifier)
    } finally {
      isLending = false
    }
  }
  resolver._resolveFilename = (specifier, ...rest) => {
    if (isLending) return next(specifier, ...rest)
    if (isAlwaysLent(specifier, lending)) return lent(specifier)
    try {
      return next(specifier, ...rest)
    } catch (error) {
      if (isLentIfMissing(specifier, lending)) return lent(specifier)
      throw error
    }
  }
}
