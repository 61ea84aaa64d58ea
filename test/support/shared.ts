import { existsSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

/** A path in the folder of third-party data that may stand beside the checkout. */
export const sharedPath = (path: string) => fileURLToPath(new URL(`../../../shared/${path}`, import.meta.url))

/** Tests that read that folder use `describe.skipIf(!hasShared)`. */
export const hasShared = existsSync(sharedPath('data/iris.csv'))
