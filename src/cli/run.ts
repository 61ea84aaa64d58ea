import { Console } from 'node:console'
import { show } from '../errors/show.js'
import { writeDraws } from './draws.js'
import { runModel } from './methods.js'
import { ModelFile } from './model.js'
import type { RunOptions } from './options.js'
import { render } from './output.js'
import { withProgress } from './progress.js'

/** `giry run`. */
export const runCommand = async (file: string, options: RunOptions): Promise<void> => {
  const { seed, component } = options
  // What the model logs must not spoil the JSON.
  if (options.json) globalThis.console = new Console(process.stderr)
  const source = new ModelFile(file)
  try {
    const model = await source.load(options)
    await withProgress(async (progress) => {
      const { method, json, lines, chart, draws } = runModel(model, options, progress)
      const chosen = options.method === 'auto' ? ' (chosen automatically)' : ''
      const unused =
        (method === 'enumerate' || method === 'law') && options.draws === undefined ? ' (not needed)' : ''
      const printed = await render(
        {
          json: () => ({ method, seed, result: json() }),
          lines: () => [`Method: ${method}${chosen}`, `Seed: ${show(seed)}${unused}`, ...lines()],
          chart,
          chartOptions: { components: component }
        },
        options
      )
      if (options.draws !== undefined) writeDraws(draws(), options.draws, options.data)
      return printed
    })
  } catch (error) {
    throw source.explain(error)
  }
}
