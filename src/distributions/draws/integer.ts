import type { Rng } from '../../numeric/random.js'

const WORD = 4294967296
const SAFE = 9007199254740992

/** Up to here a 32-bit word times the count is an exact double. */
const SMALL = 2097152

const drawLargeIndex = (rng: Rng, count: number): number => {
  const limit = SAFE - (SAFE % count)
  for (;;) {
    const bits = (rng.int32() >>> 11) * WORD + (rng.int32() >>> 0)
    if (bits < limit) return bits % count
  }
}

/** A whole number below `count`, which is at most 2^53, with no bias: Lemire's multiply and reject. */
export const drawIndex = (rng: Rng, count: number): number => {
  if (count > SMALL) return drawLargeIndex(rng, count)
  for (;;) {
    const product = (rng.int32() >>> 0) * count
    const index = (product / WORD) | 0
    const rest = product - index * WORD
    if (rest >= count || rest >= WORD % count) return index
  }
}
