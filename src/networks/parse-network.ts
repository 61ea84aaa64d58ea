import { unpacked } from '../io/gzip.js'
import { badInput, textOf } from '../io/input.js'
import { readBif } from './bif.js'
import { type Format, formatOf } from './formats.js'
import { readHugin } from './hugin.js'
import { fromJson } from './json.js'
import type { Network } from './network.js'
import { readXdsl } from './xdsl.js'
import { checkEncoding, parseXml } from './xml.js'
import { readXmlBif } from './xmlbif.js'

const READERS: Record<Format, (operation: string, text: string) => Network> = {
  BIF: readBif,
  Hugin: readHugin,
  JSON: (_, text) => fromJson(text),
  XDSL: (operation, text) => readXdsl(parseXml(operation, text)),
  XMLBIF: (operation, text) => readXmlBif(parseXml(operation, text))
}

/**
 * Reads a network from the text or the bytes of a file in BIF, XMLBIF, Hugin's `.net`, GeNIe's `.xdsl` or JSON. The
 * bytes may be compressed with gzip. A fault is an `invalid-input` that gives its line.
 * @example
 * const { parseNetwork } = await import('giry-ts/networks')
 * const network = parseNetwork('net {} node coin { states = ("H" "T"); } potential (coin) { data = (0.5 0.5); }')
 * assert.deepEqual(network.node('coin').states, ['H', 'T'])
 */
export const parseNetwork = (file: string | Uint8Array | ArrayBuffer): Network => {
  const contents = unpacked('parseNetwork', file)
  const text = textOf('parseNetwork', contents)
  if (!/\S/.test(text)) throw badInput('parseNetwork', 'the file is empty')
  const format = formatOf('parseNetwork', text)
  checkEncoding('parseNetwork', contents, text)
  return READERS[format](`parseNetwork (${format})`, text)
}
