/** Up to this lag, sums are cheaper than a Fourier transform. A chain that mixes never gets past it. */
const MAX_DIRECT_LAG = 96

/** The discrete Fourier transform in place. The length is a power of two. */
const transform = (re: Float64Array, im: Float64Array): void => {
  const size = re.length
  for (let i = 1, j = 0; i < size; i++) {
    let bit = size >> 1
    for (; (j & bit) !== 0; bit >>= 1) j ^= bit
    j ^= bit
    if (i < j) [re[i], re[j], im[i], im[j]] = [re[j], re[i], im[j], im[i]]
  }
  for (let half = 1; half < size; half *= 2)
    for (let k = 0; k < half; k++) {
      const cos = Math.cos((Math.PI * k) / half)
      const sin = -Math.sin((Math.PI * k) / half)
      for (let i = k; i < size; i += 2 * half) {
        const j = i + half
        const x = re[j] * cos - im[j] * sin
        const y = re[j] * sin + im[j] * cos
        re[j] = re[i] - x
        im[j] = im[i] - y
        re[i] += x
        im[i] += y
      }
    }
}

const allLags = (centred: Float64Array): Float64Array => {
  const size = 2 ** Math.ceil(Math.log2(2 * centred.length))
  const re = new Float64Array(size)
  const im = new Float64Array(size)
  re.set(centred)
  transform(re, im)
  for (let i = 0; i < size; i++) re[i] = (re[i] * re[i] + im[i] * im[i]) / size / centred.length
  transform(re, im.fill(0))
  return re
}

/** The biased autocovariance of a chain with this mean, as a function of the lag. */
export const autocovariance = (chain: Float64Array, mean: number): ((lag: number) => number) => {
  const centred = chain.map((x) => x - mean)
  let all: Float64Array | undefined
  return (lag) => {
    if (lag > MAX_DIRECT_LAG) return (all ??= allLags(centred))[lag]
    let sum = 0
    for (let i = lag; i < centred.length; i++) sum += centred[i] * centred[i - lag]
    return sum / centred.length
  }
}
