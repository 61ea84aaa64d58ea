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

const decode = (bytes: Uint8Array): string => {
  const [first, second] = bytes
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0))
    return new TextDecoder('utf-16le').decode(bytes)
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0))
    return new TextDecoder('utf-16be').decode(bytes)
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    // Without `stream`, some releases of Node read this as Latin-1, which has no € or curly quotes.
    return new TextDecoder('windows-1252').decode(bytes, { stream: true })
  }
}

/** The text of a file, without a byte order mark or a DOS end mark, and with plain line ends. */
export const textOf = (operation: string, input: unknown, limit: number = MAX_LENGTH): string => {
  if (typeof input !== 'string' && !(input instanceof Uint8Array))
    throw badInput(operation, `the input is ${show(input)}, but must be the text or the bytes of a file`)
  if (input.length > limit)
    throw badInput(operation, `the input has length ${input.length}, and the limit is ${limit}`)
  const text = (typeof input === 'string' ? input : decode(input))
    .replace(/^\ufeff+/, '')
    .replace(/\r\r?\n|\r/g, '\n')
  return text.endsWith('\x1a') ? text.slice(0, -1) : text
}
