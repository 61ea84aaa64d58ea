// Random Markov chains, and their answers by dense Gaussian elimination in fractions.
import fc from 'fast-check'
import { left, right } from 'fp-ts/lib/Either.js'
import * as M from 'giry-ts'

/** A target beyond the states is a result, and -1 fails a condition. */
export interface Move {
  readonly to: number
  readonly share: number
  readonly amount: number
}
export type Rows = ReadonlyArray<ReadonlyArray<Move>>

export const RESULTS = 2
const { ratio } = M

export const chains = (size: number, amounts: number[]): fc.Arbitrary<Rows> => {
  const move = fc.record({
    to: fc.noBias(fc.integer({ min: -1, max: size + RESULTS - 1 })),
    share: fc.integer({ min: 1, max: 7 }),
    amount: fc.constantFrom(...amounts)
  })
  return fc.array(fc.array(move, { minLength: 1, maxLength: 4 }), { minLength: size, maxLength: size })
}

const stepOf = (rows: Rows, state: number) =>
  M.filter(({ to }: Move) => to >= 0)(M.categorical(rows[state].map((move) => [move, move.share] as const)))
const onward = (rows: Rows, { to }: Move) => (to < rows.length ? left(to) : right(to - rows.length))

export const loopOf = (rows: Rows) =>
  M.loop(0, (s) => M.map((move: Move) => onward(rows, move))(stepOf(rows, s)))
export const totalOf = (rows: Rows) =>
  M.loopTotal(0, (s) => M.map((move: Move) => [move.amount, onward(rows, move)] as const)(stepOf(rows, s)))

const chance = (row: ReadonlyArray<Move>, { share }: Move) =>
  ratio(
    share,
    row.reduce((sum, move) => sum + move.share, 0)
  )

/** Solves x(s) = Σ p · (gain(move) + x(next)), with x = 0 on the states that nothing ever leaves. */
const solve = (rows: Rows, gain: (move: Move) => M.Rational): M.Rational[] => {
  const size = rows.length
  const leaves = rows.map(() => false)
  for (let round = 0; round < size; round++)
    rows.forEach((row, s) => (leaves[s] = row.some(({ to }) => to < 0 || to >= size || leaves[to])))
  const matrix = rows.map((row, s) => {
    const line = Array.from({ length: size + 1 }, (_, t) => ratio(t === s ? 1 : 0))
    for (const move of leaves[s] ? row : []) {
      if (move.to >= 0 && move.to < size) line[move.to] = line[move.to].sub(chance(row, move))
      line[size] = line[size].add(chance(row, move).mul(gain(move)))
    }
    return line
  })
  for (let s = 0; s < size; s++) {
    const pivot = (matrix[s] = matrix[s].map((x, _, line) => x.div(line[s])))
    matrix.forEach((line, t) => {
      if (t !== s && !line[s].equals(0)) matrix[t] = line.map((x, i) => x.sub(line[s].mul(pivot[i])))
    })
  }
  return matrix.map((line) => line[size])
}

/** The weight of each result, of never stopping, and of the total and its square over the runs that stop. */
export const answersOf = (rows: Rows) => {
  const size = rows.length
  const reaching = (isEnd: (to: number) => boolean) => solve(rows, ({ to }) => ratio(isEnd(to) ? 1 : 0))
  const at = (values: M.Rational[], to: number, atResult: number) =>
    to >= size ? ratio(atResult) : (values[to] ?? ratio(0))
  const stops = reaching((to) => to >= size)
  const first = solve(rows, ({ to, amount }) => at(stops, to, 1).mul(amount))
  const second = solve(rows, ({ to, amount }) =>
    at(stops, to, 1)
      .mul(amount)
      .add(at(first, to, 0).mul(2))
      .mul(amount)
  )
  return {
    results: Array.from({ length: RESULTS }, (_, i) => reaching((to) => to === size + i)[0]),
    stops: stops[0],
    trapped: ratio(1).sub(reaching((to) => to < 0 || to >= size)[0]),
    first: first[0],
    second: second[0]
  }
}
