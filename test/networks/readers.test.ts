import { runInNewContext } from 'node:vm'
import { gzipSync } from 'node:zlib'
import { fromJson, parseBif, parseNetwork, toMeasure } from 'giry-ts/networks'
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

  it.each([
    ['[-2.24652_0.983649]', '_0.983649_4.84739]'],
    ['very low', 'very  high'],
    ['[0_1] or less', 'on']
  ])('reads the states %s and %s, as bnlearn writes them', (first, second) => {
    const text = BIF.replace(/\boff\b/g, first)
      .replace(/\bon\b/g, second)
      .replaceAll('hose', 'garden hose')
    const network = parseBif(text)
    expect(network.node('garden hose').states).toEqual([first, second])
    expect(network.node('grass').table).toEqual(nodes[2].table)
  })

  it('refuses a file cut off inside or before a block that it needs', () => {
    for (let end = 0; end < BIF.length; end++)
      expectRefusal(() => parseBif(BIF.slice(0, end)), 'invalid-input', 'line ')
  })
})

const XMLBIF = `<?xml version="1.0"?>
<!DOCTYPE BIF [ <!ELEMENT BIF ( NETWORK )*> <!ENTITY soaked "wet"> ]>
<BIF VERSION="0.3"><NETWORK><NAME>lawn &amp; garden</NAME>
<VARIABLE TYPE="nature"><NAME>rain</NAME><OUTCOME>0</OUTCOME><OUTCOME>&#49;</OUTCOME></VARIABLE>
<VARIABLE><NAME>hose</NAME><OUTCOME>off</OUTCOME><OUTCOME><![CDATA[on]]></OUTCOME></VARIABLE>
<VARIABLE><NAME> grass </NAME><OUTCOME>dry</OUTCOME><OUTCOME>wet</OUTCOME><PROPERTY>x</PROPERTY></VARIABLE>
<DEFINITION><FOR>rain</FOR><TABLE>0.8 0.2</TABLE></DEFINITION>
<DEFINITION><FOR>hose</FOR><TABLE>0.6 0.4</TABLE></DEFINITION>
<DEFINITION><FOR>grass</FOR><GIVEN>rain</GIVEN><GIVEN>hose</GIVEN>
<TABLE>1 0 0.3 0.7 <!-- it rains --> 0.2 0.8 1.0E-1 0.9</TABLE></DEFINITION>
</NETWORK></BIF>`

const HUGIN = `% The lawn
net { node_size = (80 40); HR_Desc = "a \\"lawn\\"; 50% {
shade}"; }
discrete node rain { subtype = number; states = ("" ""); state_values = (0 1); }
node hose { label = ""; states = ("off" "on"); }
node grass { states = ( "dry" "wet" ); position = (1 -2); }
potential (rain) { data = (0.8 0.2); }
potential (hose |) { data = ( 0.6 0.4 ); experience = (10); }
potential (grass | rain hose) {
  data = (((1 0) (0.3 0.7)) % rain=0
          ((0.2 0.8) (0.1 0.9)));
}`

const XDSL = `<?xml version="1.0" encoding="ISO-8859-1"?>
<smile version="1.0" id="lawn"><nodes>
<cpt id="rain"><state id="0"/><state id="1"/><probabilities>0.8 0.2</probabilities></cpt>
<cpt id="hose"><state id="off"/><state id="on"/><probabilities>0.6 0.4</probabilities></cpt>
<cpt id="grass"><state id="dry"/><state id="wet"/><parents>rain hose</parents>
<probabilities>1 0 0.3 0.7 0.2 0.8 0.1 0.9</probabilities></cpt>
</nodes><extensions><genie><node id="rain"><name>Rain</name></node></genie></extensions></smile>`

const FILES = { BIF, XMLBIF, HUGIN, XDSL, JSON: JSON.stringify({ nodes }) }

