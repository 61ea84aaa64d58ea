import {
  closeSync,
  existsSync,
  fstatSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync
} from 'node:fs'
import { GiryError } from '../errors/giry-error.js'
import { show } from '../errors/show.js'

const CHUNK = 1 << 16
const REASONS: Partial<Record<string, string>> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  ENOSPC: 'the disk is full'
}

const failure = (action: string, path: string, error: unknown): GiryError => {
  const { code = '', message } = error as NodeJS.ErrnoException
  return new GiryError('invalid-input', `cannot ${action} ${show(path)}: ${REASONS[code] ?? message}.`)
}

/** The bytes of a file or a pipe. One of more than `limit` bytes is refused without reading on. */
export const readBytes = (path: string, limit: number): Buffer => {
  let file: number | undefined
  try {
    file = openSync(path, 'r')
    const { size } = fstatSync(file)
    const chunks: Buffer[] = []
    for (let total = 0; Math.max(size, total) <= limit;) {
      const chunk = Buffer.allocUnsafe(Math.max(CHUNK, size - total))
      const count = readSync(file, chunk)
      if (count === 0) return chunks.length === 1 ? chunks[0] : Buffer.concat(chunks)
      chunks.push(chunk.subarray(0, count))
      total += count
    }
    throw new Error(`it is larger than the limit of ${limit / 1e6} MB`)
  } catch (error) {
    throw failure('read', path, error)
  } finally {
    if (file !== undefined) closeSync(file)
  }
}

/** Replaces a file in one step, so that a failure leaves the old one as it was. */
export const replaceFile = (path: string, content: string): void => {
  const target = existsSync(path) ? realpathSync(path) : path
  const draft = `${target}.${process.pid}.tmp`
  try {
    writeFileSync(draft, content)
    renameSync(draft, target)
  } catch (error) {
    if (existsSync(draft)) rmSync(draft)
    throw failure('write', path, error)
  }
}
