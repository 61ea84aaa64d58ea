// This needs the built library, since workers load it.
import { expect, it } from 'vitest'
import * as bayes from '../../dist/bayes/index.js'
import * as M from '../../dist/index.js'
import { inferParallel } from '../../dist/parallel/index.js'
import { located } from './located.js'

const data = [0.3, -1.2, 0.8, 1.9]

it.for(['nuts', 'importance'] as const)(
  'giry-ts/bayes takes a posterior by %s on threads as a local one',
  async (method) => {
    const options = { method, seed: 1, n: 200, chains: 2 }
    const model = { module: new URL('located.js', import.meta.url), export: 'located', args: [data] }
    const [there, here] = [await inferParallel(model, options), M.infer(located(data), options)]
    for (const ask of [bayes.loo, bayes.logLikelihood, bayes.toCsv]) expect(ask(there)).toEqual(ask(here))
    const predicted = (posterior) => M.sample(bayes.predictive(posterior), { n: 5, seed: 1 })
    expect(predicted(there)).toEqual(predicted(here))
    expect(() => bayes.loo(there, { name: 'y' })).toThrow(/no observation is named 'y'/)
  }
)
