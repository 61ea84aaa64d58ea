import FFT from 'fft.js'

/** Up to this lag, sums are cheaper than a Fourier transform. A chain that mixes never gets past it. */
const MAX_DIRECT_LAG = 96

/** The transform of the power spectrum. Padding to twice the length keeps the chain from wrapping round. */
const allLags = (centred: Float64Array): Float64Array => {
  const size = 2 ** Math.ceil(Math.log2(2 * centred.length))
  const fft = new FFT(size)
  const signal = new Float64Array(size)
  // Real and imaginary parts in turn, of which a real transform fills the first half.
  const spectrum = new Float64Array(2 * size)
  signal.set(centred)
  fft.realTransform(spectrum, signal)
  for (let i = 0; i <= size / 2; i++) {
    const power = (spectrum[2 * i] ** 2 + spectrum[2 * i + 1] ** 2) / size / centred.length
    signal[i] = signal[(size - i) % size] = power
  }
  fft.realTransform(spectrum, signal)
  return centred.map((_, lag) => spectrum[2 * lag])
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
