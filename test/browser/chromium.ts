import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from 'playwright-core'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome']

const onPath = () =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .find(existsSync)

/** Starts the browser that CHROMIUM names, or else the one on PATH. It makes no requests of its own. */
export const launch = () => {
  const executablePath = process.env.CHROMIUM || onPath()
  if (!executablePath) throw new Error('No Chromium on PATH. Install it, or set CHROMIUM to its full path.')
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync'
  ]
  return chromium.launch({ executablePath, args })
}
