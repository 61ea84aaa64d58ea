// Inputs that need no library. `node test/bayes/cases.js | python test/bayes/arviz.py` writes their reference.
import { fileURLToPath } from 'node:url'

/** 2,000 draws of a mean, and the log likelihoods of values that lie ever further from it. */
export const logLikelihoods = () =>
  Array.from({ length: 2000 }, (_, draw) => {
    const [u, v] = [(draw + 0.5) / 2000, (draw * Math.SQRT2) % 1]
    const mean = 0.4 * Math.sqrt(-2 * Math.log(u)) * Math.cos(2 * Math.PI * v)
    return [0, 0.5, 1, 2, 4, 6, 9].map((y) => -((y - mean) ** 2) / 2)
  })

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(JSON.stringify(logLikelihoods()))
