import { execFileSync } from 'node:child_process'
import { expect, it } from 'vitest'
import { advanced, diagonal, updated } from '../support/kalman.js'

const run = (name: string) =>
  execFileSync(process.execPath, ['--import', 'tsx', '--import', 'giry-ts/register', `examples/${name}.ts`], {
    encoding: 'utf8',
    timeout: 60_000
  })
const after = (output: string, label: string) => Number(new RegExp(`${label} +(-?[\\d.]+)`).exec(output)?.[1])
const sum = (xs: number[]) => xs.reduce((a, b) => a + b)

// Each tolerance is about five standard errors.
it('eight-schools agrees with quadrature over tau', () => {
  const estimates = [28, 8, -3, 7, -1, 1, 18, 12]
  const errors = [15, 10, 16, 11, 9, 11, 10, 18]
  const grid = Array.from({ length: 4000 }, (_, i) => {
    const tau = (i + 0.5) / 20
    const precisions = errors.map((error) => 1 / (error ** 2 + tau ** 2))
    const precision = 1 / 25 + sum(precisions)
    const mu = sum(precisions.map((p, j) => p * estimates[j])) / precision
    const log = sum(precisions.map((p, j) => Math.log(p) - p * estimates[j] ** 2)) + precision * mu ** 2
    return { mu, tau, weight: Math.exp(log / 2) / Math.sqrt(precision) / (25 + tau ** 2) }
  })
  const mean = (name: 'mu' | 'tau') =>
    sum(grid.map((at) => at.weight * at[name])) / sum(grid.map((at) => at.weight))
  const output = run('eight-schools')
  expect(Math.abs(after(output, '\nmu') - mean('mu'))).toBeLessThan(0.3)
  expect(Math.abs(after(output, '\ntau') - mean('tau'))).toBeLessThan(0.3)
  expect(output).not.toContain('Warning')
})

it('regression agrees with least squares', () => {
  const marks = [52, 55, 61, 58, 66, 71, 69, 77, 80, 79, 88, 90]
  const slope = sum(marks.map((y, i) => y * (i - 5.5))) / sum(marks.map((_, i) => (i - 5.5) ** 2))
  const output = run('regression')
  expect(Math.abs(after(output, '\nslope') - slope)).toBeLessThan(0.025)
  expect(Math.abs(after(output, '14 hours:') - (sum(marks) / 12 + 7.5 * slope))).toBeLessThan(0.35)
  expect(output).not.toContain('Warning')
})

it('tracking agrees with the Kalman filter', () => {
  // The third coordinate follows the position up to halfway, and then stays, which makes the filter a smoother.
  let law = { mean: [0, 0, 0], covariance: diagonal([0, 0, 0]), logEvidence: 0 }
  for (let t = 0; t < 100; t++) {
    const pushes = [0.1, 0.1, t < 50 ? 0.1 : 0]
    const motion = [[1, 1, 0], [0, 1, 0], t < 50 ? [1, 1, 0] : [0, 0, 1]]
    law = advanced(
      law,
      motion,
      pushes.map((a) => pushes.map((b) => a * b))
    )
    law = updated(law, [1, 0, 0], 1, t / 4 + 2 * Math.sin(t / 5))
  }
  const expected = law.mean.map(
    (mean, i) => `${mean.toFixed(3)} ± ${Math.sqrt(law.covariance[i][i]).toFixed(3)} (closed-form)`
  )
  expect(
    run('tracking')
      .trim()
      .split('\n')
      .map((line) => line.split(': ')[1])
  ).toEqual(expected)
})
