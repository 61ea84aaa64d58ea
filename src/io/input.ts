import { GiryError } from '../errors/giry-error.js'
import { nearest } from '../errors/nearest.js'
import { show } from '../errors/show.js'

/** The most characters or bytes in a file. */
export const MAX_LENGTH = 100_000_000

/** `place` is the operation and where in its input the fault lies, as in 'parseBif: line 7'. */
export const badInput = (place: string, problem: string): GiryError =>
  new GiryError('invalid-input', `${place}: ${problem}.`)

/** Says that a name is not among the known ones, and what may have been meant. */
export const unknownName = (name: string, what: string, known: ReadonlyArray<string>): string => {
  const guess = nearest(name, known)
  return `${show(name)} is not ${what}. ${guess === undefined ? `Use one of ${show(known)}` : `The nearest is ${show(guess)}`}`
}

/** The bytes of a `Uint8Array` or an `ArrayBuffer`. `instanceof` would miss those of another realm, as under Jest. */
export const bytesOf = (input: unknown): Uint8Array | undefined => {
  const tag = Object.prototype.toString.call(input)
  if (tag === '[object ArrayBuffer]') return new Uint8Array(input as ArrayBuffer)
  return tag === '[object Uint8Array]' ? (input as Uint8Array) : undefined
}

/** Whether an input is the text or the bytes of a file. */
export const isFile = (input: unknown): boolean => typeof input === 'string' || bytesOf(input) !== undefined

/** The text of bytes in UTF-8 or UTF-16. Nothing for any others. */
export const unicodeOf = (bytes: Uint8Array): string | undefined => {
  const [first, second] = bytes
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0))
    return new TextDecoder('utf-16le').decode(bytes)
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0))
    return new TextDecoder('utf-16be').decode(bytes)
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    return undefined
  }
}

const decode = (bytes: Uint8Array): string =>
  // Without `stream`, some releases of Node read this as Latin-1, which has no € or curly quotes.
  unicodeOf(bytes) ?? new TextDecoder('windows-1252').decode(bytes, { stream: true })

/** The text of a file, without a byte order mark or a DOS end mark, and with plain line ends. */
export const textOf = (operation: string, input: unknown, limit: number = MAX_LENGTH): string => {
  const file = typeof input === 'string' ? input : bytesOf(input)
  if (file === undefined)
    throw badInput(operation, `the input is ${show(input)}, but must be the text or the bytes of a file`)
  if (file.length > limit)
    throw badInput(operation, `the input has length ${file.length}, and the limit is ${limit}`)
  const text = (typeof file === 'string' ? file : decode(file))
    .replace(/^\ufeff+/, '')
    .replace(/\r\r?\n|\r/g, '\n')
  return text.endsWith('\x1a') ? text.slice(0, -1) : text
}
