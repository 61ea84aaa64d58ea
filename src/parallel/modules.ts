import { fileURLToPath } from 'node:url'
import { install } from '../plugins/install.js'
import type { Loader } from '../plugins/loader.js'

/** Loads the files of one worker thread, compiling those that start with 'use giry'. */
export class Modules {
  private isInstalled: boolean = false
  /** Each model has its own, as each may have its own tsconfig.json. */
  private readonly loaders: Map<string, Loader> = new Map()

  /** Every worker loads the same files, so only one `showsWarnings`. */
  async import(url: string, showsWarnings: boolean): Promise<Record<string, unknown>> {
    if (!this.isInstalled) install({ lendsLibrary: true, isQuiet: !showsWarnings })
    this.isInstalled = true
    if (!/\.[cm]?ts$/.test(url)) return (await import(url)) as Record<string, unknown>
    const { Loader } = await import('../plugins/loader.js')
    const file = fileURLToPath(url)
    const loader = this.loaders.get(file) ?? new Loader(file, { interopDefault: false }, !showsWarnings)
    this.loaders.set(file, loader)
    return loader.jiti.import(file)
  }

  /** The stack of an error, with the user's own lines. */
  stackOf(error: Error): string | undefined {
    for (const loader of this.loaders.values()) loader.locate(error)
    return error.stack
  }
}
