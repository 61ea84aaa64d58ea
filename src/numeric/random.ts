import tychei from 'seedrandom/lib/tychei.js'
import { invalid } from '../errors/checks.js'

/** What makes a run repeatable. `1` and `'1'` are different seeds. */
export type Seed = number | string

/** A stream of random numbers. */
export interface Rng {
  /** A uniform double in (0, 1), with 53 random bits. */
  unit(): number
  /** 32 random bits, as a signed integer. */
  int32(): number
}

/** `unit` gives what the generator's own `double` gives, in a form that V8 can inline. */
class Stream implements Rng {
  constructor(readonly int32: () => number) {}

  unit(): number {
    return ((this.int32() >>> 11) + (this.int32() >>> 0) / 2 ** 32) / 2 ** 21 || this.unit()
  }
}

/** Each split escapes the quotes of the last, which doubles them. A seed longer than this is hashed. */
const MAX_SPLIT_LENGTH = 256

/** 128 bits of a text's own stream, in hexadecimal. */
const digest = (text: string): string => {
  const { int32 } = tychei(`digest ${text}`)
  return Array.from({ length: 4 }, () => (int32() >>> 0).toString(16).padStart(8, '0')).join('')
}

/** The seed of the independent stream that `label` names under `seed`. It has at most 256 characters. */
export const splitSeed = (seed: Seed, label: Seed): string => {
  const path = JSON.stringify([seed, label])
  return path.length <= MAX_SPLIT_LENGTH ? path : `#${digest(path)}`
}

/** The stream of a seed. */
export const createRng = (seed: Seed): Rng => {
  if (typeof seed !== 'string' && !Number.isFinite(seed))
    throw invalid('seed', 'the seed', seed, 'a finite number or a string')
  // The generator treats a trailing zero character as no character, so the text is closed by a quote.
  return new Stream(tychei(`giry ${JSON.stringify(seed)}.`).int32)
}
