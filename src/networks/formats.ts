// Tells the format of a network file from how it starts, since endings such as .net and .xml are shared.
import { badInput } from '../io/input.js'

const HEAD_LENGTH = 100_000
const LEADING_COMMENTS = /^(?:\s|(?:\/\/|%|#).*|\/\*[^]*?\*\/|<!--[^]*?-->)*/

const READ = [
  ['JSON', /^[{[]/],
  ['Hugin', /^(net\s*\{|(class|(discrete\s+|continuous\s+)?node)\s+\w+\s*\{)/i],
  ['XMLBIF', /^(?=<)[^]*?<BIF[\s>]/i],
  ['XDSL', /^(?=<)[^]*?<smile[\s>]/i]
] as const

const CONVERT = 'Save it as BIF, XMLBIF, Hugin .net, GeNIe .xdsl or JSON'
const UNPACK = 'Unpack it first'
const DOWNLOAD = 'Download the file itself'

const NOT_READ: ReadonlyArray<readonly [name: string, start: RegExp, remedy: string]> = [
  ['a DSC file', /^belief\s+network\b/, CONVERT],
  ['a Netica file', /^bnet\s/, CONVERT],
  ["in GeNIe's older DSL format", /^net\s+\w+\s*\{/, CONVERT],
  ['a UAI file', /^(BAYES|MARKOV)\s/, CONVERT],
  ['a Graphviz drawing, which has no probabilities', /^(strict\s+)?(di)?graph\b/, CONVERT],
  ['a Pajek graph, which has no probabilities', /^\*(vertices|network)\b/i, CONVERT],
  ['R data (.rda or .rds)', /^(RD[XA]\d\n|X\n\0)/, "Save it with bnlearn's write.bif"],
  ['a ProbModelXML file', /^(?=<)[^]*?<ProbModelXML\b/, CONVERT],
  ['an XBN file', /^(?=<)[^]*?<ANALYSISNOTEBOOK\b/i, CONVERT],
  ['a PMML file', /^(?=<)[^]*?<PMML\b/, CONVERT],
  ['a web page', /^<(!doctype\s+)?html\b/i, DOWNLOAD],
  ['XML of an unknown kind', /^</, CONVERT],
  ['a Git LFS pointer', /^version https:\/\/git-lfs/, DOWNLOAD],
  // The second byte of gzip is 0x8b, which each way of decoding turns into another character.
  ['a gzip file that was read as text', /^\p{Cc}[\x8b\ufffd]/u, 'Pass its bytes: read it with no encoding'],
  ['still compressed with gzip, as when a file is gzipped twice', /^\p{Cc}‹/u, UNPACK],
  ['a zip archive', /^PK\p{Cc}{2}/u, UNPACK],
  ['a tar archive', /^[^]{257}ustar(\0| {2}\0)/, UNPACK],
  ['compressed with bzip2', /^BZh\d/, UNPACK],
  ['compressed with xz', /^.7zXZ/, UNPACK],
  ['compressed with Zstandard', /^\(µ\/ý/, UNPACK]
]

export type Format = 'BIF' | (typeof READ)[number][0]

/** A known format that is not read is refused by name. Any other text is taken for BIF, whose reader says what is wrong. */
export const formatOf = (operation: string, text: string): Format => {
  const head = text.slice(0, HEAD_LENGTH).replace(LEADING_COMMENTS, '')
  const read = READ.find(([, start]) => start.test(head))
  if (read) return read[0]
  const other = NOT_READ.find(([, start]) => start.test(head))
  if (other) throw badInput(operation, `this is ${other[0]}. ${other[2]}`)
  return 'BIF'
}