describe('parseNetwork', () => {
  it.each(Object.entries(FILES))('reads %s, also indented or compressed', (_, text) => {
    const halves = Buffer.concat([gzipSync(text.slice(0, 50)), gzipSync(text.slice(50))])
    for (const file of [text, `\n  ${text}`, gzipSync(text), halves])
      expect(parseNetwork(file).nodes).toEqual(nodes)
  })

  it.each(Object.entries(FILES))('refuses %s wherever it is cut off', (_, text) => {
    for (const whole of [Buffer.from(text), gzipSync(text)])
      for (let end = 0; end < whole.length; end++)
        expectRefusal(() => parseNetwork(whole.subarray(0, end)), 'invalid-input')
  })

  it('reads a Hugin class, and a deterministic node of GeNIe', () => {
    const asClass = `class lawn { inputs = (); ${HUGIN.slice(HUGIN.indexOf('discrete'))} }`
    expect(parseNetwork(asClass).nodes).toEqual(nodes)
    const fixed = `<deterministic id="mow"><state id="no"/><state id="yes"/><parents>grass</parents>
      <resultingstates>yes no</resultingstates></deterministic></nodes>`
    expect(parseNetwork(XDSL.replace('</nodes>', fixed)).node('mow').table).toEqual([
      [0, 1],
      [1, 0]
    ])
  })

  it.each([
    ['XMLBIF', '>wet<', '>&soaked;<', 'line 6', 'not expanded'],
    ['XMLBIF', '"nature"', '"decision"', 'line 4', "'decision'"],
    ['XMLBIF', '0.3 0.7', '0,3 0,7', 'line 10', "'0,3'"],
    ['XMLBIF', '1 0 0.3', '0.3', 'line 10', '6 numbers, but needs 8'],
    ['XMLBIF', '<GIVEN>rain', '<GIVEN>rian', 'line 9', "nearest is 'rain'"],
    ['XMLBIF', /DEFINITION/g, 'PROBABILITY', 'line 7', 'before version 0.3'],
    ['HUGIN', 'node hose', 'continuous node hose', 'line 5', "'continuous'"],
    ['HUGIN', 'node hose', 'decision hose', 'line 5', "'decision'"],
    ['HUGIN', 'experience = (10)', 'model_data = (Binomial (1, 0.4))', 'line 8', 'expressions'],
    ['HUGIN', 'experience = (10)', 'data = (1 0)', 'line 8', 'twice'],
    ['HUGIN', '"on"', '"off"', 'line 5', 'twice'],
    ['HUGIN', '0.3 0.7', '0.3 0.6', 'line 9', 'sums to 0.9'],
    ['XDSL', /cpt/g, 'noisymax', 'line 3', "'noisymax'"],
    ['XDSL', 'id="hose"', 'id="hose" dynamic="plate"', 'line 4', "'dynamic'"],
    ['XDSL', '<genie>', '<genie app="aGrUM 2.3.2">', 'line 7', 'orders rows differently'],
    ['XDSL', 'id="hose"', 'id="rain"', 'line 4', 'second']
  ])('refuses %s with %s changed to %s', (format, from, to, line, cause) =>
    expectRefusal(() => parseNetwork(FILES[format].replace(from, to)), 'invalid-input', line, cause)
  )

  it.each([
    ['belief network "lawn"\nnode rain {', 'DSC'],
    ['// ~->[DNET-1]->~\n\nbnet lawn {', 'Netica'],
    ['BAYES\n3\n2 2 2', 'UAI'],
    ['<?xml version="1.0"?>\n<ProbModelXML formatVersion="0.2.0">', 'ProbModelXML'],
    ['<!DOCTYPE html><html>', 'web page'],
    ['*Vertices 3', 'Pajek'],
    [gzipSync(BIF).toString('utf8'), 'read as text'],
    [gzipSync(BIF).toString('latin1'), 'read as text'],
    [gzipSync(gzipSync(BIF)), 'gzipped twice'],
    [gzipSync('RDX3\nX\n\0\0\0\x03'), 'R data'],
    [Buffer.from('504b030414000000', 'hex'), 'zip'],
    [Buffer.from('fd377a585a000004', 'hex'), 'xz'],
    [Buffer.from('28b52ffd0458', 'hex'), 'Zstandard']
  ])('names another format, case %#', (file, name) =>
    expectRefusal(() => parseNetwork(file), 'invalid-input', name)
  )

  it.each(['new Uint8Array(bytes)', 'new Uint8Array(bytes).buffer'])(
    'reads %s from another realm',
    (code) => {
      const foreign = (file) => runInNewContext(code, { bytes: Buffer.from(file) })
      for (const read of [parseNetwork, parseBif])
        for (const file of [BIF, gzipSync(BIF)]) expect(read(foreign(file)).nodes).toEqual(nodes)
      expect(fromJson(foreign(FILES.JSON)).nodes).toEqual(nodes)
    }
  )

  it('refuses XML in an encoding that it would garble, and no other', () => {
    const xml = (encoding, state) => XDSL.replace('ISO-8859-1', encoding).replace('wet', state)
    const stateOf = (file) => parseNetwork(file).node('grass').states[1]
    const cyrillic = Buffer.from(xml('windows-1251', '\xe4\xe0'), 'latin1')
    for (const file of [cyrillic, gzipSync(cyrillic)])
      expectRefusal(() => parseNetwork(file), 'invalid-input', 'windows-1251', 'UTF-8')
    const text = xml('windows-1251', 'да')
    for (const file of [text, Buffer.from(text), Buffer.from(text, 'utf16le')])
      expect(stateOf(file)).toBe('да')
    expect(stateOf(Buffer.from(xml('windows-1251', 'wet')))).toBe('wet')
    expect(stateOf(Buffer.from(xml('ISO-8859-1', 'mouillé'), 'latin1'))).toBe('mouillé')
  })

  it('refuses a compressed file that is altered', () => {
    const stored = gzipSync(BIF, { level: 0 })
    stored.write('0.2, 0.8', stored.indexOf('0.8, 0.2'))
    expectRefusal(() => parseNetwork(stored), 'invalid-input', 'damaged')
  })

  it('stops unpacking at the limit, before it meets a damaged end', () => {
    const megabyte = gzipSync(' '.repeat(1e6))
    const file = Buffer.concat([...Array(101).fill(megabyte), megabyte.subarray(0, 20)])
    expectRefusal(() => parseNetwork(file), 'invalid-input', 'limit of 100 MB')
  })

  it('is what parseBif points to for the other formats', () => {
    expect(parseBif(gzipSync(BIF)).nodes).toEqual(nodes)
    expectRefusal(() => parseBif(XDSL), 'invalid-input', 'XDSL', 'parseNetwork')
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
