import { fromJson, parseBif, toMeasure } from 'giry-ts/networks'
import { describe, expect, it } from 'vitest'
import { expectRefusal } from '../support/errors.js'

const BIF = `network lawn {
}
variable rain { type discrete [ 2 ] { 0, 1 }; }
variable hose { type discrete [ 2 ] { off, on }; }
variable grass { type discrete [ 2 ] { dry, wet }; }
probability ( rain ) { table 0.8, 0.2; }
probability ( hose ) { table 0.6, 0.4; }
probability ( grass | rain, hose ) {
  (1, on) 0.1, 0.9;
  (0, off) 1, 0;
  (1, off) 0.2, 0.8;
  (0, on) 0.3, 0.7;
}`
const nodes = [
  { name: 'rain', states: ['0', '1'], parents: [], table: [[0.8, 0.2]] },
  { name: 'hose', states: ['off', 'on'], parents: [], table: [[0.6, 0.4]] },
  {
    name: 'grass',
    states: ['dry', 'wet'],
    parents: ['rain', 'hose'],
    table: [
      [1, 0],
      [0.3, 0.7],
      [0.2, 0.8],
      [0.1, 0.9]
    ]
  }
]

describe('parseBif', () => {
  it.each([
    ['rows in any order', BIF],
    ['CRLF and a byte order mark', `\ufeff${BIF.replaceAll('\n', '\r\n')}`],
    ['CR and comments', BIF.replaceAll('\n', ' // note\r/* a; } */')],
    ['UTF-16', Buffer.from(`\ufeff${BIF}`, 'utf16le')],
    ['properties', BIF.replaceAll('{\n', '{ property at = (1, 2); property "a; http://b" ;\n')],
    ['quotes and no commas or bar', BIF.replace(/rain|hose|wet/g, '"$&"').replace(/[,|]/g, '')],
    ['a default row', BIF.replace('(1, off)', 'default')],
    ['a table with parents', BIF.replace(/\(1, on[^}]*/, 'table 1 0.3 0.2 1e-1 0 .7 0.8 0.9;')]
  ])('reads %s', (_, text) => expect(parseBif(text).nodes).toEqual(nodes))

  it.each([
    ['(0, on) 0.3, 0.7;', '', 'line 8', "no row for ['0', 'on']"],
    ['(0, off)', '(0, ofv)', 'line 10', "nearest is 'off'"],
    ['(0, off)', '(1, on)', 'line 10', 'two rows'],
    ['0.3, 0.7', '0.3, 0.6', 'line 12', 'sums to 0.9'],
    ['0.3, 0.7', '-0.3, 1.3', 'line 12', '-0.3'],
    ['0.3, 0.7', '0,3, 0,7', 'line 12', '4 numbers'],
    ['| rain', '| rian', 'line 8', "nearest is 'rain'"],
    ['( rain ) { table', '( rain | grass ) { default', 'line 8', 'cycle']
  ])('refuses %s changed to %s', (from, to, line, cause) =>
    expectRefusal(() => parseBif(BIF.replace(from, to)), 'invalid-input', line, cause)
  )

  it('refuses a file cut off inside or before a block that it needs', () => {
    for (let end = 0; end < BIF.length; end++)
      expectRefusal(() => parseBif(BIF.slice(0, end)), 'invalid-input', 'line ')
  })
})

describe('fromJson', () => {
  it('reads values, text and its own output, with nodes in any order', () => {
    for (const json of [{ nodes: nodes.toReversed() }, JSON.stringify(parseBif(BIF))])
      expect(fromJson(json).nodes).toEqual(nodes)
  })

  it('says where a fault lies', () => {
    expectRefusal(() => fromJson('{\n"nodes": ['), 'invalid-input', 'line 2')
    expectRefusal(() => fromJson({ nodes: nodes.slice(1) }), 'invalid-input', 'nodes[1].parents', "'rain'")
    expectRefusal(() => fromJson({ nodes: [{ ...nodes[0], table: [] }] }), 'invalid-input', 'nodes[0].table')
  })
})

it('toMeasure refuses evidence that the network does not know', () => {
  const given = (evidence) => () => toMeasure(parseBif(BIF), { evidence })
  expectRefusal(given({ gras: 'wet' }), 'invalid-input', "nearest is 'grass'")
  expectRefusal(given({ grass: ['dry', 'Wet'] }), 'invalid-input', "nearest is 'wet'")
  expectRefusal(given({ rain: 1 }), 'invalid-input', 'strings')
})
