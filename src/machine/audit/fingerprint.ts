import { isObject } from '../../measure/containers.js'
import { contentsOf } from '../../measure/contents.js'
import { Vec } from '../../measure/vector.js'
import { Rational } from '../../numeric/rational.js'

const MAX_PARTS = 200
const MAX_CHARACTERS = 64

/** Scratch space, for reading the bits of a double. */
const BITS = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8))

const mix = (hash: number, word: number): number => Math.imul(hash ^ word ^ (hash >>> 15), 0x2c1b3c6d) + 1

const ofText = (hash: number, text: string): number => {
  let mixed = mix(hash, text.length)
  for (let i = Math.max(0, text.length - MAX_CHARACTERS); i < text.length; i++)
    mixed = mix(mixed, text.charCodeAt(i))
  return mixed
}

const ofNumber = (hash: number, x: number): number => {
  if ((x | 0) === x) return mix(hash, x)
  if (Number.isNaN(x)) return ofText(hash, 'NaN')
  BITS.setFloat64(0, x)
  return mix(mix(hash, BITS.getInt32(0)), BITS.getInt32(4))
}

const ofLeaf = (hash: number, value: unknown): number => {
  if (typeof value === 'number') return ofNumber(hash, value)
  if (value instanceof Rational) return ofNumber(hash, value.toNumber())
  return ofText(hash, isObject(value) || typeof value === 'function' ? '' : String(value))
}

/**
 * A hash of what a value holds now. It ignores identities, so that two runs of a program can be compared. A `Vec`
 * is seen only through its folds.
 */
export const fingerprint = (value: unknown): number => {
  if (!isObject(value)) return ofLeaf(0, value)
  const queue: unknown[] = [value]
  let hash = 0
  for (const part of queue) {
    const inner =
      queue.length < MAX_PARTS && !(part instanceof Vec) ? contentsOf(part)?.read(part as object) : undefined
    hash = inner ? mix(hash, ~inner.length) : ofLeaf(hash, part)
    if (inner) for (let i = 0; i < inner.length && queue.length < MAX_PARTS; i++) queue.push(inner[i])
  }
  return hash
}
