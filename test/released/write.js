// Stores what a release writes, for later releases to open. Give it a built checkout of that release:
//   npx tsx test/released/write.js CHECKOUT
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import * as t from 'io-ts'
import * as programs from './programs.js'

const checkout = process.argv[2]
const load = (file) => import(pathToFileURL(resolve(checkout, file)).href)
const M = await load('dist/index.js')
const codec = await load('dist/codec/index.js')
const networks = await load('dist/networks/index.js')
const { families } = await load('examples/explorer/families.ts')
const { fromHash, newPart, presets, toHash } = await load('examples/explorer/state.ts')

const { version } = JSON.parse(readFileSync(resolve(checkout, 'package.json'), 'utf8'))
const folder = new URL(`${version}/`, import.meta.url)
mkdirSync(folder, { recursive: true })

/** Writes a list with one item to a line. */
const store = (name, items) =>
  writeFileSync(
    new URL(`${name}.json`, folder),
    `[\n${items.map((item) => JSON.stringify(item)).join(',\n')}\n]\n`
  )

const right = (result) => {
  if (result._tag === 'Left') throw result.left
  return result.right
}

store(
  'answers',
  Object.entries(programs.answers(M)).map(([name, answer]) => ({
    name,
    json: codec.AnswerCodec.encode(answer)
  }))
)

store(
  'tables',
  Object.entries(programs.tables(M)).map(([name, table]) => ({
    name,
    json: codec.TableCodec(t.unknown).encode(table),
    first: codec.AnswerCodec.encode(table.probability((value) => value === table.entries[0].value))
  }))
)

store(
  'number-specs',
  programs.numberSpecs.map((spec) => {
    const law = M.law(right(codec.decodeMeasure(spec)))
    return { spec, cdf: programs.points.map((x) => [x, law.cdf(x)]) }
  })
)

store(
  'vector-specs',
  programs.vectorSpecs.map(([spec, value]) => ({
    spec,
    value,
    logLikelihood: programs.logLikelihood(M, right(codec.decodeVectorMeasure(spec)), value)
  }))
)

const network = networks.parseBif(programs.bif)
store('networks', [{ json: network, rainGivenDamp: programs.rainGivenDamp(M, networks, network) }])

store(
  'parts',
  programs.runs.map((options) => {
    const parts = Array.from({ length: M.countParts(options) }, (_, i) =>
      M.inferPart(programs.model(M), options, i)
    )
    const posterior = M.mergeParts(parts, options)
    const { weights, logEvidence } = posterior
    return { options, parts, weights, logEvidence, mean: posterior.summary(({ mean }) => mean).mean }
  })
)

const first = fromHash('')
const states = [
  ...presets.map(([, hash]) => fromHash(hash)),
  ...Object.keys(families).map((family) => ({ ...first, parts: [newPart(family, '1')] })),
  { ...first, parts: [newPart('dirac', '1e+2'), newPart('beta', ' .5')], epsilon: '5e-2', n: '0' }
]
store(
  'links',
  states.map((state) => ({ hash: `#${toHash(state)}`, state }))
)
