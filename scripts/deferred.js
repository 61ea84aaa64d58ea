// Reading the interpreters takes Node twice as long as starting does. So its root entry point has the language and
// the distributions, and loads the rest when one of their functions is first called.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'

const EXPORTS_AN_INTERPRETER = /from '\.\/(exact|sampling|inference|query|risk)\//

const forwarding = (names) => `
let loaded
const interpreters = () => (loaded ??= require('./interpreters.cjs'))
// Jest may forget its modules between tests, and would then give the interpreters a second \`Measure\`.
if (process.env.JEST_WORKER_ID !== undefined) interpreters()
${names.map((name) => `export const ${name} = (...args) => interpreters().${name}(...args)`).join('\n')}
`

/** Splits the root module in a folder. Gives the file of each of the two entry points, and a way to remove them. */
export const splitRoot = async (modules) => {
  const lines = readFileSync(resolve(modules, 'index.js'), 'utf8').split('\n')
  const files = { index: resolve(modules, 'language.js'), interpreters: resolve(modules, 'interpreters.js') }
  writeFileSync(files.interpreters, lines.filter((line) => EXPORTS_AN_INTERPRETER.test(line)).join('\n'))
  const deferred = await import(pathToFileURL(files.interpreters).href)
  for (const [name, value] of Object.entries(deferred))
    if (typeof value !== 'function' || String(value).startsWith('class'))
      throw new Error(`The export ${name} is no plain function, so Node cannot load it on its first call.`)
  const language = lines.filter((line) => !EXPORTS_AN_INTERPRETER.test(line))
  writeFileSync(files.index, language.join('\n') + forwarding(Object.keys(deferred)))
  return { files, remove: () => Object.values(files).forEach((file) => rmSync(file)) }
}
