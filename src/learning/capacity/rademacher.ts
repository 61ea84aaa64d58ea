// Signs are drawn one point at a time. Hypotheses that agree on all later points form a group, and only the best
// score in each group can matter. Runs whose groups trail the leader by the same amounts then merge.
import { invalid } from '../../errors/checks.js'
import * as M from '../../index.js'
import type { Hypothesis } from '../erm.js'
import { patternsOf } from './patterns.js'

/** In scores written: a few seconds. */
const MOST_WORK = 12_000_000
/** In scores added, when it comes to sampling. */
const SAMPLING_WORK = 200_000_000

type Rows = ReadonlyArray<Float64Array>

/** For each place, the number of each row's group, where a group agrees from that place on. */
const groupsOf = (rows: Rows, length: number): Uint32Array[] => {
  const groups = [new Uint32Array(rows.length)]
  for (let place = length - 1; place >= 0; place--) {
    const [later, numbers] = [groups[groups.length - 1], new Map<string, number>()]
    groups.push(
      Uint32Array.from(rows, (row, r) => {
        const key = `${later[r]} ${row[place]}`
        if (!numbers.has(key)) numbers.set(key, numbers.size)
        return numbers.get(key) as number
      })
    )
  }
  return groups.reverse()
}

/** The sum of the best score over all 2^length choices of signs. Nothing if that is too much work. */
const totalOfBest = (rows: Rows, length: number): M.Rational | undefined => {
  if (rows.length * length > MOST_WORK / 4) return undefined
  const groups = groupsOf(rows, length)
  const countOf = (numbers: Uint32Array): number => numbers.reduce((most, n) => Math.max(most, n), 0) + 1
  let runs = [{ scores: Array<number>(countOf(groups[0])).fill(0), ways: 1n }]
  let [total, work] = [M.ratio(0), 0]
  for (let place = 0; place < length; place++) {
    const [values, targets] = [[] as number[], [] as number[]]
    groups[place].forEach((group, r) => {
      values[group] = rows[r][place]
      targets[group] = groups[place + 1][r]
    })
    work += 2 * runs.length * (values.length + 20)
    if (work > MOST_WORK) return undefined
    const count = countOf(groups[place + 1])
    const [merged, gains] = [new Map<string, (typeof runs)[number]>(), new Map<number, bigint>()]
    for (const { scores, ways } of runs)
      for (const sign of [1, -1]) {
        const next = Array<number>(count).fill(-Infinity)
        scores.forEach(
          (score, g) => (next[targets[g]] = Math.max(next[targets[g]], score + sign * values[g]))
        )
        const lead = next.reduce((a, b) => Math.max(a, b))
        const behind = next.map((score) => score - lead)
        const key = behind.join()
        merged.set(key, { scores: behind, ways: ways + (merged.get(key)?.ways ?? 0n) })
        gains.set(lead, ways + (gains.get(lead) ?? 0n))
      }
    total = total.mul(2)
    for (const [lead, ways] of gains) total = total.add(M.ratio(ways).mul(lead))
    runs = [...merged.values()]
  }
  return total
}

const sampled = (rows: Rows, length: number, options: M.QueryOptions): M.Answer => {
  const reason = `${rows.length} labellings of ${length} points are too many for an exact answer.`
  if (options.sampling === false)
    throw new M.GiryError('budget-exceeded', `rademacher: ${reason} Use fewer points, or allow sampling.`)
  const bestScore = (signs: ReadonlyArray<number>): number =>
    rows.reduce((best, row) => {
      let score = 0
      for (let place = 0; place < length; place++) score += signs[place] * row[place]
      return Math.max(best, score / length)
    }, -Infinity)
  const {
    seed = 1,
    n = Math.round(Math.max(200, Math.min(20_000, SAMPLING_WORK / (rows.length * length))))
  } = options
  const signs = M.replicate(length, M.map((heads: boolean) => (heads ? 1 : -1))(M.bernoulli(0.5)))
  const runs = M.infer(M.map(bestScore)(signs), { method: 'importance', n, seed })
  return { ...runs.expectation((score) => score), notes: [reason] }
}

/**
 * The empirical Rademacher complexity on these points: the mean, over random signs σ, of the greatest
 * (1/n) Σ σᵢ h(xᵢ). True and false count as 1 and −1, and numbers as themselves. It is exact up to about 18 points,
 * and on many more for an ordered class such as thresholds. Beyond that it is sampled.
 * @example
 * const { rademacher } = await import('giry-ts/learning')
 * const stumps = [0, 1, 2].map((h) => (x: number) => x <= h)
 * assert.equal(String(rademacher(stumps, [1, 2]).rational), '3/4')
 */
export const rademacher = <X>(
  hypotheses: ReadonlyArray<Hypothesis<X, boolean | number>>,
  points: ReadonlyArray<X>,
  options: M.QueryOptions = {}
): M.Answer => {
  const patterns = patternsOf('rademacher', hypotheses, points)
  const { length } = points
  if (length === 0) throw invalid('rademacher', 'the number of points', 0, 'at least 1')
  const values = patterns.labels.map((label) => {
    if (typeof label === 'boolean') return label ? 1 : -1
    if (Math.abs(label) <= 1e100 && typeof label === 'number') return label
    throw invalid('rademacher', 'a label', label, 'a boolean or a finite number')
  })
  const rows = patterns.rows.map((row) => Float64Array.from(row, (place) => values[place]))
  const rational = totalOfBest(rows, length)?.div(M.ratio(2).pow(length).mul(length))
  if (!rational) return sampled(rows, length, options)
  const value = rational.toNumber()
  const known = { value, lower: value, upper: value }
  const addsExactly = values.every((label) => Number.isInteger(label) && Math.abs(label) * length < 2 ** 50)
  return addsExactly ? { ...known, kind: 'exact', rational } : { ...known, kind: 'closed-form' }
}
