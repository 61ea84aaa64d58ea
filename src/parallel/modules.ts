import { fileURLToPath } from 'node:url'
import { install } from '../plugins/install.js'
import type { Loader } from '../plugins/loader.js'

/** Loads the files of one worker thread, compiling those that start with 'use giry'. */
export class Modules {
  private isInstalled: boolean = false
  private loader: Loader | undefined = undefined

  /** Every worker loads the same files, so only one `showsWarnings`. */
  async import(url: string, showsWarnings: boolean): Promise<Record<string, unknown>> {
    if (!this.isInstalled) install({ isQuiet: !showsWarnings })
    this.isInstalled = true
    if (!/\.[cm]?ts$/.test(url)) return (await import(url)) as Record<string, unknown>
    const { Loader } = await import('../plugins/loader.js')
    this.loader ??= new Loader(import.meta.url, { interopDefault: false }, !showsWarnings)
    return this.loader.jiti.import(fileURLToPath(url))
  }

  /** The stack of an error, with the user's own lines. */
  stackOf(error: Error): string | undefined {
    this.loader?.locate(error)
    return error.stack
  }
}
