// Textbook formulas on covariance matrices, to check the joint normal laws against.
const dot = (a, b) => a.reduce((sum, x, i) => sum + x * b[i], 0)
const times = (matrix, vector) => matrix.map((row) => dot(row, vector))

/** A normal law on vectors, given that `row` times it, plus noise of this variance, was `value`. */
export const updated = ({ mean, covariance, logEvidence }, row, variance, value) => {
  const shared = times(covariance, row)
  const [gap, spread] = [value - dot(row, mean), dot(row, shared) + variance]
  return {
    mean: mean.map((x, i) => x + (shared[i] * gap) / spread),
    covariance: covariance.map((entries, i) => entries.map((x, j) => x - (shared[i] * shared[j]) / spread)),
    logEvidence: logEvidence - (gap ** 2 / spread + Math.log(2 * Math.PI * spread)) / 2
  }
}

/** The law of `matrix` times it, plus noise of this covariance. */
export const advanced = ({ mean, covariance, logEvidence }, matrix, noise) => ({
  mean: times(matrix, mean),
  covariance: matrix.map((a, i) => matrix.map((b, j) => dot(a, times(covariance, b)) + noise[i][j])),
  logEvidence
})

export const diagonal = (entries) => entries.map((x, i) => entries.map((_, j) => (i === j ? x : 0)))

/** Constant velocity in the plane, with both positions read in noise. */
export const TRACK = {
  motion: [
    [1, 0, 1, 0],
    [0, 1, 0, 1],
    [0, 0, 1, 0],
    [0, 0, 0, 1]
  ],
  noise: [
    [1 / 30, 0, 0.05, 0],
    [0, 1 / 30, 0, 0.05],
    [0.05, 0, 0.1, 0],
    [0, 0.05, 0, 0.1]
  ],
  sd: 2,
  reading: (t) => [t / 3 + 4 * Math.sin(t / 7), 10 * Math.cos(t / 11)]
}

/** The filter of that track, from the origin at rest. */
export const filteredTrack = (steps) => {
  let law = { mean: [0, 0, 0, 0], covariance: diagonal([0, 0, 0, 0]), logEvidence: 0 }
  for (let t = 0; t < steps; t++) {
    law = advanced(law, TRACK.motion, TRACK.noise)
    for (const [axis, value] of TRACK.reading(t).entries())
      law = updated(law, diagonal([1, 1, 1, 1])[axis], TRACK.sd ** 2, value)
  }
  return law
}
