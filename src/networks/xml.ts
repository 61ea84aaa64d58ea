// An XML file as a tree. No entity that a file declares is expanded, and nothing that it refers to is fetched.
import { SaxesParser } from 'saxes'
import { printable, show } from '../errors/show.js'
import { badInput, bytesOf, unicodeOf } from '../io/input.js'
import { MAX_ELEMENTS, MAX_PROBABILITIES } from './limits.js'
import { DECIMAL } from './tokens.js'

export interface XmlElement {
  readonly place: string
  /** In lower case, as are the names of the attributes. */
  readonly tag: string
  readonly attributes: ReadonlyMap<string, string>
  readonly children: XmlElement[]
  text: string
}

const NO_ATTRIBUTES: ReadonlyMap<string, string> = new Map()

const DECLARED_ENCODING = /^\s*<\?xml\s[^>]*?\bencoding\s*=\s*["']([^"']+)/
const READ_ENCODINGS = /^(utf-?(8|16)|(us-)?ascii|iso[-_]?8859[-_]1|latin-?1|(windows|cp)-?1252)$/i

/** Refuses a file whose `text` is garbled, since its bytes are in a declared encoding that is not read. */
export const checkEncoding = (operation: string, file: unknown, text: string): void => {
  const declared = DECLARED_ENCODING.exec(text.slice(0, 1000))?.[1]
  const bytes = bytesOf(file)
  if (bytes && declared && !READ_ENCODINGS.test(declared) && unicodeOf(bytes) === undefined)
    throw badInput(
      operation,
      `the file declares the encoding ${show(declared)}, which is not read. Save it as UTF-8, or decode it with TextDecoder and pass the text`
    )
}

/** The root element. */
export const parseXml = (operation: string, text: string): XmlElement => {
  const parser = new SaxesParser()
  // XML allows nothing before its declaration, but a text in a program often starts with a line break.
  const start = text.search(/\S/)
  const linesBefore = text.slice(0, start).split('\n').length - 1
  const here = (): string => `${operation}: line ${linesBefore + parser.line}`
  const document: XmlElement = {
    place: operation,
    tag: '',
    attributes: NO_ATTRIBUTES,
    children: [],
    text: ''
  }
  const open = [document]
  let count = 0
  const addText = (more: string): void => void (open[open.length - 1].text += more)
  parser.on('text', addText)
  parser.on('cdata', addText)
  parser.on('closetag', () => open.pop())
  parser.on('opentag', ({ name, attributes: given }) => {
    if (++count > MAX_ELEMENTS)
      throw badInput(here(), `the file passes the limit of ${MAX_ELEMENTS} elements`)
    const entries = Object.entries(given).map(([key, value]) => [key.toLowerCase(), value] as const)
    const attributes = entries.length > 0 ? new Map(entries) : NO_ATTRIBUTES
    const element = { place: here(), tag: name.toLowerCase(), attributes, children: [], text: '' }
    open[open.length - 1].children.push(element)
    open.push(element)
  })
  parser.on('error', ({ message }) => {
    const problem = printable(message.replace(/^\d+:\d+: |\.$/g, '').slice(0, 100))
    throw badInput(
      here(),
      problem === 'undefined entity'
        ? "entities other than XML's own five are not expanded. Write out the text that this one stands for"
        : `the XML is damaged or cut off (${problem})`
    )
  })
  parser.write(text.slice(start)).close()
  return document.children[0]
}

export const childrenOf = ({ children }: XmlElement, tag: string): XmlElement[] =>
  children.filter((child) => child.tag === tag)

export const onlyChild = (element: XmlElement, tag: string): XmlElement => {
  const found = childrenOf(element, tag)
  if (found.length === 1) return found[0]
  throw badInput(element.place, `<${element.tag}> must hold one <${tag}>, but holds ${found.length}`)
}

export const wordsOf = ({ place, text }: XmlElement): string[] => {
  const words = text.trim().split(/\s+/, MAX_PROBABILITIES + 1)
  if (words.length > MAX_PROBABILITIES)
    throw badInput(place, `the tables pass the limit of ${MAX_PROBABILITIES} probabilities`)
  return words[0] === '' ? [] : words
}

/** A word that is not a number stays a word, for the check of its row to name. */
export const numbersOf = (element: XmlElement): Array<number | string> =>
  wordsOf(element).map((word) => (DECIMAL.test(word) ? Number(word) : word))
