// Files that a release wrote must open whole in every later one. `write.js` makes them, and they are never edited.
import { readFileSync } from 'node:fs'
import * as M from 'giry-ts'
import {
  AnswerCodec,
  decode,
  decodeMeasure,
  decodeVectorMeasure,
  MeasureSpec,
  TableCodec
} from 'giry-ts/codec'
import * as networks from 'giry-ts/networks'
import * as t from 'io-ts'
import { describe, expect, it } from 'vitest'
import { problemOf } from '../../examples/explorer/problem.js'
import { fromHash } from '../../examples/explorer/state.js'
import { right, throughJson } from '../codec/support.js'
import { logLikelihood, rainGivenDamp } from './programs.js'

const near = (x: number) => expect.closeTo(x, 12)

describe.each(['0.1.0'])('files of release %s', (version) => {
  const stored = (name: string) =>
    JSON.parse(readFileSync(new URL(`${version}/${name}.json`, import.meta.url), 'utf8'))

  it('hold every kind of answer and of table', () => {
    const kinds = (name: string) => new Set(stored(name).map(({ json }) => json.kind))
    expect(kinds('answers')).toEqual(new Set(['exact', 'closed-form', 'bounded', 'numeric', 'sampled']))
    expect(kinds('tables')).toEqual(new Set(['exact', 'closed-form', 'bounded', 'numeric']))
  })

  it.for(stored('answers'))('open the answer $name', ({ json }) => {
    const answer = right(decode(AnswerCodec, json))
    expect(answer).toMatchObject({ value: json.value, lower: Number(json.lower), upper: Number(json.upper) })
    expect(AnswerCodec.encode(answer)).toStrictEqual(json)
  })

  it.for(stored('tables'))('open the table $name, which answers as it did', ({ json, first }) => {
    const codec = TableCodec(t.unknown)
    const table = right(decode(codec, json))
    const entries = json.entries.map((entry) => ({ ...entry, probability: near(entry.probability) }))
    expect(codec.encode(table)).toMatchObject({ ...json, entries })
    const answer = table.probability((value) => JSON.stringify(value) === JSON.stringify(entries[0].value))
    expect(answer).toMatchObject({ kind: first.kind, value: near(first.value) })
    expect(answer.rational?.toString()).toBe(first.rational)
    // A stored table keeps one error for all its entries, so an interval may widen. It must not narrow.
    expect(answer.lower).toBeLessThanOrEqual(first.lower + 1e-12)
    expect(answer.upper).toBeGreaterThanOrEqual(first.upper - 1e-12)
  })

  it.for(stored('number-specs'))('open the distribution $spec', ({ spec, cdf }) => {
    const law = M.law(right(decodeMeasure(spec)))
    for (const [x, p] of cdf) expect(law.cdf(x)).toEqual(near(p))
    if (typeof spec !== 'string') expect(right(decode(MeasureSpec, spec))).toEqual(spec)
  })

  it.for(stored('vector-specs'))(
    'open the distribution $spec',
    ({ spec, value, logLikelihood: expected }) => {
      expect(logLikelihood(M, right(decodeVectorMeasure(spec)), value)).toEqual(near(expected))
      expect(right(decode(MeasureSpec, spec))).toEqual(spec)
    }
  )

  it.for(stored('networks'))('open a network', ({ json, rainGivenDamp: expected }) => {
    const network = networks.fromJson(JSON.stringify(json))
    expect(throughJson(network)).toMatchObject(json)
    expect(rainGivenDamp(M, networks, network)).toBe(expected)
  })

  it.for(stored('parts'))(
    'merge the parts of $options.method',
    ({ options, parts, weights, ...expected }) => {
      const posterior = M.mergeParts<{ mean: number }>(parts, options)
      expect(posterior.draws).toEqual(parts.flatMap(({ draws }) => draws))
      expect(posterior.weights).toEqual(weights.map(near))
      expect(posterior.chains).toMatchObject(parts.flatMap(({ report }) => report ?? []))
      expect(posterior.logEvidence).toEqual(expected.logEvidence && near(expected.logEvidence))
      expect(posterior.summary(({ mean }) => mean).mean).toEqual(near(expected.mean))
      expect(String(posterior)).toContain(`by ${options.method}`)
    }
  )

  it.for(stored('links'))('open the explorer at $hash', ({ hash, state }) => {
    expect(fromHash(hash)).toMatchObject(state)
    expect(problemOf(fromHash(hash))).toHaveProperty('problem.target', Number(state.target))
  })
})
