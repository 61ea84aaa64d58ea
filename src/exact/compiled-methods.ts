// Only giry-ts/runtime imports this file. See compiled-code.ts.
import { Lifting } from '../lifting/lift.js'
import { compiledBody } from '../machine/compiled/run.js'
import type { CompiledMethods } from './compiled-code.js'
import { CompiledGenerators, Independence, RepeatedPrograms } from './solvers/chains/compiled/index.js'
import { WithWholeTails } from './tails/index.js'

export const COMPILED_METHODS: CompiledMethods = {
  pluginsFor: (pass, settings) => {
    const independence = new Independence(pass, settings.interferes)
    return {
      domains: [
        new CompiledGenerators(pass, { ...settings, independence }),
        new RepeatedPrograms(pass, independence)
      ],
      keepIdentities: (objects) => independence.topLevel.add(objects)
    }
  },
  hasMachine: (node) => compiledBody(node) !== undefined,
  withTwins: (node) => new Lifting().program(node),
  withWholeTails: (node, count) => new WithWholeTails(count).program(node)
}
