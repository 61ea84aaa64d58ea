import { Inflate } from 'pako'
import { badInput, bytesOf, MAX_LENGTH } from './input.js'

/** The contents of a gzip file, refused as soon as they pass the limit of a file. Any other input is left as it is. */
export const unpacked = (operation: string, input: unknown): unknown => {
  const bytes = bytesOf(input)
  const isGzip = bytes?.[0] === 0x1f && bytes[1] === 0x8b
  if (!isGzip || bytes.length > MAX_LENGTH) return input
  const inflater = new Inflate()
  let length = 0
  inflater.onData = (chunk) => {
    if ((length += chunk.length) > MAX_LENGTH)
      throw badInput(operation, `once unpacked, the file is larger than the limit of ${MAX_LENGTH / 1e6} MB`)
    Inflate.prototype.onData.call(inflater, chunk)
  }
  if (inflater.push(bytes, true)) return inflater.result
  throw badInput(operation, `the gzip file is damaged or cut off (${inflater.msg}). Get a new copy`)
}
